#include "compiler/cli/saved_files.h"

#include <poll.h>
#include <sys/inotify.h>

#include <algorithm>
#include <array>
#include <cerrno>
#include <string>
#include <string_view>
#include <utility>

#include "compiler/cli/exit_status.h"
#include "compiler/project/file_reader.h"

namespace floe {
namespace {

namespace fs = std::filesystem;

constexpr int kQuietMilliseconds = 50;

// What editors and tools keep for themselves. Vim tries a folder with a file named 4913.
bool is_scratch(std::string_view name) {
  return (name.starts_with('.') && !name.starts_with(".inmanta")) || name.starts_with('#') ||
         name.ends_with('~') || name == "__pycache__" || name == "4913";
}

bool is_source(const fs::path& file) {
  constexpr auto kKinds = std::to_array<std::string_view>({".cf", ".j2", ".py", ".tmpl"});
  constexpr auto kNames =
      std::to_array<std::string_view>({"module.yml", "project.yml", "setup.cfg"});
  const fs::path folder = file.parent_path().filename();
  return std::ranges::count(kKinds, file.extension().native()) != 0 ||
         std::ranges::count(kNames, file.filename().native()) != 0 || folder == "templates" ||
         folder == "files";
}

[[noreturn]] void refuse(const char* limit) {
  throw CommandError("the system cannot watch any more folders",
                     std::string("raise fs.inotify.") + limit + " with sysctl");
}

}  // namespace

SavedFiles::SavedFiles() : events_(inotify_init1(IN_CLOEXEC | IN_NONBLOCK)) {
  if (!events_) refuse("max_user_instances");
}

bool SavedFiles::watch_one(const fs::path& folder) {
  const int watch = inotify_add_watch(
      events_.get(), folder.c_str(), IN_CLOSE_WRITE | IN_CREATE | IN_DELETE | IN_MOVE | IN_ONLYDIR);
  if (watch < 0 && errno == ENOSPC) refuse("max_user_watches");
  return watch >= 0 && folders_.insert_or_assign(watch, folder).second;
}

bool SavedFiles::watch(const fs::path& folder) {
  bool has_source = false;
  std::vector<fs::path> targets;  // Of links to files.
  // A folder that is known is not entered again, which also ends a cycle of links.
  for (std::vector<fs::path> pending = {folder}; !pending.empty();) {
    const fs::path next = std::move(pending.back());
    pending.pop_back();
    if (!watch_one(next)) continue;
    std::error_code error;
    for (fs::directory_iterator entry(next, error); entry != fs::directory_iterator();
         entry.increment(error)) {
      if (entry->is_directory(error) && !is_scratch(entry->path().filename().native()) &&
          !is_present(entry->path() / "pyvenv.cfg")) {
        pending.push_back(entry->path());
      }
      if (entry->is_symlink(error) && entry->is_regular_file(error)) {
        targets.push_back(fs::canonical(entry->path(), error));
      }
      has_source |= is_source(entry->path());
    }
  }
  for (const fs::path& target : targets) watch_one(target.parent_path());
  return has_source;
}

void SavedFiles::read_events(bool only_sources) {
  alignas(inotify_event) std::array<char, 65536> buffer{};
  for (ssize_t size = 0; (size = read(events_.get(), buffer.data(), buffer.size())) > 0;) {
    for (const char* at = buffer.data(); at < buffer.data() + size;) {
      const auto& event = *reinterpret_cast<const inotify_event*>(at);
      at += sizeof event + event.len;
      has_changed_ |= (event.mask & IN_Q_OVERFLOW) != 0;
      if ((event.mask & IN_IGNORED) != 0) folders_.erase(event.wd);
      if (event.len == 0 || is_scratch(event.name) || !folders_.contains(event.wd)) continue;
      const fs::path file = folders_[event.wd] / event.name;
      if (is_folder(file) && !is_present(file / "pyvenv.cfg")) has_changed_ |= watch(file);
      const bool is_renamed_folder = (event.mask & IN_ISDIR) != 0 && (event.mask & IN_MOVE) != 0;
      if (!only_sources) hashes_.erase(file);
      has_changed_ |=
          !only_sources || is_renamed_folder || (is_source(file) && has_new_content(file));
    }
  }
}

bool SavedFiles::has_new_content(const fs::path& file) {
  const size_t hash = std::hash<std::string>()(read_bytes(file.c_str()).value_or(""));
  const auto [known, is_first] = hashes_.try_emplace(file, hash);
  return std::exchange(known->second, hash) != hash || is_first;
}

void SavedFiles::note_end_of_compile() { read_events(true); }

void SavedFiles::wait() {
  pollfd source{events_.get(), POLLIN, 0};
  while (!has_changed_) {
    poll(&source, 1, -1);
    read_events(false);
  }
  // A file that is written without pause must not put off the compile for ever.
  for (int rounds = 0; rounds < 100 && poll(&source, 1, kQuietMilliseconds) > 0; ++rounds) {
    read_events(false);
  }
  has_changed_ = false;
}

}  // namespace floe
