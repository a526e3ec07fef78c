#include "compiler/report/disagreements.h"

#include <absl/strings/str_join.h>
#include <fmt/core.h>

#include <algorithm>
#include <utility>

#include "compiler/report/change_names.h"
#include "compiler/report/text_difference.h"

namespace floe {
namespace {

class Finder {
 public:
  Finder(const Comparison& models, const RelationOrders& orders, size_t most_shown)
      : orders_(orders), most_shown_(most_shown) {
    if (!models.is_same()) swaps_ = models.find_swaps();
    std::ranges::stable_partition(swaps_, [&](const Swap& swap) {
      return !order_of(*swap.owner, swap.relation->name).reads.empty();
    });
  }

  void add(const Comparison& comparison, Subject subject) {
    const bool are_resources = subject == Subject::kResources;
    for (const auto& [name, change] : sorted_changes(comparison, subject)) {
      const std::string whole = (are_resources ? "resource " : "instance ") + name;
      if (!change->is_on_both_sides() && has_room()) {
        Disagreement& added =
            found_.shown.emplace_back(whole, std::array<std::string, 2>{"(absent)", "(absent)"});
        added.sides[change->side()] = "present";
      }
      for (const FieldChange& field : change->fields) {
        add(fmt::format("{}, {} {}", whole, are_resources ? "field" : "attribute", field.name),
            field, change->instances);
      }
    }
    for (const FieldChange& variable : comparison.variables()) {
      add(fmt::format("variable {}", variable.name), variable, {});
    }
  }

  Disagreements take() && { return std::move(found_); }

 private:
  bool has_room() { return ++found_.count <= most_shown_; }

  void add(std::string subject, const FieldChange& field, const std::array<Instance*, 2>& owners) {
    if (!has_room()) return;
    const std::array<std::string, 2> texts = spell_sides(field, owners);
    const std::string_view left = texts[kLeft];
    const std::string_view right = texts[kRight];
    std::vector<std::string> notes;
    if (field.is_order_alone) notes.emplace_back("only the order differs");
    if (field.is_relation()) {
      if (field.is_order_alone) notes.push_back("it is " + in_words(*owners[kLeft], field.name));
    } else if (const auto source = std::ranges::find_if(
                   swaps_, [&](const Swap& swap) { return swap.shows_in(left, right); });
               source != swaps_.end()) {
      notes.push_back("it follows " + in_words(*source->owner, source->relation->name));
    }
    found_.shown.push_back({std::move(subject),
                            {differing_part(left, right), differing_part(right, left)},
                            std::move(notes)});
  }

  [[nodiscard]] RelationOrder order_of(const Instance& owner, std::string_view relation) const {
    std::string name = fmt::format("{}.{}", owner.entity->name, relation);
    const auto found = orders_.find(name);
    return found == orders_.end() ? RelationOrder{std::move(name), {}} : found->second;
  }

  [[nodiscard]] std::string in_words(const Instance& owner, std::string_view relation) const {
    const RelationOrder order = order_of(owner, relation);
    return fmt::format("the order of {}{}{}", order.relation,
                       order.reads.empty() ? "" : ", which is read at ",
                       absl::StrJoin(order.reads, ", "));
  }

  const RelationOrders& orders_;
  size_t most_shown_;
  std::vector<Swap> swaps_;  // Those that something reads come first.
  Disagreements found_;
};

}  // namespace

Disagreements find_disagreements(const Comparison& models, const Comparison& exports,
                                 const RelationOrders& orders, size_t most_shown) {
  Finder finder(models, orders, most_shown);
  finder.add(models, Subject::kInstances);
  finder.add(exports, Subject::kResources);
  return std::move(finder).take();
}

}  // namespace floe
