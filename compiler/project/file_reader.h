#pragma once

#include <sys/stat.h>

#include <filesystem>
#include <string>
#include <vector>

#include "absl/status/statusor.h"
#include "compiler/diagnostics/diagnostic.h"
#include "compiler/source/source_map.h"

namespace floe {

// The error's message is the cause alone, without the path. `status` gets what stat() would have
// said just before the read.
absl::StatusOr<std::string> read_bytes(const char* path, struct stat* status = nullptr);
inline absl::StatusOr<std::string> read_bytes(const std::filesystem::path& path) {
  return read_bytes(path.c_str());
}

// These give false or nothing where the file system refuses to answer.
bool is_present(const std::filesystem::path& path);
bool is_folder(const std::filesystem::path& path);
std::vector<std::filesystem::path> sorted_entries(const std::filesystem::path& folder);

// Sorted. It avoids the path that std::filesystem would build for each entry of a large folder.
std::vector<std::string> names_in(const std::filesystem::path& folder,
                                  bool (*is_wanted)(std::string_view));

// Reads the manifests of one project into the source map.
class FileReader {
 public:
  // `root` is absolute, as are all paths given later.
  FileReader(std::filesystem::path root, SourceMap& sources, Diagnostics& diagnostics);

  // Relative to the project, if it lies inside it.
  [[nodiscard]] std::string display(const std::filesystem::path& path) const;

  void report_unreadable(const std::string& shown, const absl::Status& cause, Fault fault,
                         Span wanted_by);
  // Null after an error, which is shown at `wanted_by`.
  const SourceFile* read(const std::filesystem::path& path, Span wanted_by = {});

 private:
  std::filesystem::path root_;
  SourceMap& sources_;
  Diagnostics& diagnostics_;
};

}  // namespace floe
