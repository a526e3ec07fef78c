#include "model/dump/json_writer.h"

#include <fmt/core.h>
#include <unistr.h>

#include <cstdlib>
#include <cstring>
#include <functional>
#include <new>
#include <numeric>
#include <string>

namespace floe {
namespace {

const uint8_t* bytes_of(std::string_view text) {
  return reinterpret_cast<const uint8_t*>(text.data());
}

bool is_ascii(std::string_view text) {
  return std::reduce(bytes_of(text), bytes_of(text) + text.size(), 0, std::bit_or()) < 0x80;
}

// The length of the longest prefix that is UTF-8.
size_t valid_length(std::string_view text) {
  const uint8_t* invalid = u8_check(bytes_of(text), text.size());
  return invalid == nullptr ? text.size() : invalid - bytes_of(text);
}

bool starts_with_surrogate(std::string_view text) {
  const uint8_t* bytes = bytes_of(text);
  return text.size() >= 3 && bytes[0] == 0xed && (bytes[1] & 0xe0) == 0xa0 &&
         (bytes[2] & 0xc0) == 0x80;
}

// Bytes outside ASCII stand only in strings, so an escape can take their place.
std::string escape_invalid(std::string_view text) {
  std::string escaped;
  while (!text.empty()) {
    if (const size_t valid = valid_length(text); valid > 0) {
      escaped += text.substr(0, valid);
      text.remove_prefix(valid);
    } else if (starts_with_surrogate(text)) {
      escaped += fmt::format("\\u{:04x}", 0xd000 | (text[1] & 0x3f) << 6 | (text[2] & 0x3f));
      text.remove_prefix(3);
    } else {
      escaped += "\\ufffd";
      text.remove_prefix(1);
    }
  }
  return escaped;
}

}  // namespace

void* JsonWriter::Allocator::Realloc(void* block, size_t /*old_bytes*/, size_t bytes) {
  void* grown = std::realloc(block, bytes);
  if (grown == nullptr) {
    throw std::bad_alloc();
  }
  return grown;
}

void JsonWriter::Allocator::Free(void* block) { std::free(block); }

void JsonWriter::verbatim(std::string_view text) {
  std::memcpy(buffer_.Push(text.size()), text.data(), text.size());
  writer_.Reset(buffer_);
}

void JsonWriter::flush() {
  const std::string_view text(buffer_.GetString(), buffer_.GetSize());
  sink_(is_ascii(text) ? text : std::string_view(escape_invalid(text)));
  buffer_.Clear();
}

}  // namespace floe
