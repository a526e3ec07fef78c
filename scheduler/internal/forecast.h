#pragma once

#include <cstddef>
#include <cstdint>
#include <deque>
#include <span>
#include <vector>

#include "scheduler/internal/digraph.h"
#include "scheduler/internal/evidence.h"
#include "scheduler/internal/random.h"

namespace floe::scheduling {

// What the evidence says of a write, if a cause is frozen at a given size. The value is its trust.
enum class Outlook : uint8_t {
  kAbsent = 0,    // It did not come at this size.
  kUnlikely = 1,  // This size is untried, and the write was absent at a size beside it.
  kPossible = 2,  // This size is untried, and the write came at those that were.
  kCame = 4,      // It came at this size.
  kImplied = 5,   // This size is untried, but the write began to come at a smaller one.
  kEarned = 6,    // It came at this size, and not at a smaller one.
};

// The size that each list will end with, and so which writes will come.
//
// A list that is frozen too soon takes branches that no valid order takes. Their writes look like
// any other, except that they stop once the list is larger. So this starts from the sizes before
// the first freeze, and switches writes on and off until each agrees with the sizes of its causes.
class Forecast {
 public:
  // `floors` has a size for each list, below which it is taken to cause nothing. It and `evidence`
  // must outlive the forecast. Each write is switched a bounded number of times.
  Forecast(const Evidence& evidence, std::span<const uint32_t> floors, Random& random);

  [[nodiscard]] uint32_t size(Node list) const { return sizes_[list]; }
  // The worst over its causes, each at its forecast size.
  [[nodiscard]] Outlook outlook(uint32_t write) const;

 private:
  enum class Sighting : uint8_t { kUnknown, kCame, kAbsent };
  struct Switch {
    size_t first_sighting;
    uint8_t times_off = 0;
    bool is_on = false;
    bool is_queued = false;
    bool fades = false;  // It came at one size of a cause, and was absent at a larger one.
  };

  void add_switch(const Evidence::Write& write);
  void enqueue(uint32_t write);
  void settle(uint32_t write);
  [[nodiscard]] Outlook outlook(Node cause, std::span<const Sighting> sightings) const;

  const Evidence& evidence_;
  std::span<const uint32_t> floors_;
  std::vector<uint32_t> sizes_;
  std::vector<Switch> switches_;     // By write.
  std::vector<Sighting> sightings_;  // By write, then by cause, then by size.
  std::deque<uint32_t> queue_;
  std::vector<uint32_t> fading_;  // Off, and to be looked at once all else is settled.
};

}  // namespace floe::scheduling
