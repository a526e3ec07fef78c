#include "compiler/report/order_source.h"

#include <algorithm>
#include <cstdint>
#include <functional>
#include <string>
#include <utility>

#include "model/operations/text.h"

namespace floe {
namespace {

using Tag = Value::Tag;

// Two members of a list in the left model, which stand the other way round in the right one.
struct Swap {
  const Instance* first = nullptr;
  const Instance* second = nullptr;
};

Swap find_swap(std::span<const Value> left, std::span<const Value> right,
               std::span<Instance* const> partners) {
  const auto is_partner = [&](Value ours, Value theirs) {
    return ours.is(Tag::kInstance) && theirs.is(Tag::kInstance) &&
           partners[ours.as_instance().id] == &theirs.as_instance();
  };
  const auto [first, theirs] = std::ranges::mismatch(left, right, is_partner);
  if (first == left.end() || theirs == right.end() || !first->is(Tag::kInstance)) {
    return {};
  }
  const auto second = std::find_if(
      first, left.end(), [&, wanted = *theirs](Value ours) { return is_partner(ours, wanted); });
  return second == left.end() ? Swap{} : Swap{&first->as_instance(), &second->as_instance()};
}

bool shows_in(Swap swap, std::string_view left, std::string_view right) {
  return std::ranges::any_of(swap.first->entity->fields, [&](const Field& field) {
    const Field* same = swap.second->entity->find(field.attribute->name);
    if (field.attribute->is_relation() || same == nullptr || same->attribute->is_relation()) {
      return false;
    }
    std::string first;
    std::string second;
    append_str(first, swap.first->slot(field.slot));
    append_str(second, swap.second->slot(same->slot));
    const auto precedes = [](std::string_view text, const std::string& a, const std::string& b) {
      return text.find(a) < text.find(b) && text.find(b) != std::string_view::npos;
    };
    return precedes(left, first, second) && precedes(right, second, first);
  });
}

enum class Evidence : uint8_t { kNone, kOtherOrder, kShowsInText };

Evidence weigh(const Attribute& relation, const Snapshot& model,
               std::span<Instance* const> partners, std::string_view left, std::string_view right) {
  Evidence evidence = Evidence::kNone;
  for (const Instance* owner : model.instances) {
    const Instance* partner = partners[owner->id];
    if (partner == nullptr || !owner->entity->is_a(*relation.owner)) {
      continue;
    }
    const uint32_t slot = owner->entity->find(relation.name)->slot;
    const Swap swap = find_swap(owner->members(slot), partner->members(slot), partners);
    if (swap.first != nullptr) {
      if (shows_in(swap, left, right)) {
        return Evidence::kShowsInText;
      }
      evidence = Evidence::kOtherOrder;
    }
  }
  return evidence;
}

}  // namespace

OrderSource find_order_source(const Compilation& left, std::span<Instance* const> partners,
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
    const Evidence evidence = weigh(*relation, *left.model(), partners, left_text, right_text);
    const std::pair rank(evidence == Evidence::kShowsInText, is_near);
    if (evidence != Evidence::kNone && rank > best_rank) {
      best = std::move(source);
      best_rank = rank;
    }
  }
  return best;
}

}  // namespace floe
