#include "compiler/lsp/paths.h"

#include <absl/strings/ascii.h>
#include <fmt/core.h>

#include <charconv>
#include <cstdint>
#include <system_error>

namespace floe::lsp {

namespace fs = std::filesystem;

std::optional<fs::path> path_of_uri(std::string_view uri) {
  for (const std::string_view start : {"file://localhost/", "file:///", "file:/"}) {
    if (!uri.starts_with(start)) continue;
    if (uri.substr(start.size()).starts_with('/') && start == "file:/") break;  // Another host.
    std::string path;
    for (size_t at = start.size() - 1; at < uri.size(); ++at) {
      const std::string_view digits = uri.substr(at + 1, 2);
      uint8_t byte = 0;
      const bool is_escape =
          uri[at] == '%' &&
          std::from_chars(digits.begin(), digits.end(), byte, 16).ptr - digits.begin() == 2;
      path += is_escape ? static_cast<char>(byte) : uri[at];
      at += is_escape ? 2 : 0;
    }
    if (path.find('\0') != std::string::npos) break;
    return fs::path(path).lexically_normal();
  }
  return std::nullopt;
}

std::string uri_of_path(std::string_view path) {
  std::string uri = "file://";
  for (const char byte : path) {
    if (absl::ascii_isalnum(byte) || std::string_view("/-._~").find(byte) != path.npos) {
      uri += byte;
    } else {
      uri += fmt::format("%{:02X}", static_cast<uint8_t>(byte));
    }
  }
  return uri;
}

std::string real_folder(const fs::path& folder) {
  std::error_code error;
  const fs::path real = fs::weakly_canonical(folder, error);
  const fs::path& known = error ? folder : real;
  return known.has_filename() ? known : known.parent_path();
}

std::string real_file(const fs::path& file) {
  return fs::path(real_folder(file.parent_path())) / file.filename();
}

std::optional<std::string_view> part_inside(std::string_view folder, std::string_view path) {
  if (folder.ends_with('/')) folder.remove_suffix(1);
  if (!path.starts_with(folder) || !path.substr(folder.size()).starts_with('/')) {
    return std::nullopt;
  }
  return path.substr(folder.size());
}

}  // namespace floe::lsp
