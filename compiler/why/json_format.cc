#include <array>
#include <cstddef>
#include <utility>

#include "compiler/why/answer_format.h"
#include "model/dump/json_writer.h"
#include "model/dump/value_writer.h"
#include "model/operations/text.h"

namespace floe {
namespace {

constexpr int kFormat = 1;
constexpr auto kKindNames = std::to_array<std::string_view>(
    {"value", "flow", "relation", "member", "instance", "attributes"});

class JsonFormat final : public AnswerFormat {
 public:
  JsonFormat(Sink sink, const Masker& masker) : json_(std::move(sink)), masker_(masker) {}

  void begin(std::string_view question, Value value) override {
    open(question);
    if (value.is_ready()) {
      write_value(value, json_.key("value"), [&](Value marked) {
        json_.key(marked.is(Value::Tag::kInstance) ? "$instance" : "$opaque")
            .string(masker_.text(spell(marked)));
      });
    }
    json_.key("sections").begin_array();
  }

  void add(const Section& section) override {
    json_.begin_object();
    json_.key("kind").string(kKindNames[static_cast<size_t>(section.kind)]);
    json_.key("title").string(section.title);
    json_.key("steps").begin_array();
    for (const Section::Step& step : section.steps) write_step(step);
    json_.end_array();
    json_.end_object();
  }

  void end() override {
    json_.end_array();
    json_.end_object();
    json_.verbatim("\n");
    json_.flush();
  }

  void refuse(std::string_view question, const Diagnostic& error) override {
    open(question);
    json_.key("error").string(error.message);
    json_.key("candidates").begin_array();
    for (const Note& note : error.notes) json_.string(note.message);
    end();
  }

 private:
  void open(std::string_view question) {
    json_.begin_object();
    json_.key("format").integer(kFormat);
    json_.key("question").string(question);
  }

  void write_step(const Section::Step& step) {
    json_.begin_object();
    json_.key("step").string(step.lead);
    json_.key("text").string(step.text);
    json_.key("depth").count(step.depth);
    if (!step.file.empty()) {
      json_.key("file").string(step.file);
      json_.key("line").count(step.line);
    }
    if (step.is_default) json_.key("default").boolean(true);
    json_.end_object();
  }

  JsonWriter json_;
  const Masker& masker_;
};

}  // namespace

std::unique_ptr<AnswerFormat> make_json_format(Sink sink, const Masker& masker) {
  return std::make_unique<JsonFormat>(std::move(sink), masker);
}

}  // namespace floe
