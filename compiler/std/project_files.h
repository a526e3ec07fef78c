#pragma once

#include <filesystem>
#include <map>
#include <string>
#include <string_view>
#include <vector>

#include "compiler/project/project.h"

namespace floe::stdlib {

// The `files/` folders of a project and its modules. Each file and folder is read once, so all
// attempts see the same. Any call may throw PluginError.
class ProjectFiles {
 public:
  ProjectFiles() = default;
  // `project` must outlive it.
  explicit ProjectFiles(const Project& project);

  [[nodiscard]] const std::filesystem::path& root() const { return root_; }

  // `path` is "MODULE/FILE", "/FILE" for the project, or "./FILE" for the module of `caller`.
  [[nodiscard]] std::filesystem::path locate(std::string_view path, std::string_view caller) const;

  const std::string& text(const std::filesystem::path& file);
  // The files in a folder, in the order of the file system.
  const std::vector<std::string>& names(const std::filesystem::path& folder);

 private:
  const Project* project_ = nullptr;
  std::filesystem::path start_;  // The working folder, which another host may change.
  std::filesystem::path root_;
  std::map<std::filesystem::path, std::string> texts_;
  std::map<std::filesystem::path, std::vector<std::string>> listings_;
};

void require_file(const std::filesystem::path& file);

// As Python reads a text file: it must be UTF-8, and each kind of line end becomes "\n".
std::string read_text(const std::filesystem::path& file);

}  // namespace floe::stdlib
