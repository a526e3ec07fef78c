#include "compiler/report/changes_text.h"

#include <absl/strings/str_split.h>
#include <fmt/core.h>

#include <algorithm>
#include <string>
#include <vector>

#include "compiler/diagnostics/terminal_text.h"
#include "compiler/report/wording.h"
#include "model/compare/alignment.h"
#include "model/operations/text.h"

namespace floe {
namespace {

using Tag = Value::Tag;
using Lines = std::vector<std::string>;

constexpr size_t kWidth = 72;  // Of values that share a line.
constexpr size_t kContext = 2;
constexpr size_t kFlushBytes = size_t{64} << 10;
constexpr const char* kOrderAlone = " (only the order differs)";

char sign_of(Side side) { return side == kLeft ? '-' : '+'; }

bool has_lines(Value value) {
  return value.is(Tag::kString) && value.as_string().find('\n') != std::string_view::npos;
}

// A list or dict that is too wide gets a line for each item.
void add_lines(Value value, const std::string& lead, size_t indent, Lines& lines) {
  const std::string margin(indent, ' ');
  const bool is_list = value.is(Tag::kList);
  if ((!is_list && !value.is(Tag::kDict)) ||
      (indent != 0 && value.weight() < 8 * kWidth && spell(value).size() <= kWidth)) {
    return lines.push_back(margin + lead + spell(value));
  }
  lines.push_back(margin + lead + (is_list ? "[" : "{"));
  if (is_list) {
    for (const Value item : value.as_list()) add_lines(item, "", indent + 2, lines);
  } else {
    std::vector entries(value.as_dict().entries().begin(), value.as_dict().entries().end());
    std::ranges::sort(entries, {}, [](const Dict::Entry& entry) { return entry.key.as_string(); });
    for (const auto& [key, item] : entries) add_lines(item, spell(key) + ": ", indent + 2, lines);
  }
  lines.push_back(margin + (is_list ? "]" : "}"));
}

Lines lines_of(Value value, bool is_text) {
  if (is_text) return absl::StrSplit(std::string(value.as_string()), '\n');
  Lines lines;
  add_lines(value, "", 0, lines);
  return lines;
}

std::vector<uint64_t> fingerprints(const Lines& lines) {
  std::vector<uint64_t> hashes;
  for (const std::string& line : lines) hashes.push_back(fingerprint(line));
  return hashes;
}

class ChangeWriter {
 public:
  ChangeWriter(Subject subject, Colour colour, const Sink& sink)
      : subject_(subject), colour_(colour), sink_(sink) {}

  void write(const Comparison& comparison) {
    for (const auto& [name, change] : sorted_changes(comparison, subject_)) {
      line(0, change->is_on_both_sides() ? '~' : sign_of(change->side()), name);
      if (!change->is_on_both_sides()) whole(*change, comparison.models());
      for (const FieldChange& change_of_field : change->fields) field(change_of_field, 4);
      out_ += '\n';
    }
    for (const FieldChange& variable : comparison.variables()) field(variable, 0);
    out_ += comparison.variables().empty() ? "" : "\n";
    close(comparison);
    sink_(out_);
  }

 private:
  void whole(const Change& change, const ModelPair& models) {
    const Side side = change.side();
    Instance& instance = change.instance();
    for (const Column& column : models.kind(side, instance).columns) {
      if (!column.is_relation) {
        const bool is_in_name = subject_ == Subject::kResources && column.name == "id";
        if (!is_in_name) one_value(side, column.name, column.value(side, instance), 4);
      } else if (const auto members = column.members(side, instance); members.size() == 1) {
        one_value(side, column.name, members.front(), 4);
      } else if (!members.empty()) {
        line(4, sign_of(side), fmt::format("{}:", column.name));
        for (const Value member : members) line(8, sign_of(side), spell(member));
      }
    }
    for (const Change::Holder& holder : change.holders) {
      line(4, sign_of(side),
           fmt::format("in {}.{}", name_of(*holder.instance, subject_), holder.relation));
    }
    if (instance.creator != nullptr) {
      line(4, ' ',
           "made by " + name_of(*models.model(side).instances[instance.creator->id], subject_));
    }
  }

  void one_value(Side side, std::string_view name, Value value, size_t indent) {
    if (!value.is_ready()) return;
    const std::string text = spell(value);
    const bool is_wide = text.size() > kWidth && (value.is(Tag::kList) || value.is(Tag::kDict));
    if (!is_wide && !has_lines(value)) {
      return line(indent, sign_of(side), fmt::format("{} = {}", name, text));
    }
    line(indent, sign_of(side), fmt::format("{}:", name));
    Lines lines = lines_of(value, has_lines(value));
    if (lines.back().empty()) lines.pop_back();
    for (const std::string& next : lines) line(indent + 4, sign_of(side), next);
  }

  void field(const FieldChange& change, size_t indent) {
    const char* remark = change.is_order_alone ? kOrderAlone : "";
    if (change.is_relation()) {
      line(indent, '~', fmt::format("{}{}:", change.name, remark));
      for (const Side side : {kLeft, kRight}) {
        for (const Value member : change.extra[side])
          line(indent + 4, sign_of(side), spell(member));
      }
      for (const Value member : change.moved) line(indent + 4, '~', spell(member) + " has moved");
      return;
    }
    const auto [before, after] = change.values;
    if (!before.is_ready() || !after.is_ready()) {
      one_value(kLeft, change.name, before, indent);
      return one_value(kRight, change.name, after, indent);
    }
    const bool are_texts = before.is(Tag::kString) && after.is(Tag::kString) &&
                           (has_lines(before) || has_lines(after));
    const std::string both = are_texts ? "" : spell(before) + " -> " + spell(after);
    if (!are_texts && both.size() <= kWidth) {
      return line(indent, '~', fmt::format("{} = {}{}", change.name, both, remark));
    }
    line(indent, '~', fmt::format("{}{}:", change.name, remark));
    line_diff(lines_of(before, are_texts), lines_of(after, are_texts), indent + 4);
  }

  void line_diff(const Lines& before, const Lines& after, size_t indent) {
    auto shared = align(fingerprints(before), fingerprints(after));
    shared.emplace_back(before.size(), after.size());
    size_t left = 0;
    size_t right = 0;
    size_t run = 0;  // Of shared lines, up to `left`.
    for (const auto& [next_left, next_right] : shared) {
      const bool is_end = next_left == before.size();
      const bool differs = next_left != left || next_right != right;
      if (differs || is_end) {
        context(std::span(before).subspan(left - run, run), run != left || run != right, differs,
                indent);
        run = 0;
      }
      while (left < next_left) line(indent, '-', before[left++]);
      while (right < next_right) line(indent, '+', after[right++]);
      ++left;
      ++right;
      ++run;
    }
  }

  // Shared lines, of which only those beside a change are shown.
  void context(std::span<const std::string> lines, bool follows_change, bool precedes_change,
               size_t indent) {
    if (!precedes_change && !lines.empty() && lines.back().empty()) {
      lines = lines.first(lines.size() - 1);
    }
    const size_t head = follows_change ? kContext : 0;
    const size_t tail = precedes_change ? kContext : 0;
    for (size_t i = 0; i < lines.size(); ++i) {
      if (i == head && lines.size() > head + tail + 1) {
        const size_t hidden = lines.size() - head - tail;
        line(indent, ' ', fmt::format("({})", counted(hidden, "unchanged line")));
        i += hidden - 1;
      } else {
        line(indent, ' ', lines[i]);
      }
    }
  }

  void close(const Comparison& comparison) {
    const ChangeCounts counts = count_changes(comparison);
    const char* noun = subject_ == Subject::kResources ? "resource" : "instance";
    if (comparison.is_same()) {
      out_ += fmt::format("No changes in {}.\n", counted(counts.unchanged, noun));
      return;
    }
    const size_t variables = comparison.variables().size();
    out_ += fmt::format(
        "{} added, {} changed{}, {} removed, {} unchanged{}.\n", counted(counts.added, noun),
        counts.changed,
        counts.reordered == 0 ? "" : fmt::format(" ({} in order alone)", counts.reordered),
        counts.removed, counts.unchanged,
        variables == 0 ? "" : fmt::format("; {} changed", counted(variables, "variable")));
  }

  void line(size_t indent, char sign, std::string_view text) {
    const bool has_colour = colour_ == Colour::kOn && sign != ' ';
    out_.append(indent, ' ');
    out_ += !has_colour ? "" : sign == '+' ? "\x1b[32m" : sign == '-' ? "\x1b[31m" : "\x1b[33m";
    out_ += sign;
    out_ += text.empty() ? "" : " " + for_terminal(text).text;
    out_ += has_colour ? "\x1b[0m\n" : "\n";
    if (out_.size() >= kFlushBytes) sink_(std::exchange(out_, {}));
  }

  Subject subject_;
  Colour colour_;
  const Sink& sink_;
  std::string out_;
};

}  // namespace

void write_changes(const Comparison& comparison, Subject subject, Colour colour, const Sink& sink) {
  ChangeWriter(subject, colour, sink).write(comparison);
}

}  // namespace floe
