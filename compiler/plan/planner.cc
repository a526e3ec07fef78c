#include "compiler/plan/planner.h"

#include <absl/container/flat_hash_map.h>
#include <absl/container/flat_hash_set.h>
#include <fmt/core.h>

#include <algorithm>
#include <utility>
#include <vector>

#include "compiler/plan/define_types.h"
#include "compiler/plan/lowering.h"
#include "compiler/plan/policy.h"
#include "compiler/plan/symbols.h"

namespace floe {
namespace {

// One `implement` statement.
struct Choice {
  std::vector<const Body*> implementations;
  const Body* selection = nullptr;  // Null if it has no condition.
};

// An `implement` that is inherited along two paths is tried twice, as in inmanta-core. Diamonds
// double them at each level, so past this many the repeats are dropped.
constexpr size_t kMostRepeatedChoices = 256;

void drop_repeats(std::vector<const Choice*>& choices) {
  absl::flat_hash_set<const Choice*> seen;
  std::erase_if(choices, [&](const Choice* choice) { return !seen.insert(choice).second; });
}

Refinement refine(const std::vector<const Choice*>& choices) {
  Refinement refinement;
  absl::flat_hash_map<const Body*, uint32_t> marks;
  for (const Choice* choice : choices) {
    Refinement::Choice refined{choice->selection, {}};
    for (const Body* body : choice->implementations) {
      refinement.is_always_implemented |= choice->selection == nullptr;
      if (body != nullptr && !body->root->operands.empty()) {
        refined.implementations.push_back({body, marks.emplace(body, marks.size()).first->second});
      }
    }
    if (refined.selection != nullptr || !refined.implementations.empty()) {
      refinement.choices.push_back(std::move(refined));
    }
  }
  return refinement;
}

class Planner {
 public:
  Planner(const Project& project, const Cancellation& cancellation, Program& program,
          Diagnostics& diagnostics)
      : project_(project),
        cancellation_(cancellation),
        program_(program),
        diagnostics_(diagnostics),
        symbols_(program, diagnostics) {}

  void run(std::optional<uint64_t> shuffle_seed) {
    program_.tolerates_errors = project_.tolerates_errors;
    open_namespaces();
    declare_implementations();
    const std::vector<Entity*> entities =
        define_types(program_, project_.dialect.inheritance, symbols_, cancellation_, diagnostics_);
    if (must_stop()) {
      return;
    }
    Lowering lowering(program_, program_.constants, symbols_, diagnostics_, shuffle_seed);
    lower_bodies(lowering);
    own_choices_.resize(entities.size());
    uses_parents_.resize(entities.size());
    for (Namespace& space : program_.namespaces) {
      cancellation_.throw_if_wanted();
      for (const ast::Implement& implement : space.unit.syntax().implements) {
        add_choice(space, implement, lowering);
      }
      lowering.move_reads_to(space);
    }
    note_read_relations(program_);
    if (must_stop()) {
      return;
    }
    lowering.lay_out_remaining(entities);
    refine_entities(entities);
    // A rule may name what an error hides.
    if (!has_lost_file_ && program_.definitions.lost_names.empty()) {
      apply_policy(project_.policy, program_, diagnostics_);
    }
  }

 private:
  [[nodiscard]] bool must_stop() const {
    return diagnostics_.has_errors() && !project_.tolerates_errors;
  }

  Body& add_body(std::string_view name, Span span) {
    return program_.bodies.emplace_back(
        Body{name, program_.add_site(span), static_cast<uint32_t>(program_.bodies.size())});
  }

  void open_namespaces() {
    auto& by_name = program_.namespace_by_name;
    by_name.reserve(project_.units.size());
    for (const Unit& unit : project_.units) {
      Namespace& space = program_.namespaces.emplace_back();
      space.unit = unit;
      space.number = program_.namespaces.size() - 1;
      by_name[space.name()] = &space;
    }
    const Namespace* const std_space = by_name.at("std");
    for (Namespace& space : program_.namespaces) {
      const ast::File& file = space.unit.syntax();
      cancellation_.throw_if_wanted();
      note_losses(file);
      const UnitLinks& links = project_.links[space.number];
      space.parent = links.parent ? &program_.namespaces[*links.parent] : nullptr;
      space.symbols.reserve(file.typedefs.size() + file.entities.size() +
                            file.implementations.size());
      space.visible.reserve(file.imports.size() + 2);
      space.visible.insert({{space.name(), &space}, {"std", std_space}});
      absl::flat_hash_map<std::string_view, Span> aliases(file.imports.size());
      for (size_t i = 0; i < file.imports.size(); ++i) {
        const ast::Import& import = file.imports[i];
        if (links.imports[i] == UnitLinks::kMissing) {
          space.missing_imports.push_back(import.alias.text);
          has_lost_file_ = true;
        } else {
          space.visible[import.alias.text] = &program_.namespaces[links.imports[i]];
        }
        if (const auto [first, is_new] = aliases.emplace(import.alias.text, import.span); !is_new) {
          diagnostics_
              .error(Fault::kDuplicate, import.span,
                     fmt::format("two imports are named `{}`", import.alias.text))
              .with_note("the first", first->second);
        }
      }
      std::ranges::sort(space.missing_imports);
    }
  }

  void note_losses(const ast::File& file) {
    Definitions& definitions = program_.definitions;
    definitions.lost_names.insert(file.lost_names.begin(), file.lost_names.end());
    definitions.has_lost_index |= file.is_unreadable;
    definitions.has_lost_implement |=
        file.is_unreadable || std::ranges::binary_search(file.lost_names, "using");
    has_lost_file_ |= file.is_unreadable;
  }

  // They are the first bodies, in the order of their definitions.
  void declare_implementations() {
    for (Namespace& space : program_.namespaces) {
      for (const ast::Implementation& definition : space.unit.syntax().implementations) {
        const auto name = program_.constants.arena().copy(space.full_name(definition.name.text));
        Body& body = add_body({name.data(), name.size()}, definition.name.span);
        symbols_.define(space, {body.name, definition.name.span, &body});
        program_.definitions.implementations.push_back(&definition);
      }
    }
  }

  void lower_bodies(Lowering& lowering) {
    for (Namespace& space : program_.namespaces) {
      lowering.declare_file(space);
    }
    size_t next_implementation = 0;
    for (Namespace& space : program_.namespaces) {
      const ast::File& file = space.unit.syntax();
      cancellation_.throw_if_wanted();
      for (const ast::TypeDefinition& definition : file.typedefs) {
        const Typedef& type = program_.schema.typedefs[program_.constraints.size()];
        Body& body = add_body(type.name, definition.name.span);
        lowering.lower_constraint(space, definition, body);
        program_.constraints.push_back(&body);
      }
      for (const ast::Implementation& definition : file.implementations) {
        Body& body = program_.bodies[next_implementation++];
        body.entity = symbols_.require_entity(space, definition.entity);
        lowering.lower_implementation(space, definition.body, body);
      }
      Body& body = add_body(space.name(), {});
      lowering.lower_file(space, body);
      program_.files.push_back(&body);
      lowering.move_reads_to(space);
    }
  }

  void add_choice(const Namespace& space, const ast::Implement& implement, Lowering& lowering) {
    const Entity* entity = symbols_.require_entity(space, implement.entity);
    program_.definitions.has_lost_implement |=
        entity == nullptr || space.unit.file->is_broken_at(implement.span);
    if (entity == nullptr && !project_.tolerates_errors) {
      return;
    }
    Choice choice;
    for (const ast::Name& name : implement.implementations) {
      const Body* body = symbols_.require_implementation(space, name);
      if (body != nullptr && body->entity != nullptr && entity != nullptr &&
          !entity->has_unknown_ancestor && !entity->descends_from(*body->entity)) {
        diagnostics_
            .error(Fault::kType, name.span,
                   fmt::format("`{}` cannot implement `{}`", name.text, entity->name))
            .with_note(fmt::format("it is for `{}`", body->entity->name),
                       program_.span(body->site));
      }
      choice.implementations.push_back(body);
    }
    program_.definitions.implements.push_back({&implement, entity, choice.implementations});
    if (implement.condition != nullptr) {
      Body& selection =
          add_body(entity == nullptr ? implement.entity.text : std::string_view(entity->name),
                   implement.span);
      selection.entity = entity;
      lowering.lower_selection(space, *implement.condition, choice.implementations, selection);
      choice.selection = program_.definitions.implements.back().selection = &selection;
    }
    if (entity != nullptr) {
      own_choices_[entity->id].push_back(std::move(choice));
      uses_parents_[entity->id] = uses_parents_[entity->id] || implement.uses_parents;
    }
  }

  void refine_entities(const std::vector<Entity*>& parents_first) {
    std::vector<std::vector<const Choice*>> choices(parents_first.size());
    program_.refinements.resize(parents_first.size());
    for (const Entity* entity : parents_first) {
      if (!entity->is_laid_out()) {
        continue;
      }
      std::vector<const Choice*>& all = choices[entity->id];
      for (const Choice& choice : own_choices_[entity->id]) {
        all.push_back(&choice);
      }
      if (uses_parents_[entity->id]) {
        for (const Entity* parent : entity->parents) {
          all.insert(all.end(), choices[parent->id].begin(), choices[parent->id].end());
        }
      }
      if (all.size() > kMostRepeatedChoices) {
        drop_repeats(all);
      }
      program_.refinements[entity->id] = refine(all);
    }
  }

  const Project& project_;
  const Cancellation& cancellation_;
  Program& program_;
  Diagnostics& diagnostics_;
  Symbols symbols_;
  bool has_lost_file_ = false;
  std::vector<std::vector<Choice>> own_choices_;  // By entity.
  std::vector<bool> uses_parents_;                // By entity.
};

}  // namespace

void plan_project(const Project& project, std::optional<uint64_t> shuffle_seed,
                  const Cancellation& cancellation, Program& program, Diagnostics& diagnostics) {
  Planner(project, cancellation, program, diagnostics).run(shuffle_seed);
}

}  // namespace floe
