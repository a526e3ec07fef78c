#include "compiler/check/project_facts.h"

#include <algorithm>
#include <iterator>
#include <variant>

#include "compiler/check/words.h"
#include "compiler/project/module_folder.h"

namespace floe {
namespace {

void drop_repeats(std::vector<NameId>& names) {
  std::ranges::sort(names);
  names.erase(std::ranges::unique(names).begin(), names.end());
}

}  // namespace

void ProjectFacts::note_edit(const Namespace& edited) {
  if (summaries_.empty()) return;
  count(edited.number, -1);
  summaries_[edited.number] = summarize(edited);
  count(edited.number, 1);
}

Doubts ProjectFacts::doubts() {
  summarize_all();
  return doubt::kAlways | (files_with_unknowns_ != 0 ? doubt::kUnknown : 0) |
         (files_with_python_ != 0 ? doubt::kChanged : 0);
}

const absl::flat_hash_set<uint32_t>& ProjectFacts::writers(NameId name) {
  summarize_all();
  return writers_[name];
}

bool ProjectFacts::is_in_error(NameId name) {
  summarize_all();
  return files_with_error_[name] != 0;
}

void ProjectFacts::summarize_all() {
  if (!summaries_.empty()) return;
  for (const Namespace& space : program_.namespaces) {
    summaries_.push_back(summarize(space));
    count(space.number, 1);
  }
}

ProjectFacts::Summary ProjectFacts::summarize(const Namespace& space) {
  Summary summary;
  const SourceFile& source = *space.unit.file->source;
  std::vector<const Node*> unvisited;
  for (const Body* body : types_.bodies(space)) unvisited.push_back(body->root);
  while (!unvisited.empty()) {
    ++steps_;
    const Node& node = *unvisited.back();
    unvisited.pop_back();
    add_to_summary(node, source, summary);
    std::ranges::copy_if(node.operands, std::back_inserter(unvisited),
                         [](const Node* operand) { return operand->op != Op::kConstant; });
  }
  for (const Span broken : space.unit.syntax().broken) {
    add_words(source.text_of(broken), summary.in_error);
  }
  drop_repeats(summary.written);
  drop_repeats(summary.in_error);
  return summary;
}

void ProjectFacts::add_to_summary(const Node& node, const SourceFile& source,
                                  Summary& summary) const {
  if (node.op == Op::kAssignAttribute || node.op == Op::kExtend) {
    const NameId name = node.as<AttributeNode>().name_id;
    if (name != NameId::kUnknown) summary.written.push_back(name);
  } else if (node.op == Op::kConstruct) {
    const auto& constructor = node.as<ConstructNode>();
    for (const Field* field : constructor.given)
      summary.written.push_back(field->attribute->name_id);
    if (constructor.spreads != 0) summary.written.push_back(NameId::kUnknown);
  } else if (node.op == Op::kCall) {
    const PluginSignature* signature = types_.signature(node.as<CallNode>());
    if (signature == nullptr || signature->may_give_unknown) summary.doubts |= doubt::kUnknown;
    if (signature == nullptr || !signature->place.file.empty()) summary.doubts |= doubt::kChanged;
  } else if (const Span span = program_.span(node.site);
             node.op == Op::kError && span.is_located()) {
    add_words(source.text_of(span), summary.in_error);
  }
}

void ProjectFacts::add_words(std::string_view text, std::vector<NameId>& names) const {
  for_each_word(text,
                [&](std::string_view word) { names.push_back(program_.schema.name_id(word)); });
}

void ProjectFacts::count(uint32_t file, int change) {
  const Summary& summary = summaries_[file];
  for (const NameId name : summary.written) {
    if (change > 0) {
      writers_[name].insert(file);
    } else {
      writers_[name].erase(file);
    }
  }
  for (const NameId name : summary.in_error) files_with_error_[name] += change;
  files_with_unknowns_ += (summary.doubts & doubt::kUnknown) != 0 ? change : 0;
  files_with_python_ += (summary.doubts & doubt::kChanged) != 0 ? change : 0;
}

const ProjectFacts::Implements& ProjectFacts::implements() {
  if (implements_) return *implements_;
  const Definitions& definitions = program_.definitions;
  const size_t entities = program_.schema.entities.size();
  Implements& facts =
      implements_.emplace(Implements{std::vector<bool>(definitions.implementations.size()),
                                     std::vector<bool>(entities), std::vector<bool>(entities)});
  for (const Entity& entity : program_.schema.entities) {
    for (const Entity* parent : entity.parents) facts.has_descendants[parent->id] = true;
  }
  for (const Definitions::Implement& implement : definitions.implements) {
    for (const Body* body : implement.implementations) {
      if (body != nullptr) facts.is_used[body->id] = true;
    }
  }
  for (size_t id = 0; id < facts.is_used.size(); ++id) {
    const Body& body = program_.bodies[id];
    if (body.entity != nullptr) facts.has_implementation[body.entity->id] = true;
  }
  steps_ += definitions.implements.size() + facts.is_used.size() + entities;
  return facts;
}

bool ProjectFacts::is_used(const Body& implementation) {
  return implements().is_used[implementation.id];
}

bool ProjectFacts::has_implementations(const Entity& entity) {
  return std::ranges::any_of(entity.lineage(), [&](const Entity* ancestor) {
    return ancestor->id != 0 && implements().has_implementation[ancestor->id];
  });
}

bool ProjectFacts::has_descendants(const Entity& entity) {
  return implements().has_descendants[entity.id];
}

bool ProjectFacts::is_implemented_at_home(const Entity& entity) {
  const Namespace& home = *program_.namespace_by_name.at(qualifier(entity.name));
  const auto [known, is_new] = implemented_at_home_.try_emplace(&home);
  for (const ast::Implement& implement :
       is_new ? home.unit.syntax().implements : ast::Items<ast::Implement>()) {
    ++steps_;
    const Symbol* symbol = find_definition(home, implement.entity.text);
    if (symbol != nullptr && std::holds_alternative<Entity*>(symbol->meaning)) {
      known->second.insert(std::get<Entity*>(symbol->meaning));
    }
  }
  return known->second.contains(&entity);
}

bool ProjectFacts::is_in_unread_file(const Module& module, const Project& project,
                                     std::string_view name) {
  const auto [entry, is_new] = unread_words_.try_emplace(module.name);
  absl::flat_hash_set<std::string>& words = entry->second;
  if (is_new) {
    for (const auto& [space, path] : model_files(module.name, module.root, project.files)) {
      if (program_.namespace_by_name.contains(space)) continue;
      for_each_word(project.files.read(path).value_or(""), [&](std::string_view word) {
        ++steps_;
        words.emplace(word);
      });
    }
  }
  return words.contains(std::string(name));
}

}  // namespace floe
