#include "compiler/report/differences.h"

#include <absl/container/flat_hash_map.h>
#include <absl/strings/str_split.h>
#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <iterator>
#include <optional>
#include <utility>

#include "compiler/report/text_difference.h"
#include "compiler/report/wording.h"
#include "model/compare/comparison.h"
#include "model/operations/text.h"

namespace floe {
namespace {

std::string describe_members(size_t count, std::span<const Value> extra) {
  const std::string size = "has " + counted(count, "member");
  return extra.empty() ? size : fmt::format("{}, including `{}`", size, describe(extra.front()));
}

std::vector<std::string> sorted_lines(const std::string& text) {
  std::vector<std::string> lines = absl::StrSplit(text, '\n');
  std::ranges::sort(lines);
  return lines;
}

std::vector<std::string> extra_lines(const std::vector<std::string>& lines,
                                     const std::vector<std::string>& others) {
  std::vector<std::string> extra;
  std::ranges::set_difference(lines, others, std::back_inserter(extra));
  return extra;
}

std::string describe_line(const std::vector<std::string>& extra, std::string_view other) {
  return extra.empty() ? "has no line that the other lacks"
                       : fmt::format("has the line `{}`", differing_part(extra.front(), other));
}

// Words what a comparison has found.
class Differences {
 public:
  Differences(const Compilation& left, const Compilation& right)
      : sides_{&left, &right},
        comparison_(*left.model(), *right.model(),
                    {.order = Order::kOfValues, .has_variables = true}) {}

  std::vector<Difference> run() && {
    for (const Change& change : comparison_.changes()) {
      if (!change.is_on_both_sides()) {
        add_existence(change);
      }
    }
    for (const Change& change : comparison_.changes()) {
      for (const FieldChange& field : change.fields) {
        add_field(change, field);
      }
    }
    for (const FieldChange& variable : comparison_.variables()) {
      if (Difference* added = add_values(variable, {})) {
        added->subject = fmt::format("the variable `{}`", variable.name);
      }
    }
    compare_output();
    return std::move(found_);
  }

 private:
  // Null if there already is one of this kind. Otherwise the caller fills it in.
  Difference* add(std::string_view topic, Span span) {
    std::string kind = fmt::format("{}@{}", topic, span.begin);
    const auto [known, is_new] = index_by_kind_.try_emplace(kind, found_.size());
    if (!is_new) {
      ++found_[known->second].repeats;
      return nullptr;
    }
    Difference& difference = found_.emplace_back();
    difference.kind = std::move(kind);
    difference.span = span;
    return &difference;
  }

  void add_existence(const Change& change) {
    Instance& instance = change.instance();
    if (Difference* added =
            add(instance.entity->name, sides_[change.side()]->span(instance.site))) {
      added->subject = fmt::format("`{}`", describe(Value::of(&instance)));
      added->left = change.side() == kLeft ? "is made" : "is not made";
      added->right = change.side() == kLeft ? "is not made" : "is made";
    }
  }

  void add_field(const Change& change, const FieldChange& field) {
    Instance& left = *change.instances[kLeft];
    const Span written = sides_[kLeft]->span(left.written_at(field.column->fields[kLeft]->slot));
    Difference* added =
        field.is_relation()
            ? add_members(change, field)
            : add_values(field, written.is_located() ? written : sides_[kLeft]->span(left.site));
    if (added != nullptr) {
      added->subject = fmt::format("`{}.{}`", describe(Value::of(&left)), field.name);
    }
  }

  Difference* add_members(const Change& change, const FieldChange& field) {
    const Column& column = *field.column;
    Difference* added = add(field.name, sides_[kLeft]->span(column.fields[kLeft]->attribute->site));
    if (added != nullptr) {
      const auto members = [&](Side side) {
        return describe_members(column.members(side, *change.instances[side]).size(),
                                field.extra[side]);
      };
      added->left = members(kLeft);
      added->right = members(kRight);
    }
    return added;
  }

  Difference* add_values(const FieldChange& field, Span span) {
    Difference* added = add(field.name, span);
    if (added != nullptr) {
      const auto [ours, theirs] = spell_sides(field, {});
      added->left = fmt::format("is `{}`", differing_part(ours, theirs));
      added->right = fmt::format("is `{}`", differing_part(theirs, ours));
      added->is_order_alone = field.is_order_alone;
      if (field.values[kLeft].weight() != 0) {
        trace_order(*added, ours, theirs);
      }
    }
    return added;
  }

  void compare_output() {
    const std::vector<std::string> ours = sorted_lines(sides_[kLeft]->output());
    const std::vector<std::string> theirs = sorted_lines(sides_[kRight]->output());
    if (ours == theirs) {
      return;
    }
    const std::vector<std::string> only_ours = extra_lines(ours, theirs);
    std::vector<std::string> only_theirs = extra_lines(theirs, ours);
    const std::string line = only_ours.empty() ? "" : only_ours.front();
    const auto twin = std::ranges::find_if(
        only_theirs, [&](const std::string& other) { return have_same_words(line, other); });
    if (twin != only_theirs.end()) {
      std::iter_swap(only_theirs.begin(), twin);
    }
    const std::string other = only_theirs.empty() ? "" : only_theirs.front();
    found_.push_back({.kind = "output",
                      .subject = "the printed output",
                      .span = {},
                      .left = describe_line(only_ours, other),
                      .right = describe_line(only_theirs, line),
                      .is_order_alone = have_same_words(line, other)});
    trace_order(found_.back(), line, other);
  }

  void trace_order(Difference& difference, std::string_view left, std::string_view right) {
    if (!swaps_) {
      swaps_ = comparison_.find_swaps();
    }
    difference.source = find_order_source(*sides_[kLeft], *swaps_, left, right, difference.span);
  }

  std::array<const Compilation*, 2> sides_;
  Comparison comparison_;
  std::optional<std::vector<Swap>> swaps_;
  std::vector<Difference> found_;
  absl::flat_hash_map<std::string, size_t> index_by_kind_;
};

}  // namespace

std::vector<Difference> find_differences(const Compilation& left, const Compilation& right) {
  return Differences(left, right).run();
}

}  // namespace floe
