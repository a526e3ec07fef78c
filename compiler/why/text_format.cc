#include <fmt/core.h>

#include <algorithm>
#include <cstddef>
#include <utility>

#include "compiler/diagnostics/terminal_text.h"
#include "compiler/why/answer_format.h"

namespace floe {
namespace {

constexpr uint32_t kDeepestIndent = 20;

std::string place_of(const Section::Step& step) {
  return step.file.empty() ? "" : fmt::format("{}:{}", step.file, step.line);
}

class TextFormat final : public AnswerFormat {
 public:
  explicit TextFormat(Sink sink) : sink_(std::move(sink)) {}

  void add(const Section& section) override {
    if (std::exchange(has_begun_, true)) sink_("\n");
    line(section.title);
    size_t width = 0;
    for (const Section::Step& step : section.steps) width = std::max(width, place_of(step).size());
    for (const Section::Step& step : section.steps) {
      if (section.kind == Section::Kind::kAttributes) {
        attribute(step);
        continue;
      }
      const std::string place =
          step.file.empty() ? "" : fmt::format("{:{}}  ", place_of(step), width);
      const std::string indent(2 * size_t{std::min(step.depth, kDeepestIndent) + 1}, ' ');
      line(fmt::format("{}{:16}  {}{}", indent, step.lead, place, step.text));
    }
  }

 private:
  void attribute(const Section::Step& step) {
    const std::string source =
        step.file.empty()
            ? ""
            : fmt::format("  ({}{})", step.is_default ? "the default, " : "", place_of(step));
    line(fmt::format("  {} {}{}", step.lead, step.text, source));
  }

  void line(std::string_view text) { sink_(for_terminal(text).text + "\n"); }

  Sink sink_;
  bool has_begun_ = false;
};

}  // namespace

std::unique_ptr<AnswerFormat> make_text_format(Sink sink) {
  return std::make_unique<TextFormat>(std::move(sink));
}

}  // namespace floe
