#include "compiler/why/trail.h"

#include <absl/container/flat_hash_set.h>
#include <fmt/core.h>

#include <algorithm>
#include <deque>
#include <ranges>
#include <utility>

namespace floe {

Trails::Trails(const Program& program, const History& history, PlanIndex& index,
               size_t most_creators)
    : program_(program), history_(history), index_(index), most_creators_(most_creators) {
  for (const Definitions::Implement& implement : program.definitions.implements) {
    implements_[implement.entity].push_back(&implement);
  }
}

std::vector<TrailStep> Trails::from(History::Origin origin, std::string lead) {
  std::vector<TrailStep> steps;
  add_place(origin.site, std::move(lead), steps);
  for (size_t creators = 0; origin.self != nullptr; ++creators) {
    const Instance* self = origin.self;
    if (const Body* body = program_.body_around(origin.site)) add_implement(*self, *body, steps);
    if (creators == most_creators_ && self->depth > 1) {
      steps.push_back({.lead = "through",
                       .text = fmt::format("{} more instances, which -X shows", self->depth)});
      while (self->creator != nullptr) self = self->creator;
    }
    steps.push_back({.lead = "for", .instance = self});
    origin = {self->site, self->creator};
    add_place(origin.site, "made by", steps);
  }
  const Body* file = program_.body_around(origin.site);
  if (file != nullptr && file->root->op == Op::kBlock) {
    add_imports(*file->root->as<BlockNode>().scope->space, steps);
  }
  return steps;
}

void Trails::add_place(Site site, std::string lead, std::vector<TrailStep>& steps) {
  const Node* node = index_.node_at(site);
  const Node* user = node == nullptr ? nullptr : index_.user_of(*node);
  const bool is_assigned =
      user != nullptr && user->op >= Op::kAssignVariable && user->op <= Op::kExtend;
  steps.push_back({std::move(lead), program_.span(is_assigned ? user->site : site)});
  if (node != nullptr && node->op == Op::kCall) {
    steps.push_back({.lead = "returned by",
                     .text = fmt::format("the plugin `{}`", node->as<CallNode>().function->text)});
  }

  for (; user != nullptr; node = std::exchange(user, index_.user_of(*user))) {
    if (node == &user->operand(0)) continue;
    const Span first = program_.span(user->operand(0).site);
    if (user->op == Op::kIf || user->op == Op::kConditional) {
      steps.push_back(
          {node == &user->operand(1) ? "as this is true" : "as this is false", first, true});
    } else if (user->op == Op::kFor || user->op == Op::kComprehension) {
      steps.push_back({"for an item of", first, true});
    }
  }
}

void Trails::add_implement(const Instance& self, const Body& body, std::vector<TrailStep>& steps) {
  if (body.root->op == Op::kSelect) return;
  steps.push_back({"in", program_.span(body.site)});
  const Body* selection = history_.selection(self, body);
  const auto has_chosen = [&](const Definitions::Implement& implement) {
    return implement.selection == selection &&
           std::ranges::count(implement.implementations, &body) != 0;
  };
  // Depth first through `using parents`, as the choices of an entity are ordered.
  struct Way {
    const Entity* entity;
    std::vector<Span> inherited_by;
  };
  absl::flat_hash_set<const Entity*> met;
  for (std::vector<Way> stack = {{self.entity, {}}}; !stack.empty();) {
    Way way = std::move(stack.back());
    stack.pop_back();
    if (!met.insert(way.entity).second) continue;
    Span uses_parents;
    for (const Definitions::Implement* implement : implements_[way.entity]) {
      if (implement->syntax->uses_parents) uses_parents = implement->syntax->span;
      if (!has_chosen(*implement)) continue;
      steps.push_back({"chosen by", implement->syntax->span});
      if (selection != nullptr) {
        steps.push_back({"as this is true", program_.span(selection->root->site), true});
      }
      for (const Span span : std::views::reverse(way.inherited_by))
        steps.push_back({"inherited by", span});
      return;
    }
    if (!uses_parents.is_located()) continue;
    way.inherited_by.push_back(uses_parents);
    for (const Entity* parent : std::views::reverse(way.entity->parents)) {
      stack.push_back({parent, way.inherited_by});
    }
  }
}

void Trails::add_imports(const Namespace& space, std::vector<TrailStep>& steps) {
  if (space.number == 0) return;
  if (importers_.empty()) {
    for (std::deque<const Namespace*> queue = {&program_.namespaces.front()}; !queue.empty();
         queue.pop_front()) {
      for (const ast::Import& import : queue.front()->unit.syntax().imports) {
        // An import brings the namespaces around its own too.
        for (std::string_view name = import.module.text; !name.empty(); name = qualifier(name)) {
          const Namespace* next = program_.namespace_by_name.at(name);
          if (next->number != 0 &&
              importers_.try_emplace(next, Importer{queue.front(), import.span}).second) {
            queue.push_back(next);
          }
        }
      }
    }
  }
  for (auto found = importers_.find(&space); found != importers_.end();
       found = importers_.find(found->second.space)) {
    steps.push_back({"imported by", found->second.import});
  }
}

}  // namespace floe
