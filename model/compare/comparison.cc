#include "model/compare/comparison.h"

#include <absl/container/flat_hash_map.h>
#include <absl/container/flat_hash_set.h>

#include <algorithm>
#include <optional>
#include <string>
#include <utility>

#include "model/compare/alignment.h"
#include "model/operations/text.h"

namespace floe {
namespace {

using Node = ModelPair::Node;
using Tag = Value::Tag;

// Lists the changes that a matching implies.
class ChangeFinder {
 public:
  ChangeFinder(const ModelPair& models, const Matching& matching, Labels labels)
      : models_(models), partners_(matching.partners), labels_(labels) {}

  std::vector<Change> instances() {
    for (Node node = 0; node < models_.instance_count(); ++node) {
      if (is_alone(node)) note_neighbours(node);
    }
    std::vector<Change> changes;
    for (const Side side : {kRight, kLeft}) {
      for (Instance* instance : models_.model(side).instances) {
        const Node node = models_.node(side, *instance);
        Change change;
        change.instances[side] = instance;
        if (side == kRight && !is_alone(node)) {
          change.instances[kLeft] = &models_.instance(partners_[node]);
          compare_fields(change);
        }
        if (is_alone(node) || !change.fields.empty()) changes.push_back(std::move(change));
      }
    }
    for (Change& change : changes) {
      const auto found = holders_.find(models_.node(change.side(), change.instance()));
      if (found != holders_.end()) change.holders = std::move(found->second);
    }
    return changes;
  }

  [[nodiscard]] std::optional<FieldChange> compare(std::string_view name,
                                                   std::array<Value, 2> values) const {
    const auto differ = [&](Order order) {
      return models_.hash(values[kLeft], models_.labels_of(kLeft, labels_), order) !=
             models_.hash(values[kRight], models_.labels_of(kRight, labels_), order);
    };
    if (!differ(models_.criteria().order)) return std::nullopt;
    return FieldChange{.name = name, .values = values, .is_order_alone = !differ(Order::kOfNone)};
  }

  [[nodiscard]] bool is_same_member(Value left, Value right) const {
    return label(kLeft, left) == label(kRight, right);
  }

 private:
  // All unknowns have that of a top level.
  [[nodiscard]] uint64_t label(Side side, Value member) const {
    return labels_[member.is(Tag::kInstance) ? models_.node(side, member.as_instance())
                                             : models_.top(side)];
  }

  [[nodiscard]] bool is_alone(Node node) const { return partners_[node] == Matching::kNone; }
  [[nodiscard]] bool is_alone(Side side, Value member) const {
    return member.is(Tag::kInstance) && is_alone(models_.node(side, member.as_instance()));
  }

  void note_neighbours(Node node) {
    const Side side = models_.side(node);
    for (const Column& column : models_.kind(node).columns) {
      if (!column.is_relation) continue;
      for (const Value member : column.members(side, models_.instance(node))) {
        if (member.is(Tag::kInstance) && !is_alone(side, member)) {
          refers_to_.emplace(node, models_.node(side, member.as_instance()));
        }
      }
    }
  }

  void compare_fields(Change& change) {
    const auto [left, right] = change.instances;
    for (const Column& column : models_.kind(kRight, *right).columns) {
      std::optional<FieldChange> found =
          column.is_relation
              ? compare_relation(change, column)
              : compare(column.name, {column.value(kLeft, *left), column.value(kRight, *right)});
      if (!found) continue;
      found->column = &column;
      change.fields.push_back(*std::move(found));
    }
  }

  std::optional<FieldChange> compare_relation(const Change& change, const Column& column) {
    const std::array<std::span<const Value>, 2> members = {
        column.members(kLeft, *change.instances[kLeft]),
        column.members(kRight, *change.instances[kRight])};
    const auto is_same = [&](Value left, Value right) { return is_same_member(left, right); };
    if (std::ranges::equal(members[kLeft], members[kRight], is_same)) return std::nullopt;

    FieldChange found{.name = column.name};
    std::array<std::vector<Value>, 2> shared;
    for (const Side side : {kLeft, kRight}) {
      const Side other = side == kLeft ? kRight : kLeft;
      available_.resize(labels_.size());
      for (const Value member : members[other]) ++available_[label(other, member)];
      for (const Value member : members[side]) {
        uint32_t& count = available_[label(side, member)];
        (count == 0 ? found.extra : shared)[side].push_back(member);
        count -= count == 0 ? 0 : 1;
      }
      for (const Value member : members[other]) available_[label(other, member)] = 0;
    }
    const bool is_replaced = members[kLeft].size() == 1 && members[kRight].size() == 1;
    bool is_told_elsewhere = true;
    for (const Side side : {kLeft, kRight}) {
      for (const Value member : found.extra[side]) {
        is_told_elsewhere &= tell_elsewhere(side, member, {change.instances[side], column.name},
                                            /*may_add_holder=*/!is_replaced);
      }
    }
    if (models_.criteria().order == Order::kOfAll) found.moved = find_moved(shared);
    if (!is_told_elsewhere) return found;
    if (found.moved.empty()) return std::nullopt;
    found.extra = {};
    found.is_order_alone = true;
    return found;
  }

  [[nodiscard]] std::vector<Value> find_moved(
      const std::array<std::vector<Value>, 2>& shared) const {
    std::array<std::vector<uint64_t>, 2> labels;
    for (const Side side : {kLeft, kRight}) {
      for (const Value member : shared[side]) labels[side].push_back(label(side, member));
    }
    std::vector<Value> moved = shared[kRight];
    for (const auto& [left, right] : align(labels[kLeft], labels[kRight])) moved[right] = {};
    std::erase_if(moved, [](Value member) { return !member.is_ready(); });
    return moved;
  }

  // Whether the member's own entry shows that it is in the relation.
  bool tell_elsewhere(Side side, Value member, Change::Holder holder, bool may_add_holder) {
    if (!is_alone(side, member)) return false;
    const Node node = models_.node(side, member.as_instance());
    if (refers_to_.contains({node, models_.node(side, *holder.instance)})) return true;
    if (may_add_holder) holders_[node].push_back(holder);
    return may_add_holder;
  }

  const ModelPair& models_;
  const std::vector<Node>& partners_;
  Labels labels_;
  std::vector<uint32_t> available_;                       // By label. All zero between uses.
  absl::flat_hash_set<std::pair<Node, Node>> refers_to_;  // From one without a partner.
  absl::flat_hash_map<Node, std::vector<Change::Holder>> holders_;
};

}  // namespace

Comparison::Comparison(const Snapshot& left, const Snapshot& right, Criteria criteria)
    : models_(left, right, criteria),
      matching_(match_instances(models_)),
      labels_(models_.node_count()) {
  for (Node node = 0; node < labels_.size(); ++node) {
    labels_[node] = std::min(node, matching_.partners[node]);
  }
  ChangeFinder finder(models_, matching_, labels_);
  changes_ = finder.instances();
  for (const auto& [name, values] : models_.variables()) {
    if (auto change = finder.compare(name, values)) variables_.push_back(*std::move(change));
  }
  // Twins may have been paired the wrong way round.
  if (!is_same() && matching_.graph != nullptr && matching_.graph->has_equal_halves()) {
    changes_.clear();
    variables_.clear();
  }
  matching_.graph = nullptr;
}

uint64_t Comparison::hash(Side side, Value value) const {
  return models_.hash(value, models_.labels_of(side, labels_), models_.criteria().order);
}

size_t Comparison::unchanged() const {
  return models_.model(kRight).instances.size() -
         std::ranges::count(changes_, kRight, &Change::side);
}

std::vector<Swap> Comparison::find_swaps() const {
  const ChangeFinder finder(models_, matching_, labels_);
  const auto is_same = [&](Value left, Value right) { return finder.is_same_member(left, right); };
  std::vector<Swap> swaps;
  for (const Instance* owner : models_.model(kLeft).instances) {
    const Node partner = matching_.partners[models_.node(kLeft, *owner)];
    if (partner == Matching::kNone) continue;
    for (const Column& column : models_.kind(kLeft, *owner).columns) {
      if (!column.is_relation) continue;
      const std::span<const Value> ours = column.members(kLeft, *owner);
      const std::span<const Value> theirs = column.members(kRight, models_.instance(partner));
      const auto [first, other] = std::ranges::mismatch(ours, theirs, is_same);
      if (first == ours.end() || other == theirs.end()) continue;
      const auto second = std::find_if(
          first, ours.end(), [&, wanted = *other](Value next) { return is_same(next, wanted); });
      if (second != ours.end() && first->is(Tag::kInstance) && second->is(Tag::kInstance)) {
        swaps.push_back({owner, column.fields[kLeft]->attribute, &first->as_instance(),
                         &second->as_instance()});
      }
    }
  }
  return swaps;
}

bool Swap::shows_in(std::string_view left, std::string_view right) const {
  const auto precedes = [](std::string_view text, const std::string& a, const std::string& b) {
    return text.find(a) < text.find(b) && text.find(b) != std::string_view::npos;
  };
  return std::ranges::any_of(first->entity->fields, [&](const Field& field) {
    const Field* same = second->entity->find(field.attribute->name);
    if (field.attribute->is_relation() || same == nullptr || same->attribute->is_relation()) {
      return false;
    }
    std::string of_first;
    std::string of_second;
    append_str(of_first, first->slot(field.slot));
    append_str(of_second, second->slot(same->slot));
    return precedes(left, of_first, of_second) && precedes(right, of_second, of_first);
  });
}

}  // namespace floe
