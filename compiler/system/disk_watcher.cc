#include "compiler/system/disk_watcher.h"

#include <poll.h>

#include <array>
#include <cerrno>
#include <deque>
#include <string>
#include <string_view>
#include <system_error>
#include <utility>

#include "compiler/system/command_error.h"

namespace floe {
namespace {

namespace fs = std::filesystem;

constexpr int kMostLinks = 40;  // As in Linux.

// What editors and tools keep for themselves. Vim tries a folder with a file named 4913.
bool is_ignored(const fs::path& path) {
  const std::string name = path.filename();
  return (name.starts_with('.') && !name.starts_with(".inmanta")) || name.starts_with('#') ||
         name.ends_with('~') || name == "__pycache__" || name == "4913";
}

bool is_python_environment(const fs::path& folder) {
  std::error_code ignored;
  return fs::exists(folder / "pyvenv.cfg", ignored);
}

[[noreturn]] void refuse(const char* limit) {
  throw CommandError("the system cannot watch any more folders",
                     std::string("raise fs.inotify.") + limit + " with sysctl");
}

}  // namespace

DiskWatcher::DiskWatcher() : events_(inotify_init1(IN_CLOEXEC | IN_NONBLOCK)) {
  if (!events_) refuse("max_user_instances");
}

void DiskWatcher::watch(const fs::path& path) {
  if (const fs::path root = fs::absolute(path); roots_.insert(root).second) {
    watch_root(root, /*is_change=*/false);
  }
}

// Null if there is no such folder. One that was renamed counts as new.
DiskWatcher::Folder* DiskWatcher::add_watch(const fs::path& folder) {
  const int watch = inotify_add_watch(
      events_.get(), folder.c_str(), IN_CLOSE_WRITE | IN_CREATE | IN_DELETE | IN_MOVE | IN_ONLYDIR);
  if (watch < 0 && errno == ENOSPC) refuse("max_user_watches");
  if (watch < 0) return nullptr;
  Folder& known = folders_[watch];
  if (known.path != folder) known = {folder};
  return &known;
}

// Each folder is watched before the next step is looked at, so no step can appear unnoticed.
void DiskWatcher::watch_root(const fs::path& root, bool is_change) {
  std::error_code error;
  fs::path reached = root.root_path();
  const fs::path relative = root.relative_path();
  std::deque<fs::path> steps(relative.begin(), relative.end());
  for (int links = 0; !steps.empty() && links < kMostLinks;) {
    const fs::path name = std::move(steps.front());
    steps.pop_front();
    if (name.empty() || name == ".") continue;
    if (name == ".." || name == "/") {
      reached = name == "/" ? name : reached.parent_path();
      continue;
    }
    add_watch(reached);  // A folder may allow passing through it, and no more.
    roots_behind_[reached / name].insert(root);
    if (const fs::path target = fs::read_symlink(reached / name, error); !error) {
      steps.insert(steps.begin(), target.begin(), target.end());
      ++links;
    } else if (reached /= name; !fs::exists(reached, error)) {
      return;
    }
  }
  watch_tree(reached, is_change);
}

void DiskWatcher::watch_tree(const fs::path& top, bool is_change) {
  for (std::vector<fs::path> pending = {top}; !pending.empty();) {
    const fs::path next = std::move(pending.back());
    pending.pop_back();
    Folder* folder = add_watch(next);
    if (folder == nullptr || std::exchange(folder->is_whole, true)) continue;
    std::error_code error;
    for (fs::directory_iterator entry(next, error); entry != fs::directory_iterator();
         entry.increment(error)) {
      const fs::path& path = entry->path();
      const bool is_folder = entry->is_directory(error);
      if (is_ignored(path) || (is_folder && is_python_environment(path))) continue;
      if (entry->is_symlink(error)) {
        watch(path);
      } else if (is_folder) {
        pending.push_back(path);
        continue;
      }
      if (is_change) is_new_by_change_.try_emplace(path, true);
    }
  }
}

void DiskWatcher::handle(const inotify_event& event) {
  if ((event.mask & IN_Q_OVERFLOW) != 0) {
    for (auto& [watch, folder] : folders_) folder.is_whole = false;
    for (const fs::path& root : std::set(roots_)) watch_root(root, /*is_change=*/true);
    return;
  }
  if ((event.mask & IN_IGNORED) != 0) folders_.erase(event.wd);
  const auto folder = folders_.find(event.wd);
  if (event.len == 0 || folder == folders_.end()) return;
  const fs::path path = folder->second.path / event.name;
  const bool is_inside = folder->second.is_whole && !is_ignored(path);
  const auto behind = roots_behind_.find(path);
  if (!is_inside && behind == roots_behind_.end()) return;

  // A folder that is made or removed is empty then, so the events of its files tell all.
  if ((event.mask & IN_ISDIR) == 0 || (event.mask & IN_MOVE) != 0) {
    is_new_by_change_.try_emplace(path, (event.mask & IN_CREATE) != 0);
  }
  if ((event.mask & (IN_CREATE | IN_MOVED_TO)) == 0) return;
  if (behind != roots_behind_.end()) {
    for (const fs::path& root : std::set(behind->second)) watch_root(root, /*is_change=*/true);
  }
  if (std::error_code error; is_inside && !is_python_environment(path)) {
    fs::is_symlink(path, error) ? watch(path) : watch_tree(path, /*is_change=*/true);
  }
}

std::vector<fs::path> DiskWatcher::take_changes() {
  alignas(inotify_event) std::array<char, 65536> buffer{};
  for (ssize_t size = 0; (size = read(events_.get(), buffer.data(), buffer.size())) > 0;) {
    for (const char* at = buffer.data(); at < buffer.data() + size;) {
      const auto& event = *reinterpret_cast<const inotify_event*>(at);
      at += sizeof event + event.len;
      handle(event);
    }
  }
  std::vector<fs::path> changes;
  for (const auto& [path, is_new] : std::exchange(is_new_by_change_, {})) {
    if (std::error_code error; !is_new || fs::exists(fs::symlink_status(path, error))) {
      changes.push_back(path);
    }
  }
  return changes;
}

void DiskWatcher::wait() {
  pollfd source{events_.get(), POLLIN, 0};
  poll(&source, 1, -1);
}

}  // namespace floe
