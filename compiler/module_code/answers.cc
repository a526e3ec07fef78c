#include "compiler/module_code/answers.h"

#include <algorithm>
#include <array>
#include <span>
#include <string_view>

#include "model/dump/json_reader.h"
#include "model/limits.h"

namespace floe {
namespace {

// A part of an answer, whose shape is known.
struct Json {
  Value value;

  [[nodiscard]] bool is_null() const { return value.is(Value::Tag::kNull); }
  [[nodiscard]] Json at(size_t index) const { return {value.as_list()[index]}; }
  // Null if it is absent.
  Json operator[](std::string_view key) const {
    const Value* member = value.as_dict().find(key);
    return {member == nullptr ? Value::null() : *member};
  }
};

// Null if there is none, or it is past the limits of a value.
Json parse(const std::string& text, ValueArena& values) {
  try {
    const ParsedJson parsed = read_json(text, values);
    return {parsed.status.ok() ? parsed.value : Value::null()};
  } catch (const LimitExceeded&) {
    return {Value::null()};
  }
}

std::string text(const Json& json) { return std::string(json.value.as_string()); }
uint32_t number(const Json& json) { return json.value.as_integer(); }
CodeName name(const Json& json) {
  return {text(json.at(0)), number(json.at(1)), number(json.at(2))};
}

template <typename Read>
auto list(const Json& json, Read read) {
  std::vector<decltype(read(json))> items;
  items.reserve(json.value.as_list().size());
  for (const Value item : json.value.as_list()) items.push_back(read(Json{item}));
  return items;
}

template <typename Read>
auto unless_null(const Json& json, Read read) {
  return json.is_null() ? std::nullopt : std::optional(read(json));
}

template <typename Map, typename Read>
void fill(Map& map, const Json& json, Read read) {
  for (const auto& [key, value] : json.value.as_dict().entries()) {
    map.emplace(text({key}), read(Json{value}));
  }
}

// `names` are in the order of the enumeration.
template <typename Kind>
Kind kind(const Json& json, std::span<const std::string_view> names) {
  return static_cast<Kind>(std::ranges::find(names, text(json)) - names.begin());
}

Annotation annotation(const Json& json) {
  using enum Annotation::Kind;
  if (json.is_null()) return {};
  const std::string form = text(json.at(0));
  if (form == "model") return parse_annotation(text(json.at(1)));
  if (form == "import") return {kNamed, text(json.at(1))};
  Annotation whole{form == "list" ? kList : form == "dict" ? kDict : kOneOf};
  if (form == "reference") whole.kind = kReference;
  for (size_t i = 1; i < json.value.as_list().size(); ++i)
    whole.parts.push_back(annotation(json.at(i)));
  return whole;
}

PluginSignature::Parameter parameter(const Json& json) {
  return {text(json.at(0)), annotation(json.at(1)), !json.at(2).is_null(),
          unless_null(json.at(2), text).value_or("")};
}

PluginSignature signature(const Json& json, const CodeFile& file) {
  return {.positional = list(json["positional"], parameter),
          .keyword_only = list(json["keyword_only"], parameter),
          .more_positional = unless_null(json["more_positional"], parameter),
          .more_keywords = unless_null(json["more_keywords"], parameter),
          .result = annotation(json["result"]),
          .docstring = text(json["docstring"]),
          .place = file.place_of(name(json["name"]))};
}

PythonClass python_class(const Json& json) {
  return {.bases = list(json["bases"], text),
          .fields = list(json["fields"], name),
          .computed_fields = list(json["computed_fields"], text),
          .may_compute_any = json["may_compute_any"].value.as_bool(),
          .resources = list(json["resources"], [](const Json& each) {
            return PythonClass::Resource{name(each.at(0)), name(each.at(1)), name(each.at(2))};
          })};
}

TemplateStep template_step(const Json& json) {
  static constexpr auto kKinds =
      std::to_array<std::string_view>({"variable", "global", "parameter", "attribute", "item",
                                       "filter", "use", "include", "extend", "import", "macro"});
  TemplateStep step;
  step.kind = kind<TemplateStep::Kind>(json["kind"], kKinds);
  step.name = name(json["name"]);
  step.operand = unless_null(json["operand"], number);
  step.guards = list(json["guards"], number);
  step.file = unless_null(json["file"], text).value_or("");
  step.with_context = json["with_context"].value.is_same(Value::boolean(true));
  if (!json["bindings"].is_null()) {
    step.bindings = list(json["bindings"], [](const Json& each) {
      return TemplateStep::Binding{text(each.at(0)), unless_null(each.at(1), number)};
    });
  }
  return step;
}

void read_outcome(const Json& answer, CodeFile& file) {
  if (answer.is_null()) return;
  file.syntax_error = unless_null(answer["syntax_error"], name);
  file.is_parsed = !file.syntax_error;
}

}  // namespace

void read_answer(const std::string& json, PythonFile& file) {
  ValueArena values(Limits{});
  const Json answer = parse(json, values);
  read_outcome(answer, file);
  if (!file.is_parsed) return;
  fill(file.plugins, answer["plugins"], [&](const Json& plugin) {
    return unless_null(plugin, [&](const Json& known) { return signature(known, file); });
  });
  file.may_make_plugins = answer["may_make_plugins"].value.as_bool();
  fill(file.types, answer["types"], annotation);
  fill(file.classes, answer["classes"], python_class);
}

void read_answer(const std::string& json, TemplateFile& file) {
  ValueArena values(Limits{});
  const Json answer = parse(json, values);
  read_outcome(answer, file);
  if (!file.is_parsed) return;
  file.steps = list(answer["steps"], template_step);
  file.parents = list(answer["parents"], text);
  file.bound_names = list(answer["bound_names"], text);
  fill(file.macros, answer["macros"], [](const Json& macro) {
    return TemplateFile::Macro{list(macro["parameters"], text),
                               list(macro["steps"], template_step)};
  });
}

std::optional<std::vector<Mention>> read_mentions(const std::string& json, const PythonFile& file) {
  static constexpr auto kKinds =
      std::to_array<std::string_view>({"qualified", "string", "attribute", "declared", "probe"});
  ValueArena values(Limits{});
  const Json answer = parse(json, values);
  if (answer.is_null()) return std::nullopt;
  return list(answer, [&](const Json& each) {
    const CodeName found = name(each.at(1));
    return Mention{kind<Mention::Kind>(each.at(0), kKinds), file.place_of(found), found.text};
  });
}

}  // namespace floe
