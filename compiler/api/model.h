#pragma once

#include <iosfwd>
#include <memory>
#include <string_view>
#include <utility>
#include <vector>

#include "compiler/api/value.h"

namespace floe::compiler {

// A finished model. It never changes, so threads can share it, and so do its copies. Each function
// throws Error for a name that does not exist.
class Model {
 public:
  // A top-level variable: "port" in the main file, "net::port" in another namespace.
  [[nodiscard]] Value variable(std::string_view name) const;
  // The instances of an entity, such as "__config__::Host", and of those that extend it.
  [[nodiscard]] std::vector<Value> instances(std::string_view entity = "std::Entity") const;

  // An attribute, or a relation with an upper bound of 1, which is null if it is empty.
  [[nodiscard]] Value attribute(Value instance, std::string_view name) const;
  // The members of any relation, in the order that inmanta-core gives.
  [[nodiscard]] std::vector<Value> members(Value instance, std::string_view relation) const;

  // Writes the JSON of `floe compile --dump`. Throws Error for a value that, written out in full,
  // would take more than `max_memory`.
  void dump(std::ostream& out) const;

 private:
  friend struct Bridge;
  struct State;

  explicit Model(std::shared_ptr<const State> state) : state_(std::move(state)) {}

  std::shared_ptr<const State> state_;
};

}  // namespace floe::compiler
