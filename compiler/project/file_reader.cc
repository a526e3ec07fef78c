#include "compiler/project/file_reader.h"

#include <utility>

namespace floe {

namespace fs = std::filesystem;

std::string display_path(const fs::path& path, const fs::path& root) {
  const fs::path normal = path.lexically_normal();
  const fs::path relative = normal.lexically_relative(root);
  return relative.empty() || *relative.begin() == ".." ? normal : relative;
}

FileReader::FileReader(fs::path root, SourceMap& sources, Diagnostics& diagnostics, Files files)
    : files_(std::move(files)),
      root_(std::move(root)),
      sources_(sources),
      diagnostics_(diagnostics) {}

const SourceFile* FileReader::read(const fs::path& path, Span wanted_by) {
  absl::StatusOr<std::string> bytes = files_.read(path);
  if (bytes.ok() && !sources_.has_room(bytes->size())) {
    bytes = absl::OutOfRangeError("the project's files are larger than 4 GiB together");
  }
  if (bytes.ok()) return sources_.add(display(path), *std::move(bytes)).get();
  report_unreadable(display(path), bytes.status(), Fault::kProject, wanted_by);
  return nullptr;
}

void FileReader::report_unreadable(const std::string& shown, const absl::Status& cause, Fault fault,
                                   Span wanted_by) {
  diagnostics_.error(fault, wanted_by,
                     "cannot read `" + shown + "`: " + std::string(cause.message()));
}

}  // namespace floe
