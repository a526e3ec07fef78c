#include "compiler/eval/secret_values.h"

#include <cstddef>

namespace floe::eval {

SecretValues::SecretValues(const Program& program) : program_(program) {
  const auto add_assignments = [&](const Scope& scope) {
    for (const Scope::Variable& variable : scope.variables) {
      if (!is_secret_name(variable.name)) continue;
      for (const Site site : variable.assignments) assignments_.insert(program.span(site).begin);
    }
  };
  for (const Namespace& space : program.namespaces) add_assignments(space.scope);
  for (const Scope& scope : program.scopes) add_assignments(scope);
}

void SecretValues::note_operation(const Node& node, std::span<const Value> operands, Value result) {
  if (node.op == Op::kSubscript && operands[1].is(Value::Tag::kString)) {
    note(operands[1].as_string(), result);
  } else if (node.op == Op::kDict) {
    for (size_t i = 0; i < operands.size(); ++i) {
      note(node.as<DictNode>().keys[i].as_string(), operands[i]);
    }
  }
}

void SecretValues::keep(Value value) {
  if (value.is_ready() && !value.is(Value::Tag::kInstance) && kept_.insert(value.bits()).second) {
    values_.push_back(value);
  }
}

}  // namespace floe::eval
