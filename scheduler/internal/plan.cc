#include "scheduler/internal/plan.h"

#include <algorithm>
#include <bit>
#include <numeric>
#include <optional>
#include <vector>

#include "scheduler/internal/arrange.h"
#include "scheduler/internal/forecast.h"

namespace floe::scheduling {
namespace {

// For each unit of an outlook. Noise of this size breaks ties.
constexpr uint32_t kTrustStep = 10;
// A write gets another step of noise for each of these in which it came late, so that a hold which
// keeps losing wins in the end.
constexpr Attempts kRecentAttempts = 0b1111;

// The holds that are wanted, cycles and all.
struct WantedHolds {
  void add(Arc arc, uint32_t trust) {
    if (arc.from == arc.to) return;
    arcs.push_back(arc);
    trusts.push_back(trust);
  }

  std::vector<Arc> arcs;
  std::vector<uint32_t> trusts;
};

uint32_t trust_in(Outlook outlook, Attempts late, Random& random) {
  const auto noise = kTrustStep * static_cast<uint32_t>(1 + std::popcount(late & kRecentAttempts));
  return (kTrustStep * static_cast<uint32_t>(outlook)) + random.below(noise);
}

// A write that is forecast not to come is still respected where it lies on no cycle, as that costs
// nothing. So a model without false branches needs no forecast to be right.
void want_holds_for_writes(const Evidence& evidence, const Forecast& forecast,
                           const Regions& regions, Random& random, WantedHolds& wanted) {
  const auto lists = static_cast<Node>(evidence.lists().size());
  const std::vector<uint32_t> component = Digraph(lists, evidence.influences()).components();
  for (uint32_t index = 0; index < evidence.writes().size(); ++index) {
    const Evidence::Write& write = evidence.writes()[index];
    if (!regions.is_troubled(write.target)) continue;
    const Outlook outlook = forecast.outlook(index);
    const auto closes_cycle = [&](Node cause) {
      return component[cause] == component[write.target];
    };
    if (outlook == Outlook::kAbsent && std::ranges::any_of(write.causes, closes_cycle)) continue;
    const uint32_t trust = trust_in(outlook, write.late, random);
    for (const Node cause : write.causes) wanted.add({cause, write.target}, trust);
  }
}

// At a size that is new, a list may keep a promise that it has only ever dropped.
void want_holds_for_promises(const Evidence& evidence, const Forecast& forecast,
                             const Regions& regions, Random& random, WantedHolds& wanted) {
  for (const Arc& arc : evidence.promises()) {
    if (regions.is_troubled(arc.to) &&
        !evidence.lists()[arc.from].was_frozen_at(forecast.size(arc.from))) {
      wanted.add(arc, trust_in(Outlook::kUnlikely, 0, random));
    }
  }
}

void want_holds_for_repeats(const Attempt& last, const Regions& regions, WantedHolds& wanted) {
  for (uint32_t freeze = 0; freeze < last.freezes.size(); ++freeze) {
    const Node list = last.freezes[freeze].node;
    const std::optional<uint32_t> before = regions.freeze_before(freeze);
    if (before && !regions.is_troubled(list)) wanted.add({last.freezes[*before].node, list}, 0);
  }
}

}  // namespace

void plan(const Evidence& evidence, const Attempt& last, const Regions& regions,
          std::span<const uint32_t> floors, Random& random, Guidance& guidance) {
  const Forecast forecast(evidence, floors, random);
  WantedHolds wanted;
  want_holds_for_writes(evidence, forecast, regions, random, wanted);
  want_holds_for_promises(evidence, forecast, regions, random, wanted);
  want_holds_for_repeats(last, regions, wanted);

  const auto lists = static_cast<Node>(evidence.lists().size());
  std::vector<Node> preferred(lists);
  std::iota(preferred.begin(), preferred.end(), 0);
  if (!regions.has_news()) random.shuffle(preferred);
  const std::vector<uint32_t> places = arrange(preferred, wanted.arcs, wanted.trusts);
  std::erase_if(wanted.arcs, [&](const Arc& arc) { return places[arc.from] > places[arc.to]; });
  ++guidance.revision;
  guidance.holds = Digraph(lists, wanted.arcs);

  guidance.advice.assign(lists, {});
  for (Node list = 0; list < lists; ++list) {
    Guidance::Advice& advice = guidance.advice[list];
    advice.place = places[list];
    advice.floor = floors[list];
    advice.is_pressing = regions.is_troubled(list) && !guidance.holds.successors(list).empty();
    for (const Evidence::Size& size : evidence.lists()[list].sizes) {
      advice.tried_sizes.push_back(size.members);
    }
  }
}

}  // namespace floe::scheduling
