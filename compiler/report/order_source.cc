#include "compiler/report/order_source.h"

#include <algorithm>
#include <cstdint>
#include <functional>
#include <utility>

namespace floe {
namespace {

enum class Evidence : uint8_t { kNone, kOtherOrder, kShowsInText };

Evidence weigh(const Attribute& relation, std::span<const Swap> swaps, std::string_view left,
               std::string_view right) {
  Evidence evidence = Evidence::kNone;
  for (const Swap& swap : swaps) {
    if (swap.relation != &relation) {
      continue;
    }
    if (swap.shows_in(left, right)) {
      return Evidence::kShowsInText;
    }
    evidence = Evidence::kOtherOrder;
  }
  return evidence;
}

}  // namespace

OrderSource find_order_source(const Compilation& left, std::span<const Swap> swaps,
                              std::string_view left_text, std::string_view right_text,
                              Span statement) {
  const auto is_in_statement = [&](Span read) {
    return read.begin >= statement.begin && read.end <= statement.end;
  };
  OrderSource best;
  std::pair<bool, bool> best_rank;
  for (const auto& [relation, sites] : left.model()->ordered_reads) {
    OrderSource source{relation, {}};
    for (const Site site : sites) {
      source.reads.push_back(left.span(site));
    }
    const bool is_near = std::ranges::any_of(source.reads, is_in_statement);
    if (is_near) {
      std::erase_if(source.reads, std::not_fn(is_in_statement));
    }
    const Evidence evidence = weigh(*relation, swaps, left_text, right_text);
    const std::pair rank(evidence == Evidence::kShowsInText, is_near);
    if (evidence != Evidence::kNone && rank > best_rank) {
      best = std::move(source);
      best_rank = rank;
    }
  }
  return best;
}

}  // namespace floe
