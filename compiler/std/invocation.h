#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "compiler/plugins/plugin.h"
#include "compiler/std/definition.h"
#include "compiler/std/plugin_error.h"
#include "model/value.h"
#include "model/value_arena.h"

namespace floe::stdlib {

struct StdState;

// One try at one call of a native plugin, as its body sees it: the arguments are in the order of
// the parameters, and have the right types. A body returns its result or throws PluginError.
class Invocation {
 public:
  // Binds the arguments, without allocating, and runs the body.
  static Value run(const Definition& definition, PluginCall& call, StdState& state);

  // Unset if an optional argument is left out.
  [[nodiscard]] Value operator[](size_t index) const { return arguments_[index]; }
  [[nodiscard]] bool has(size_t index) const { return arguments_[index].is_ready(); }
  [[nodiscard]] std::string_view string(size_t index) const {
    return arguments_[index].as_string();
  }
  [[nodiscard]] std::span<const Value> list(size_t index) const {
    return arguments_[index].as_list();
  }
  // A huge integer is clamped, so that a sum of two cannot overflow.
  [[nodiscard]] int64_t integer(size_t index) const;

  [[nodiscard]] PluginCall& call() const { return call_; }
  [[nodiscard]] ValueArena& values() const { return call_.values(); }
  [[nodiscard]] StdState& state() const { return state_; }

  // A list argument, paid for as a pass over it and a working copy.
  [[nodiscard]] std::span<const Value> scan_list(size_t index) const;
  // String arguments are paid for as a quick pass. This pays for one that looks at each character.
  void pay_for_reading(std::string_view text) const;
  // Pays for several such passes, as the check of a URL makes.
  void pay_for_checking(std::string_view text) const;

  // Every value taken out of a list, a dict or an instance goes through here. An unknown ends the
  // call, and is its result.
  Value touch(Value value) const {  // NOLINT(modernize-use-nodiscard): the check alone is of use.
    if (value.tag() >= Value::Tag::kUnknown || value.foreign() != nullptr) [[unlikely]] {
      meet_foreign(value);
    }
    return value;
  }

  // By full name. Null if there is none.
  [[nodiscard]] const Entity* find_entity(std::string_view name) const;
  // Null if the instance has no such attribute.
  const Field* find_field(const Instance& instance, std::string_view name);
  // The touched value of an attribute. If it is not ready, the call now waits for it: go on to find
  // what else is missing, then return any such result.
  Value attribute(Value object, std::string_view name);

  // Marks a result that the Python plugin might not share. See StdOptions::Python.
  void doubt() const;
  // `what` completes "`std::NAME` needs Python for".
  [[noreturn]] static void require_python(const std::string& what);

 private:
  Invocation(const Definition& definition, PluginCall& call, StdState& state)
      : definition_(definition), call_(call), state_(state) {}

  Value bind_and_run();
  void bind();
  void bind_keyword(const Keyword& keyword);
  void check(const Parameter& parameter, Value argument);
  void meet_foreign(Value value) const;
  [[nodiscard]] std::string plugin_name() const;

  const Definition& definition_;
  PluginCall& call_;
  StdState& state_;
  std::array<Value, kMaxParameters> arguments_{};
  bool has_unknown_ = false;

  // The last look-up of find_field(), since a list's items mostly have one type.
  const Entity* last_entity_ = nullptr;
  const Field* last_field_ = nullptr;
};

// Adds an item to a list that is still outside the arena, within the limits.
void add_item(std::vector<Value>& draft, Value item, ValueArena& values);

// The position that Python's `items[index]` means, in a list or string of this size.
std::optional<size_t> position_of(int64_t index, size_t size);

}  // namespace floe::stdlib
