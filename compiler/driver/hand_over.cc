#include "compiler/driver/hand_over.h"

#include <fmt/core.h>

#include <algorithm>
#include <cerrno>
#include <cstring>
#include <filesystem>
#include <utility>

#include "compiler/system/child_process.h"
#include "compiler/system/exit_status.h"

namespace floe {
namespace {

namespace fs = std::filesystem;

constexpr const char* kPackage = "floe_inmanta";

std::string shell_word(const std::string& text) {
  if (text.find_first_of(" \t\n!\"#$&'()*;<>?[\\]`{|}~") == std::string::npos) {
    return text;
  }
  std::string word = "'";
  for (const char character : text) {
    word += character == '\'' ? "'\\''" : std::string(1, character);
  }
  return word + "'";
}

}  // namespace

bool has_wheel(const PythonEnvironment& environment) {
  return !environment.interpreter.empty() &&
         std::ranges::any_of(environment.python_path, [](const fs::path& folder) {
           std::error_code error;
           return fs::is_directory(folder / kPackage, error);
         });
}

PythonEnvironment own_python_environment() {
  std::error_code error;
  return find_python_environment(fs::read_symlink("/proc/self/exe", error));
}

fs::path require_wheel(const std::string& need) {
  const PythonEnvironment environment = own_python_environment();
  if (environment.interpreter.empty()) {
    throw CommandError(need + ", but no Python environment is active",
                       "activate the project's virtual environment, then run `pip install .` in a "
                       "checkout of floe to get floe-inmanta");
  }
  const std::string& interpreter = environment.interpreter.native();
  if (!has_wheel(environment)) {
    throw CommandError(
        need + ", but the Python environment lacks floe-inmanta",
        fmt::format("run `{} -m pip install .` in a checkout of floe", shell_word(interpreter)));
  }

  return interpreter;
}

// -P keeps the project's folder off sys.path, where its files could stand in for modules.
std::vector<std::string> python_command(const fs::path& interpreter, const std::string& module) {
  return {interpreter, "-P", "-m", module};
}

void hand_over_to_python(const std::vector<std::string>& arguments, const std::string& need) {
  const std::string interpreter = require_wheel(need);
  std::vector<std::string> words = python_command(interpreter, kPackage);
  words.insert(words.end(), arguments.begin(), arguments.end());
  execute(std::move(words));
  throw CommandError(
      fmt::format("{}, but `{}` does not start: {}", need, interpreter, std::strerror(errno)));
}

}  // namespace floe
