#include "compiler/module_code/parser_process.h"

#include <absl/strings/str_split.h>
#include <fcntl.h>
#include <fmt/core.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <cerrno>
#include <csignal>
#include <cstdlib>

#include "compiler/module_code/parser_sources.h"
#include "compiler/system/files.h"
#include "compiler/system/variables.h"

namespace floe {
namespace {

namespace fs = std::filesystem;

constexpr timeval kLongestSilence = {.tv_sec = 30, .tv_usec = 0};
constexpr int kMostFailures = 3;

// A relative folder on PATH would be one of the project's.
fs::path find_python_on_path() {
  for (const auto folder : absl::StrSplit(environment_variable("PATH"), ':')) {
    const fs::path file = fs::path(std::string(folder)) / "python3";
    if (file.is_absolute() && access(file.c_str(), X_OK) == 0) return file;
  }
  return {};
}

// Only installed packages count: the rest of the path may hold a project's code.
std::vector<std::string> find_jinja(const PythonEnvironment& environment) {
  std::vector<std::string> folders;
  for (const char* package : {"jinja2", "markupsafe"}) {
    const auto found = std::ranges::find_if(environment.python_path, [&](const fs::path& folder) {
      return (folder.filename() == "site-packages" || folder.filename() == "dist-packages") &&
             is_folder(folder / package);
    });
    if (found == environment.python_path.end()) return {};
    folders.push_back(*found);
  }
  return folders;
}

}  // namespace

ParserProcess::ParserProcess(const PythonEnvironment& environment)
    : interpreter_(environment.interpreter.empty() ? find_python_on_path()
                                                   : environment.interpreter),
      is_of_environment_(!environment.interpreter.empty()),
      jinja_folders_(find_jinja(environment)) {}

bool ParserProcess::start(Language language) {
  if (language == Language::kJinja && jinja_folders_.empty()) return false;
  if (std::ranges::count(languages_, language) != 0) return true;
  if (!socket_ && (interpreter_.empty() || failures_ >= kMostFailures || !spawn())) return false;
  languages_.push_back(language);
  send("define", language == Language::kJinja ? kJinjaSource : kPythonSource, {});
  return true;  // A failure shows in the next call.
}

std::optional<std::string> ParserProcess::call(Language language, std::string_view function,
                                               std::string_view bytes, std::string_view arguments) {
  if (!start(language)) return std::nullopt;
  std::optional<std::string> answer = send(function, bytes, arguments) ? receive() : std::nullopt;
  failures_ = answer ? 0 : failures_ + 1;
  if (!answer) stop();
  return answer;
}

bool ParserProcess::spawn() {
  std::vector<const char*> words = {interpreter_.c_str(), "-I", "-S", "-c", kServe};
  for (const std::string& folder : jinja_folders_) words.push_back(folder.c_str());
  words.push_back(nullptr);

  // Unlike a pipe, a socket has time limits, and can be written to without a SIGPIPE.
  std::array<int, 2> ends{};
  if (socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends.data()) != 0) return false;
  Descriptor ours(ends[0]);
  const Descriptor theirs(ends[1]);
  for (const int limit : {SO_RCVTIMEO, SO_SNDTIMEO}) {
    setsockopt(ours.get(), SOL_SOCKET, limit, &kLongestSilence, sizeof kLongestSilence);
  }
  process_ = fork();
  if (process_ == 0) {
    dup2(theirs.get(), STDIN_FILENO);
    dup2(theirs.get(), STDOUT_FILENO);
    dup2(open("/dev/null", O_WRONLY | O_CLOEXEC), STDERR_FILENO);
    // A shim such as pyenv's lets a file in the current folder choose the interpreter.
    if (chdir("/") == 0) execv(words.front(), const_cast<char**>(words.data()));
    _exit(EXIT_FAILURE);
  }
  if (process_ > 0) socket_ = std::move(ours);
  return process_ > 0;
}

void ParserProcess::stop() {
  if (!socket_) return;
  socket_.reset();
  languages_.clear();
  kill(process_, SIGKILL);
  while (waitpid(process_, nullptr, 0) < 0 && errno == EINTR) {
  }
}

bool ParserProcess::send(std::string_view function, std::string_view bytes,
                         std::string_view arguments) {
  const std::string request = fmt::format("{} {} {}\n{}", function, bytes.size(), arguments, bytes);
  for (std::string_view rest = request; !rest.empty();) {
    const ssize_t size = ::send(socket_.get(), rest.data(), rest.size(), MSG_NOSIGNAL);
    if (size < 0 && errno != EINTR) return false;
    rest.remove_prefix(std::max<ssize_t>(size, 0));
  }
  return true;
}

std::optional<std::string> ParserProcess::receive() {
  std::string line;
  std::array<char, 1 << 14> buffer{};
  while (!line.ends_with('\n')) {
    const ssize_t size = recv(socket_.get(), buffer.data(), buffer.size(), 0);
    if (size == 0 || (size < 0 && errno != EINTR)) return std::nullopt;
    line.append(buffer.data(), std::max<ssize_t>(size, 0));
  }
  return line;
}

}  // namespace floe
