// The plugins that look into instances, and so may have to wait.

#include <algorithm>
#include <array>
#include <bit>
#include <functional>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "compiler/diagnostics/suggest.h"
#include "compiler/std/invocation.h"
#include "model/cost.h"
#include "model/instance.h"
#include "model/operations/arithmetic.h"
#include "model/operations/equality.h"
#include "model/operations/text.h"

namespace floe::stdlib {
namespace {

using enum Accepts;
using Tag = Value::Tag;

constexpr size_t kComparisonsPerStep = 4;

// Fills `results` with the attribute at `path` of each item, so that one try names all that is
// missing. Returns the result of the call if it has to wait.
std::optional<Value> read_all(Invocation& in, std::span<const std::string_view> path,
                              std::vector<Value>& results) {
  const std::span<const Value> items = in.scan_list(0);
  results.reserve(items.size());
  std::optional<Value> waiting;
  for (const Value item : items) {
    // An item that ends the call must not overtake an earlier one that might end it otherwise.
    if (waiting && !item.is(Tag::kInstance)) {
      break;
    }
    Value value = in.touch(item);
    for (const std::string_view name : path) {
      // What lies behind it would be missed before anything of the next item.
      if (!value.is_ready()) {
        return value;
      }
      value = in.attribute(value, name);
    }
    results.push_back(value);
    if (!value.is_ready()) {
      waiting = value;
    }
  }
  return waiting;
}

Value select(Invocation& in) {
  std::vector<Value> selected;
  const std::optional<Value> waiting = read_all(in, {{in.string(1)}}, selected);
  return waiting ? *waiting : in.values().list(selected);
}

// The names in a path such as "host.name".
std::vector<std::string_view> split_path(std::string_view path) {
  std::vector<std::string_view> names;
  for (size_t dot = path.find('.'); dot != std::string_view::npos; dot = path.find('.')) {
    names.push_back(path.substr(0, dot));
    path.remove_prefix(dot + 1);
  }
  names.push_back(path);
  return names;
}

// Python's `<`.
bool precedes(Value left, Value right) {
  if (left.is_number() && right.is_number()) {
    return std::is_lt(compare_numbers(left, right));
  }
  if (left.is(Tag::kString) && right.is(Tag::kString)) {
    return left.as_string() < right.as_string();
  }
  if (left.is(Tag::kList) && right.is(Tag::kList)) {
    const auto [first, second] = std::ranges::mismatch(
        left.as_list(), right.as_list(), [](Value a, Value b) { return equal(a, b); });
    return second != right.as_list().end() &&
           (first == left.as_list().end() || precedes(*first, *second));
  }
  throw PluginError("the keys " + describe(right) + " and " + describe(left) + " have no order");
}

// Sorts small pairs, so that the common keys compare without a look at their tags.
template <typename Unpack, typename Less = std::less<>>
Value sort_by(Invocation& in, std::vector<Value>& keys, Unpack unpack, Less less = {}) {
  using Pair = std::pair<decltype(unpack(Value())), Value>;
  std::vector<Pair> pairs;
  pairs.reserve(keys.size());
  for (size_t at = 0; at < keys.size(); ++at) {
    pairs.emplace_back(unpack(keys[at]), in.list(0)[at]);
  }
  if (!std::ranges::is_sorted(pairs, less, &Pair::first)) {
    in.values().charge(pairs.size() * std::bit_width(pairs.size()) / kComparisonsPerStep);
    std::ranges::stable_sort(pairs, less, &Pair::first);
  }
  std::ranges::transform(pairs, keys.begin(), &Pair::second);
  return in.values().list(keys);
}

Value key_sort(Invocation& in) {
  if (!in[1].is(Tag::kString)) {
    throw PluginError("`key` must be the name of an attribute, not " + describe(in[1]), {},
                      Fault::kPluginType);
  }
  for (const Value item : in.list(0)) {
    in.touch(item);
  }
  std::vector<Value> keys;
  if (const auto waiting = read_all(in, split_path(in.string(1)), keys)) {
    return *waiting;
  }
  const auto all_are = [&](Tag tag) {
    return std::ranges::all_of(keys, [&](Value key) { return key.is(tag); });
  };
  if (all_are(Tag::kInteger)) {
    return sort_by(in, keys, [](Value key) { return key.as_integer(); });
  }
  if (all_are(Tag::kString)) {
    return sort_by(in, keys, [](Value key) { return key.as_string(); });
  }
  // With a NaN or with lists, the outcome can depend on which pairs are compared.
  if (!std::ranges::all_of(keys, [](Value key) { return key.is_number() && equal(key, key); })) {
    in.doubt();
    for (const Value key : keys) {
      in.values().charge(steps_to_read(key) * std::bit_width(keys.size()));
    }
  }
  return sort_by(in, keys, [](Value key) { return key; }, precedes);
}

Value attr(Invocation& in) { return in.attribute(in[0], in.string(1)); }

// `no_unknown` has no effect in the real one either: an unknown attribute ends the call first.
Value getattr(Invocation& in) {
  if (in[1].is(Tag::kUnknown)) {
    throw PluginError("`attribute_name` must not be unknown");
  }
  const std::string_view name = in.string(1);
  if (in[0].is(Tag::kInstance) && (in.find_field(in[0].as_instance(), name) || name == "self")) {
    return in.attribute(in[0], name);
  }
  if (name.starts_with('_') || name == "is_unknown" || in[0].is(Tag::kUnknown)) {
    in.doubt();  // The Python object may have such a member.
  }
  return in.has(2) ? in[2] : Value::null();
}

// The last of the chain, which has no family itself, counts only if it is the member.
Value family_of(Invocation& in) {
  for (Value os = in[0];;) {
    in.values().charge(1);  // Families may form a cycle.
    const Value name = in.attribute(os, "name");
    if (!name.is_ready()) {
      return name;
    }
    const bool matches = equal(name, in[1], in.values());
    const Field* field = in.find_field(os.as_instance(), "family");
    if (field == nullptr || (matches && os.is_same(in[0]))) {
      return Value::boolean(matches);
    }
    os = in.call().read(os.as_instance(), *field);
    if (!os.is_ready()) {
      return in.call().wait_for(os);
    }
    if (in.touch(os).is(Tag::kNull) || matches) {
      return Value::boolean(!os.is(Tag::kNull));
    }
  }
}

Value is_instance(Invocation& in) {
  if (!in[0].is(Tag::kInstance) && !in[0].is(Tag::kList) && !in[0].is(Tag::kDict)) {
    throw PluginError("`obj` must be an instance, not " + describe(in[0]), {}, Fault::kPluginType);
  }
  if (const Entity* entity = in.find_entity(in.string(1))) {
    return Value::boolean(in[0].is(Tag::kInstance) && in[0].as_instance().entity->is_a(*entity));
  }
  in.doubt();
  const Schema& schema = in.call().schema();
  if (const auto named = std::ranges::find(schema.typedefs, in.string(1), &Typedef::name);
      named != schema.typedefs.end()) {
    return Value::boolean(
        !in.call().mismatch({.base = Type::Base::kTypedef, .named = &*named}, in[0]));
  }
  throw with_search_for_help(
      PluginError("no entity or typedef has the full name " + describe(in[1])),
      [&schema, typed = in[1]] {
        std::vector<std::string_view> names;
        names.reserve(schema.entities.size());
        for (const Entity& entity : schema.entities) {
          names.push_back(entity.name);
        }
        return did_you_mean(typed.as_string(), names);
      });
}

// The real one's text holds an address, so only its being unique can matter.
Value objid(Invocation& in) {
  if (!in[0].is(Tag::kInstance) && !in[0].is(Tag::kList) && !in[0].is(Tag::kDict)) {
    throw PluginError("`value` must be an instance, not " + describe(in[0]), {},
                      Fault::kPluginType);
  }
  require_ok(pay_for_text(in[0], in.values()));
  std::string text;
  append_repr(text, in[0]);
  return in.values().string(text);
}

Value type(Invocation& /*in*/) {
  throw PluginError("it fails for every value, in inmanta-core too",
                    "test the type with `std::is_instance`");
}

constexpr auto kPlugins = std::to_array<Definition>({
    {"attr", attr, {{{"obj"}, {"attr", kString}}}, "any"},
    {"familyof", family_of, {{{"member", kOs}, {"family", kString}}}, "bool"},
    {"getattr",
     getattr,
     {{{"entity", kInstance},
       {"attribute_name", kString},
       {"default_value", kAny, kOptional},
       {"no_unknown", kBool, kOptional}}},
     "any",
     {.sees_unknowns = true}},
    {"is_instance",
     is_instance,
     {{{"obj"}, {"cls", kString}}},
     "bool",
     {.needs_scope = true, .is_pure = false}},
    {"key_sort", key_sort, {{{"items", kList}, {"key"}}}, "list", {.hides_order = true}},
    {"objid", objid, {{{"value"}}}, "string", {.yields_to_python = true}},
    {"select",
     select,
     {{{"objects", kList}, {"attr", kString}}},
     "list",
     {.replacement = "a list comprehension"}},
    {"type", type, {{{"obj"}}}, "any", {.yields_to_python = true}},
});

}  // namespace

std::span<const Definition> attribute_plugins() { return kPlugins; }

}  // namespace floe::stdlib
