#include "compiler/check/python_rules.h"

#include <absl/strings/str_replace.h>
#include <absl/strings/str_split.h>
#include <fmt/core.h>

#include <string>
#include <string_view>
#include <variant>
#include <vector>

#include "compiler/check/name_rules.h"
#include "compiler/diagnostics/suggest.h"

namespace floe {
namespace {

const Entity* find_entity(const Program& program, std::string_view name) {
  const Symbol* symbol = program.find_symbol(name);
  if (symbol == nullptr) return nullptr;
  Entity* const* entity = std::get_if<Entity*>(&symbol->meaning);
  return entity == nullptr ? nullptr : *entity;
}

// Warns, and gives false, if the owner has no attribute of that name.
bool check_read(Inspection& in, const Entity& exported, const ValueType& owner,
                const PythonFile& file, const CodeName& name) {
  if (name.text.empty() || owner.entity == nullptr || !lacks_attribute(in, owner, name.text)) {
    return true;
  }
  const std::string message =
      fmt::format("an export of `{}` reads `{}`, but {} has no such attribute", exported.name,
                  name.text, owner.entity == &exported ? "it" : "`" + owner.entity->name + "`");
  in.findings.warn(Lint::kResourceField, in.program.span(exported.site), message)
      .diagnostic.with_note("in its resource class", in.code.span_of(file, name))
      .with_help(did_you_mean(name.text, owner.entity->attribute_names()));
  return false;
}

void check_agent(Inspection& in, const Entity& entity, const PythonFile& file, CodeName step) {
  ValueType owner = ValueType::of(entity);
  for (const auto part : absl::StrSplit(std::string(step.text), '.')) {
    step.text = std::string(part);
    if (!check_read(in, entity, owner, file, step)) return;
    owner = in.types.type_of_member(owner, step.text).flattened();
    step.column += part.size() + 1;
  }
}

// The first name in it that is known to mean no type. Empty if there is none.
std::string_view find_undefined(const Annotation& annotation, std::string_view plugin,
                                ModuleCode& code, const Types& types) {
  for (const Annotation& part : annotation.parts) {
    const std::string_view name = find_undefined(part, plugin, code, types);
    if (!name.empty()) return name;
  }
  const std::string_view name = annotation.name;
  if (annotation.kind != Annotation::Kind::kNamed || name.find('.') != name.npos ||
      types.declared_type(annotation, plugin)) {
    return {};
  }
  // A project need not import the model file that has the type.
  const Program& program = types.program();
  const auto home = program.namespace_by_name.find(qualifier(is_qualified(name) ? name : plugin));
  if (home == program.namespace_by_name.end() ||
      program.may_hide(*home->second, without_qualifier(name))) {
    return {};
  }
  // A dataclass may be that of an entity in another namespace.
  const std::string dotted = absl::StrReplaceAll(annotation.name, {{"::", "."}});
  return code.find_class("inmanta_plugins." + dotted).second == nullptr ? name : "";
}

std::vector<const Annotation*> annotations_of(const PluginSignature& signature) {
  std::vector<const Annotation*> all;
  for (const auto* list : {&signature.positional, &signature.keyword_only}) {
    for (const auto& parameter : *list) all.push_back(&parameter.type);
  }
  for (const auto* more : {&signature.more_positional, &signature.more_keywords}) {
    if (*more) all.push_back(&(*more)->type);
  }
  all.push_back(&signature.result);
  return all;
}

}  // namespace

void check_resource_classes(Inspection& in, const Namespace& space) {
  for (const ResourceClass& resource : in.code.resource_classes(space.name())) {
    const Entity* entity = find_entity(in.program, resource.entity);
    if (entity == nullptr) continue;
    for (const auto& [file, name] : resource.attributes) {
      check_read(in, *entity, ValueType::of(*entity), *file, name);
    }
    check_agent(in, *entity, *resource.agent.file, resource.agent.name);
  }
}

void check_annotations(ModuleCode& code, const Module& module, const Types& types,
                       Findings& findings) {
  for (const PythonFile* file : code.python_of(module)) {
    const std::string space = python_namespace(module, file->path);
    for (const std::string& name : code.read_plugins(space)) {
      const auto known = code.signatures().find(fmt::format("{}::{}", space, name));
      if (known == code.signatures().end()) continue;
      const auto& [plugin, signature] = *known;
      for (const Annotation* annotation : annotations_of(signature)) {
        const std::string_view type = find_undefined(*annotation, plugin, code, types);
        if (type.empty()) continue;
        findings.warn(Lint::kUndefinedName,
                      code.span_of(*file, {name, signature.place.line, signature.place.column}),
                      fmt::format("`{}` names the type `{}`, which does not exist", plugin, type));
        break;
      }
    }
  }
}

void check_python_syntax(ModuleCode& code, Findings& findings) {
  for (const auto& [space, file] : code.python_read_so_far()) {
    if (!file || !file->syntax_error) continue;
    const CodeName& error = *file->syntax_error;
    findings.error(Diagnostic::error(
        Fault::kPlugin, code.span_of(*file, {"", error.line, error.column}),
        fmt::format("Python cannot parse the plugins of `{}`: {}", space, error.text)));
  }
}

}  // namespace floe
