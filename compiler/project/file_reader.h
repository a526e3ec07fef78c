#pragma once

#include <filesystem>
#include <string>

#include "absl/status/statusor.h"
#include "compiler/diagnostics/diagnostic.h"
#include "compiler/source/source_map.h"
#include "compiler/system/files.h"

namespace floe {

// How messages name a file: relative to the project's root, if it lies inside it.
std::string display_path(const std::filesystem::path& path, const std::filesystem::path& root);

// Reads the manifests of one project into the source map.
class FileReader {
 public:
  // `root` is absolute, as are all paths given later.
  FileReader(std::filesystem::path root, SourceMap& sources, Diagnostics& diagnostics,
             Files files = {});

  [[nodiscard]] const Files& files() const { return files_; }
  [[nodiscard]] std::string display(const std::filesystem::path& path) const {
    return display_path(path, root_);
  }

  void report_unreadable(const std::string& shown, const absl::Status& cause, Fault fault,
                         Span wanted_by);
  // Null after an error, which is shown at `wanted_by`.
  const SourceFile* read(const std::filesystem::path& path, Span wanted_by = {});

 private:
  Files files_;
  std::filesystem::path root_;
  SourceMap& sources_;
  Diagnostics& diagnostics_;
};

}  // namespace floe
