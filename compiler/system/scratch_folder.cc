#include "compiler/system/scratch_folder.h"

#include <cerrno>
#include <cstdlib>
#include <cstring>
#include <string>
#include <system_error>

#include "compiler/system/command_error.h"

namespace floe {
namespace {

namespace fs = std::filesystem;

fs::path make_folder() {
  std::string name = fs::canonical(fs::temp_directory_path()) / "floe-XXXXXX";
  if (mkdtemp(name.data()) == nullptr) {
    throw CommandError("cannot make `" + name + "`: " + std::strerror(errno));
  }
  return name;
}

}  // namespace

ScratchFolder::ScratchFolder()
    : path_(make_folder()), cleanup_(SignalCleanup::Action::kRemoveFolder, path_) {}

ScratchFolder::~ScratchFolder() {
  std::error_code ignored;
  fs::remove_all(path_, ignored);
}

}  // namespace floe
