#include "compiler/diff/disagreements.h"

#include <absl/strings/str_join.h>
#include <fmt/core.h>

#include <algorithm>
#include <utility>

#include "compiler/diff/change_list.h"
#include "compiler/diff/contrast.h"
#include "compiler/diff/misreading.h"

namespace floe {
namespace {

constexpr const char* kMisreading =
    "inmanta-core misreads text that is not ASCII, outside a raw string: it reads `é` as `Ã©`";

// The names of the instances that only one side has.
class LoneNames {
 public:
  explicit LoneNames(const ChangeList& list) {
    for (const NamedChange& named : list.changes) {
      if (named.change->is_on_both_sides()) continue;
      by_outline_[named.change->side()].emplace(ascii_outline(named.name), named.name);
    }
  }

  // Whether the other side has the name too, but for inmanta-core's misreading.
  [[nodiscard]] bool is_misread(Side side, std::string_view name) const {
    const auto [begin, end] =
        by_outline_[side == kLeft ? kRight : kLeft].equal_range(ascii_outline(name));
    return std::any_of(begin, end, [&](const auto& other) {
      return side == kLeft ? is_misreading(name, other.second) : is_misreading(other.second, name);
    });
  }

 private:
  std::array<std::multimap<std::string, std::string_view>, 2> by_outline_;
};

class Finder {
 public:
  Finder(const Comparison& models, const RelationOrders& orders, size_t most_shown)
      : orders_(orders), most_shown_(most_shown), tracer_(models) {}

  void add(Wording& wording) {
    const bool are_resources = wording.subject() == Subject::kResources;
    const ChangeList list = list_changes(wording);
    const LoneNames lone_names(list);
    for (const NamedChange& named : list.changes) {
      const Change* change = named.change;
      const std::string whole = (are_resources ? "resource " : "instance ") + named.title();
      if (!change->is_on_both_sides() && has_room()) {
        Disagreement& added =
            found_.shown.emplace_back(whole, std::array<std::string, 2>{"(absent)", "(absent)"});
        added.sides[change->side()] = "present";
        if (lone_names.is_misread(change->side(), named.name))
          added.notes.emplace_back(kMisreading);
      }
      for (const FieldChange& field : change->fields) {
        add(wording,
            fmt::format("{}, {} {}", whole, are_resources ? "field" : "attribute", field.name),
            field, change->instances);
      }
    }
    for (const FieldChange* variable : list.variables) {
      add(wording, fmt::format("variable {}", variable->name), *variable, {});
    }
  }

  Disagreements take() && { return std::move(found_); }

 private:
  bool has_room() { return ++found_.count <= most_shown_; }

  void add(Wording& wording, std::string subject, const FieldChange& field,
           const std::array<Instance*, 2>& owners) {
    if (!has_room()) return;
    const Contrast contrast = contrast_of(wording, field, owners);
    const auto reading = [&](const Swap& swap) {
      using enum OrderTracer::Reading;
      return order_of(*swap.owner, swap.relation->name).reads.empty() ? kNowhere : kElsewhere;
    };
    std::vector<std::string> notes;
    if (field.is_order_alone) notes.emplace_back("only the order differs");
    if (is_misreading(contrast.texts[kLeft], contrast.texts[kRight])) {
      notes.emplace_back(kMisreading);
    } else if (field.is_relation()) {
      if (field.is_order_alone) notes.push_back("it is " + in_words(*owners[kLeft], field.name));
    } else if (const Swap* source = tracer_.find_cause(contrast, reading)) {
      notes.push_back("it follows " + in_words(*source->owner, source->relation->name));
    }
    found_.shown.push_back({std::move(subject),
                            {contrast.excerpt(kLeft), contrast.excerpt(kRight)},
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
  OrderTracer tracer_;
  Disagreements found_;
};

}  // namespace

Disagreements find_disagreements(Wording& models, Wording& exports, const RelationOrders& orders,
                                 size_t most_shown) {
  Finder finder(models.comparison(), orders, most_shown);
  finder.add(models);
  finder.add(exports);
  return std::move(finder).take();
}

}  // namespace floe
