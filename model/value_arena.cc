#include "model/value_arena.h"

#include <algorithm>
#include <numeric>
#include <string>

namespace floe {
namespace {

// A larger dict has, behind its entries, their positions sorted by key.
constexpr uint32_t kLargestScannedDict = 8;
// A value that holds another twice doubles its weight, which must not overflow.
constexpr uint64_t kGreatestWeight = uint64_t{1} << 56;

// That of a container before its items are included.
Container header(size_t size) {
  return {.size = static_cast<uint32_t>(size),
          .depth = 1,
          .is_plain = true,
          .is_data = true,
          .is_replaced = false,
          .weight = sizeof(Container)};
}

}  // namespace

std::vector<std::string_view> Dict::keys() const {
  std::vector<std::string_view> all;
  for (const Entry& entry : entries()) {
    all.push_back(entry.key.as_string());
  }
  return all;
}

const Value* Dict::find(std::string_view key) const {
  const std::span<const Entry> all = entries();
  if (size <= kLargestScannedDict) {
    for (const Entry& entry : all) {
      if (entry.key.as_string() == key) {
        return &entry.value;
      }
    }
    return nullptr;
  }
  const std::span sorted(reinterpret_cast<const uint32_t*>(all.data() + size), size);
  const auto key_at = [&](uint32_t position) { return all[position].key.as_string(); };
  const auto found = std::ranges::lower_bound(sorted, key, {}, key_at);
  return found != sorted.end() && key_at(*found) == key ? &all[*found].value : nullptr;
}

Value ValueArena::integer(int64_t number) {
  if (Value::fits_inline(number)) {
    return Value::integer(number);
  }
  const auto bits = static_cast<uint64_t>(number);
  const uint64_t magnitude = number < 0 ? 0 - bits : bits;
  return integer(number < 0, {&magnitude, 1});
}

Value ValueArena::integer(bool is_negative, std::span<const uint64_t> words) {
  while (!words.empty() && words.back() == 0) {
    words = words.first(words.size() - 1);
  }
  const uint64_t lowest = words.empty() ? 0 : words.front();
  if (words.size() <= 1 && lowest <= Value::kMaxInteger + uint64_t{is_negative}) {
    const auto magnitude = static_cast<int64_t>(lowest);
    return Value::integer(is_negative ? -magnitude : magnitude);
  }
  auto* big =
      arena_.make(BigInteger{static_cast<uint32_t>(words.size()), is_negative}, words.size_bytes());
  std::ranges::copy(words, trailing<uint64_t>(big));
  return Value::pointing(Value::Tag::kBigInteger, big);
}

Value ValueArena::real(double number) {
  return Value::pointing(Value::Tag::kFloat, arena_.make(number));
}

Value ValueArena::string(std::string_view text) { return concatenate(text, {}); }

Value ValueArena::string(std::string_view text, const Opaque& object) {
  struct Foreign {
    const Opaque* object;
    String header;
  };
  Foreign* foreign = arena_.make(Foreign{&object, {text.size(), true}}, text.size());
  std::ranges::copy(text, trailing<char>(foreign));
  return Value::pointing(Value::Tag::kString, &foreign->header);
}

Value ValueArena::concatenate(std::string_view left, std::string_view right) {
  const uint64_t size = left.size() + right.size();
  String* header = arena_.make(String{size, false}, size);
  std::ranges::copy(right, std::ranges::copy(left, trailing<char>(header)).out);
  return Value::pointing(Value::Tag::kString, header);
}

Value ValueArena::list(std::span<const Value> items) {
  List* list = arena_.make(List{header(items.size())}, items.size_bytes());
  std::ranges::copy(items, trailing<Value>(list));
  for (const Value item : items) {
    include(*list, item);
  }
  check(*list);
  return Value::pointing(Value::Tag::kList, list);
}

Value ValueArena::dict(std::span<const Dict::Entry> entries) {
  const auto size = static_cast<uint32_t>(entries.size());
  const size_t sorted_size = size > kLargestScannedDict ? size : 0;
  Dict* dict =
      arena_.make(Dict{header(size)}, entries.size_bytes() + (sorted_size * sizeof(uint32_t)));
  Dict::Entry* end = std::ranges::copy(entries, trailing<Dict::Entry>(dict)).out;
  for (const Dict::Entry& entry : entries) {
    include(*dict, entry.key);
    include(*dict, entry.value);
  }
  check(*dict);
  const std::span sorted(reinterpret_cast<uint32_t*>(end), sorted_size);
  std::iota(sorted.begin(), sorted.end(), 0);
  std::ranges::sort(sorted, {}, [&](uint32_t at) { return entries[at].key.as_string(); });
  return Value::pointing(Value::Tag::kDict, dict);
}

void ValueArena::replace_contents(Value target, Value fresh) {
  auto* const old = target.pointer<Container>(fresh.tag());
  old->replacement = &fresh.container();
  old->is_replaced = true;
}

void ValueArena::include(Container& container, Value item) {
  container.is_plain = container.is_plain && item.is_plain();
  container.is_data = container.is_data && item.is_data();
  container.weight = std::min(container.weight + sizeof(Value) + item.weight(), kGreatestWeight);
  if (item.is(Value::Tag::kList) || item.is(Value::Tag::kDict)) {
    container.depth = std::max<uint32_t>(container.depth, item.container().depth + 1);
  }
}

void ValueArena::check(const Container& container) const {
  if (container.depth > limits_.nesting) {
    throw LimitExceeded(
        "lists and dicts are nested more than " + std::to_string(limits_.nesting) + " deep",
        "--max-nesting");
  }
}

void ValueArena::exceed_steps() const {
  throw LimitExceeded("the model takes more than " + std::to_string(limits_.steps) + " steps",
                      "--max-steps");
}

}  // namespace floe
