// Python's json.loads() and json.dumps().

#include <absl/strings/str_cat.h>

#include <array>
#include <cmath>
#include <string>
#include <utility>
#include <vector>

#include "compiler/std/invocation.h"
#include "model/dump/json_reader.h"
#include "model/operations/format_spec.h"
#include "model/operations/text.h"
#include "model/operations/unicode.h"

namespace floe::stdlib {
namespace {

using Tag = Value::Tag;

Value json_loads(Invocation& in) {
  const std::string_view text = in.string(0);
  in.pay_for_reading(text);
  const ParsedJson parsed = read_json(text, in.values());
  if (absl::IsOutOfRange(parsed.status)) {
    Invocation::require_python(std::string(parsed.status.message()));
  }
  require_ok(parsed.status);
  return parsed.value;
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
    {"json_dumps", json_dumps, {{{"obj"}}}, "string"},
    {"json_loads", json_loads, {{{"s", Accepts::kString}}}, "any"},
});

}  // namespace

std::span<const Definition> json_plugins() { return kPlugins; }

}  // namespace floe::stdlib
