#include "compiler/diff/field_lines.h"

#include <fmt/core.h>

#include <algorithm>
#include <span>
#include <utility>

#include "compiler/diff/line_diff.h"

namespace floe {
namespace {

using Tag = Value::Tag;

constexpr size_t kWidth = 72;  // Of values that share a line.
constexpr const char* kOrderAlone = " (only the order differs)";

bool has_lines(std::optional<std::string_view> text) {
  return text && text->find('\n') != std::string_view::npos;
}

bool is_container(Value value) { return value.is(Tag::kList) || value.is(Tag::kDict); }

class FieldWriter {
 public:
  explicit FieldWriter(Wording& wording) : wording_(wording) {}

  void change(const FieldChange& change) {
    const char* remark = change.is_order_alone ? kOrderAlone : "";
    if (change.is_relation()) return relation(change, remark);
    for (const DifferingPart& part : wording_.parts(change)) {
      std::string name(change.name);
      for (const Value step : part.path) {
        name +=
            "[" +
            (step.is(Tag::kString) ? wording_.spell({step}) : std::to_string(step.as_integer())) +
            "]";
      }
      const auto [before, after] = part.sides;
      if (before.value.is_ready() && after.value.is_ready()) {
        both(name, before, after, remark);
      } else {
        one(kLeft, name, before, remark);
        one(kRight, name, after, remark);
      }
    }
  }

  void one(Side side, std::string_view name, Shown shown, const char* remark = "") {
    if (!shown.value.is_ready()) return;
    const char sign = sign_of(side);
    const std::optional<std::string_view> text = wording_.text(shown);
    if (text && (has_lines(text) || wording_.upload(shown.value) != nullptr)) {
      add(0, sign, fmt::format("{}{}:", name, remark));
      for (TextLine& line :
           wording_.lines(text->substr(0, text->size() - (text->ends_with('\n') ? 1 : 0)))) {
        add(1, sign, std::move(line.text));
      }
    } else if (!is_wide(shown)) {
      add(0, sign, fmt::format("{} = {}{}", name, wording_.spell(shown), remark));
    } else {
      add(0, sign, fmt::format("{}{}:", name, remark));
      unfold(sign, shown, "", "");
    }
  }

  Lines take() && { return std::move(lines_); }

 private:
  void add(uint8_t depth, char sign, std::string text) {
    lines_.push_back({depth, sign, std::move(text)});
  }

  void relation(const FieldChange& change, const char* remark) {
    add(0, '~', fmt::format("{}{}:", change.name, remark));
    for (const Side side : {kLeft, kRight}) {
      for (const Value member : change.extra[side]) add(1, sign_of(side), wording_.spell({member}));
    }
    for (const Value member : change.moved) add(1, '~', wording_.spell({member}) + " has moved");
  }

  void both(const std::string& name, Shown before, Shown after, const char* remark) {
    const std::array texts = {wording_.text(before), wording_.text(after)};
    if (texts[kLeft] && texts[kRight] &&
        (std::ranges::any_of(texts, has_lines) || wording_.upload(after.value) != nullptr)) {
      add(0, '~', fmt::format("{}{}:", name, remark));
      return add_line_diff(wording_.lines(*texts[kLeft]), wording_.lines(*texts[kRight]), lines_);
    }
    const std::string left = wording_.spell(before);
    const std::string right = wording_.spell(after);
    if (left == right) {
      const bool is_masked = left.find(kMask) != std::string::npos;
      return add(0, '~',
                 fmt::format("{} = {} ({})", name, left,
                             is_masked ? "the secret has changed" : "another one"));
    }
    if (left.size() + right.size() <= kWidth) {
      return add(0, '~', fmt::format("{} = {} -> {}{}", name, left, right, remark));
    }
    add(0, '~', fmt::format("{}{}:", name, remark));
    unfold('-', before, "", "");
    unfold('+', after, "", "");
  }

  bool is_wide(Shown shown) {
    return is_container(shown.value) &&
           (shown.value.weight() >= 8 * kWidth || wording_.spell(shown).size() > kWidth);
  }

  // A list or dict that is too wide gets a line for each item.
  void unfold(char sign, Shown shown, const std::string& margin, const std::string& lead) {
    if (!is_wide(shown)) return add(1, sign, margin + lead + wording_.spell(shown));
    const bool is_list = shown.value.is(Tag::kList);
    add(1, sign, margin + lead + (is_list ? "[" : "{"));
    if (is_list) {
      for (const Value item : shown.value.as_list())
        unfold(sign, {item, shown.is_secret}, margin + "  ", "");
    } else {
      const std::span<const Dict::Entry> given = shown.value.as_dict().entries();
      std::vector entries(given.begin(), given.end());
      std::ranges::sort(entries, {},
                        [](const Dict::Entry& entry) { return entry.key.as_string(); });
      for (const auto& [key, item] : entries) {
        unfold(sign, wording_.under(key.as_string(), {item, shown.is_secret}), margin + "  ",
               wording_.spell({key}) + ": ");
      }
    }
    add(1, sign, margin + (is_list ? "]" : "}"));
  }

  Wording& wording_;
  Lines lines_;
};

}  // namespace

Lines lines_of_change(Wording& wording, const FieldChange& change) {
  FieldWriter writer(wording);
  writer.change(change);
  return std::move(writer).take();
}

Lines lines_of_value(Wording& wording, Side side, std::string_view name, Value value) {
  FieldWriter writer(wording);
  writer.one(side, name, wording.under(name, {value}));
  return std::move(writer).take();
}

}  // namespace floe
