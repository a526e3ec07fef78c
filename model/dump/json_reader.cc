#include "model/dump/json_reader.h"

#include <absl/container/flat_hash_map.h>
#include <absl/strings/ascii.h>
#include <absl/strings/str_cat.h>
#include <rapidjson/reader.h>

#include <algorithm>
#include <charconv>
#include <span>
#include <string>
#include <vector>

#include "model/cost.h"
#include "model/limits.h"
#include "model/operations/cast.h"
#include "model/operations/unicode.h"

namespace floe {
namespace {

// Builds values from RapidJSON's events, which it names.
class ValueBuilder : public rapidjson::BaseReaderHandler<rapidjson::UTF8<>, ValueBuilder> {
 public:
  // `stream` reads the text, or one that differs only within numbers.
  ValueBuilder(std::string_view text, const rapidjson::MemoryStream& stream, ValueArena& values)
      : text_(text), stream_(stream), values_(values) {}

  [[nodiscard]] Value result() const { return stack_.back(); }
  [[nodiscard]] const absl::Status& status() const { return status_; }

  // NOLINTBEGIN(bugprone-derived-method-shadowing-base-method): RapidJSON dispatches statically.
  bool Null() { return push(Value::null()); }
  bool Bool(bool truth) { return push(Value::boolean(truth)); }

  bool RawNumber(const char* /*text*/, rapidjson::SizeType /*size*/, bool /*copy*/) {
    const std::string_view before = text_.substr(0, stream_.Tell());
    const std::string_view numeral = before.substr(before.find_last_of("[:, \t\r\n") + 1);
    int64_t small = 0;
    if (std::from_chars(numeral.begin(), numeral.end(), small) ==
        std::from_chars_result{numeral.end(), {}}) {
      return push(values_.integer(small));
    }
    if (numeral.find_first_not_of("-0123456789") == std::string_view::npos) {
      const absl::StatusOr<Value> number = parse_integer(numeral, values_);
      status_ = number.status();
      return number.ok() && push(*number);
    }
    if (numeral.ends_with("Inf") || numeral == "-NaN") {  // Only RapidJSON knows these.
      return false;
    }
    const absl::StatusOr<double> number = parse_float(numeral);
    status_ = number.status();
    return number.ok() && push(values_.real(*number));
  }

  // An escape can spell half a surrogate pair, which is no text.
  bool String(const char* text, rapidjson::SizeType size, bool /*copy*/) {
    return is_utf8({text, size}) && push(values_.string({text, size}));
  }

  // Equal keys are one value, which saves memory and makes repeats easy to find.
  bool Key(const char* text, rapidjson::SizeType size, bool copy) {
    if (const auto known = keys_.find(std::string_view(text, size)); known != keys_.end()) {
      return push(known->second);
    }
    return String(text, size, copy) && keys_.emplace(result().as_string(), result()).second;
  }

  bool StartArray() { return open(); }
  bool StartObject() { return open(); }

  bool EndArray(rapidjson::SizeType size) {
    return close(size, values_.list(std::span(stack_).last(size)));
  }

  // A repeated key keeps its first place and its last value.
  bool EndObject(rapidjson::SizeType size) {
    const std::span<const Value> flat = std::span(stack_).last(2 * size_t{size});
    entries_.clear();
    absl::flat_hash_map<uint64_t, size_t> places;
    for (size_t at = 0; at < flat.size(); at += 2) {
      const auto has_key = [&](const Dict::Entry& entry) { return entry.key.is_same(flat[at]); };
      const size_t place = size > kLargestScannedObject
                               ? places.emplace(flat[at].bits(), entries_.size()).first->second
                               : std::ranges::find_if(entries_, has_key) - entries_.begin();
      if (place == entries_.size()) {
        entries_.push_back({flat[at], {}});
      }
      entries_[place].value = flat[at + 1];
    }
    return close(flat.size(), values_.dict(entries_));
  }
  // NOLINTEND(bugprone-derived-method-shadowing-base-method)

 private:
  static constexpr size_t kLargestScannedObject = 32;

  // The parser's own stack must not grow past the limit either.
  bool open() {
    if (const uint32_t limit = values_.limits().nesting; ++depth_ > limit) {
      throw LimitExceeded(absl::StrCat("the JSON is nested more than ", limit, " deep"),
                          "--max-nesting");
    }
    return true;
  }

  bool push(Value value) {
    values_.charge(1);
    if (stack_.size() == stack_.capacity()) {
      values_.arena().require_room(stack_.size(), kWorkingBytesPerItem);
    }
    stack_.push_back(value);
    return true;
  }

  bool close(size_t count, Value value) {
    --depth_;
    stack_.resize(stack_.size() - count);
    return push(value);
  }

  std::string_view text_;
  const rapidjson::MemoryStream& stream_;
  ValueArena& values_;
  std::vector<Value> stack_;
  std::vector<Dict::Entry> entries_;  // Scratch.
  absl::flat_hash_map<std::string_view, Value> keys_;
  absl::Status status_;
  uint32_t depth_ = 0;
};

// RapidJSON refuses an integer that no float holds, but not one with a point for its second digit.
std::string disguise_long_integers(std::string text) {
  constexpr size_t kLongest = 300;
  for (size_t at = 0; at < text.size(); ++at) {
    if (text[at] == '"') {
      for (++at; at < text.size() && text[at] != '"'; ++at) at += text[at] == '\\' ? 1 : 0;
    } else if (absl::ascii_isdigit(text[at])) {
      const size_t end = std::min(text.find_first_not_of("0123456789.eE+-", at), text.size());
      if (end - at > kLongest && text.find_first_not_of("0123456789", at) >= end)
        text[at + 1] = '.';
      at = end - 1;
    }
  }
  return text;
}

ParsedJson parse(std::string_view text, std::string_view disguised, ValueArena& values) {
  constexpr unsigned kFlags = rapidjson::kParseIterativeFlag | rapidjson::kParseNanAndInfFlag |
                              rapidjson::kParseNumbersAsStringsFlag;
  rapidjson::MemoryStream stream(disguised.data(), disguised.size());
  ValueBuilder builder(text, stream, values);
  const rapidjson::ParseResult parsed = rapidjson::Reader().Parse<kFlags>(stream, builder);
  if (!parsed.IsError() && stream.Tell() == text.size()) {  // RapidJSON stops at a zero byte.
    return {builder.result(), absl::OkStatus()};
  }
  const size_t offset = parsed.IsError() ? parsed.Offset() : stream.Tell();
  if (parsed.Code() == rapidjson::kParseErrorNumberTooBig) {
    return {{}, absl::OutOfRangeError("a number beyond the range of a float"), offset};
  }
  const absl::Status invalid = absl::InvalidArgumentError(absl::StrCat(
      "the text is not valid JSON at character ", count_code_points(text.substr(0, offset)) + 1));
  return {{}, builder.status().ok() ? invalid : builder.status(), offset};
}

}  // namespace

ParsedJson read_json(std::string_view text, ValueArena& values) {
  const ParsedJson parsed = parse(text, text, values);
  return absl::IsOutOfRange(parsed.status)
             ? parse(text, disguise_long_integers(std::string(text)), values)
             : parsed;
}

}  // namespace floe
