#pragma once

#include <cstddef>
#include <cstdint>
#include <filesystem>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace floe {

// Whether `path` is `folder` or lies in it, by their texts. Both are absolute and normal.
bool is_within(std::string_view path, std::string_view folder);

enum class FileType : uint8_t { kAbsent, kFile, kFolder, kLink, kSpecial };

// It follows no link at the end of the path.
FileType type_of(const std::string& path);

struct FolderEntry {
  std::string name;
  FileType type;
};

// In no order. Empty if the folder cannot be read, or has more than `most` entries. Unlike
// std::filesystem, it builds no path and asks nothing about each entry.
std::optional<std::vector<FolderEntry>> list_folder(const std::string& folder,
                                                    size_t most = SIZE_MAX);

// Whether two files, or all in two folders but Python's caches, have the same names and bytes. It
// follows links.
bool have_same_contents(const std::filesystem::path& left, const std::filesystem::path& right);

}  // namespace floe
