#include "model/compare/fingerprint.h"

#include <algorithm>
#include <functional>
#include <string>
#include <utility>

#include "model/instance.h"
#include "model/operations/text.h"
#include "scheduler/ids.h"

namespace floe {
namespace {

using Tag = Value::Tag;

// Lines may change places, and so may the words within one. An address or a path is one word.
uint64_t hash_words(std::string_view text) {
  constexpr std::string_view kSeparators = " \t\r\n,;\"'[](){}";
  uint64_t sum = 0;
  uint64_t line = 0;
  while (!text.empty()) {
    const size_t size = std::min(text.find_first_of(kSeparators), text.size());
    (size == 0 ? sum : line) += fingerprint(text.substr(0, std::max<size_t>(size, 1)));
    if (text.front() == '\n') sum += derive_identity(0, std::exchange(line, 0));
    text.remove_prefix(std::max<size_t>(size, 1));
  }
  return sum + derive_identity(0, line);
}

uint64_t hash_list(std::span<const Value> items, Labels labels, Order order,
                   FingerprintCache& cache) {
  const bool has_places = is_ordered(items, order);
  uint64_t hash = 0;
  for (const Value item : items) {
    const uint64_t next = fingerprint(item, labels, order, cache);
    hash = has_places ? derive_identity(hash, next) : hash + next;
  }
  return hash;
}

uint64_t hash_contents(Value value, Labels labels, Order order, FingerprintCache& cache) {
  switch (value.tag()) {
    case Tag::kUnset:
    case Tag::kNull:
    case Tag::kUnknown:
      return 0;
    case Tag::kBool:
    case Tag::kInteger:
      return value.bits();
    case Tag::kString:
      return order == Order::kOfNone ? hash_words(value.as_string())
                                     : fingerprint(value.as_string());
    case Tag::kInstance:
      return labels.empty() ? 0 : labels[value.as_instance().id];
    case Tag::kList:
      return hash_list(value.as_list(), labels, order, cache);
    case Tag::kDict: {
      uint64_t sum = 0;
      for (const auto& [key, item] : value.as_dict().entries()) {
        sum +=
            derive_identity(fingerprint(key.as_string()), fingerprint(item, labels, order, cache));
      }
      return sum;
    }
    case Tag::kOpaque:
      return fingerprint(value.as_opaque().contents());
    default: {
      std::string text;
      append_repr(text, value);
      return fingerprint(text);
    }
  }
}

}  // namespace

uint64_t fingerprint(std::string_view text) { return std::hash<std::string_view>()(text); }

uint64_t fingerprint(Value value, Labels labels, Order order, FingerprintCache& cache) {
  const auto read = [&] {
    ++cache.reads;
    return derive_identity(hash_contents(value, labels, order, cache),
                           static_cast<uint64_t>(value.tag()));
  };
  if (value.weight() < kLightestCached) return read();
  const std::tuple key(value.bits(), value.is_plain() ? nullptr : labels.data(), order);
  if (const auto known = cache.hashes.find(key); known != cache.hashes.end()) return known->second;
  const uint64_t hash = read();
  return cache.hashes[key] = hash;
}

bool have_same_words(std::string_view left, std::string_view right) {
  return left.size() == right.size() && hash_words(left) == hash_words(right);
}

bool is_ordered(std::span<const Value> items, Order order) {
  const auto is_instance = [](Value item) { return item.is(Tag::kInstance); };
  return order == Order::kOfAll ||
         (order == Order::kOfValues && std::ranges::none_of(items, is_instance));
}

}  // namespace floe
