#include "compiler/system/child_process.h"

#include <fcntl.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <cerrno>
#include <csignal>
#include <cstdio>
#include <cstdlib>
#include <cstring>

#include "compiler/system/command_error.h"
#include "compiler/system/descriptor.h"

namespace floe {
namespace {

// Unlike a pipe, a file in memory never makes its writer wait. It is -1 after a failure.
Descriptor memory_file(std::string_view text) {
  Descriptor file(memfd_create("floe", MFD_CLOEXEC));
  const bool is_written =
      pwrite(file.get(), text.data(), text.size(), 0) == static_cast<ssize_t>(text.size());
  return is_written ? std::move(file) : Descriptor();
}

std::string read_to_end(const Descriptor& source) {
  std::string text;
  std::array<char, 1 << 16> buffer{};
  for (ssize_t size = 0; (size = read(source.get(), buffer.data(), buffer.size())) != 0;) {
    if (size > 0) text.append(buffer.data(), size);
    if (size < 0 && errno != EINTR) break;
  }
  return text;
}

[[noreturn]] void become(const Child& child, int input, int output, int errors) {
  prctl(PR_SET_PDEATHSIG, SIGTERM);
  if (child.input) dup2(input, STDIN_FILENO);
  dup2(output, STDOUT_FILENO);
  dup2(child.keeps_errors_apart ? errors : output, STDERR_FILENO);
  for (const auto& [name, value] : child.variables) {
    value ? setenv(name.c_str(), value->c_str(), 1) : unsetenv(name.c_str());
  }
  if (child.folder.empty() || chdir(child.folder.c_str()) == 0) execute(child.words);
  std::perror(child.words.front().c_str());
  _exit(127);
}

}  // namespace

std::vector<char*> pointers_to(std::vector<std::string>& words) {
  std::vector<char*> pointers(words.size() + 1);
  std::ranges::transform(words, pointers.begin(), [](std::string& word) { return word.data(); });
  return pointers;
}

void execute(std::vector<std::string> words) {
  execvp(words.front().c_str(), pointers_to(words).data());
}

ChildResult run_child(const Child& child) {
  const Descriptor input = memory_file(child.input.value_or(""));
  const Descriptor errors = memory_file("");
  std::array<int, 2> ends{-1, -1};
  const pid_t process = input && errors && pipe2(ends.data(), O_CLOEXEC) == 0 ? fork() : -1;
  const Descriptor from_child(ends[0]);
  Descriptor to_parent(ends[1]);
  if (process < 0) {
    throw CommandError("cannot start `" + child.words.front() + "`: " + std::strerror(errno));
  }
  if (process == 0) become(child, input.get(), to_parent.get(), errors.get());
  to_parent.reset();

  std::string output = read_to_end(from_child);
  int status = 0;
  while (waitpid(process, &status, 0) < 0 && errno == EINTR) {
  }
  lseek(errors.get(), 0, SEEK_SET);
  return {WIFEXITED(status) ? WEXITSTATUS(status) : 128 + WTERMSIG(status), std::move(output),
          read_to_end(errors)};
}

}  // namespace floe
