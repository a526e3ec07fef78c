#pragma once

#include <absl/container/flat_hash_map.h>

#include <cstdint>
#include <deque>
#include <optional>
#include <span>
#include <string_view>
#include <utility>
#include <vector>

#include "compiler/eval/monitor.h"
#include "compiler/plan/node.h"
#include "compiler/runtime/frame.h"
#include "model/instance.h"

namespace floe {

// Remembers who wrote what in the last attempt of a compile, and keeps the frames in which that
// ran.
class History final : public Monitor {
 public:
  // Where something ran.
  struct Origin {
    Site site{};
    const Instance* self = nullptr;  // Null at the top level.
  };
  struct Write {
    Value value;  // One member, for a relation.
    Origin origin;
    const Attribute* attribute;  // As the statement names it, which may be the other end.
    eval::Frame* frame;
  };
  // How a variable got its value.
  struct Binding {
    Value value;
    const Node* by;      // An assignment, a loop or a comprehension.
    eval::Frame* frame;  // That of the assignment, or of the item.
  };
  struct Freeze {
    FreezeEvent event;
    Span read;
  };

  // The first one of each member that the relation has, in order. O(all writes).
  [[nodiscard]] std::vector<Write> writes_to(const Instance& instance, const Field& relation) const;
  // The first one to an attribute that is no relation, or null. O(writes to the instance).
  [[nodiscard]] const Write* write_to(const Instance& instance, const Field& field) const;
  // Null for a variable that was never set.
  [[nodiscard]] const Binding* binding(const VariableNode& variable, eval::Frame& frame) const;
  [[nodiscard]] const Binding* global(uint32_t slot) const { return find({nullptr, slot}); }
  // The frames of the items of a loop that has run in `around`, in order.
  [[nodiscard]] std::span<eval::Frame* const> items(const Node& loop,
                                                    const eval::Frame& around) const;
  // The condition that started an implementation. Null if it had none.
  [[nodiscard]] const Body* selection(const Instance& instance, const Body& implementation) const;
  [[nodiscard]] std::optional<Freeze> freeze(const Instance& instance, const Field& field) const;

  void enter(Activity activity, std::string_view name, Span span) override;
  void leave(Activity /*activity*/) override {}
  void on_instance(const Instance& /*instance*/) override {}
  void on_freeze(const FreezeEvent& event, const Attribute& relation, Span read,
                 std::string_view implementation) override;
  void on_write(Instance& instance, const Attribute& attribute, Value value, Site site,
                eval::Frame& frame) override;
  void on_assign(const Node& assignment, Value value, eval::Frame& frame) override;
  void on_item(const Node& loop, eval::Frame& frame) override;
  void on_selected(const Instance& instance, const Body& implementation,
                   const Body& selection) override;

 private:
  using Slot = std::pair<const eval::Frame*, uint32_t>;  // A global variable has no frame.
  struct Record {
    Instance* target;
    Write write;            // Its value may be a list of members.
    const Record* earlier;  // The previous write to a plain attribute of the target.
  };

  static Slot slot_of(const VariableNode& variable, eval::Frame& frame);
  [[nodiscard]] const Binding* find(Slot slot) const;

  std::deque<Record> writes_;
  std::vector<const Record*> latest_writes_;  // By instance.
  absl::flat_hash_map<Slot, Binding> bindings_;
  absl::flat_hash_map<std::pair<const Node*, const eval::Frame*>, std::vector<eval::Frame*>> items_;
  absl::flat_hash_map<std::pair<const Instance*, const Body*>, const Body*> selections_;
  absl::flat_hash_map<VariableId, Freeze> freezes_;
};

}  // namespace floe
