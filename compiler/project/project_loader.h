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
  struct Step {
    uint32_t unit = 0;
    uint32_t importer = 0;           // A unit too.
    std::optional<uint32_t> import;  // Which of that one's. None for the main file and for `std`.
    std::string path;                // Empty if it is built in.
  };

  // Replaces `sources`. Null after an error.
  std::shared_ptr<const Project> load(const ProjectRequest& request, uint32_t max_nesting,
                                      SourceMap& sources, Diagnostics& diagnostics);

  [[nodiscard]] uint64_t parses() const { return files_.parses(); }

 private:
  // `fresh` has only its entrance. False if last_ cannot be brought up to date.
  bool load_again(const ProjectRequest& request, Project fresh, SourceMap& sources,
                  Diagnostics& diagnostics);

  ParsedFiles files_;
  std::shared_ptr<Project> last_;
  std::vector<Step> trail_;  // Of last_.
};

}  // namespace floe
