#include "model/operations/unicode.h"

#include <absl/strings/ascii.h>
#include <unicase.h>
#include <unictype.h>
#include <unistr.h>

#include <algorithm>
#include <array>
#include <cstdint>
#include <cstdlib>
#include <cstring>
#include <memory>
#include <new>

namespace floe {
namespace {

const uint8_t* bytes(std::string_view text) {
  return reinterpret_cast<const uint8_t*>(text.data());
}

// Takes over the result of one of libunistring's case mappings.
std::string adopt(uint8_t* text, size_t size) {
  if (text == nullptr) {
    throw std::bad_alloc();
  }
  const std::unique_ptr<uint8_t, decltype(&std::free)> owner(text, &std::free);
  return {reinterpret_cast<const char*>(text), size};
}

}  // namespace

char32_t take_code_point(std::string_view& text) {
  ucs4_t code_point = bytes(text)[0];
  text.remove_prefix(code_point < 0x80 ? 1 : u8_mbtouc(&code_point, bytes(text), text.size()));
  return code_point;
}

bool append_code_point(std::string& out, char32_t code_point) {
  if (code_point < 0x80) {
    out += static_cast<char>(code_point);
    return true;
  }
  std::array<uint8_t, 4> encoded{};
  const int size = u8_uctomb(encoded.data(), code_point, encoded.size());
  out.append(encoded.begin(), encoded.begin() + std::max(size, 0));
  return size > 0;
}

size_t count_code_points(std::string_view text) {
  return is_ascii(text) ? text.size() : u8_mbsnlen(bytes(text), text.size());
}

std::string_view first_code_points(std::string_view text, size_t count) {
  std::string_view rest = text;
  for (; count > 0 && !rest.empty(); --count) {
    take_code_point(rest);
  }
  return text.substr(0, text.size() - rest.size());
}

bool is_ascii(std::string_view text) {
  uint64_t bits = 0;
  for (uint64_t word = 0; text.size() >= sizeof(word); text.remove_prefix(sizeof(word))) {
    std::memcpy(&word, text.data(), sizeof(word));
    bits |= word;
  }
  return (bits & 0x8080808080808080) == 0 && std::ranges::all_of(text, absl::ascii_isascii);
}

bool is_utf8(std::string_view text) { return u8_check(bytes(text), text.size()) == nullptr; }

bool is_space(char32_t code_point) {
  const int direction = uc_bidi_class(code_point);
  return direction == UC_BIDI_WS || direction == UC_BIDI_B || direction == UC_BIDI_S ||
         uc_is_general_category(code_point, UC_SPACE_SEPARATOR);
}

bool is_printable(char32_t code_point) {
  return code_point == ' ' ||
         !uc_is_general_category_withtable(code_point, UC_CATEGORY_MASK_C | UC_CATEGORY_MASK_Z);
}

std::string_view strip(std::string_view text, bool (*is_blank)(char32_t)) {
  const char* begin = nullptr;
  const char* end = nullptr;
  while (!text.empty()) {
    const char* here = text.data();
    if (!is_blank(take_code_point(text))) {
      begin = begin == nullptr ? here : begin;
      end = text.data();
    }
  }
  return {begin, end};
}

std::string to_upper(std::string_view text) {
  if (is_ascii(text)) {
    return absl::AsciiStrToUpper({text.data(), text.size()});
  }
  size_t size = 0;
  uint8_t* upper = u8_toupper(bytes(text), text.size(), nullptr, nullptr, nullptr, &size);
  return adopt(upper, size);
}

std::string to_lower(std::string_view text) {
  if (is_ascii(text)) {
    return absl::AsciiStrToLower({text.data(), text.size()});
  }
  size_t size = 0;
  uint8_t* lower = u8_tolower(bytes(text), text.size(), nullptr, nullptr, nullptr, &size);
  return adopt(lower, size);
}

std::string capitalize(std::string_view text) {
  const std::string_view first = first_code_points(text, 1);
  // The rest is lowered in context, which decides the form of a final sigma.
  const std::string rest = to_lower(text).substr(to_lower(first).size());
  if (is_ascii(first)) {
    return to_upper(first) + rest;
  }
  size_t size = 0;
  uint8_t* title = u8_totitle(bytes(first), first.size(), nullptr, nullptr, nullptr, &size);
  return adopt(title, size) + rest;
}

}  // namespace floe
