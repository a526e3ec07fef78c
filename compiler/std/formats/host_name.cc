#include "compiler/std/formats/host_name.h"

#include <absl/strings/ascii.h>
#include <unictype.h>

#include <algorithm>

#include "model/operations/unicode.h"

namespace floe::stdlib {

bool is_plain_label(std::string_view label) {
  constexpr size_t kLongestLabel = 63;
  return !label.empty() && label.size() <= kLongestLabel && !label.starts_with('-') &&
         !label.ends_with('-') && label.find("--", 2) != 2 &&
         std::ranges::all_of(
             label, [](char letter) { return absl::ascii_isalnum(letter) || letter == '-'; });
}

bool has_valid_international_characters(std::string_view label) {
  constexpr uint32_t kAllowed =
      UC_CATEGORY_MASK_L | UC_CATEGORY_MASK_M | UC_CATEGORY_MASK_N | UC_CATEGORY_MASK_S;
  while (!label.empty()) {
    const char32_t next = take_code_point(label);
    if (next >= 0x80 && !uc_is_general_category_withtable(next, kAllowed)) {
      return false;
    }
  }
  return true;
}

}  // namespace floe::stdlib
