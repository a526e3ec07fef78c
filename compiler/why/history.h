#pragma once

#include <absl/container/flat_hash_map.h>

#include <deque>
#include <optional>
#include <string_view>
#include <utility>
#include <vector>

#include "compiler/eval/monitor.h"
#include "model/instance.h"

namespace floe {

// Remembers who wrote what in the last attempt of a compile.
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
  };
  struct Freeze {
    FreezeEvent event;
    Span read;
  };

  // The first one of each value or member that the field has, in order. O(all writes).
  [[nodiscard]] std::vector<Write> writes_to(const Instance& instance, const Field& field) const;
  // The condition that started an implementation. Null if it had none.
  [[nodiscard]] const Body* selection(const Instance& instance, const Body& implementation) const;
  [[nodiscard]] std::optional<Freeze> freeze(const Instance& instance, const Field& field) const;

  void enter(Activity activity, std::string_view name, Span span) override;
  void leave(Activity /*activity*/) override {}
  void on_instance(const Instance& /*instance*/) override {}
  void on_freeze(const FreezeEvent& event, const Attribute& relation, Span read,
                 std::string_view implementation) override;
  void on_write(Instance& instance, const Attribute& attribute, Value value, Site site,
                const Instance* self) override;
  void on_selected(const Instance& instance, const Body& implementation,
                   const Body& selection) override;

 private:
  std::deque<std::pair<Instance*, Write>> writes_;  // A value may be a list of members here.
  absl::flat_hash_map<std::pair<const Instance*, const Body*>, const Body*> selections_;
  absl::flat_hash_map<VariableId, Freeze> freezes_;
};

}  // namespace floe
