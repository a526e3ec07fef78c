#include "compiler/explain/wait_graph.h"

#include <algorithm>

namespace floe {
namespace {

// A hash set's order differs from run to run, and would show in the order of the messages.
template <typename T>
std::vector<const T*> by_site(const absl::flat_hash_set<const T*>& set) {
  std::vector<const T*> sorted(set.begin(), set.end());
  std::ranges::sort(sorted, {}, &T::site);
  return sorted;
}

}  // namespace

WaitGraph::WaitGraph(const Evaluator& attempt, std::span<const Gap> gaps)
    : program_(attempt.program()), scheduler_(attempt.scheduler()) {
  for (const Attribute* relation : program_.schema.relations) {
    if (relation->inverse != nullptr) {
      inverse_names_[relation->name].emplace_back(relation->inverse->name);
    }
  }
  std::vector<const Task*> waiting;
  for (const Task* task : attempt.tasks()) {
    if (task != nullptr && task->is_waiting && task->kind != Task::Kind::kPromise) {
      waiting.push_back(task);
      results_.insert(&task->result);
      vertex(Kind::kTask, task);
    }
  }
  for (const Task* task : waiting) {
    add_task(*task);
    if (task->node->op == Op::kAssignVariable) {
      const VariableNode& target = *task->node->as<AssignNode>().target;
      connect(vertex(Kind::kSlot, &variable_slot(target, *task->frame, attempt.globals())),
              vertex(Kind::kTask, task));
    }
  }
  const Id error = vertex(Kind::kError, nullptr);
  for (const Node* node : by_site(attempt.damage().abandoned_nodes)) {
    add_plan(Kind::kRest, *node, error);
  }
  for (const Attribute* attribute : by_site(attempt.damage().abandoned_writes)) {
    add_write(*attribute, error);
  }
  for (Id id = 0; id < vertices_.size(); ++id) {
    add_effects(id);
  }
  add_gaps(gaps);
  add_lookups(attempt.early_lookups());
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

void WaitGraph::add_task(const Task& task) {
  const Id id = vertex(Kind::kTask, &task);
  const Node& node = *task.node;
  const bool applies = task.kind == Task::Kind::kApply || task.kind == Task::Kind::kRetryCall;
  const std::span<const Value> inputs = task.inputs();
  for (size_t i = 0; i < inputs.size(); ++i) {
    if (!inputs[i].is(Value::Tag::kPending)) {
      continue;
    }
    const Value& slot = inputs[i].as_pending();
    const bool is_lookup_entry =
        applies && i >= node.strict && (node.op == Op::kLookup || node.op == Op::kRelationLookup);
    if (slot.is_ready() || slot.is(Value::Tag::kFailed) || is_lookup_entry ||
        (slot.is(Value::Tag::kMembers) && scheduler_.is_complete(slot.as_members().variable))) {
      continue;
    }
    const Id needed = vertex(Kind::kSlot, &slot);
    const Site read = applies && i < node.strict ? node.operand(i).site : node.site;
    connect(id, needed, results_.contains(&slot) ? Site{} : read);
  }
  if (task.result.is(Value::Tag::kAwaited)) {
    connect(vertex(Kind::kSlot, &task.result), id);
  }

  if (task.kind == Task::Kind::kFollow) {
    followed_.emplace_back(&inputs[0].as_members(), id);
  }
  if (applies || task.kind == Task::Kind::kFeedSource) {
    add_plan(Kind::kRest, node, id);
  }
  if (applies && node.op == Op::kSelect) {
    connect(vertex(Kind::kRefine, task.frame->self), id);
  }
  if (task.kind == Task::Kind::kStore) {
    const Id slot = vertex(Kind::kSlot, &inputs[0].as_instance().slot(task.field->slot));
    vertices_[slot].is_assigned = true;
    connect(slot, id);
    if (task.field->attribute->is_relation()) {
      add_write(*task.field->attribute, id);
    }
  }
  for (const Sink* sink = task.feeds() ? task.sink : nullptr; sink != nullptr; sink = sink->next) {
    if (sink->kind == Sink::Kind::kRelation) {
      add_write(*sink->field->attribute, id);
    } else {
      add_plan(Kind::kNode, sink->node->operand(1), id);
    }
  }
}

// A write to one known slot, which a task or a failure stands for. Only lists and other ends can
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
  const Refinement& refinement = program_.refinements[entity.id];
  for (const auto* bodies : {&refinement.implementations, &refinement.selections}) {
    for (const Body* body : *bodies) {
      add_plan(Kind::kNode, *body->root, id);
    }
  }
}

void WaitGraph::add_gaps(std::span<const Gap> gaps) {
  absl::flat_hash_map<const Members*, Id> short_lists;
  for (const Gap& gap : gaps) {
    if (gap.field == nullptr) {
      vertices_[vertex(Kind::kRefine, gap.instance)].gap = &gap;
      continue;
    }
    const Value& slot = gap.instance->slot(gap.field->slot);
    const Id id = vertex(Kind::kSlot, &slot);
    if (slot.is(Value::Tag::kMembers)) {
      short_lists[&slot.as_members()] = id;
    }
    vertices_[id].gap = &gap;
    if (vertices_[id].is_assigned) {
      continue;
    }
    if (const auto write = writes_.find(gap.field->attribute->name); write != writes_.end()) {
      connect(id, write->second);
    }
  }
  // Only a list below its lower bound is left open, so these all wait for a gap.
  for (const auto& [members, follower] : followed_) {
    if (const auto list = short_lists.find(members); list != short_lists.end()) {
      connect(follower, list->second);
    }
  }
}

void WaitGraph::add_lookups(std::span<const EarlyLookup> lookups) {
  std::vector<std::pair<const Entity*, Id>> constructed;
  for (Id id = 0; id < vertices_.size(); ++id) {
    if (vertices_[id].kind == Kind::kEntity) {
      constructed.emplace_back(static_cast<const Entity*>(vertices_[id].subject), id);
    }
  }
  for (const EarlyLookup& lookup : lookups) {
    if (lookup.entry->instance.is_ready()) {
      continue;
    }
    const Id id = vertex(Kind::kTask, lookup.task);
    vertices_[id].lookup = &lookup;
    for (const auto& [entity, maker] : constructed) {
      if (entity->is_a(*lookup.entity)) {
        connect(id, maker);
      }
    }
  }
}

}  // namespace floe
