#include <csignal>
#include <cstdlib>
#include <filesystem>
#include <string>

#include "compiler/cli/commands.h"
#include "compiler/system/variables.h"

namespace {

// `bazel run` starts a program among its runfiles. The variable alone is no proof of that, as the
// children of any program that Bazel runs inherit it.
void return_from_runfiles() {
  const std::string folder = floe::environment_variable("BUILD_WORKING_DIRECTORY");
  std::error_code error;
  if (!folder.empty() &&
      std::filesystem::current_path(error).parent_path().extension() == ".runfiles") {
    std::filesystem::current_path(folder, error);
  }
}

}  // namespace

int main(int argc, char** argv) {
  return_from_runfiles();
  std::signal(SIGXFSZ, SIG_IGN);  // A write past `ulimit -f` then fails like any other.
  // Nothing is buffered, and nothing needs destroying.
  std::_Exit(floe::run_command_line({argv + 1, argv + argc}));
}
