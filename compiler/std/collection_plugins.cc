// The plugins on lists and dicts.

#include <absl/container/flat_hash_set.h>
#include <absl/hash/hash.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <string>
#include <vector>

#include "compiler/diagnostics/suggest.h"
#include "compiler/std/invocation.h"
#include "model/cost.h"
#include "model/operations/arithmetic.h"
#include "model/operations/equality.h"
#include "model/operations/text.h"
#include "model/operations/unicode.h"
#include "model/operations/wide_integer.h"

namespace floe::stdlib {
namespace {

using enum Accepts;
using Tag = Value::Tag;

Value integer_of(size_t size) { return Value::integer(static_cast<int64_t>(size)); }

Value count(Invocation& in) { return integer_of(in.list(0).size()); }

Value len(Invocation& in) {
  constexpr size_t kTagsPerStep = 32;
  in.values().charge(in.list(0).size() / kTagsPerStep);
  for (const Value item : in.list(0)) {
    in.touch(item);
  }
  return count(in);
}

Value sequence(Invocation& in) {
  ValueArena& values = in.values();
  const auto size = static_cast<size_t>(std::max<int64_t>(in.integer(0), 0));
  values.arena().require_room(size, 2 * sizeof(Value));  // The list, and its draft here.
  values.charge(size);
  const Value start = in.has(1) ? in[1] : Value::integer(0);
  std::vector<Value> numbers(size);
  for (size_t offset = 0; offset < size; ++offset) {
    numbers[offset] = start.is(Tag::kBigInteger)
                          ? require_ok(compute(Arithmetic::kAdd, start, integer_of(offset), values))
                          : values.integer(start.as_integer() + static_cast<int64_t>(offset));
  }
  return values.list(numbers);
}

// Python's `container[index]`, with the second argument as the index.
Value subscript(Invocation& in, Value container) {
  const bool is_list = container.is(Tag::kList);
  if (!is_list && !container.is(Tag::kString)) {
    throw PluginError(describe(container) + " is neither a list nor a string");
  }
  if (!is_list) {
    in.pay_for_reading(container.as_string());
  }
  const size_t size =
      is_list ? container.as_list().size() : count_code_points(container.as_string());
  const std::optional<size_t> position = position_of(in.integer(1), size);
  if (!position) {
    throw PluginError("the index " + describe(in[1]) + " is out of range for " +
                      describe_type(container) + " of length " + std::to_string(size));
  }
  if (is_list) {
    return in.touch(container.as_list()[*position]);
  }
  const std::string_view text = container.as_string();
  return in.values().string(
      first_code_points(text.substr(first_code_points(text, *position).size()), 1));
}

Value at(Invocation& in) { return subscript(in, in[0]); }

Value item(Invocation& in) {
  std::vector<Value> picked;
  for (const Value container : in.scan_list(0)) {
    picked.push_back(subscript(in, in.touch(container)));
  }
  return in.values().list(picked);
}

// Agrees with equal(), for which 1, 1.0 and true are one.
struct EqualHash {
  size_t operator()(Value value) const {
    const bool is_fraction = value.is(Tag::kFloat) && std::fmod(value.as_float(), 1) != 0;
    if (!value.is_number() || is_fraction) {
      return absl::HashOf(stable_hash(value));
    }
    const WideInteger whole(value);
    return absl::HashOf(whole.is_negative(), whole.words());
  }
};

Value unique(Invocation& in) {
  const auto same = [](Value left, Value right) {
    return left.is_same(right) || equal(left, right);
  };
  absl::flat_hash_set<Value, EqualHash, decltype(same)> seen;
  for (const Value item : in.scan_list(0)) {
    in.touch(item);
    if (item.is(Tag::kList) || item.is(Tag::kDict)) {
      throw PluginError("it cannot compare " + describe_type(item) + " with other items");
    }
    in.values().charge(steps_to_read(item));
    if (!seen.insert(item).second) {
      return Value::boolean(false);
    }
  }
  return Value::boolean(true);
}

void append_keys(std::vector<Value>& out, const Dict& dict, ValueArena& values) {
  for (const Dict::Entry& entry : dict.entries()) {
    add_item(out, entry.key, values);
  }
}

// As in Python, the items of a dict are its keys and those of a string its characters.
Value flatten(Invocation& in) {
  std::vector<Value> flat;
  for (const Value inner : in.scan_list(0)) {
    if (in.touch(inner).is(Tag::kList)) {
      for (const Value item : inner.as_list()) {
        add_item(flat, in.touch(item), in.values());
      }
    } else if (inner.is(Tag::kDict)) {
      append_keys(flat, inner.as_dict(), in.values());
    } else if (inner.is(Tag::kString)) {
      for (std::string_view rest = inner.as_string(); !rest.empty();) {
        add_item(flat, in.values().string(first_code_points(rest, 1)), in.values());
        take_code_point(rest);
      }
    } else {
      throw PluginError("the item " + describe(inner) + " is not a list, a dict or a string");
    }
  }
  return in.values().list(flat);
}

Value filter(Invocation& in) {
  std::vector<Value> kept;
  for (const Value item : in.scan_list(0)) {
    if (!in.touch(item).is_same(in[1])) {
      kept.push_back(item);
    }
  }
  return in.values().list(kept);
}

Value dict_keys(Invocation& in) {
  std::vector<Value> keys;
  append_keys(keys, in[0].as_dict(), in.values());
  return in.values().list(keys);
}

Value dict_get(Invocation& in) {
  const Value* found = in[0].as_dict().find(in.string(1));
  if (found == nullptr) {
    throw with_search_for_help(PluginError("the dict has no key " + describe(in[1])),
                               [dict = in[0], key = in[1]] {
                                 return did_you_mean(key.as_string(), dict.as_dict().keys());
                               });
  }
  if (!in.touch(*found).is(Tag::kString)) {
    throw PluginError(
        "the value under " + describe(in[1]) + " must be a string, not " + describe(*found), {},
        Fault::kPluginType);
  }
  return *found;
}

Value contains(Invocation& in) {
  const Value* found = in[0].as_dict().find(in.string(1));
  if (found != nullptr) {
    in.touch(*found);  // The real one reads the value too.
  }
  return Value::boolean(found != nullptr);
}

constexpr auto kPlugins = std::to_array<Definition>({
    {"at", at, {{{"objects", kList}, {"index", kInt}}}, "any"},
    {"contains",
     contains,
     {{{"dct", kDict}, {"key", kString}}},
     "bool",
     {.replacement = "`key in dict`"}},
    {"count", count, {{{"item_list", kList}}}, "int", {.hides_order = true}},
    {"dict_get",
     dict_get,
     {{{"dct", kDict}, {"key", kString}}},
     "string",
     {.replacement = "`dict[key]`"}},
    {"dict_keys", dict_keys, {{{"dct", kDict}}}, "string[]"},
    {"filter",
     filter,
     {{{"values", kList}, {"not_item", kInstance}}},
     "list",
     {.replacement = "a list comprehension"}},
    {"flatten", flatten, {{{"item_list", kList}}}, "list"},
    {"item", item, {{{"objects", kList}, {"index", kInt}}}, "list"},
    {"len", len, {{{"item_list", kList}}}, "int", {.hides_order = true}},
    {"sequence", sequence, {{{"i", kInt}, {"start", kInt, kOptional}}}, "int[]"},
    {"unique", unique, {{{"item_list", kList}}}, "bool"},
});

}  // namespace

std::span<const Definition> collection_plugins() { return kPlugins; }

}  // namespace floe::stdlib
