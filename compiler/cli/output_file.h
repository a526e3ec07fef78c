#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <string_view>

#include "compiler/cli/signal_cleanup.h"
#include "model/dump/sink.h"

namespace floe {

// A file that is replaced whole by commit(), or not at all. A symbolic link stays, and its target
// is replaced. A pipe, a device and an open descriptor ("-", /dev/stdout) are written directly.
// Any call may throw CommandError.
class OutputFile {
 public:
  explicit OutputFile(const std::string& path);
  OutputFile(const OutputFile&) = delete;
  OutputFile& operator=(const OutputFile&) = delete;
  ~OutputFile();

  [[nodiscard]] Sink sink() const;
  void commit();

 private:
  void open_temporary();

  std::string name_;
  int descriptor_ = -1;
  std::filesystem::path target_;
  std::filesystem::path temporary_;  // Empty if the target is written directly.
  std::optional<SignalCleanup> cleanup_;
};

// Whether OutputFile would take this path for standard output.
bool is_standard_output(const std::string& path);

// Throws CommandError if the text cannot be written.
void print_output(std::string_view text);
// Writes to standard error, whose faults there is nowhere to report.
void print_message(std::string_view text) noexcept;

}  // namespace floe
