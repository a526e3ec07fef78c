#pragma once

#include <cstddef>
#include <optional>
#include <string_view>

namespace floe {

// The id of a resource, as in `std::File[web,path=/etc/motd],v=7`.
struct ResourceId {
  std::string_view type;
  std::string_view text;  // Without the version.
  size_t size;            // With it.
};

// The id that the text begins with. Unlike in a lookup, the first part in brackets has no `=`.
std::optional<ResourceId> parse_resource_id(std::string_view text);

}  // namespace floe
