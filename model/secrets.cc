#include "model/secrets.h"

#include <absl/container/flat_hash_set.h>
#include <absl/strings/ascii.h>
#include <absl/strings/str_cat.h>
#include <absl/strings/str_split.h>

#include <algorithm>
#include <bit>
#include <cstring>
#include <utility>

#include "model/operations/text.h"
#include "model/operations/unicode.h"

namespace floe {
namespace {

using Range = Secrets::Range;
using Tag = Value::Tag;

constexpr size_t kShortestBlock = sizeof(uint32_t);
constexpr size_t kLongestBlock = 32;
constexpr size_t kShortestLine = 8;
constexpr int kHashBits = 20;
// Reading a lighter list or dict again costs less than remembering it.
constexpr uint64_t kLightestRemembered = 256;

uint32_t first_bytes(std::string_view text) {
  uint32_t bytes = 0;
  std::memcpy(&bytes, text.data(), sizeof bytes);
  return bytes;
}

// Fibonacci hashing.
size_t hash_of(uint32_t bytes) { return (bytes * 0x9E3779B1U) >> (32 - kHashBits); }

bool is_quote(char byte) { return byte == '"' || byte == '\'' || byte == '`'; }

bool is_never_escaped(char byte) {
  return absl::ascii_isprint(byte) && byte != '\\' && !is_quote(byte);
}

// As JSON holds it between quotes. Python's `json` escapes all but ASCII.
std::string json_spelling(std::string_view text, bool is_ascii_only) {
  constexpr std::string_view kEscaped = "\"\\\b\f\n\r\t";
  constexpr std::string_view kLetters = "\"\\bfnrt";
  std::string out;
  const auto append_unit = [&](uint32_t unit) {
    absl::StrAppend(&out, "\\u", absl::Hex(unit, absl::kZeroPad4));
  };
  while (!text.empty()) {
    const char32_t next = take_code_point(text);
    if (const size_t index = kEscaped.find(static_cast<char>(next));
        next < 0x80 && index != std::string_view::npos) {
      out += {'\\', kLetters[index]};
    } else if (next >= ' ' && (next < 0x7f || !is_ascii_only)) {
      append_code_point(out, next);
    } else if (next <= 0xffff) {
      append_unit(next);
    } else {
      append_unit(0xd800 + ((next - 0x10000) >> 10));
      append_unit(0xdc00 + (next & 0x3ff));
    }
  }
  return out;
}

std::string python_spelling(std::string_view text) {
  std::string quoted;
  append_quoted(quoted, text);
  return quoted.substr(1, quoted.size() - 2);
}

// The name that the text ends by assigning to, as in `name = `, `"name": ` and `d["name"] = r`.
std::string_view assigned_name(std::string_view text) {
  const auto drop_last = [&](const auto& matches) {
    while (!text.empty() && matches(text.back())) {
      text.remove_suffix(1);
    }
  };
  text.remove_suffix(text.ends_with('r') ? 1 : 0);
  drop_last(absl::ascii_isblank);
  const bool is_key = text.ends_with(':');
  if (!is_key && !text.ends_with('=')) {
    return {};
  }
  text.remove_suffix(1);
  drop_last(absl::ascii_isblank);
  text.remove_suffix(text.ends_with(']') ? 1 : 0);
  if (text.ends_with('"') || text.ends_with('\'')) {
    text.remove_suffix(1);
  } else if (is_key) {
    return {};  // It is an annotation in Python, or a part of `a ? b : c`.
  }
  const std::string_view with_name = text;
  drop_last([](char byte) { return absl::ascii_isalnum(byte) || byte == '_' || byte == '-'; });
  return with_name.substr(text.size());
}

void find_assigned(std::string_view text, std::vector<Range>& found) {
  for (size_t at = 0; at < text.size(); ++at) {
    if ((text[at] != '"' && text[at] != '\'') ||
        !is_secret_name(assigned_name(text.substr(0, at)))) {
      continue;
    }
    const bool is_long = text.substr(at).starts_with(std::string(3, text[at]));
    const std::string_view quote = text.substr(at, is_long ? 3 : 1);
    const size_t begin = at + quote.size();
    size_t end = begin;
    while (end < text.size() && !text.substr(end).starts_with(quote) &&
           (is_long || text[end] != '\n')) {
      end = std::min(end + (text[end] == '\\' ? 2 : 1), text.size());
    }
    // A string that interpolates is code. Its value is what is secret.
    if (end > begin && text.substr(begin, end - begin).find("{{") == std::string_view::npos) {
      found.push_back({begin, end});
    }
    at = end + quote.size() - 1;
  }
}

// Widens a block that was found at `at` by what else of its secret is there. A whole secret is
// covered by its blocks, so this serves one that was cut short.
Range widen(std::string_view text, size_t at, std::string_view block, std::string_view secret) {
  const size_t offset = block.data() - secret.data();
  const auto common = [](const auto& left, const auto& right, size_t most) -> size_t {
    return std::mismatch(left, left + std::min(most, kLongestBlock), right).first - left;
  };
  const size_t end = at + block.size();
  const std::string_view rest = secret.substr(offset + block.size());
  Range range = {
      at - common(text.substr(0, at).rbegin(), secret.substr(0, offset).rbegin(),
                  std::min(at, offset)),
      end + common(text.begin() + end, rest.begin(), std::min(text.size() - end, rest.size()))};
  const auto is_inside_character = [&](size_t index) {
    return index > 0 && index < text.size() && (text[index] & 0xC0) == 0x80;
  };
  for (int bytes = 0; bytes < 3; ++bytes) {
    range.begin -= is_inside_character(range.begin) ? 1 : 0;
    range.end += is_inside_character(range.end) ? 1 : 0;
  }
  return range;
}

bool is_part_of_mask(std::string_view text, Range range) {
  const size_t offset = kMask.find(text.substr(range.begin, range.end - range.begin));
  return offset <= range.begin && text.substr(range.begin - offset).starts_with(kMask);
}

class Collector {
 public:
  explicit Collector(Secrets& secrets) : secrets_(secrets) {}

  void collect(Value value, bool is_secret) {
    if (value.is(Tag::kList) && is_new(value, is_secret)) {
      for (const Value item : value.as_list()) {
        collect(item, is_secret);
      }
    } else if (value.is(Tag::kDict) && is_new(value, is_secret)) {
      for (const auto& [key, item] : value.as_dict().entries()) {
        collect(item, is_secret || is_secret_name(key.as_string()));
      }
    } else if (is_secret && value.is(Tag::kString) && is_new(value, is_secret)) {
      secrets_.add(value.as_string());
    } else if (is_secret && (value.is(Tag::kInteger) || value.is(Tag::kBigInteger))) {
      secrets_.add(describe(value));
    }
  }

  void collect(const Instance& instance) {
    const auto [known, is_first] = secret_slots_.try_emplace(instance.entity);
    for (const Field& field : instance.entity->fields) {
      if (is_first) {
        known->second.push_back(is_secret_name(field.attribute->name));
      }
      if (!field.attribute->is_relation()) {
        collect(instance.slot(field.slot), known->second[field.slot]);
      }
    }
  }

 private:
  bool is_new(Value value, bool is_secret) {
    return value.weight() < kLightestRemembered || seen_.emplace(value.bits(), is_secret).second;
  }

  Secrets& secrets_;
  absl::flat_hash_set<std::pair<uint64_t, bool>> seen_;
  absl::flat_hash_map<const Entity*, std::vector<bool>> secret_slots_;
};

}  // namespace

void Secrets::add(std::string_view secret) {
  if (strip(secret).empty()) {
    return;
  }
  add_spelling(secret);
  if (std::ranges::all_of(secret, is_never_escaped)) {
    return;
  }
  add_spelling(python_spelling(secret));
  add_spelling(json_spelling(secret, /*is_ascii_only=*/false));
  add_spelling(json_spelling(secret, /*is_ascii_only=*/true));
  for (const absl::string_view raw :
       absl::StrSplit(absl::string_view(secret.data(), secret.size()), '\n')) {
    if (const std::string_view line = strip({raw.data(), raw.size()});
        line.size() >= kShortestLine || line == strip(secret)) {
      add_spelling(line);
    }
  }
}

void Secrets::add_spelling(std::string_view spelling) {
  const auto [stored, is_new] = texts_.emplace(spelling);
  const std::string_view text = *stored;
  if (!is_new || text.size() < kShortestBlock) {
    return;
  }
  may_begin_block_.resize(size_t{1} << kHashBits);
  const size_t size = std::min(text.size(), kLongestBlock);
  for (size_t at = 0; at < text.size(); at += size) {
    const std::string_view block = text.substr(std::min(at, text.size() - size), size);
    text_by_block_.emplace(block, text);
    block_sizes_[first_bytes(block)] |= uint64_t{1} << size;
    may_begin_block_[hash_of(first_bytes(block))] = true;
  }
}

void Secrets::add_all(const Secrets& others) {
  for (const std::string& text : others.texts_) {
    add_spelling(text);
  }
}

void Secrets::add_assigned(std::string_view text) {
  std::vector<Range> found;
  find_assigned(text, found);
  for (const auto [begin, end] : found) {
    add(text.substr(begin, end - begin));
  }
}

void Secrets::add_named(std::string_view name, Value value) {
  Collector(*this).collect(value, is_secret_name(name));
}

void Secrets::add_model(const Snapshot& model) {
  Collector collector(*this);
  for (const Snapshot::Namespace& space : model.namespaces) {
    for (const Snapshot::Variable& variable : space.variables) {
      collector.collect(variable.value, is_secret_name(variable.name));
    }
  }
  for (const Instance* instance : model.instances) {
    collector.collect(*instance);
  }
}

void Secrets::find_added(std::string_view text, std::vector<Range>& found) const {
  for (size_t at = 0; at + kShortestBlock <= text.size(); ++at) {
    const uint32_t bytes = first_bytes(text.substr(at));
    const auto sizes =
        may_begin_block_[hash_of(bytes)] ? block_sizes_.find(bytes) : block_sizes_.end();
    // The longest block covers the others.
    for (uint64_t left = sizes == block_sizes_.end() ? 0 : sizes->second; left != 0;
         left ^= std::bit_floor(left)) {
      const auto block = text_by_block_.find(text.substr(at, std::bit_width(left) - 1));
      if (block != text_by_block_.end()) {
        found.push_back(widen(text, at, block->first, block->second));
        break;
      }
    }
  }
}

// What is left of a secret may be less than a block.
void Secrets::find_cut(std::string_view text, std::vector<Range>& found) const {
  for (size_t end = text.find("..."); end != std::string_view::npos;
       end = text.find("...", end + 3)) {
    for (size_t size = std::min(end, kLongestBlock); size >= kShortestBlock; --size) {
      const std::string_view part = text.substr(end - size, size);
      const auto next = texts_.lower_bound(part);
      if (next != texts_.end() && next->starts_with(part)) {
        found.push_back({end - size, end});
        break;
      }
    }
  }
}

void Secrets::find_short(std::string_view text, std::vector<Range>& found) const {
  if (text.size() < kShortestBlock && texts_.contains(text)) {
    found.push_back({0, text.size()});
  }
  for (size_t at = 0; at < text.size(); ++at) {
    if (is_quote(text[at])) {
      const size_t size = text.substr(at + 1, kShortestBlock).find(text[at]);
      if (size != std::string_view::npos && texts_.contains(text.substr(at + 1, size))) {
        found.push_back({at + 1, at + 1 + size});
      }
    }
  }
}

std::vector<Range> Secrets::find(std::string_view text) const {
  std::vector<Range> found;
  if (!text_by_block_.empty()) {
    find_added(text, found);
    find_cut(text, found);
  }
  if (!texts_.empty()) {
    find_short(text, found);
  }
  find_assigned(text, found);
  // A password may well be "secret", and a text may be masked twice.
  std::erase_if(found, [&](Range range) { return is_part_of_mask(text, range); });
  std::ranges::sort(found, {}, &Range::begin);
  std::vector<Range> merged;
  for (const Range range : found) {
    if (merged.empty() || merged.back().end < range.begin) {
      merged.push_back(range);
    }
    merged.back().end = std::max(merged.back().end, range.end);
  }
  return merged;
}

std::string Secrets::mask(std::string_view text) const {
  std::string masked;
  size_t done = 0;
  for (const Range range : find(text)) {
    masked.append(text.substr(done, range.begin - done)).append(kMask);
    done = range.end;
  }
  return masked.append(text.substr(done));
}

}  // namespace floe
