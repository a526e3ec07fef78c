#include "compiler/why/answer.h"

#include <fmt/core.h>

#include <algorithm>
#include <string>
#include <utility>
#include <vector>

#include "compiler/diagnostics/terminal_text.h"
#include "compiler/report/wording.h"
#include "compiler/why/trail.h"
#include "model/operations/text.h"
#include "model/operations/unicode.h"

namespace floe {
namespace {

using Steps = std::vector<TrailStep>;

constexpr size_t kLongestExcerpt = 120;

class Answer {
 public:
  Answer(const Compilation& compilation, const History& history, size_t most_creators,
         const Sink& sink)
      : compilation_(compilation),
        program_(compilation.program()),
        history_(history),
        trails_(program_, history, most_creators),
        sink_(sink) {}

  void write(std::string_view asked, const Topic& topic) {
    if (topic.field != nullptr && topic.field->attribute->is_relation()) {
      return relation(asked, *topic.owner, *topic.field);
    }
    if (topic.field != nullptr || topic.assignment) {
      heading(topic.value.is_ready() ? fmt::format("{} = {}", asked, spell(topic.value))
                                     : fmt::format("{} has no value", asked));
    }
    if (topic.field != nullptr) {
      attribute(*topic.owner, *topic.field);
    } else if (topic.assignment) {
      show(trails_.from({*topic.assignment},
                        topic.value.is_ready() ? "set by" : "meant to be set by"));
    }
    if (topic.value.is(Value::Tag::kInstance)) instance(topic.value.as_instance());
  }

 private:
  void attribute(Instance& owner, const Field& field) {
    const std::vector<History::Write> writes = history_.writes_to(owner, field);
    if (writes.empty()) {
      show({{"declared at", program_.span(field.attribute->site)}});
      return creation(owner);
    }
    const History::Origin origin = writes.front().origin;
    if (is_default(field, origin.site)) {
      Steps steps = trails_.from(origin.site == field.attribute->site ? origin_of(owner) : origin,
                                 "left out by");
      steps.insert(steps.begin(), {"the default", program_.span(field.attribute->site)});
      return show(steps);
    }
    const Steps steps = trails_.from(origin, "set by");
    show(steps);
    const Span constructor = program_.span(owner.site);
    const Span write = program_.span(origin.site);
    const bool is_argument = origin.self == owner.creator && write.begin >= constructor.begin &&
                             write.end <= constructor.end;
    if (!is_argument && std::ranges::count(steps, &owner, &TrailStep::instance) == 0)
      creation(owner);
  }

  void relation(std::string_view asked, Instance& owner, const Field& field) {
    const std::span<const Value> members = owner.members(field.slot);
    const bool holds_one = field.attribute->shape != Attribute::Shape::kMany && !members.empty();
    heading(holds_one ? fmt::format("{} = {}", asked, spell(members.front()))
                      : fmt::format("{} has {}", asked, counted(members.size(), "member")));
    if (const std::optional<History::Freeze> freeze = history_.freeze(owner, field)) {
      show(freezing(*freeze));
    } else if (!holds_one && field.attribute->is_delayed()) {
      show({{.lead = "not frozen", .text = "nothing had to wait for it to be complete"}});
    }
    for (const History::Write& write : history_.writes_to(owner, field)) {
      const bool is_null = write.value.is(Value::Tag::kNull);
      if (!holds_one && !is_null) heading(spell(write.value));
      Steps steps = trails_.from(write.origin, holds_one || is_null ? "set by" : "added by");
      if (write.attribute != field.attribute) {
        steps.insert(steps.begin() + 1,
                     {.lead = "through",
                      .text = fmt::format("the other end, `{}`", write.attribute->full_name())});
      }
      show(steps);
    }
  }

  static Steps freezing(const History::Freeze& freeze) {
    const std::string size = "with " + counted(freeze.event.members, "member");
    Steps steps = {
        {.lead = "frozen",
         .text = size + (freeze.event.tier == Tier::kWaitCycle
                             ? ", to end a wait cycle, while a statement might have added more"
                             : ", when nothing else could run")}};
    if (freeze.read.is_located()) steps.push_back({"for the read in", freeze.read});
    return steps;
  }

  void instance(Instance& shown) {
    creation(shown);
    heading("Its attributes:");
    for (const Field& field : shown.entity->fields) {
      const Attribute& attribute = *field.attribute;
      const std::span<const Value> held = shown.members(field.slot);
      if (attribute.is_hidden() || (attribute.is_delayed() && held.empty())) continue;
      const bool is_list = attribute.shape == Attribute::Shape::kMany;
      const std::string value = held.empty() ? "has no value"
                                : is_list    ? "has " + counted(held.size(), "member")
                                             : "= " + describe(held.front());
      const Site site = shown.written_at(field.slot);
      const std::string source =
          held.empty() || is_list ? ""
          : is_default(field, site)
              ? fmt::format("  (the default, {})", place(program_.span(attribute.site)))
              : fmt::format("  ({})", place(program_.span(site)));
      line(fmt::format("  {} {}{}", attribute.name, value, source));
    }
  }

  void creation(Instance& made) {
    heading(spell(Value::of(&made)));
    show(trails_.from(origin_of(made), "made by"));
  }

  static History::Origin origin_of(const Instance& made) { return {made.site, made.creator}; }

  [[nodiscard]] bool is_default(const Field& field, Site site) const {
    return !field.attribute->is_relation() &&
           (site == field.attribute->site || program_.default_sites.contains(site));
  }

  void heading(const std::string& text) {
    if (std::exchange(has_begun_, true)) sink_("\n");
    line(text);
  }

  void show(const Steps& steps) {
    size_t width = 0;
    for (const TrailStep& step : steps) width = std::max(width, place(step.span).size());
    for (const TrailStep& step : steps) {
      const std::string text =
          step.instance != nullptr
              ? describe(Value::of(compilation_.last_attempt()->instances()[step.instance->id]))
          : step.span.is_located()
              ? fmt::format("{:{}}  {}", place(step.span), width, excerpt(step))
              : step.text;
      line(fmt::format("  {:16}  {}", step.lead, text));
    }
  }

  [[nodiscard]] std::string place(Span span) const {
    if (!span.is_located()) return "";
    const Position position = compilation_.sources().position(span.begin);
    return fmt::format("{}:{}", position.file->path, position.line);
  }

  [[nodiscard]] std::string excerpt(const TrailStep& step) const {
    const SourceMap& sources = compilation_.sources();
    const std::string_view whole_line = sources.position(step.span.begin).line_text;
    std::string_view text = step.shows_span_alone || whole_line.size() > 2 * kLongestExcerpt
                                ? sources.text(step.span)
                                : whole_line;
    text.remove_prefix(std::min(text.find_first_not_of(" \t"), text.size()));
    const std::string_view shown =
        first_code_points(text.substr(0, text.find('\n')), kLongestExcerpt);
    return std::string(shown) + (shown.size() < text.size() ? " ..." : "");
  }

  void line(std::string_view text) { sink_(for_terminal(text).text + "\n"); }

  const Compilation& compilation_;
  const Program& program_;
  const History& history_;
  Trails trails_;
  const Sink& sink_;
  bool has_begun_ = false;
};

}  // namespace

void write_answer(std::string_view asked, const Topic& topic, const Compilation& compilation,
                  const History& history, size_t most_creators, const Sink& sink) {
  Answer(compilation, history, most_creators, sink).write(asked, topic);
}

}  // namespace floe
