#pragma once

#include <absl/container/flat_hash_set.h>

#include <cstdint>
#include <span>
#include <string_view>
#include <vector>

#include "compiler/plan/program.h"
#include "model/secret_name.h"
#include "model/value.h"

namespace floe::eval {

// The values that had a secret name while an attempt ran. A local variable, a loop's item and a
// refused write leave no trace in the model, but their values go on into texts and messages.
class SecretValues {
 public:
  explicit SecretValues(const Program& program);

  void note(std::string_view name, Value value) {
    if (is_secret_name(name)) [[unlikely]] {
      keep(value);
    }
  }
  void note_assignment(const AssignNode& node, Value value) {
    if (!assignments_.empty() && assignments_.contains(program_.span(node.site).begin)) {
      keep(value);
    }
  }
  // For a dict that was made, and for a key that was read. Other operations are ignored.
  void note_operation(const Node& node, std::span<const Value> operands, Value result);

  [[nodiscard]] std::span<const Value> all() const { return values_; }

 private:
  void keep(Value value);

  const Program& program_;
  absl::flat_hash_set<uint32_t> assignments_;  // To a secret name, by where their text begins.
  absl::flat_hash_set<uint64_t> kept_;
  std::vector<Value> values_;
};

}  // namespace floe::eval
