#include "model/compare/matching.h"

#include <absl/container/flat_hash_map.h>
#include <absl/container/flat_hash_set.h>

#include <algorithm>
#include <array>
#include <deque>
#include <optional>
#include <span>
#include <tuple>
#include <utility>

#include "model/compare/sorts.h"
#include "scheduler/ids.h"

namespace floe {
namespace {

using Node = ModelPair::Node;
using Link = LinkGraph::Link;
constexpr Node kNone = Matching::kNone;

// How far the surroundings of an instance reach. A change within them hides that it is the same.
constexpr int kSurroundingRounds = 3;

// What two instances of one sort must share. The anchors of an instance are those of its neighbours
// that have partners.
struct Likeness {
  enum Values : uint8_t { kSurroundings, kAll, kAllButOne, kOne, kNone };

  Values values;
  bool needs_anchors;

  [[nodiscard]] bool is_exact() const { return values <= kAll; }
  [[nodiscard]] bool is_by_column() const { return values == kAllButOne || values == kOne; }
};

// Nothing is tried while anything above it can still be done.
constexpr auto kLevels = std::to_array<Likeness>({{Likeness::kSurroundings, true},
                                                  {Likeness::kAll, true},
                                                  {Likeness::kAllButOne, true},
                                                  {Likeness::kOne, true},
                                                  {Likeness::kNone, true},
                                                  {Likeness::kAll, false},
                                                  {Likeness::kAllButOne, false},
                                                  {Likeness::kOne, false},
                                                  {Likeness::kNone, false}});

// By level. Twins are paired by their order, which is a guess, so it waits for what may settle it.
constexpr std::array<size_t, kLevels.size()> kTwinsWaitFor = {0, 3, 2, 3, 4, 5, 6, 7, 8};

struct Candidate {
  uint64_t key;
  Node node;
  uint32_t column = 0;  // The one that a likeness singles out.

  auto operator<=>(const Candidate&) const = default;
};

// Calls `visit(column, value)` with the hashes of each attribute.
template <typename Visit>
void for_each_value(const ModelPair& models, Node node, const Visit& visit) {
  const Kind& kind = models.kind(node);
  for (const Column& column : kind.columns) {
    if (column.is_relation) continue;
    const Value value = column.value(models.side(node), models.instance(node));
    visit(static_cast<uint32_t>(derive_identity(kind.hash, column.hash)),
          derive_identity(column.hash, models.hash(value, {}, models.criteria().order)));
  }
}

using ColumnCounts = absl::flat_hash_map<uint32_t, int64_t>;

// Among the instances without a key.
ColumnCounts count_distinct_values(const ModelPair& models) {
  ColumnCounts counts;
  absl::flat_hash_set<uint64_t> seen;
  for (Node node = 0; node < models.instance_count(); ++node) {
    if (!models.kind(node).key.empty()) continue;
    for_each_value(models, node, [&](uint32_t column, uint64_t value) {
      if (seen.insert(derive_identity(value, column)).second) ++counts[column];
    });
  }
  return counts;
}

// Calls `visit(left, right)` for each key that both sides have.
template <typename Visit>
void for_each_class(std::vector<Candidate>& candidates, const ModelPair& models,
                    const Visit& visit) {
  std::ranges::sort(candidates);
  for (auto begin = candidates.begin(); begin != candidates.end();) {
    const auto end = std::find_if(begin, candidates.end(),
                                  [&](const Candidate& next) { return next.key != begin->key; });
    const auto middle = std::find_if(
        begin, end, [&](const Candidate& next) { return models.side(next.node) == kRight; });
    if (middle != begin && middle != end) visit(std::span(begin, middle), std::span(middle, end));
    begin = end;
  }
}

// Spreads partners from each pair to its neighbours. A pair goes through each level once, at the
// cost of its links.
class Spreading {
 public:
  Spreading(const ModelPair& models, const LinkGraph& graph, std::span<const uint64_t> sorts,
            Matching& matching)
      : models_(models),
        graph_(graph),
        sorts_(sorts),
        matching_(matching),
        anchors_(models.node_count()) {}

  void run() {
    colour_surroundings();
    for (Node node = 0; node < models_.model(kLeft).instances.size(); ++node) {
      if (!is_free(node)) settle(node, matching_.partners[node]);
    }
    settle(models_.top(kLeft), models_.top(kRight));
    drain();
    // What is left may have had another creator.
    for (size_t level = 0; level < kLevels.size(); ++level) {
      if (!kLevels[level].is_exact()) continue;
      candidates_.clear();
      for (Node node = 0; node < models_.instance_count(); ++node) {
        if (is_free(node)) add_candidate({node, Link::kMade, 0}, kLevels[level]);
      }
      pair_candidates(level);
      drain();
    }
  }

 private:
  struct Twins {
    std::array<std::vector<Node>, 2> nodes;  // By side, the next one last.
    std::optional<uint64_t> anchors;
  };

  [[nodiscard]] bool is_free(Node node) const { return matching_.partners[node] == kNone; }

  void colour_surroundings() {
    surroundings_.resize(models_.node_count());
    for (Node node = 0; node < surroundings_.size(); ++node) {
      surroundings_[node] = is_free(node) ? graph_.content(node) : sorts_[node];
    }
    std::vector<uint64_t> next = surroundings_;
    for (int round = 0; round < kSurroundingRounds; ++round) {
      for (Node node = 0; node < next.size(); ++node) {
        if (is_free(node)) next[node] = graph_.refined(node, surroundings_);
      }
      surroundings_.swap(next);
    }
  }

  void pair(Node left, Node right) {
    if (!is_free(left) || !is_free(right)) return;
    matching_.partners[left] = right;
    matching_.partners[right] = left;
    settle(left, right);
  }

  void settle(Node left, Node right) {
    bool has_free_neighbour = false;
    for (const Node node : {left, right}) {
      for (const Link& link : graph_.links(node)) {
        if (!is_free(link.to)) continue;
        has_free_neighbour = true;
        if (link.role != Link::kMade) anchors_[link.to] += derive_identity(left, link.role);
      }
    }
    if (has_free_neighbour) waiting_.front().push_back(left);
  }

  void drain() {
    for (size_t level = 0; level < kLevels.size();) {
      if (!waiting_[level].empty()) {
        const Node left = waiting_[level].front();
        waiting_[level].pop_front();
        look_around(left, level);
        level = 0;
      } else if (!twins_[level].empty()) {
        pair_next_twins(twins_[level]);
        level = 0;
      } else {
        ++level;
      }
    }
  }

  void look_around(Node left, size_t level) {
    const Likeness likeness = kLevels[level];
    // That two instances are both made at the top level says too little.
    const bool is_top = left == models_.top(kLeft);
    const bool skips_made = is_top && !likeness.needs_anchors && !likeness.is_exact();
    candidates_.clear();
    for (const Node node : {left, matching_.partners[left]}) {
      bool has_any = false;
      for (const Link& link : graph_.links(node)) {
        if (!is_free(link.to) || (skips_made && link.role == Link::kMade)) continue;
        add_candidate(link, likeness);
        has_any = true;
      }
      if (!has_any) return;
    }
    pair_candidates(level);
    if (level + 1 < kLevels.size()) waiting_[level + 1].push_back(left);
  }

  void add_candidate(const Link& link, Likeness likeness) {
    ++matching_.candidates;
    const Node node = link.to;
    const uint64_t key = derive_identity(derive_identity(sorts_[node], link.role),
                                         likeness.needs_anchors ? anchors_[node] : 0);
    if (!likeness.is_by_column()) {
      const uint64_t values = likeness.values == Likeness::kSurroundings ? surroundings_[node]
                              : likeness.values == Likeness::kAll        ? graph_.content(node)
                                                                         : 0;
      return candidates_.push_back({derive_identity(key, values), node});
    }
    const size_t first = candidates_.size();
    uint64_t all = 0;
    for_each_value(models_, node, [&](uint32_t column, uint64_t value) {
      candidates_.push_back({value, node, column});
      all += value;
    });
    for (Candidate& added : std::span(candidates_).subspan(first)) {
      const uint64_t values = likeness.values == Likeness::kOne ? added.key : all - added.key;
      added.key = derive_identity(derive_identity(key, added.column), values);
    }
  }

  void pair_candidates(size_t level) {
    const Likeness likeness = kLevels[level];
    singles_.clear();
    for_each_class(candidates_, models_, [&](auto left, auto right) {
      if (left.size() == 1 && right.size() == 1) {
        singles_.emplace_back(left.front(), right.front().node);
      } else if (likeness.is_exact()) {
        Twins& twins = twins_[kTwinsWaitFor[level]].emplace_back();
        if (likeness.needs_anchors) twins.anchors = anchors_[left.front().node];
        for (auto next = left.rbegin(); next != left.rend(); ++next) {
          twins.nodes[kLeft].push_back(next->node);
        }
        for (auto next = right.rbegin(); next != right.rend(); ++next) {
          twins.nodes[kRight].push_back(next->node);
        }
      }
    });
    if (likeness.is_by_column()) put_best_columns_first(likeness);
    for (const auto& [left, right] : singles_) pair(left.node, right);
  }

  // A name tells more instances apart than a size that two of them happen to share. If they pair
  // as many here, the one with more values in the whole models is the name.
  void put_best_columns_first(Likeness likeness) {
    ColumnCounts pairs;
    for (const auto& [left, right] : singles_) ++pairs[left.column];
    if (pairs.size() < 2) return;
    if (!distinct_values_) distinct_values_ = count_distinct_values(models_);
    const bool column_is_shared = likeness.values == Likeness::kOne;
    std::ranges::stable_sort(singles_, {}, [&](const std::pair<Candidate, Node>& single) {
      const uint32_t column = single.first.column;
      const int64_t values = (*distinct_values_)[column];
      return std::tuple(-pairs[column], column_is_shared ? -values : values, column);
    });
  }

  // One pair at a time, as each may tell the others apart.
  void pair_next_twins(std::vector<Twins>& stack) {
    Twins& twins = stack.back();
    for (std::vector<Node>& nodes : twins.nodes) {
      // A node that has gained an anchor is a candidate around that anchor.
      while (!nodes.empty() &&
             (!is_free(nodes.back()) ||
              anchors_[nodes.back()] != twins.anchors.value_or(anchors_[nodes.back()]))) {
        nodes.pop_back();
      }
      if (nodes.empty()) return stack.pop_back();
    }
    pair(twins.nodes[kLeft].back(), twins.nodes[kRight].back());
  }

  const ModelPair& models_;
  const LinkGraph& graph_;
  std::span<const uint64_t> sorts_;
  Matching& matching_;
  std::vector<uint64_t> surroundings_;
  std::vector<uint64_t> anchors_;
  std::array<std::deque<Node>, kLevels.size()> waiting_;  // The left nodes of pairs.
  std::array<std::vector<Twins>, kLevels.size()> twins_;
  std::optional<ColumnCounts> distinct_values_;
  std::vector<Candidate> candidates_;                // Scratch.
  std::vector<std::pair<Candidate, Node>> singles_;  // Scratch.
};

// False if that leaves none that could still find a partner.
bool match_by_key(const ModelPair& models, std::span<const uint64_t> sorts, Matching& matching) {
  std::vector<Candidate> candidates;
  candidates.reserve(models.instance_count());
  bool is_any_open = false;
  for (Node node = 0; node < models.instance_count(); ++node) {
    if (models.kind(node).key.empty()) {
      is_any_open = true;
    } else {
      candidates.push_back({sorts[node], node});
    }
  }
  matching.candidates += candidates.size();
  for_each_class(candidates, models, [&](auto left, auto right) {
    if (left.size() != 1 || right.size() != 1) {
      is_any_open = true;
      return;
    }
    matching.partners[left.front().node] = right.front().node;
    matching.partners[right.front().node] = left.front().node;
  });
  return is_any_open;
}

}  // namespace

Matching match_instances(const ModelPair& models) {
  Matching matching;
  matching.partners.resize(models.node_count(), kNone);
  matching.partners[models.top(kLeft)] = models.top(kRight);
  matching.partners[models.top(kRight)] = models.top(kLeft);
  const std::vector<uint64_t> sorts = find_sorts(models);
  if (match_by_key(models, sorts, matching)) {
    matching.graph = std::make_unique<LinkGraph>(models);
    Spreading(models, *matching.graph, sorts, matching).run();
  }
  return matching;
}

}  // namespace floe
