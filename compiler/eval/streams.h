#pragma once

#include <absl/container/flat_hash_set.h>

#include <cstdint>
#include <span>
#include <utility>

#include "compiler/eval/parts.h"
#include "compiler/eval/reads.h"
#include "compiler/plan/node.h"
#include "compiler/runtime/frame.h"
#include "compiler/runtime/receiver.h"
#include "compiler/runtime/steps.h"
#include "model/instance.h"
#include "model/instance_store.h"

namespace floe::eval {

// Feeds receivers. A listener runs inside the write that adds a member.
class Streams final : public MemberObserver {
 public:
  struct Parts {
    CompileState& compile;
    Scheduler& scheduler;
    ValueArena& values;
    WorkMeter& meter;
    ErrorState& errors;
    Frames& frames;
    Steps& steps;
    SecretValues& secrets;
    InstanceStore& store;
    Reads& reads;
    Paths& paths;
    Expressions& expressions;
    Choices& choices;
    Comprehensions& comprehensions;
    Statements& statements;
    Writes& writes;
  };

  explicit Streams(const Parts& parts) : parts_(parts) {}

  // Whether the source may give items before its user runs. If not, it needs no receiver.
  [[nodiscard]] bool can_stream(const Node& source, Frame& frame) const;

  // As Expressions::prepare(), but the receiver, if there is one, gets each item as soon as it is
  // known.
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

 private:
  void on_member(Members& list, Value member) override;
  // False if it wants no more.
  bool tell(Listener& listener, const Members& list, Value member);
  void add_listener(Members& list, Listener listener);
  bool is_new_to(Receiver& loop, const Members& list);
  void feed_value(const Node& source, Frame& frame, Value value, Receiver& receiver,
                  Portion portion);

  const Parts parts_;
  uint32_t depth_ = 0;  // Of prepare() and deliver() on the stack.
  absl::flat_hash_set<std::pair<const Receiver*, const Members*>> also_followed_;
};

}  // namespace floe::eval
