#include "compiler/diagnostics/encoding.h"

#include <unistr.h>

#include <cstdint>
#include <cstring>
#include <string_view>

#include "absl/strings/ascii.h"
#include "absl/strings/str_cat.h"

namespace floe {
namespace {

using namespace std::string_view_literals;

// Null if the text starts with no byte order mark.
const char* marked_encoding(std::string_view text) {
  if (text.starts_with("\xFF\xFE\0\0"sv) || text.starts_with("\0\0\xFE\xFF"sv)) return "UTF-32";
  if (text.starts_with("\xFF\xFE") || text.starts_with("\xFE\xFF")) return "UTF-16";
  return nullptr;
}

// Most files are ASCII, which this tells many times faster than u8_check() does.
bool is_ascii(std::string_view text) {
  uint64_t bits = 0;
  for (; text.size() >= sizeof(bits); text.remove_prefix(sizeof(bits))) {
    uint64_t word = 0;
    std::memcpy(&word, text.data(), sizeof(word));
    bits |= word;
  }
  for (const char byte : text) bits |= static_cast<uint8_t>(byte);
  return (bits & 0x8080808080808080) == 0;
}

}  // namespace

bool check_utf8(const SourceFile& file, Fault fault, Diagnostics& diagnostics) {
  const auto* bytes = reinterpret_cast<const uint8_t*>(file.text.data());
  const uint8_t* bad = is_ascii(file.text) ? nullptr : u8_check(bytes, file.text.size());
  // UTF-16 of ASCII text with no byte order mark is valid UTF-8, with a zero in every other byte.
  const bool looks_wide = file.text.size() >= 2 && (bytes[0] == 0) != (bytes[1] == 0);
  if (bad == nullptr && !looks_wide) return true;

  const auto offset = static_cast<uint32_t>(file.base + (bad == nullptr ? 0 : bad - bytes));
  Diagnostic& error =
      diagnostics.error(fault, {offset, offset + 1}, "`" + file.path + "` is not UTF-8");
  if (const char* encoding = marked_encoding(file.text)) {
    error.with_label(absl::StrCat("it starts with the byte order mark of ", encoding));
  } else if (looks_wide) {
    error.with_label("it looks like UTF-16");
  } else {
    error.with_label(absl::StrCat("byte 0x", absl::AsciiStrToUpper(absl::StrCat(absl::Hex(*bad))),
                                  " starts no valid character"));
  }
  error.with_help("save the file as UTF-8");
  return false;
}

}  // namespace floe
