#include "compiler/cli/child_process.h"

#include <fcntl.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

#include <array>
#include <cerrno>
#include <csignal>
#include <cstdio>
#include <cstdlib>
#include <cstring>

#include "compiler/cli/exit_status.h"
#include "compiler/daemon/descriptor.h"
#include "compiler/daemon/words.h"

namespace floe {
namespace {

[[noreturn]] void become(const Child& child, int output) {
  prctl(PR_SET_PDEATHSIG, SIGTERM);
  dup2(output, STDOUT_FILENO);
  if (!child.keeps_errors_apart) dup2(output, STDERR_FILENO);
  for (const auto& [name, value] : child.variables) setenv(name.c_str(), value.c_str(), 1);
  if (chdir(child.folder.c_str()) == 0) execute(child.words);
  std::perror(child.words.front().c_str());
  _exit(127);
}

}  // namespace

void execute(std::vector<std::string> words) {
  execvp(words.front().c_str(), daemon::pointers_to(words).data());
}

ChildResult run_child(const Child& child) {
  std::array<int, 2> ends{-1, -1};
  const pid_t process = pipe2(ends.data(), O_CLOEXEC) == 0 ? fork() : -1;
  const Descriptor from_child(ends[0]);
  Descriptor to_parent(ends[1]);
  if (process < 0) {
    throw CommandError("cannot start `" + child.words.front() + "`: " + std::strerror(errno));
  }
  if (process == 0) become(child, to_parent.get());
  to_parent.reset();

  std::string output;
  std::array<char, 1 << 16> buffer{};
  for (ssize_t size = 0; (size = read(from_child.get(), buffer.data(), buffer.size())) != 0;) {
    if (size > 0) output.append(buffer.data(), size);
    if (size < 0 && errno != EINTR) break;
  }
  int status = 0;
  while (waitpid(process, &status, 0) < 0 && errno == EINTR) {
  }
  return {WIFEXITED(status) ? WEXITSTATUS(status) : 128 + WTERMSIG(status), std::move(output)};
}

}  // namespace floe
