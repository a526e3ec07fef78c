#include "compiler/diff/contrast.h"

#include <algorithm>
#include <cstddef>
#include <utility>

namespace floe {
namespace {

constexpr size_t kWidth = 80;
constexpr size_t kContext = 24;

bool is_continuation(char byte) { return (static_cast<unsigned char>(byte) & 0xc0) == 0x80; }

size_t start_of_character(std::string_view text, size_t at) {
  while (at > 0 && at < text.size() && is_continuation(text[at])) {
    --at;
  }
  return at;
}

}  // namespace

std::string Contrast::excerpt(Side side) const {
  const std::string_view text = texts[side];
  const std::string_view other = texts[side == kLeft ? kRight : kLeft];
  const size_t common = std::ranges::mismatch(text, other).in1 - text.begin();
  const bool is_short = std::max(text.size(), other.size()) <= kWidth;
  const size_t begin = is_short ? 0 : start_of_character(text, common - std::min(common, kContext));
  const size_t end = start_of_character(text, std::min(begin + kWidth, text.size()));
  return (begin > 0 ? "..." : "") + std::string(text.substr(begin, end - begin)) +
         (end < text.size() ? "..." : "");
}

Contrast contrast_of(Wording& wording, const FieldChange& change,
                     const std::array<Instance*, 2>& instances) {
  std::array<std::string, 2> texts;
  for (const Side side : {kLeft, kRight}) {
    if (!change.is_relation()) {
      texts[side] = change.values[side].is_ready()
                        ? wording.spell(wording.under(change.name, {change.values[side]}))
                        : "(absent)";
      continue;
    }
    for (const Value member : change.column->members(side, *instances[side])) {
      texts[side] += (texts[side].empty() ? "" : ", ") + wording.spell({member});
    }
    texts[side] = "[" + texts[side] + "]";
  }
  return {texts};
}

const Swap* OrderTracer::find_cause(const Contrast& contrast,
                                    absl::FunctionRef<Reading(const Swap&)> reading) {
  if (!swaps_) swaps_ = comparison_.find_swaps();
  const Swap* best = nullptr;
  std::pair best_rank(false, Reading::kElsewhere);
  for (const Swap& swap : *swaps_) {
    const Reading place = reading(swap);
    if (std::pair(true, place) <= best_rank) continue;
    const std::pair rank(swap.shows_in(contrast.texts[kLeft], contrast.texts[kRight]), place);
    if (rank > best_rank) {
      best = &swap;
      best_rank = rank;
    }
  }
  return best;
}

}  // namespace floe
