#include "scheduler/internal/forecast.h"

#include <algorithm>
#include <utility>

#include "absl/container/inlined_vector.h"

namespace floe::scheduling {
namespace {

// The evidence can contradict itself. A write that went off this often stays on.
constexpr uint8_t kMostTimesOff = 3;

// The attempts in which this cause cannot be why the write stayed away.
Attempts attempts_in_favour(const Evidence::List& cause, const Evidence::Write& write) {
  Attempts frozen = 0;
  Attempts in_favour = 0;
  for (const Evidence::Size& size : cause.sizes) {
    frozen |= size.frozen;
    if ((size.frozen & write.came) != 0) in_favour |= size.frozen;
  }
  return in_favour | ~frozen;
}

}  // namespace

Forecast::Forecast(const Evidence& evidence, std::span<const uint32_t> floors, Random& random)
    : evidence_(evidence), floors_(floors) {
  for (const Evidence::List& list : evidence.lists()) sizes_.push_back(list.first_size);
  for (const Evidence::Write& write : evidence.writes()) add_switch(write);
  for (uint32_t write = 0; write < switches_.size(); ++write) enqueue(write);

  while (!queue_.empty() || !fading_.empty()) {
    if (queue_.empty()) {
      std::swap(fading_.back(), fading_[random.below(fading_.size())]);
      queue_.push_back(fading_.back());
      fading_.pop_back();
    }
    const uint32_t write = queue_.front();
    queue_.pop_front();
    settle(write);
  }
}

Outlook Forecast::outlook(uint32_t write) const {
  Outlook worst = Outlook::kEarned;
  std::span<const Sighting> rest = std::span(sightings_).subspan(switches_[write].first_sighting);
  for (const Node cause : evidence_.writes()[write].causes) {
    const size_t sizes = evidence_.lists()[cause].sizes.size();
    worst = std::min(worst, outlook(cause, rest.first(sizes)));
    rest = rest.subspan(sizes);
  }
  return worst;
}

// A write is absent at a size of one cause only if some attempt had all the others in its favour.
void Forecast::add_switch(const Evidence::Write& write) {
  absl::InlinedVector<Attempts, 4> in_favour;
  Attempts against_one = 0;
  Attempts against_several = 0;
  for (const Node cause : write.causes) {
    const Attempts against =
        ~in_favour.emplace_back(attempts_in_favour(evidence_.lists()[cause], write));
    against_several |= against_one & against;
    against_one |= against;
  }

  Switch& added = switches_.emplace_back(Switch{sightings_.size()});
  for (size_t index = 0; index < write.causes.size(); ++index) {
    const Attempts only_against = ~in_favour[index] & ~against_several;
    bool has_come = false;
    for (const Evidence::Size& size : evidence_.lists()[write.causes[index]].sizes) {
      if ((size.frozen & write.came) != 0) {
        sightings_.push_back(Sighting::kCame);
        has_come = true;
      } else if ((size.frozen & only_against) != 0) {
        sightings_.push_back(Sighting::kAbsent);
        added.fades |= has_come;
      } else {
        sightings_.push_back(Sighting::kUnknown);
      }
    }
  }
}

// A write that fades goes on last, when its causes have grown as far as they will without it.
void Forecast::enqueue(uint32_t write) {
  Switch& state = switches_[write];
  if (std::exchange(state.is_queued, true)) return;
  if (state.fades && !state.is_on) {
    fading_.push_back(write);
  } else {
    queue_.push_back(write);
  }
}

void Forecast::settle(uint32_t write) {
  Switch& state = switches_[write];
  state.is_queued = false;
  const bool is_expected = outlook(write) >= Outlook::kCame;
  if (is_expected == state.is_on || (state.is_on && state.times_off == kMostTimesOff)) return;

  state.is_on = is_expected;
  state.times_off += is_expected ? 0 : 1;
  const Node target = evidence_.writes()[write].target;
  const uint32_t larger = is_expected ? ++sizes_[target] : sizes_[target]--;
  // Between two sizes that were tried, a list has the same outlook on all that it causes.
  const Evidence::List& list = evidence_.lists()[target];
  if (list.was_frozen_at(larger) || list.was_frozen_at(larger - 1) || larger == floors_[target]) {
    for (const uint32_t caused : list.caused) enqueue(caused);
  }
}

Outlook Forecast::outlook(Node cause, std::span<const Sighting> sightings) const {
  const uint32_t size = sizes_[cause];
  if (size < floors_[cause]) return Outlook::kAbsent;

  Sighting nearest = Sighting::kUnknown;  // At or below the size if there is one, or else above.
  bool is_exact = false;
  bool has_come = false;
  bool began = false;  // It was absent before it first came.
  bool fades = false;
  bool is_below = false;
  for (size_t index = 0; index < sightings.size(); ++index) {
    const Sighting sighting = sightings[index];
    const uint32_t tried = evidence_.lists()[cause].sizes[index].members;
    if (sighting == Sighting::kUnknown) continue;
    if (tried <= size) {
      began |= sighting == Sighting::kAbsent && !has_come;
      has_come |= sighting == Sighting::kCame;
      nearest = sighting;
      is_exact = tried == size;
      is_below = true;
    } else {
      fades |= is_below && sighting == Sighting::kAbsent;
      if (nearest == Sighting::kUnknown) nearest = sighting;
    }
  }
  if (nearest != Sighting::kCame) return is_exact ? Outlook::kAbsent : Outlook::kUnlikely;
  if (is_exact) return began && !fades ? Outlook::kEarned : Outlook::kCame;
  if (began) return Outlook::kImplied;
  return fades ? Outlook::kUnlikely : Outlook::kPossible;
}

}  // namespace floe::scheduling
