#include "scheduler/internal/search.h"

#include <algorithm>
#include <utility>

namespace floe::scheduling {
namespace {

// The journal names only the last freeze before a write, so links can be missing. With no more
// freezes than this, it is affordable to suspect them all.
constexpr size_t kFewFreezes = 8;

bool split(Branches& branches, const Attempt& attempt, const std::vector<uint32_t>& freezes,
           const std::vector<bool>& written_late) {
  std::vector<Branches::Suspect> suspects;
  for (const uint32_t index : freezes) {
    const Attempt::Freeze& freeze = attempt.freezes[index];
    if (freeze.members < branches.assumption(freeze.node).least) break;
    suspects.push_back({freeze.node, freeze.members});
  }
  const bool is_dead_end = suspects.size() < freezes.size();
  // The likeliest are those that did grow, and after them those frozen just before the conflict.
  const auto others = std::ranges::stable_partition(
      suspects, [&](const Branches::Suspect& suspect) { return written_late[suspect.node]; });
  std::ranges::reverse(others);
  return branches.split(std::move(suspects), is_dead_end);
}

}  // namespace

// What one attempt shows of a region that had a late write.
struct Search::Evidence {
  uint32_t last_freeze;             // The one before its first late write.
  std::vector<uint32_t> freezes{};  // Of its lists, up to that one.
  size_t size = 0;
};

void Search::link(const Attempt& attempt) {
  for (const Attempt::Edge& edge : attempt.edges) links_.insert(edge.arc);
  most_freezes_ = std::max(most_freezes_, attempt.freezes.size());
}

bool Search::step(const Attempt& attempt) {
  const std::vector<Node> region_of = find_regions(attempt);
  std::erase_if(regions_, [&](const auto& entry) { return region_of[entry.first] != entry.first; });
  const std::vector<bool> written_late = attempt.written_late();

  for (const auto& [root, evidence] : gather(attempt, region_of)) {
    Region& region = regions_.try_emplace(root, Region{{}, evidence.size}).first->second;
    if (split(region.branches, attempt, evidence.freezes, written_late)) continue;
    if (region.first_size == evidence.size) return false;
    // It has grown, so its earlier conflicts lacked some of their suspects.
    region = {{}, evidence.size};
    split(region.branches, attempt, evidence.freezes, written_late);
  }

  floors_.assign(region_of.size(), 0);
  for (const auto& [root, region] : regions_) {
    for (const auto& [node, range] : region.branches.assumptions()) {
      floors_[node] = std::max(floors_[node], range.least);
    }
  }
  return true;
}

std::vector<Node> Search::find_regions(const Attempt& attempt) const {
  const auto nodes = static_cast<Node>(attempt.freeze_by_node.size());
  if (most_freezes_ <= kFewFreezes) return std::vector<Node>(nodes);

  std::vector<Arc> arcs(links_.begin(), links_.end());
  for (const Arc& arc : links_) arcs.push_back({arc.to, arc.from});
  std::vector<Node> region_of = Digraph(nodes, arcs).components();
  std::vector<Node> lowest(nodes);  // By component.
  for (Node node = nodes; node-- > 0;) lowest[region_of[node]] = node;
  for (Node& region : region_of) region = lowest[region];
  return region_of;
}

std::map<Node, Search::Evidence> Search::gather(const Attempt& attempt,
                                                const std::vector<Node>& region_of) {
  std::map<Node, Evidence> gathered;
  for (const Attempt::Edge& edge : attempt.edges) {
    if (edge.is_late()) gathered.try_emplace(region_of[edge.arc.to], Evidence{edge.freeze});
  }
  for (uint32_t index = 0; index < attempt.freezes.size(); ++index) {
    const auto found = gathered.find(region_of[attempt.freezes[index].node]);
    if (found == gathered.end() || index > found->second.last_freeze) continue;
    found->second.freezes.push_back(index);
  }
  for (const Node region : region_of) {
    if (const auto found = gathered.find(region); found != gathered.end()) ++found->second.size;
  }
  return gathered;
}

}  // namespace floe::scheduling
