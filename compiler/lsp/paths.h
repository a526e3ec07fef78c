#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <string_view>

namespace floe::lsp {

// Nothing unless it is a `file:` URI of this machine.
std::optional<std::filesystem::path> path_of_uri(std::string_view uri);
std::string uri_of_path(std::string_view path);

// Without links, as far as it exists.
std::string real_folder(const std::filesystem::path& folder);
// The one spelling by which the server knows a file: its real folder, and its own name.
std::string real_file(const std::filesystem::path& file);

// What follows the folder in the path, from the slash on. Nothing if the path lies elsewhere.
std::optional<std::string_view> part_inside(std::string_view folder, std::string_view path);

}  // namespace floe::lsp
