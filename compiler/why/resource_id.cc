#include "compiler/why/resource_id.h"

#include <absl/strings/ascii.h>

#include <algorithm>

namespace floe {

std::optional<ResourceId> parse_resource_id(std::string_view text) {
  constexpr size_t kNone = std::string_view::npos;
  const size_t open = text.find('[');
  const size_t comma = text.find(',', open);
  const size_t equals = text.find('=', open);
  const size_t close = text.find(']', equals);
  if (close == kNone || comma > equals) return std::nullopt;

  const std::string_view type = text.substr(0, open);
  const size_t colons = type.rfind("::");
  if (colons == kNone || !absl::ascii_isupper(text[colons + 2])) return std::nullopt;

  size_t end = close + 1;
  if (constexpr std::string_view kVersion = ",v="; text.substr(end).starts_with(kVersion)) {
    end = std::min(text.find_first_not_of("0123456789", end + kVersion.size()), text.size());
  }
  return ResourceId{type, text.substr(0, close + 1), end};
}

}  // namespace floe
