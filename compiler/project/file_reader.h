#pragma once

#include <filesystem>
#include <string>
#include <vector>

#include "absl/status/statusor.h"
#include "compiler/diagnostics/diagnostic.h"
#include "compiler/source/source_map.h"

namespace floe {

// The error's message is the cause alone, without the path.
absl::StatusOr<std::string> read_bytes(const std::filesystem::path& path);

// These give false or nothing where the file system refuses to answer.
bool is_present(const std::filesystem::path& path);
bool is_folder(const std::filesystem::path& path);
std::vector<std::filesystem::path> sorted_entries(const std::filesystem::path& folder);

// Reads the files of one project into the source map.
class FileReader {
 public:
  // `root` is absolute, as are all paths given later.
  FileReader(std::filesystem::path root, SourceMap& sources, Diagnostics& diagnostics);

  // Relative to the project, if it lies inside it.
  [[nodiscard]] std::string display(const std::filesystem::path& path) const;

  // Null after an error, which is shown at `wanted_by`.
  const SourceFile* read(const std::filesystem::path& path, Span wanted_by = {});

 private:
  std::filesystem::path root_;
  SourceMap& sources_;
  Diagnostics& diagnostics_;
};

}  // namespace floe
