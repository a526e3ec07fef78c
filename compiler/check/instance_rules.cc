#include "compiler/check/instance_rules.h"

#include <absl/container/inlined_vector.h>
#include <fmt/core.h>

#include <string>

namespace floe {
namespace {

bool is_required(const Field& field) {
  const Attribute& attribute = *field.attribute;
  return !field.default_value.is_ready() && !attribute.is_hidden() && !attribute.type.is_unknown &&
         (!attribute.is_delayed() || (attribute.lower != 0 && attribute.upper != 0));
}

// Whether it stands in an argument that an error has cut loose from its attribute.
bool is_loose(const TypedNode& constructor) {
  for (const TypedNode* node = &constructor; node->op < Op::kBlock && node->parent != nullptr;
       node = node->parent) {
    const TypedNode& user = *node->parent;
    if (user.op == Op::kError || (user.op == Op::kConstruct && node->receiver == nullptr)) {
      return true;
    }
  }
  return false;
}

// Its default, or its true name, may be in the text that was not read.
bool has_broken_declaration(const Attribute& attribute, const Program& program) {
  const auto home = program.namespace_by_name.find(qualifier(attribute.owner->name));
  if (home == program.namespace_by_name.end()) return false;
  const ParsedFile& file = *home->second->unit.file;
  const Span name = program.span(attribute.site);
  const size_t next = file.source->text.find_first_not_of(" \t", name.end - file.source->base);
  if (next == std::string::npos) return file.is_broken_at(name);
  // What follows the name on its line is a broken item of its own.
  const auto rest = static_cast<uint32_t>(file.source->base + next);
  return file.is_broken_at(name) || file.is_broken_at({rest, rest + 1});
}

Fix implement_with_nothing(const Entity& entity, const Program& program) {
  const Namespace* space = program.namespace_by_name.at(qualifier(entity.name));
  const SourceFile& home = *space->unit.file->source;
  const auto end = static_cast<uint32_t>(home.base + home.text.size());
  const std::string statement =
      fmt::format("implement {} using std::none", without_qualifier(entity.name));
  return {fmt::format("add `{}`", statement),
          {{{end, end}, fmt::format("{}{}\n", home.text.ends_with('\n') ? "" : "\n", statement)}},
          /*is_certain=*/true,
          space};
}

// Otherwise the entity may be abstract, or have its `implement` in a file that is not loaded.
bool needs_no_implementation(Inspection& in, const Entity& entity) {
  if (in.is_library() || in.facts.has_descendants(entity)) return false;
  const Module* module = in.project.module_of(entity.name);
  return module == nullptr ||
         (in.project.main_file == ProjectRequest().main_file &&
          !in.facts.is_in_unread_file(*module, in.project, without_qualifier(entity.name)));
}

}  // namespace

bool check_is_implemented(Inspection& in, const TypedNode& constructor) {
  const auto& plan = constructor.as<ConstructNode>();
  const Entity& entity = *plan.entity;
  const Refinement& refinement = in.program.refinements[entity.id];
  if (refinement.is_always_implemented || !refinement.choices.empty() || in.lacks_modules ||
      entity.has_unknown_ancestor || in.program.definitions.has_lost_implement) {
    return true;
  }
  const bool has_choices = in.facts.has_implementations(entity);
  const std::string_view name = without_qualifier(entity.name);
  Finding& finding = in.fault(
      Lint::kMissingImplement,
      Diagnostic::error(Fault::kValue, plan.syntax->entity.span,
                        fmt::format("no `implement` statement is for `{}`", entity.name))
          .with_help(
              has_choices
                  ? fmt::format("add `implement {} using` with `parents` or an implementation",
                                name)
                  : fmt::format("if it needs none, add `implement {} using std::none`", name)),
      constructor, in.is_library() ? doubt::kAlways : 0);
  if (!has_choices && entity.id != 0) {
    finding.fix = implement_with_nothing(entity, in.program);
    finding.fix->is_certain = needs_no_implementation(in, entity);
  }
  return false;
}

void check_required_attributes(Inspection& in, const TypedNode& constructor) {
  const auto& plan = constructor.as<ConstructNode>();
  const Entity& entity = *plan.entity;
  // The users of a module may set what it leaves out.
  if (plan.spreads != 0 || !plan.strays.empty() || in.is_library() || in.lacks_modules ||
      entity.has_unknown_ancestor) {
    return;
  }
  absl::InlinedVector<bool, 64> is_given(entity.fields.size());
  for (const Field* field : plan.given) is_given[field->slot] = true;
  for (const Field& field : entity.fields) {
    const Attribute& attribute = *field.attribute;
    if (is_given[field.slot] || !is_required(field) || entity.is_key(field) ||
        in.setters.may_set(constructor, attribute, in.has_errors) ||
        (in.has_errors && (is_loose(constructor) || in.program.may_hide(entity, attribute.name) ||
                           has_broken_declaration(attribute, in.program) ||
                           in.program.definitions.has_lost_index))) {
      continue;
    }
    // Python code can set an attribute, through a private part of inmanta-core.
    in.fault(Lint::kMissingAttribute,
             Diagnostic::error(
                 Fault::kUnset, plan.syntax->entity.span,
                 fmt::format("nothing sets `{}` of this `{}`", attribute.name, entity.name))
                 .with_note("it is declared here", in.program.span(attribute.site))
                 .with_help(fmt::format("give it `{}=...`, or set it in an implementation",
                                        attribute.name)),
             constructor, doubt::kChanged);
  }
}

}  // namespace floe
