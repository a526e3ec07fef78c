#include "compiler/driver/secrets.h"

#include <unistd.h>

#include <algorithm>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "compiler/diagnostics/masking.h"
#include "compiler/plan/program.h"
#include "compiler/std/password_file.h"
#include "model/secret_name.h"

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
    // A large schema has hundreds of thousands, and most have no default, or null.
    if (attribute.default_value.tag() > Value::Tag::kBool) {
      variables.push_back({attribute.name, attribute.default_value});
    }
  }
  for (const Value value : attempt.secret_values()) variables.push_back({"secret", value});
  return values;
}

// The variables of the environment that have a secret name, with their values.
std::vector<std::pair<std::string_view, std::string_view>> secret_settings() {
  std::vector<std::pair<std::string_view, std::string_view>> found;
  for (char** entry = environ; *entry != nullptr; ++entry) {
    const std::string_view setting = *entry;
    const size_t mark = setting.find('=');
    if (mark != std::string_view::npos && is_secret_name(setting.substr(0, mark))) {
      found.emplace_back(setting.substr(0, mark), setting.substr(mark + 1));
    }
  }
  return found;
}

// Only those that the model names. Others, such as a CI job's token, would make each dump private.
void add_environment(const Project& project, Secrets& secrets) {
  for (const auto& setting : secret_settings()) {
    const auto names_it = [&](const Unit& unit) {
      return unit.file->source->text.find(setting.first) != std::string::npos;
    };
    if (std::ranges::any_of(project.units, names_it)) secrets.add(setting.second);
  }
}

}  // namespace

Secrets find_secrets(const Compilation& compilation) {
  Secrets secrets;
  add_secret_literals(compilation.diagnostics().all(), compilation.sources(), secrets);
  if (Attempt* attempt = compilation.last_attempt()) {
    secrets.add_model(named_values(compilation.program(), *attempt));
  }
  if (const Project* project = compilation.project()) {
    add_environment(*project, secrets);
    for (const std::string& password : stdlib::PasswordFile(project->working_folder).all()) {
      secrets.add(password);
    }
  }
  return secrets;
}

void add_whole_environment(Secrets& secrets) {
  constexpr size_t kShortest = 8;  // A shorter value is more often a switch, such as `true`.
  for (const auto& [name, value] : secret_settings()) {
    if (value.size() >= kShortest) secrets.add(value);
  }
}

}  // namespace floe
