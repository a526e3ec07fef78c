#include "compiler/system/output_file.h"

#include <fcntl.h>
#include <unistd.h>

#include <cerrno>
#include <filesystem>
#include <system_error>

#include "compiler/system/command_error.h"

namespace floe {
namespace {

constexpr const char* kStandardOutput = "to standard output";

[[noreturn]] void fail(const std::string& name,
                       std::error_code cause = {errno, std::generic_category()}) {
  throw CommandError("cannot write " + name + ": " + cause.message());
}

std::optional<int> named_descriptor(const std::string& path) {
  return path == "-" ? STDOUT_FILENO : follow_links(path).descriptor;
}

}  // namespace

OutputFile::OutputFile(const std::string& path, FileOptions options)
    : name_(path == "-" ? kStandardOutput : "`" + path + "`") {
  std::error_code ignored;
  if (const std::optional<int> descriptor = named_descriptor(path)) {
    stream_ = Descriptor(fcntl(*descriptor, F_DUPFD_CLOEXEC, 0));
  } else if (std::filesystem::is_other(path, ignored)) {
    stream_ = Descriptor(open(path.c_str(), O_WRONLY | O_CLOEXEC));
  } else {
    try {
      staged_.emplace(path, options);
    } catch (const std::system_error& error) {
      fail(name_, error.code());
    }
    cleanup_.emplace(SignalCleanup::Action::kRemoveFile, staged_->draft_path());
  }
  if (!staged_ && !stream_) {
    fail(name_);
  }
}

Sink OutputFile::sink() {
  return [this](std::string_view text) {
    if (!write_all(staged_ ? staged_->draft() : stream_.get(), text)) {
      fail(name_);
    }
  };
}

void OutputFile::commit() try {
  if (staged_) {
    staged_->commit();
  } else if (close(stream_.release()) != 0) {
    fail(name_);
  }
} catch (const std::system_error& error) {
  fail(name_, error.code());
}

bool is_standard_output(const std::string& path) {
  return !path.empty() && named_descriptor(path) == STDOUT_FILENO;
}

void print_output(std::string_view text) {
  if (!write_all(STDOUT_FILENO, text)) {
    fail(kStandardOutput);
  }
}

void print_message(std::string_view text) noexcept { write_all(STDERR_FILENO, text); }

}  // namespace floe
