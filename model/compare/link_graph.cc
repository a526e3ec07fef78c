#include "model/compare/link_graph.h"

#include <absl/container/flat_hash_set.h>

#include <algorithm>
#include <numeric>
#include <utility>

#include "scheduler/ids.h"

namespace floe {
namespace {

using Tag = Value::Tag;

// A chain of twins takes a round for each. Refinement gives up past both of these.
constexpr uint64_t kLeastRounds = 32;
constexpr uint64_t kMostRefinements = 50'000'000;

bool has_creators(const Snapshot& model) {
  return std::ranges::any_of(model.instances,
                             [](const Instance* instance) { return instance->creator != nullptr; });
}

template <typename Visit>
void for_each_instance(Value value, uint64_t place, Order order, const Visit& visit) {
  if (value.is(Tag::kInstance)) return visit(value.as_instance(), place);
  if (value.is_plain()) return;
  if (value.is(Tag::kDict)) {
    for (const auto& [key, item] : value.as_dict().entries()) {
      for_each_instance(item, derive_identity(place, fingerprint(key.as_string())), order, visit);
    }
  } else if (value.is(Tag::kList)) {
    const uint64_t step = is_ordered(value.as_list(), order) ? 1 : 0;
    uint64_t index = 0;
    for (const Value item : value.as_list()) {
      for_each_instance(item, derive_identity(place, index += step), order, visit);
    }
  }
}

}  // namespace

LinkGraph::LinkGraph(const ModelPair& models)
    : models_(models),
      knows_creators_(has_creators(models.model(kLeft)) && has_creators(models.model(kRight))),
      contents_(models.node_count()),
      starts_(models.node_count() + 2) {
  hash_contents();
  // A counting sort, after which each start has moved up by one.
  for_each_link([&](Node from, const Link& /*link*/) { ++starts_[from + 2]; });
  std::partial_sum(starts_.begin(), starts_.end(), starts_.begin());
  links_.resize(starts_.back());
  for_each_link([&](Node from, const Link& link) { links_[starts_[from + 1]++] = link; });
}

template <typename Visit>
void LinkGraph::for_each_link(const Visit& visit) const {
  const Order order = models_.criteria().order;
  const auto linker = [&](Side side, Node from, uint64_t column) {
    return [&, side, from, role = static_cast<uint32_t>(column) | 2U](const Instance& target,
                                                                      uint64_t place) {
      const Node to = models_.node(side, target);
      visit(from, Link{to, role, static_cast<uint32_t>(place)});
      visit(to, Link{from, role ^ 1U, static_cast<uint32_t>(place)});
    };
  };
  for (Node node = 0; node < models_.instance_count(); ++node) {
    const Side side = models_.side(node);
    const Instance& instance = models_.instance(node);
    const bool is_made = knows_creators_ && instance.creator != nullptr;
    visit(is_made ? models_.node(side, *instance.creator) : models_.top(side),
          Link{node, Link::kMade, 0});
    for (const Column& column : models_.kind(side, instance).columns) {
      const auto link = linker(side, node, column.hash);
      if (!column.is_relation) {
        for_each_instance(column.value(side, instance), 0, order, link);
        continue;
      }
      uint64_t place = 0;
      for (const Value member : column.members(side, instance)) {
        if (member.is(Tag::kInstance)) link(member.as_instance(), place);
        place += order == Order::kOfAll ? 1 : 0;
      }
    }
  }
  for (const auto& [name, values] : models_.variables()) {
    for (const Side side : {kLeft, kRight}) {
      for_each_instance(values[side], 0, order, linker(side, models_.top(side), fingerprint(name)));
    }
  }
}

void LinkGraph::hash_contents() {
  const Order order = models_.criteria().order;
  const auto is_unknown = [](Value member) { return member.is(Tag::kUnknown); };
  for (Node node = 0; node < models_.instance_count(); ++node) {
    const Side side = models_.side(node);
    const Instance& instance = models_.instance(node);
    const Kind& kind = models_.kind(side, instance);
    uint64_t hash = kind.hash;
    for (const Column& column : kind.columns) {
      hash = derive_identity(hash,
                             column.is_relation
                                 ? std::ranges::count_if(column.members(side, instance), is_unknown)
                                 : models_.hash(column.value(side, instance), {}, order));
    }
    contents_[node] = hash;
  }
  for (const auto& [name, values] : models_.variables()) {
    for (const Side side : {kLeft, kRight}) {
      uint64_t& hash = contents_[models_.top(side)];
      hash = derive_identity(hash, models_.hash(values[side], {}, order));
    }
  }
}

uint64_t LinkGraph::refined(Node node, std::span<const uint64_t> colours) const {
  uint64_t sum = 0;
  for (const Link& link : links(node)) {
    if (link.role == Link::kMade) continue;
    sum += derive_identity(colours[link.to], uint64_t{link.role} << 32 | link.place);
  }
  return derive_identity(colours[node], sum);
}

bool LinkGraph::has_equal_halves() const {
  const auto is_balanced = [&](const std::vector<uint64_t>& colours) {
    uint64_t balance = colours[models_.top(kLeft)] - colours[models_.top(kRight)];
    for (Node node = 0; node < models_.instance_count(); ++node) {
      balance += models_.side(node) == kLeft ? colours[node] : 0 - colours[node];
    }
    return balance == 0;
  };
  std::vector<uint64_t> colours = contents_;
  std::vector<uint64_t> next(colours.size());
  const uint64_t rounds = std::max(kLeastRounds, kMostRefinements / colours.size());
  size_t classes = 0;
  for (uint64_t round = 0; round < rounds && is_balanced(colours); ++round) {
    const size_t distinct = absl::flat_hash_set<uint64_t>(colours.begin(), colours.end()).size();
    if (std::exchange(classes, distinct) == distinct) return true;
    for (Node node = 0; node < colours.size(); ++node) next[node] = refined(node, colours);
    colours.swap(next);
  }
  return false;
}

}  // namespace floe
