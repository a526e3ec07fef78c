#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <vector>

#include "compiler/system/child_process.h"

namespace floe {

// The nearest folder that has a `.git`, from this canonical one upward. It starts no git.
std::optional<std::filesystem::path> find_work_tree(std::filesystem::path folder);

// Runs git on the repository of a folder, whichever one a hook's variables name. It runs no hook.
class Git {
 public:
  using Words = std::vector<std::string>;

  explicit Git(std::filesystem::path folder);

  // The same with one more variable, such as GIT_INDEX_FILE.
  [[nodiscard]] Git with(const std::string& variable, std::optional<std::string> value) const;

  // Each of these throws a CommandError with git's own reason if git fails.
  void run(const Words& words, const Words& input_records = {}) const;
  [[nodiscard]] std::string line(const Words& words) const;
  // For a command with `-z`.
  [[nodiscard]] Words records(const Words& words) const;
  // Empty where git answers "no", which is its exit status 1.
  [[nodiscard]] std::optional<std::string> line_if_any(const Words& words) const;

  // False too if there is no repository.
  [[nodiscard]] bool has_object(const std::string& id) const;

 private:
  [[nodiscard]] ChildResult attempt(const Words& words, const Words& input_records = {}) const;
  [[nodiscard]] std::string output_of(ChildResult result, const Words& words) const;

  Child child_;
};

}  // namespace floe
