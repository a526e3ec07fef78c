// Python's json.loads() and json.dumps().

#include <absl/container/flat_hash_map.h>
#include <absl/strings/str_cat.h>
#include <rapidjson/reader.h>

#include <array>
#include <cmath>
#include <string>
#include <utility>
#include <vector>

#include "compiler/std/invocation.h"
#include "model/limits.h"
#include "model/operations/cast.h"
#include "model/operations/format_spec.h"
#include "model/operations/text.h"
#include "model/operations/unicode.h"

namespace floe::stdlib {
namespace {

using Tag = Value::Tag;

// Builds values from RapidJSON's events, which it names.
class ValueBuilder : public rapidjson::BaseReaderHandler<rapidjson::UTF8<>, ValueBuilder> {
 public:
  explicit ValueBuilder(ValueArena& values) : values_(values) {}

  [[nodiscard]] Value result() const { return stack_.back(); }

  // NOLINTBEGIN(bugprone-derived-method-shadowing-base-method): RapidJSON dispatches statically.
  bool Null() { return push(Value::null()); }
  bool Bool(bool truth) { return push(Value::boolean(truth)); }

  bool RawNumber(const char* text, rapidjson::SizeType size, bool /*copy*/) {
    const std::string_view numeral(text, size);
    if (numeral.find_first_not_of("-0123456789") == std::string_view::npos) {
      return push(require_ok(parse_integer(numeral, values_)));
    }
    if (numeral.ends_with("Inf") || numeral == "-NaN") {  // Only RapidJSON knows these.
      return false;
    }
    return push(values_.real(require_ok(parse_float(numeral))));
  }

  // An escape can spell half a surrogate pair, which is no text.
  bool String(const char* text, rapidjson::SizeType size, bool /*copy*/) {
    return is_utf8({text, size}) && push(values_.string({text, size}));
  }

  bool StartArray() { return open(); }
  bool StartObject() { return open(); }

  bool EndArray(rapidjson::SizeType size) {
    return close(size, values_.list(std::span(stack_).last(size)));
  }

  // A repeated key keeps its first place and its last value.
  bool EndObject(rapidjson::SizeType size) {
    const std::span<const Value> flat = std::span(stack_).last(2 * size_t{size});
    std::vector<Dict::Entry> entries;
    absl::flat_hash_map<std::string_view, size_t> places;
    for (size_t at = 0; at < flat.size(); at += 2) {
      const auto [place, is_new] = places.emplace(flat[at].as_string(), entries.size());
      if (is_new) {
        entries.push_back({flat[at], {}});
      }
      entries[place->second].value = flat[at + 1];
    }
    return close(flat.size(), values_.dict(entries));
  }
  // NOLINTEND(bugprone-derived-method-shadowing-base-method)

 private:
  // The parser's own stack must not grow past the limit either.
  bool open() {
    if (const uint32_t limit = values_.limits().nesting; ++depth_ > limit) {
      throw LimitExceeded(absl::StrCat("the JSON is nested more than ", limit, " deep"),
                          "--max-nesting");
    }
    return true;
  }

  bool push(Value value) {
    add_item(stack_, value, values_);
    return true;
  }

  bool close(size_t count, Value value) {
    --depth_;
    stack_.resize(stack_.size() - count);
    return push(value);
  }

  ValueArena& values_;
  std::vector<Value> stack_;
  uint32_t depth_ = 0;
};

Value json_loads(Invocation& in) {
  constexpr unsigned kFlags = rapidjson::kParseIterativeFlag | rapidjson::kParseNanAndInfFlag |
                              rapidjson::kParseNumbersAsStringsFlag;
  const std::string_view text = in.string(0);
  in.pay_for_reading(text);
  rapidjson::MemoryStream stream(text.data(), text.size());
  ValueBuilder builder(in.values());
  const rapidjson::ParseResult parsed = rapidjson::Reader().Parse<kFlags>(stream, builder);
  if (parsed.Code() == rapidjson::kParseErrorNumberTooBig) {
    Invocation::require_python("a number beyond the range of a float");
  }
  if (parsed.IsError() || stream.Tell() != text.size()) {  // RapidJSON stops at a zero byte.
    const size_t offset = parsed.IsError() ? parsed.Offset() : stream.Tell();
    throw PluginError(absl::StrCat("the text is not valid JSON at character ",
                                   count_code_points(text.substr(0, offset)) + 1));
  }
  return builder.result();
}

// RapidJSON's writer has neither Python's spacing nor its lower-case escapes.
void append_json_string(std::string& out, std::string_view text) {
  constexpr std::u32string_view kSpecial = U"\"\\\b\f\n\r\t";
  const auto append_unit = [&](uint32_t unit) {
    absl::StrAppend(&out, "\\u", absl::Hex(unit, absl::kZeroPad4));
  };
  out += '"';
  while (!text.empty()) {
    const char32_t next = take_code_point(text);
    if (const size_t at = kSpecial.find(next); at != std::u32string_view::npos) {
      out += {'\\', "\"\\bfnrt"[at]};
    } else if (next >= ' ' && next <= '~') {
      out += static_cast<char>(next);
    } else if (next <= 0xffff) {
      append_unit(next);
    } else {
      append_unit(0xd800 + ((next - 0x10000) >> 10));
      append_unit(0xdc00 + (next & 0x3ff));
    }
  }
  out += '"';
}

void append_json(Invocation& in, std::string& out, Value value) {
  const char* separator = "";
  if (in.touch(value).is(Tag::kString)) {
    append_json_string(out, value.as_string());
  } else if (value.is(Tag::kNull) || value.is(Tag::kBool)) {
    out += describe(value);
  } else if (value.is(Tag::kFloat) && std::isnan(value.as_float())) {
    out += "NaN";
  } else if (value.is(Tag::kFloat) && std::isinf(value.as_float())) {
    out += value.as_float() < 0 ? "-Infinity" : "Infinity";
  } else if (value.is_number()) {
    require_ok(format_value(out, value, {}));
  } else if (value.is(Tag::kList)) {
    for (const Value item : value.as_list()) {
      in.touch(item);  // The real one meets an unknown here before any error further down.
    }
    out += '[';
    for (const Value item : value.as_list()) {
      out += std::exchange(separator, ", ");
      append_json(in, out, item);
    }
    out += ']';
  } else if (value.is(Tag::kDict)) {
    for (const Dict::Entry& entry : value.as_dict().entries()) {
      in.touch(entry.value);
    }
    out += '{';
    for (const auto& [key, item] : value.as_dict().entries()) {
      out += std::exchange(separator, ", ");
      append_json_string(out, key.as_string());
      out += ": ";
      append_json(in, out, item);
    }
    out += '}';
  } else {
    throw PluginError("JSON cannot hold " + describe_type(value));
  }
}

Value json_dumps(Invocation& in) {
  require_ok(pay_for_text(in[0], in.values()));
  std::string text;
  append_json(in, text, in[0]);
  in.pay_for_reading(text);  // Escapes can make it far longer than the value.
  return in.values().string(text);
}

constexpr auto kPlugins = std::to_array<Definition>({
    {"json_dumps", json_dumps, {{{"obj"}}}},
    {"json_loads", json_loads, {{{"s", Accepts::kString}}}},
});

}  // namespace

std::span<const Definition> json_plugins() { return kPlugins; }

}  // namespace floe::stdlib
