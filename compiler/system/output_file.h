#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "compiler/system/descriptor.h"
#include "compiler/system/signal_cleanup.h"
#include "compiler/system/staged_file.h"
#include "model/dump/sink.h"

namespace floe {

// What a user names as the place for an output. A regular file is a StagedFile, whose draft no
// signal leaves behind. A pipe, a device and an open descriptor ("-", /dev/stdout) are written
// directly. Any call may throw CommandError.
class OutputFile {
 public:
  explicit OutputFile(const std::string& path, FileOptions options = {});

  [[nodiscard]] Sink sink();
  void commit();

 private:
  std::string name_;
  std::optional<SignalCleanup> cleanup_;
  std::optional<StagedFile> staged_;
  Descriptor stream_;  // If nothing is staged.
};

// Whether OutputFile would take this path for standard output.
bool is_standard_output(const std::string& path);

// Throws CommandError if the text cannot be written.
void print_output(std::string_view text);
// Writes to standard error, whose faults there is nowhere to report.
void print_message(std::string_view text) noexcept;

}  // namespace floe
