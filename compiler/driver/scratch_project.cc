#include "compiler/driver/scratch_project.h"

#include <system_error>
#include <utility>

#include "compiler/system/command_error.h"
#include "compiler/system/files.h"

namespace floe {

namespace fs = std::filesystem;

ScratchProject::ScratchProject(RunOptions options, const Process& process)
    : options_(std::move(options)), process_(process) {
  ProjectRequest& request = options_.compilation.project;
  if (Diagnostics faults; !find_entrance(request, original_, faults)) {
    throw CommandError(faults.all().front().message, faults.all().front().help);
  }
  const bool is_lone_file = !request.path.empty() && !is_folder(request.path);
  make_copy();
  request.main_file = copy().main_file(original_.main_file);
  request.path = is_lone_file ? copy().project() / request.main_file : copy().project();
  request.works_here = true;
  if (process.python) process.python->enter_scratch_copy(copy().folder());
}

ScratchProject::~ScratchProject() {
  // What Python code does at exit must not reach the original either.
  std::error_code ignored;
  if (!process_.python) fs::current_path(start_, ignored);
}

void ScratchProject::make_copy() {
  process_.scratch = &copy_.emplace(scratch_.path() / "copy", Original{original_.root});
  fs::current_path(copy().work_in(original_.working_folder));
  if (process_.python) copy().hand_over_to_python();
}

void ScratchProject::renew() {
  const Passwords passwords = copy().new_passwords();
  fs::current_path(start_);
  fs::remove_all(copy().folder());
  make_copy();
  copy().add_passwords(passwords);
}

}  // namespace floe
