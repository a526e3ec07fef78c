#include "compiler/std/formats/encodings.h"

#include <absl/strings/ascii.h>

#include <algorithm>

namespace floe::stdlib {
namespace {

// In a shape, `x` stands for a hex digit.
bool has_shape(std::string_view text, std::string_view shape) {
  return std::ranges::equal(text, shape, [](char letter, char wanted) {
    return wanted == 'x' ? absl::ascii_isxdigit(letter) : letter == wanted;
  });
}

}  // namespace

Validity check_base64(std::string_view text) {
  const std::string_view data = text.substr(0, text.find_last_not_of('=') + 1);
  return valid_if(text.size() % 4 == 0 && text.size() - data.size() <= 2 &&
                  std::ranges::all_of(data, [](char letter) {
                    return absl::ascii_isalnum(letter) || letter == '+' || letter == '/';
                  }));
}

Validity check_uuid(std::string_view text) {
  if (has_shape(text, "xxxxxxxx-xxxx-xxxx-xxxx-xxxxxxxxxxxx")) {
    return Validity::kPlain;
  }
  return valid_if(has_shape(text, "xxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxx") ||
                      has_shape(text, "{xxxxxxxx-xxxx-xxxx-xxxx-xxxxxxxxxxxx}") ||
                      has_shape(text, "urn:uuid:xxxxxxxx-xxxx-xxxx-xxxx-xxxxxxxxxxxx"),
                  /*is_plain=*/false);
}

std::optional<std::string> canonical_uuid(std::string_view text) {
  if (check_uuid(text) == Validity::kInvalid) {
    return std::nullopt;
  }
  std::string uuid = absl::AsciiStrToLower(std::string(text.substr(text.rfind(':') + 1)));
  std::erase_if(uuid, [](char letter) { return !absl::ascii_isxdigit(letter); });
  for (const size_t hyphen : {8, 13, 18, 23}) {
    uuid.insert(hyphen, 1, '-');
  }
  return uuid;
}

}  // namespace floe::stdlib
