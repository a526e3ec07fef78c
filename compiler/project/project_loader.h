#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "compiler/project/project.h"

namespace floe {

// Reads and parses a main file and all that it imports. While no import changes, loading the same
// project again takes little more than a look at each file.
class ProjectLoader {
 public:
  // How a load came to a unit.
  struct FileVisit {
    uint32_t unit = 0;
    uint32_t importer = 0;           // A unit too.
    std::optional<uint32_t> import;  // Which of that one's. None for the main file and for `std`.
    std::string path;                // Empty if it is built in.
  };

  // Replaces `sources`. Null after an error, unless the request tolerates errors.
  std::shared_ptr<const Project> load(const ProjectRequest& request, uint32_t max_nesting,
                                      SourceMap& sources, Diagnostics& diagnostics);

  [[nodiscard]] uint64_t parses() const { return files_.parses(); }

 private:
  // `fresh` has only its entrance. False if last_ cannot be brought up to date.
  bool load_again(const ProjectRequest& request, Project fresh, SourceMap& sources,
                  Diagnostics& diagnostics);

  std::shared_ptr<const Project> load_despite_errors(const ProjectRequest& request,
                                                     SourceMap& sources, Diagnostics& diagnostics);
  // Brings last_ up to date without a look at the disk. False if a buffer has changed that is no
  // model file, or in its imports.
  bool follow_buffers(const ProjectRequest& request);
  void replace_file(uint32_t unit, std::shared_ptr<const ParsedFile> file);

  ParsedFiles files_;
  std::shared_ptr<Project> last_;
  std::vector<FileVisit> trail_;  // Of last_. If that tolerates errors, only the visits to buffers.
  std::vector<Diagnostic>
      faults_;  // Of last_, if it tolerates errors, without those of its syntax.
};

}  // namespace floe
