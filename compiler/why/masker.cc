#include "compiler/why/masker.h"

#include <fmt/core.h>

#include <cstddef>
#include <cstdint>
#include <vector>

#include "model/operations/text.h"
#include "model/operations/unicode.h"

namespace floe {
namespace {

using Tag = Value::Tag;

constexpr size_t kLongestLine = 120;          // In code points.
constexpr size_t kMostSearched = 8192;        // The rest of a text is out of view.
constexpr uint64_t kHeaviestSpelled = 65536;  // A heavier value is only described.

bool is_integer(Value value) { return value.is(Tag::kInteger) || value.is(Tag::kBigInteger); }

}  // namespace

Masker::Masker(const Secrets* secrets, ValueArena& values) : values_(values) {
  if (secrets != nullptr) secrets_.emplace().add_all(*secrets);
}

bool Masker::is_secret(Value value) const {
  return secrets_ && value.is(Tag::kString) && secrets_->texts().contains(value.as_string());
}

void Masker::add_secret(Value value) {
  if (secrets_) secrets_->add_named("secret", value);
}

std::string Masker::text(std::string_view text) const {
  return secrets_ ? secrets_->mask(text) : std::string(text);
}

std::string Masker::line(std::string_view whole) const {
  const std::string masked = text(first_code_points(whole, kMostSearched));
  const std::string_view shown =
      first_code_points(std::string_view(masked).substr(0, masked.find('\n')), kLongestLine);
  return std::string(shown) + (shown.size() < masked.size() ? " ..." : "");
}

Value Masker::value(Value value, bool is_secret) {
  if (!secrets_) return value;
  if (value.is(Tag::kList)) {
    std::vector<Value> items;
    for (const Value item : value.as_list()) items.push_back(this->value(item, is_secret));
    return values_.list(items);
  }
  if (value.is(Tag::kDict)) {
    std::vector<Dict::Entry> entries;
    for (const auto& [key, item] : value.as_dict().entries()) {
      // Two masked keys must still differ.
      const Value shown =
          secrets_->occur_in(key.as_string())
              ? values_.string(fmt::format("{} ({})", text(key.as_string()), entries.size() + 1))
              : key;
      entries.push_back({shown, this->value(item, is_secret || is_secret_name(key.as_string()))});
    }
    return values_.dict(entries);
  }
  if (value.is(Tag::kString) && !value.as_string().empty()) {
    return values_.string(is_secret ? std::string(kMask) : text(value.as_string()));
  }
  // A short number that equals a secret is more likely to be another thing.
  const bool is_masked =
      is_integer(value) && (is_secret || secrets_->occur_in(" " + describe(value) + " "));
  return is_masked ? values_.string(kMask) : value;
}

std::string Masker::brief(Value value, bool is_secret) {
  if (value.weight() <= kHeaviestSpelled) return line(spell(this->value(value, is_secret)));
  return secrets_ && is_secret ? std::string(kMask) : line(describe(value));
}

}  // namespace floe
