// The plugins that print, assert and choose.

#include <algorithm>
#include <array>
#include <string>

#include "compiler/std/invocation.h"
#include "compiler/std/proxy_text.h"
#include "model/operations/equality.h"
#include "model/operations/text.h"

namespace floe::stdlib {
namespace {

using enum Accepts;
using Tag = Value::Tag;

Value print(Invocation& in) {
  require_ok(pay_for_text(in[0], in.values()));
  in.call().print(proxy_str(in[0]) + '\n');
  return Value::null();
}

std::string with_detail(const std::string& message, Value detail) {
  const bool has_detail = detail.is_ready() && !detail.as_string().empty();
  return has_detail ? message + ": " + std::string(detail.as_string()) : message;
}

Value assert_true(Invocation& in) {
  if (!in[0].as_bool()) {
    throw PluginError(with_detail("assertion failed", in[1]));
  }
  return Value::null();
}

Value equals(Invocation& in) {
  if (!equal(in[0], in[1], in.values())) {
    throw PluginError(with_detail(describe(in[0]) + " differs from " + describe(in[1]), in[2]));
  }
  return Value::null();
}

Value inline_if(Invocation& in) { return in[0].as_bool() ? in[1] : in[2]; }

Value invert(Invocation& in) { return Value::boolean(!in[0].as_bool()); }

Value is_set(Invocation& in) { return Value::boolean(!in[0].is(Tag::kNull)); }

Value is_unknown(Invocation& in) { return Value::boolean(in[0].is(Tag::kUnknown)); }

constexpr auto kPlugins = std::to_array<Definition>({
    {"assert", assert_true, {{{"expression", kBool}, {"message", kString, kOptional}}}, "null"},
    {"equals",
     equals,
     {{{"arg1"}, {"arg2"}, {"desc", kString, kOptional}}},
     "null",
     {.replacement = "`==`"}},
    {"inlineif", inline_if, {{{"conditional", kBool}, {"a"}, {"b"}}}, "any"},
    {"invert", invert, {{{"value", kBool}}}, "bool", {.replacement = "`not`"}},
    {"is_unknown", is_unknown, {{{"value"}}}, "bool", {.sees_unknowns = true}},
    {"isset", is_set, {{{"value"}}}, "bool"},
    {"print", print, {{{"message"}}}, "null", {.has_effects = true}},
});

}  // namespace

std::span<const Definition> basic_plugins() { return kPlugins; }

}  // namespace floe::stdlib
