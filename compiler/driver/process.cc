#include "compiler/driver/process.h"

#include "compiler/driver/hand_over.h"
#include "compiler/scratch_copy/scratch_copy.h"

namespace floe {

PythonEnvironment Process::python_environment() const {
  if (python) return {python->interpreter, python->python_path};
  return callers_path ? PythonEnvironment{{}, *callers_path} : own_python_environment();
}

std::filesystem::path Process::require_interpreter(const std::string& need) const {
  return python ? python->interpreter : require_wheel(need);
}

std::filesystem::path Process::import_folder(const std::filesystem::path& folder) const {
  return scratch == nullptr ? folder : scratch->import_folder(folder);
}

std::string Process::as_shown(std::string_view text) const {
  return scratch == nullptr ? std::string(text) : scratch->unmirrored(text);
}

}  // namespace floe
