#include "compiler/explain/wait_graph.h"

#include <algorithm>

namespace floe {
namespace {

// A hash set's order differs from run to run, and would show in the order of the messages. So would
// that of sites in different bodies, if a file was planned again.
template <typename T>
std::vector<const T*> by_site(const absl::flat_hash_set<const T*>& set, const Program& program) {
  std::vector<const T*> sorted(set.begin(), set.end());
  std::ranges::sort(sorted, {}, [&](const T* item) {
    const Body* body = program.body_around(item->site);
    return std::pair(body == nullptr ? 0 : body->id, item->site);
  });
  return sorted;
}

}  // namespace

WaitGraph::WaitGraph(const Program& program, const ErrorState& error_state,
                     const WaitRecord& record, std::span<const Gap> gaps)
    : program_(program) {
  for (const Attribute* relation : program_.schema.relations) {
    if (relation->inverse != nullptr) {
      inverse_names_[relation->name].emplace_back(relation->inverse->name);
    }
  }
  for (const Wait& wait : record) {
    vertex(Kind::kWait, &wait);
  }
  for (const Wait& wait : record) {
    add_wait(wait, record);
  }
  const Id error = vertex(Kind::kError, nullptr);
  for (const Node* node : by_site(error_state.abandoned_nodes(), program)) {
    add_plan(Kind::kRest, *node, error);
  }
  for (const Attribute* attribute : by_site(error_state.abandoned_writes(), program)) {
    add_write(*attribute, error);
  }
  for (Id id = 0; id < vertices_.size(); ++id) {
    add_effects(id);
  }
  add_gaps(gaps);
  add_lookups(record);
  graph_ = scheduling::Digraph(vertices_.size(), arcs_);
}

std::vector<bool> WaitGraph::held_up_by(Id cause) const {
  std::vector<scheduling::Arc> reversed = arcs_;
  for (scheduling::Arc& arc : reversed) {
    std::swap(arc.from, arc.to);
  }
  return scheduling::Digraph(vertices_.size(), reversed).reachable({&cause, 1});
}

WaitGraph::Id WaitGraph::vertex(Kind kind, const void* subject) {
  const auto [entry, is_new] = ids_.try_emplace({kind, subject}, vertices_.size());
  if (is_new) {
    vertices_.push_back({kind, subject});
  }
  return entry->second;
}

void WaitGraph::connect(Id from, Id to, Site read) {
  arcs_.push_back({from, to});
  reads_.push_back(read);
}

void WaitGraph::add_wait(const Wait& wait, const WaitRecord& record) {
  const Id id = vertex(Kind::kWait, &wait);
  for (const size_t part : wait.parts) {
    connect(id, vertex(Kind::kWait, &record[part]));
  }
  for (const auto [slot, site] : wait.reads) {
    connect(id, vertex(Kind::kSlot, slot), site);
  }
  if (wait.sets != nullptr) {
    const Id slot = vertex(Kind::kSlot, wait.sets);
    vertices_[slot].is_assigned = true;
    connect(slot, id);
  }
  if (wait.writes != nullptr) {
    add_write(*wait.writes, id);
  }
  if (wait.refines != nullptr) {
    connect(vertex(Kind::kRefine, wait.refines), id);
  }
  for (const Node* node : wait.unfinished) {
    add_plan(Kind::kRest, *node, id);
  }
  for (const Node* node : wait.unstarted) {
    add_plan(Kind::kNode, *node, id);
  }
}

// A write to one known slot, which a wait or a failure stands for. Only lists and other ends can
// be affected beyond that.
void WaitGraph::add_write(const Attribute& attribute, Id writer) {
  if (attribute.is_delayed()) {
    add_write(attribute.name, writer);
  }
  if (attribute.inverse != nullptr) {
    add_write(attribute.inverse->name, writer);
  }
}

void WaitGraph::add_write(std::string_view name, Id writer) {
  const auto [entry, is_new] = writes_.try_emplace(name, vertices_.size());
  if (is_new) {
    vertices_.push_back({Kind::kWrite, nullptr});
  }
  connect(entry->second, writer);
}

void WaitGraph::add_plan(Kind kind, const Node& node, Id runner) {
  connect(vertex(kind, &node), runner);
}

void WaitGraph::add_effects(Id id) {
  const Kind kind = vertices_[id].kind;
  if (kind != Kind::kNode && kind != Kind::kRest) {
    return;
  }
  const Node& node = *static_cast<const Node*>(vertices_[id].subject);
  const size_t first = kind == Kind::kRest && node.op != Op::kBlock ? node.strict : 0;
  for (const Node* operand : node.operands.subspan(first)) {
    add_plan(Kind::kNode, *operand, id);
  }
  if (node.op == Op::kAssignAttribute || node.op == Op::kExtend) {
    const std::string_view name = node.as<AttributeNode>().name;
    add_write(name, id);
    for (const std::string_view inverse : inverse_names_[name]) {
      add_write(inverse, id);
    }
  } else if (node.op == Op::kSelect) {
    for (const Body* body : node.as<SelectNode>().implementations) {
      add_plan(Kind::kNode, *body->root, id);
    }
  } else if (node.op == Op::kConstruct) {
    add_constructor(node.as<ConstructNode>(), id);
  }
}

void WaitGraph::add_constructor(const ConstructNode& node, Id id) {
  const Entity& entity = *node.entity;
  connect(vertex(Kind::kEntity, &entity), id);
  for (const Field& field : entity.fields) {
    const Attribute& attribute = *field.attribute;
    const bool is_key = entity.is_key(field);
    if (node.spreads == 0 && !is_key && std::ranges::count(node.others, &field) == 0) {
      continue;
    }
    // With an index, it may complete an instance that exists.
    if (!entity.indexes.empty() && !is_key) {
      add_write(attribute.name, id);
    }
    if (attribute.inverse != nullptr) {
      add_write(attribute.inverse->name, id);
    }
  }
  for (const Refinement::Choice& choice : program_.refinements[entity.id].choices) {
    if (choice.selection != nullptr) {
      add_plan(Kind::kNode, *choice.selection->root, id);
    }
    for (const Refinement::Implementation& implementation : choice.implementations) {
      add_plan(Kind::kNode, *implementation.body->root, id);
    }
  }
}

void WaitGraph::add_gaps(std::span<const Gap> gaps) {
  for (const Gap& gap : gaps) {
    if (gap.field == nullptr) {
      vertices_[vertex(Kind::kRefine, gap.instance)].gap = &gap;
      continue;
    }
    const Id id = vertex(Kind::kSlot, &gap.instance->slot(gap.field->slot));
    vertices_[id].gap = &gap;
    if (vertices_[id].is_assigned) {
      continue;
    }
    if (const auto write = writes_.find(gap.field->attribute->name); write != writes_.end()) {
      connect(id, write->second);
    }
  }
}

void WaitGraph::add_lookups(const WaitRecord& record) {
  std::vector<std::pair<const Entity*, Id>> constructed;
  for (Id id = 0; id < vertices_.size(); ++id) {
    if (vertices_[id].kind == Kind::kEntity) {
      constructed.emplace_back(static_cast<const Entity*>(vertices_[id].subject), id);
    }
  }
  for (const Wait& wait : record) {
    if (!wait.search) {
      continue;
    }
    for (const auto& [entity, maker] : constructed) {
      if (entity->is_a(*wait.search->entity)) {
        connect(vertex(Kind::kWait, &wait), maker);
      }
    }
  }
}

}  // namespace floe
