#pragma once

#include <absl/container/flat_hash_set.h>

#include <cstdint>
#include <span>
#include <utility>

#include "compiler/eval/frame.h"
#include "compiler/eval/paths.h"
#include "compiler/eval/steps.h"
#include "compiler/plan/node.h"
#include "model/instance.h"
#include "model/instance_store.h"

namespace floe::eval {

struct Machine;

// Takes the items of a list one at a time, as they come.
struct Receiver {
  // The type of `subject` tells which, so the order is the same.
  enum class Kind : uint8_t {
    kRelation,  // Adds each to `field` of `instance`.
    kLoop,      // Runs the body of `node` for each.
    kMap,       // Starts the element of the comprehension `node` for each.
  };

  // Of conditions that were unknown. As in inmanta-core, they are passed on only at the end.
  uint32_t unknowns = 0;
  WaiterId gather = kNobody;  // The step that ends a comprehension, until it has.
  const Node* node;
  Frame* frame;
  OneOf<Instance, Promise, Receiver> subject;
  OneOf<const Field, const Members, std::span<Value>> state{};

  [[nodiscard]] Kind kind() const { return static_cast<Kind>(subject.position()); }
  [[nodiscard]] Instance* instance() const { return subject.get<Instance>(); }
  [[nodiscard]] const Field& field() const { return *state.get<const Field>(); }
  // Of a loop.
  [[nodiscard]] Promise* promises() const { return subject.get<Promise>(); }
  [[nodiscard]] const Members* first_followed() const { return state.get<const Members>(); }
  // What takes the elements of a comprehension. If that is null, they are gathered.
  [[nodiscard]] Receiver* next() const {
    return kind() == Kind::kMap ? subject.get<Receiver>() : nullptr;
  }
  [[nodiscard]] std::span<Value>* elements() const { return state.get<std::span<Value>>(); }
};
static_assert(sizeof(Receiver) == 40);

// A member on its way to a receiver.
struct Delivery {
  Receiver* receiver;
  Value item;
  Identity origin;
};

// Feeds receivers. A listener runs inside the write that adds a member.
class Streams final : public Audience {
 public:
  explicit Streams(Machine& machine) : machine_(machine) {}

  // Whether the source may give items before its user runs. If not, it needs no receiver.
  [[nodiscard]] bool can_stream(const Node& source, Frame& frame) const;

  // As eval::prepare(), but the receiver, if there is one, gets each item as soon as it is known.
  void prepare(const Node& source, Frame& frame, Draft& user, Receiver* receiver, Portion portion);
  // In place of evaluate(): gives the receiver whatever it has not had yet.
  void feed(const Node& source, Frame& frame, Receiver& receiver, Portion portion);
  // Once all the sources of a receiver have ended.
  void finish(Receiver& receiver);
  void abandon(Receiver& receiver);

  // Gives the receiver the members of a list, present and future.
  void follow(const Node& source, Frame& frame, Location list, Receiver& receiver);
  // Has a kAnswer step answered at the next instance that an open list gains.
  void listen_for_instance(Members& list, WaiterId answer);
  void deliver(Receiver& receiver, Value item, Identity origin);

  // A frame for one item of a loop or comprehension, for the caller to release.
  Frame& open_frame(const Receiver& loop, Value item, Identity origin);
  void report_not_iterable(const Node& loop, Frame& frame, Value value);

 private:
  void on_member(Members& list, Value member) override;
  // False if it wants no more.
  bool tell(Listener& listener, const Members& list, Value member);
  void add_listener(Members& list, Listener listener);
  bool is_new_to(Receiver& loop, const Members& list);
  void feed_value(const Node& source, Frame& frame, Value value, Receiver& receiver,
                  Portion portion);

  Machine& machine_;
  uint32_t depth_ = 0;  // Of prepare() and deliver() on the stack.
  absl::flat_hash_set<std::pair<const Receiver*, const Members*>> also_followed_;
};

}  // namespace floe::eval
