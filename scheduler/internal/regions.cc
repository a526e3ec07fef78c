#include "scheduler/internal/regions.h"

#include <algorithm>
#include <utility>

namespace floe::scheduling {
namespace {

std::vector<uint32_t> connect(const Evidence& evidence) {
  const auto lists = static_cast<Node>(evidence.lists().size());
  if (lists <= kFewLists) return std::vector<uint32_t>(lists);
  std::vector<Arc> arcs = evidence.influences();
  for (size_t index = arcs.size(); index-- > 0;) arcs.push_back({arcs[index].to, arcs[index].from});
  return Digraph(lists, arcs).components();
}

}  // namespace

Regions::Regions(const Evidence& evidence, const Attempt& last)
    : region_by_list_(connect(evidence)), regions_(region_by_list_.size()) {
  for (const Attempt::Edge& edge : last.edges) {
    regions_[of(edge.arc.to)].is_troubled |= edge.is_late();
  }
  for (Node list = 0; list < region_by_list_.size(); ++list) {
    ++regions_[of(list)].lists;
    has_news_ |= is_troubled(list) && evidence.lists()[list].is_news;
  }
  std::vector<std::optional<uint32_t>> latest(regions_.size());
  for (uint32_t freeze = 0; freeze < last.freezes.size(); ++freeze) {
    freezes_before_.push_back(std::exchange(latest[of(last.freezes[freeze].node)], freeze));
  }
}

std::vector<Node> Regions::troubled_lists() const {
  std::vector<Node> lists;
  for (Node list = 0; list < region_by_list_.size(); ++list) {
    if (is_troubled(list)) lists.push_back(list);
  }
  return lists;
}

uint32_t Regions::most_troubled_lists() const {
  uint32_t most = 0;
  for (const Region& region : regions_) {
    if (region.is_troubled) most = std::max(most, region.lists);
  }
  return most;
}

}  // namespace floe::scheduling
