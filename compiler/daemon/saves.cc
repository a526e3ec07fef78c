#include "compiler/daemon/saves.h"

#include <absl/strings/str_split.h>
#include <fmt/core.h>
#include <sys/mman.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <chrono>
#include <cstdlib>
#include <string>
#include <string_view>
#include <thread>
#include <tuple>
#include <utility>

#include "compiler/diagnostics/terminal_text.h"
#include "compiler/project/file_reader.h"
#include "compiler/system/output_file.h"

namespace floe {
namespace {

namespace fs = std::filesystem;

constexpr const char* kListVariable = "FLOE_WRITTEN_FILES";
constexpr std::chrono::milliseconds kQuietTime(50);
constexpr std::chrono::seconds kLongestDelay(5);
// Nothing lists what a plugin's subprocess writes, but that changes in one compile after another.
constexpr int kMostCompilesInARow = 5;

bool is_source(const fs::path& file) {
  constexpr auto kKinds = std::to_array<std::string_view>({".cf", ".j2", ".py", ".tmpl"});
  constexpr auto kNames =
      std::to_array<std::string_view>({"module.yml", "project.yml", "setup.cfg"});
  const fs::path folder = file.parent_path().filename();
  return std::ranges::count(kKinds, file.extension().native()) != 0 ||
         std::ranges::count(kNames, file.filename().native()) != 0 || folder == "templates" ||
         folder == "files";
}

// Zero for a file that is gone.
size_t hash_of(const fs::path& file) {
  std::error_code error;
  return fs::is_regular_file(file, error) ? std::hash<std::string>()(read_bytes(file).value_or(""))
                                          : 0;
}

std::string path_of(const Descriptor& file) {
  return fmt::format("/proc/{}/fd/{}", getpid(), file.get());
}

}  // namespace

Saves::Saves(const std::vector<fs::path>& outputs)
    : written_list_(memfd_create("written", MFD_CLOEXEC)) {
  for (const fs::path& output : outputs) {
    std::error_code error;
    outputs_.insert(fs::weakly_canonical(follow_links(output).file, error));
  }
  setenv(kListVariable, path_of(written_list_).c_str(), 1);
}

std::set<fs::path> Saves::take_written() {
  std::set<fs::path> written = outputs_;
  const std::string list = read_bytes(path_of(written_list_).c_str()).value_or("");
  for (const absl::string_view path : absl::StrSplit(list, '\0'))
    written.emplace(std::string(path));
  std::ignore = ftruncate(written_list_.get(), 0);
  return written;
}

void Saves::note_end_of_compile() {
  const std::set<fs::path> written = take_written();
  const std::map<fs::path, size_t> earlier = std::exchange(hashes_, {});
  fs::path other;
  for (const fs::path& file : disk_.take_changes()) {
    // A source that the compile has written may be one that it had read before.
    if (!is_source(file) && written.contains(file)) continue;
    const size_t hash = hashes_[file] = hash_of(file);
    const auto known = earlier.find(file);
    if (known != earlier.end() && known->second == hash && !is_folder(file)) continue;
    has_save_ = has_save_ || is_source(file);
    other = file;
  }
  compiles_in_a_row_ = has_save_ || other.empty() ? 0 : compiles_in_a_row_ + 1;
  if (compiles_in_a_row_ < kMostCompilesInARow) {
    has_save_ = !other.empty();
  } else {
    print_message(fmt::format(
        "warning: each compile seems to change `{}`, so that has not started another one\n",
        for_terminal(other.native()).text));
  }
}

void Saves::wait() {
  const auto read_saves = [&] {
    for (const fs::path& file : disk_.take_changes()) {
      hashes_.erase(file);
      compiles_in_a_row_ = 0;
      has_save_ = true;
    }
  };
  while (!has_save_) {
    disk_.wait();
    read_saves();
  }
  // A file that is written without pause must not put off the compile for ever.
  const auto deadline = std::chrono::steady_clock::now() + kLongestDelay;
  do {
    std::this_thread::sleep_for(kQuietTime);
    has_save_ = false;
    read_saves();
  } while (has_save_ && std::chrono::steady_clock::now() < deadline);
  has_save_ = false;
}

}  // namespace floe
