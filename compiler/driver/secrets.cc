#include "compiler/driver/secrets.h"

#include <string>

#include "compiler/diagnostics/masking.h"
#include "compiler/plan/program.h"
#include "compiler/std/password_file.h"

namespace floe {
namespace {

// What a finished model would hold, and what else a message may quote: the defaults, and the values
// that the attempt has seen under a secret name.
Snapshot named_values(const Program& program, Attempt& attempt) {
  Snapshot values{.instances = attempt.instances(), .namespaces = {{}}, .ordered_reads = {}};
  std::vector<Snapshot::Variable>& variables = values.namespaces.front().variables;
  for (const Namespace& space : program.namespaces) {
    for (const Scope::Variable& variable : space.scope.variables) {
      variables.push_back({variable.name, *attempt.global(space.name(), variable.name)});
    }
  }
  for (const Attribute& attribute : program.schema.attributes) {
    variables.push_back({attribute.name, attribute.default_value});
  }
  for (const Value value : attempt.secret_values()) variables.push_back({"secret", value});
  return values;
}

}  // namespace

Secrets find_secrets(const Compilation& compilation) {
  Secrets secrets;
  add_secret_literals(compilation.diagnostics().all(), compilation.sources(), secrets);
  if (Attempt* attempt = compilation.last_attempt()) {
    secrets.add_model(named_values(compilation.program(), *attempt));
  }
  if (const Project* project = compilation.project()) {
    for (const std::string& password : stdlib::PasswordFile(project->working_folder).all()) {
      secrets.add(password);
    }
  }
  return secrets;
}

}  // namespace floe
