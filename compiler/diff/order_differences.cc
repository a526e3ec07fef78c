#include "compiler/diff/order_differences.h"

#include <absl/container/flat_hash_map.h>
#include <absl/strings/str_split.h>
#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <functional>
#include <iterator>
#include <utility>

#include "compiler/diagnostics/counted.h"
#include "compiler/diff/contrast.h"
#include "compiler/driver/secrets.h"

namespace floe {
namespace {

std::string describe_members(Wording& wording, size_t count, std::span<const Value> extra) {
  const std::string size = "has " + counted(count, "member");
  return extra.empty() ? size
                       : fmt::format("{}, including `{}`", size, wording.spell({extra.front()}));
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

std::string describe_line(bool has_one, const std::string& line) {
  return has_one ? fmt::format("has the line `{}`", line) : "has no line that the other lacks";
}

// Words what a comparison has found.
class Differences {
 public:
  Differences(const Compilation& left, const Compilation& right, bool shows_secrets)
      : sides_{&left, &right},
        comparison_(*left.model(), *right.model(),
                    {.order = Order::kOfValues, .has_variables = true}),
        secrets_(find_secrets(left)),
        wording_(comparison_, Subject::kInstances, shows_secrets ? nullptr : &secrets_) {
    secrets_.add_all(find_secrets(right));
  }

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
      added->subject = fmt::format("`{}`", wording_.title(change.side(), instance));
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
      added->subject = fmt::format("`{}.{}`", wording_.name(left), field.name);
    }
  }

  Difference* add_members(const Change& change, const FieldChange& field) {
    const Column& column = *field.column;
    Difference* added = add(field.name, sides_[kLeft]->span(column.fields[kLeft]->attribute->site));
    if (added != nullptr) {
      const auto members = [&](Side side) {
        return describe_members(wording_, column.members(side, *change.instances[side]).size(),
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
      const Contrast contrast = contrast_of(wording_, field, {});
      added->left = fmt::format("is `{}`", contrast.excerpt(kLeft));
      added->right = fmt::format("is `{}`", contrast.excerpt(kRight));
      added->is_order_alone = field.is_order_alone;
      if (field.values[kLeft].weight() != 0) {
        trace_order(*added, contrast);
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
    const Contrast contrast{{wording_.mask(line), wording_.mask(other)}};
    found_.push_back({.kind = "output",
                      .subject = "the printed output",
                      .span = {},
                      .left = describe_line(!only_ours.empty(), contrast.excerpt(kLeft)),
                      .right = describe_line(!only_theirs.empty(), contrast.excerpt(kRight)),
                      .is_order_alone = have_same_words(line, other)});
    trace_order(found_.back(), contrast);
  }

  void trace_order(Difference& difference, const Contrast& contrast) {
    using enum OrderTracer::Reading;
    const auto is_in_statement = [statement = difference.span](Span read) {
      return read.begin >= statement.begin && read.end <= statement.end;
    };
    absl::flat_hash_map<const Attribute*, std::vector<Span>> reads;
    for (const auto& [relation, sites] : sides_[kLeft]->model()->ordered_reads) {
      std::vector<Span>& spans = reads[relation];
      for (const Site site : sites) spans.push_back(sides_[kLeft]->span(site));
      if (std::ranges::any_of(spans, is_in_statement))
        std::erase_if(spans, std::not_fn(is_in_statement));
    }
    const Swap* cause = tracer_.find_cause(contrast, [&](const Swap& swap) {
      const std::vector<Span>& spans = reads[swap.relation];
      return spans.empty()                    ? kNowhere
             : is_in_statement(spans.front()) ? kWhereTextIsMade
                                              : kElsewhere;
    });
    if (cause != nullptr && !reads[cause->relation].empty()) {
      difference.source = {cause->relation, reads[cause->relation]};
    }
  }

  std::array<const Compilation*, 2> sides_;
  Comparison comparison_;
  Secrets secrets_;
  Wording wording_;
  OrderTracer tracer_{comparison_};
  std::vector<Difference> found_;
  absl::flat_hash_map<std::string, size_t> index_by_kind_;
};

}  // namespace

std::vector<Difference> find_differences(const Compilation& left, const Compilation& right,
                                         bool shows_secrets) {
  return Differences(left, right, shows_secrets).run();
}

}  // namespace floe
