#include "compiler/why/answer.h"

#include <absl/strings/ascii.h>
#include <fmt/core.h>

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <iterator>
#include <string>
#include <utility>
#include <vector>

#include "compiler/diagnostics/counted.h"
#include "compiler/why/excerpt_masker.h"
#include "compiler/why/flow.h"
#include "compiler/why/plan_index.h"
#include "compiler/why/trail.h"
#include "model/operations/text.h"
#include "model/secret_name.h"

namespace floe {
namespace {

using Kind = Section::Kind;
using Steps = std::vector<TrailStep>;

constexpr size_t kMostCreators = 10;
constexpr size_t kMostFlowSteps = 60;
constexpr size_t kLongestWholeLine = 240;  // In bytes. Of a longer one, only the span is shown.

class Answer {
 public:
  Answer(const Compilation& compilation, const History& history, bool is_whole, Masker& masker,
         AnswerFormat& format)
      : sources_(compilation.sources()),
        program_(compilation.program()),
        history_(history),
        trails_(program_, history, index_, is_whole ? SIZE_MAX : kMostCreators),
        most_flow_steps_(is_whole ? SIZE_MAX : kMostFlowSteps),
        masker_(masker),
        format_(format) {}

  void write(std::string_view asked, const Topic& topic) {
    const bool is_relation = topic.field != nullptr && topic.field->attribute->is_relation();
    const bool is_held = !is_relation && (topic.field != nullptr || topic.assignment);
    // This comes before anything is shown, since it may find more to mask.
    const Steps flow = is_held && topic.value.is_ready()
                           ? find_flow(topic, program_, sources_, history_, index_,
                                       most_flow_steps_, values_, masker_)
                           : Steps();
    if (topic.has_secret_name) mask_numbers(flow);
    const Value value = masker_.value(topic.value, topic.has_secret_name);
    format_.begin(masker_.text(asked), value);
    if (is_relation) {
      relation(asked, *topic.owner, *topic.field);
    } else {
      if (is_held) held_value(asked, topic, value, flow);
      if (value.is(Value::Tag::kInstance)) instance(value.as_instance());
    }
    format_.end();
  }

 private:
  // They may come to the secret under another name.
  void mask_numbers(const Steps& flow) {
    for (const TrailStep& step : flow) {
      if (step.shows_span_alone &&
          std::ranges::all_of(sources_.text(step.span), absl::ascii_isdigit)) {
        literals_.add(*sources_.position(step.span.begin).file, step.span);
      }
    }
  }

  void held_value(std::string_view asked, const Topic& topic, Value value, const Steps& flow) {
    const History::Write* write =
        topic.field == nullptr ? nullptr : history_.write_to(*topic.owner, *topic.field);
    const Steps steps =
        topic.field != nullptr
            ? trail_of_attribute(*topic.owner, *topic.field, write)
            : trails_.from({*topic.assignment}, value.is_ready() ? "set by" : "meant to be set by");
    show(Kind::kValue,
         value.is_ready() ? fmt::format("{} = {}", asked, spell(value))
                          : fmt::format("{} has no value", asked),
         steps);
    if (!flow.empty()) show(Kind::kFlow, "Its value comes from:", flow);
    if (topic.field != nullptr &&
        (write == nullptr || !tells_creation(*topic.owner, *topic.field, *write, steps))) {
      creation(*topic.owner);
    }
  }

  Steps trail_of_attribute(const Instance& owner, const Field& field, const History::Write* write) {
    const Span declaration = program_.span(field.attribute->site);
    if (write == nullptr) return {{"declared at", declaration}};
    const History::Origin origin = write->origin;
    if (!is_default(field, origin.site, program_)) return trails_.from(origin, "set by");
    Steps steps = trails_.from(origin.site == field.attribute->site ? origin_of(owner) : origin,
                               "left out by");
    steps.insert(steps.begin(), {"the default", declaration});
    return steps;
  }

  // Whether the trail of a write has the constructor of its instance.
  [[nodiscard]] bool tells_creation(const Instance& owner, const Field& field,
                                    const History::Write& write, const Steps& steps) const {
    const Span constructor = program_.span(owner.site);
    const Span span = program_.span(write.origin.site);
    const bool is_argument = write.origin.self == owner.creator &&
                             span.begin >= constructor.begin && span.end <= constructor.end;
    return is_argument || is_default(field, write.origin.site, program_) ||
           std::ranges::count(steps, &owner, &TrailStep::instance) != 0;
  }

  void relation(std::string_view asked, Instance& owner, const Field& field) {
    const std::span<const Value> members = owner.members(field.slot);
    const bool holds_one = field.attribute->shape != Attribute::Shape::kMany && !members.empty();
    Steps steps;
    if (const std::optional<History::Freeze> freeze = history_.freeze(owner, field)) {
      steps = freezing(*freeze);
    } else if (!holds_one && field.attribute->is_delayed()) {
      steps.push_back({.lead = "not frozen", .text = "nothing had to wait for it to be complete"});
    }
    std::vector<History::Write> additions;
    for (const History::Write& write : history_.writes_to(owner, field)) {
      if (holds_one || write.value.is(Value::Tag::kNull)) {
        std::ranges::move(trail_of_member(write, field, "set by"), std::back_inserter(steps));
      } else {
        additions.push_back(write);
      }
    }
    show(Kind::kRelation,
         holds_one ? fmt::format("{} = {}", asked, spell(members.front()))
                   : fmt::format("{} has {}", asked, counted(members.size(), "member")),
         steps);
    for (const History::Write& write : additions) {
      show(Kind::kMember, spell(write.value), trail_of_member(write, field, "added by"));
    }
  }

  Steps trail_of_member(const History::Write& write, const Field& field, const char* lead) {
    Steps steps = trails_.from(write.origin, lead);
    if (write.attribute != field.attribute) {
      steps.insert(steps.begin() + 1,
                   {.lead = "through",
                    .text = fmt::format("the other end, `{}`", write.attribute->full_name())});
    }
    return steps;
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
    Section section{Kind::kAttributes, "Its attributes:"};
    for (const Field& field : shown.entity->fields) {
      const Attribute& attribute = *field.attribute;
      const std::span<const Value> held = shown.members(field.slot);
      if (attribute.is_hidden() || (attribute.is_delayed() && held.empty())) continue;
      Section::Step step{std::string(attribute.name), "has no value"};
      if (attribute.shape == Attribute::Shape::kMany) {
        step.text = "has " + counted(held.size(), "member");
      } else if (!held.empty()) {
        const Site site = shown.written_at(field.slot);
        step.text = "= " + masker_.brief(held.front(), is_secret_name(attribute.name));
        step.is_default = is_default(field, site, program_);
        locate(step, program_.span(step.is_default ? attribute.site : site));
      }
      section.steps.push_back(std::move(step));
    }
    format_.add(section);
  }

  void creation(Instance& made) {
    show(Kind::kInstance, spell(Value::of(&made)), trails_.from(origin_of(made), "made by"));
  }

  static History::Origin origin_of(const Instance& made) { return {made.site, made.creator}; }

  void show(Kind kind, std::string_view title, const Steps& steps) {
    Section section{kind, masker_.text(title)};
    for (const TrailStep& step : steps) {
      section.steps.push_back({.lead = step.lead, .text = text_of(step), .depth = step.depth});
      locate(section.steps.back(), step.span);
    }
    format_.add(section);
  }

  void locate(Section::Step& step, Span span) const {
    if (!span.is_located()) return;
    const Position position = sources_.position(span.begin);
    step.file = position.file->path;
    step.line = position.line;
  }

  std::string text_of(const TrailStep& step) {
    if (step.instance != nullptr) {
      const std::string name = masker_.brief(Value::of(const_cast<Instance*>(step.instance)));
      return step.field == nullptr ? name : fmt::format("{}.{}", name, step.field->attribute->name);
    }
    if (!step.span.is_located()) return masker_.line(step.text);
    const Position position = sources_.position(step.span.begin);
    const std::string_view whole_line = position.line_text;
    std::string_view text = step.shows_span_alone || whole_line.size() > kLongestWholeLine
                                ? sources_.text(step.span)
                                : whole_line;
    text.remove_prefix(std::min(text.find_first_not_of(" \t"), text.size()));
    std::string excerpt = masker_.line(literals_.mask(*position.file, text));
    if (!step.value.is_ready()) return excerpt;
    return fmt::format("{} = {}", excerpt, masker_.brief(step.value, is_secret_name(text)));
  }

  const SourceMap& sources_;
  const Program& program_;
  const History& history_;
  PlanIndex index_{program_};
  ValueArena values_{program_.constants.limits()};
  Trails trails_;
  size_t most_flow_steps_;
  Masker& masker_;
  ExcerptMasker literals_{masker_, program_.constants.limits().nesting};
  AnswerFormat& format_;
};

}  // namespace

void write_answer(std::string_view asked, const Topic& topic, const Compilation& compilation,
                  const History& history, bool is_whole, Masker& masker, AnswerFormat& format) {
  Answer(compilation, history, is_whole, masker, format).write(asked, topic);
}

}  // namespace floe
