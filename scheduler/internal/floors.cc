#include "scheduler/internal/floors.h"

#include <optional>

namespace floe::scheduling {
namespace {

// A way out may need several right guesses at once, and the wrong ones must not pile up.
constexpr uint32_t kKeptPercent = 50;
// The first late write of a region always gets a suspect. The others may only follow from it.
constexpr uint32_t kFurtherSuspectPercent = 50;
// Of this many drawn, the one suspected least often is taken.
constexpr int kDraws = 3;
// It may need to go early instead, at a smaller size, which a floor for ever would rule out.
constexpr uint32_t kFloorsForASelfFeeder = 3;
constexpr uint32_t kNeighbourPercent = 30;
constexpr uint32_t kStepBackPercent = 70;

// From each list to the causes of what the last attempt wrote to it.
Digraph last_causes(const Evidence& evidence) {
  std::vector<Arc> arcs;
  for (const Evidence::Write& write : evidence.writes()) {
    if ((write.came & 1) == 0) continue;
    for (const Node cause : write.causes) arcs.push_back({write.target, cause});
  }
  return {static_cast<Node>(evidence.lists().size()), arcs};
}

// Starts at the list written late, or at one frozen shortly before the write, and walks back.
const Attempt::Freeze& draw_suspect(const Attempt::Edge& late, const Attempt& last,
                                    const Regions& regions, const Digraph& causes, Random& random) {
  const Attempt::Freeze* suspect = last.freeze_of(late.arc.to);
  if (random.percent(kNeighbourPercent)) {
    std::vector<uint32_t> recent;
    for (std::optional<uint32_t> freeze = late.freeze; freeze && recent.size() < kFewLists;
         freeze = regions.freeze_before(*freeze)) {
      recent.push_back(*freeze);
    }
    suspect = &last.freezes[recent[random.below(recent.size())]];
  }
  while (!causes.successors(suspect->node).empty() && random.percent(kStepBackPercent)) {
    const auto earlier = causes.successors(suspect->node);
    const Attempt::Freeze* cause = last.freeze_of(earlier[random.below(earlier.size())].node);
    if (cause != nullptr) suspect = cause;
  }
  return *suspect;
}

}  // namespace

void Floors::revise(const Evidence& evidence, const Attempt& last, const Regions& regions,
                    Random& random) {
  floors_.resize(evidence.lists().size());
  for (Node list = 0; list < floors_.size(); ++list) {
    if (floors_[list] == 0) continue;
    const Attempt::Freeze* freeze = last.freeze_of(list);
    const bool was_reached = freeze != nullptr && freeze->members >= floors_[list];
    if (!was_reached || !regions.is_troubled(list) || !random.percent(kKeptPercent))
      floors_[list] = 0;
  }

  if (regions.has_news()) {
    for (const Node list : evidence.self_feeders()) {
      const Attempt::Freeze& freeze = *last.freeze_of(list);
      if (times_suspected(freeze) < kFloorsForASelfFeeder) raise(freeze);
    }
    return;
  }

  const Digraph causes = last_causes(evidence);
  std::vector<bool> has_suspect(floors_.size());  // By region.
  for (const Attempt::Edge& edge : last.edges) {
    if (!edge.is_late()) continue;
    const uint32_t region = regions.of(edge.arc.to);
    if (has_suspect[region] && !random.percent(kFurtherSuspectPercent)) continue;
    has_suspect[region] = true;

    const Attempt::Freeze* suspect = &draw_suspect(edge, last, regions, causes, random);
    for (int draw = 1; draw < kDraws; ++draw) {
      const Attempt::Freeze& other = draw_suspect(edge, last, regions, causes, random);
      if (times_suspected(other) < times_suspected(*suspect)) suspect = &other;
    }
    raise(*suspect);
  }
}

void Floors::raise(const Attempt::Freeze& freeze) {
  floors_[freeze.node] = freeze.members + 1;
  ++suspicions_[{freeze.node, freeze.members}];
}

uint32_t Floors::times_suspected(const Attempt::Freeze& freeze) const {
  const auto found = suspicions_.find({freeze.node, freeze.members});
  return found == suspicions_.end() ? 0 : found->second;
}

}  // namespace floe::scheduling
