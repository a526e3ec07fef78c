#pragma once

#include <filesystem>
#include <optional>

#include "compiler/driver/process.h"
#include "compiler/driver/run_options.h"
#include "compiler/project/project.h"
#include "compiler/scratch_copy/scratch_copy.h"
#include "compiler/system/scratch_folder.h"

namespace floe {

// The project of a command that only asks, in a scratch copy. While it lives, the current folder is
// in the copy, and the Python code of this process keeps to the copy.
class ScratchProject {
 public:
  // Throws CommandError if there is no such project.
  ScratchProject(RunOptions options, const Process& process);
  ScratchProject(const ScratchProject&) = delete;
  ScratchProject& operator=(const ScratchProject&) = delete;
  ~ScratchProject();

  // For a compile in the copy.
  [[nodiscard]] const RunOptions& options() const { return options_; }
  [[nodiscard]] const Process& process() const { return process_; }
  [[nodiscard]] ScratchCopy& copy() const { return *process_.scratch; }

  // Undoes what plugins have written. New passwords stay, or no two compiles would agree.
  void renew();

 private:
  void make_copy();

  std::filesystem::path start_ = std::filesystem::current_path();
  Project original_;  // Only its folders and its main file.
  ScratchFolder scratch_;
  std::optional<ScratchCopy> copy_;
  RunOptions options_;
  Process process_;
};

}  // namespace floe
