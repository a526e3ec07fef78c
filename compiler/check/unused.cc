#include "compiler/check/unused.h"

#include <absl/container/flat_hash_map.h>
#include <fmt/core.h>

#include <string>

#include "compiler/check/words.h"
#include "compiler/project/file_reader.h"
#include "compiler/project/module_folder.h"

namespace floe {
namespace {

std::string text_of_files_not_imported(const Module& module, const Program& program) {
  std::string text;
  for (const auto& [space, path] : model_files(module.name, module.root)) {
    if (!program.namespace_by_name.contains(space)) text += read_bytes(path).value_or("") + "\n";
  }
  return text;
}

}  // namespace

void find_unused_implementations(const Program& program, const Project& project,
                                 const std::vector<bool>& is_own, Findings& findings) {
  const Definitions& definitions = program.definitions;
  std::vector<bool> is_used(definitions.implementations.size());
  std::vector<bool> is_implemented(program.schema.entities.size());
  for (const Definitions::Implement& implement : definitions.implements) {
    const Namespace& home = *program.namespace_by_name.at(qualifier(implement.entity->name));
    if (home.unit.file->source->contains(implement.syntax->span)) {
      is_implemented[implement.entity->id] = true;
    }
    for (const Body* body : implement.implementations) is_used[body->id] = true;
  }

  absl::flat_hash_map<const Module*, std::string> unread;
  for (size_t id = 0; id < is_used.size(); ++id) {
    if (is_used[id]) continue;
    const Body& body = program.bodies[id];
    const Namespace& space = *body.root->as<BlockNode>().scope->space;
    if (!is_own[space.number]) continue;
    const ast::Name& name = definitions.implementations[id]->name;
    if (const Module* module = project.module_of(space.name())) {
      // A module may leave it to its users to implement an entity, or to choose what it offers for
      // another module's.
      if (!is_implemented[body.entity->id] || module_name(body.entity->name) != module->name)
        continue;
      if (!unread.contains(module)) unread[module] = text_of_files_not_imported(*module, program);
      if (has_word(unread[module], name.text)) continue;
    }
    findings
        .warn(Lint::kUnusedImplementation, name.span,
              fmt::format("no `implement` uses `{}`, so it never runs", name.text))
        .with_help(fmt::format("add `implement {} using {}`, or remove it",
                               definitions.implementations[id]->entity.text, name.text));
  }
}

}  // namespace floe
