#include "compiler/lsp/namesakes.h"

#include <absl/container/flat_hash_set.h>

#include <algorithm>
#include <iterator>

namespace floe::lsp {
namespace {

// The entity in which the use seeks its attribute, where an instance may be of a descendant.
const Entity* owner_of(const Use& use) {
  const TypedNode* node = use.node;
  if (node == nullptr || node->attribute == nullptr ||
      node->attribute != as<Attribute>(use.declaration)) {
    return nullptr;
  }
  if (node->op == Op::kOwn || node->op == Op::kSelfOr) return node->scope->entity;
  return node->operand(0).type.is_exact ? nullptr : node->operand(0).type.entity;
}

}  // namespace

std::vector<Occurrence> occurrences_of(std::string_view name, Analysis& analysis) {
  std::vector<Occurrence> found;
  for (const Namespace& space : analysis.program().namespaces) {
    const SourceFile& source = source_of(space);
    if (source.text.find(name) == std::string::npos) continue;
    for (const Use& use : analysis.uses().in(space)) {
      if (source.text_of(use.span) == name) found.push_back({&space, &use});
    }
  }
  return found;
}

Namesakes::Namesakes(const Declaration& declaration, const std::vector<Occurrence>& occurrences,
                     Analysis& analysis)
    : all_{declaration} {
  const auto* first = as<Attribute>(declaration);
  if (first == nullptr) return;
  std::vector<const Attribute*> others = attributes_named(first->name, analysis.program());
  std::erase(others, first);
  // An entity that lacks the attribute links those of its descendants, once a use reads it there.
  absl::flat_hash_set<const Entity*> links;
  for (const auto& [space, use] : occurrences) {
    const Entity* owner = owner_of(*use);
    if (owner != nullptr && !owner->descends_from(*as<Attribute>(use->declaration)->owner)) {
      links.insert(owner);
    }
  }
  Hierarchy& hierarchy = analysis.types().hierarchy();
  const auto add_within = [&](const Entity& entity) {
    std::erase_if(others, [&](const Attribute* other) {
      const bool is_related = hierarchy.overlap(entity, *other->owner);
      if (is_related) all_.emplace_back(other);
      return is_related;
    });
  };
  // NOLINTNEXTLINE(modernize-loop-convert): the list grows meanwhile.
  for (size_t i = 0; i < all_.size(); ++i) {
    const Entity& owner = *as<Attribute>(all_[i])->owner;
    add_within(owner);
    absl::erase_if(links, [&](const Entity* link) {
      const bool is_related = hierarchy.overlap(*link, owner);
      if (is_related) add_within(*link);
      return is_related;
    });
  }
  std::ranges::sort(all_);
  is_only_attribute_ = others.empty();
}

bool Namesakes::contains(const Declaration& declaration) const {
  return std::ranges::binary_search(all_, declaration);
}

bool Namesakes::contains(const TemplateName& name) const {
  return contains(name.attribute) || contains(name.variable);
}

std::vector<TemplateCall> template_calls(Analysis& analysis) {
  Types& types = analysis.types();
  const auto is_template = [&](const CallNode& call) {
    return types.callee(call) == "std::template";
  };
  std::vector<bool> has_call(analysis.program().namespaces.size());
  for (const CallNode* call : analysis.program().calls) {
    if (call != nullptr && is_template(*call)) has_call[call->scope->space->number] = true;
  }
  std::vector<TemplateCall> calls;
  for (const Namespace& space : analysis.program().namespaces) {
    for (const TypedNode* node : has_call[space.number] ? types.file(space) : TypedFile()) {
      if (node->op != Op::kCall || !is_template(node->as<CallNode>())) continue;
      const TypedNode* argument = path_argument(*node);
      const auto path = argument == nullptr ? std::nullopt : file_named_by(*argument, analysis);
      const TemplateFile* file = path ? analysis.code().template_at(*path) : nullptr;
      calls.push_back({node, file,
                       file == nullptr ? std::vector<TemplateName>()
                                       : trace_template(types, analysis.code(), *node, *file)});
    }
  }
  return calls;
}

}  // namespace floe::lsp
