#include "compiler/daemon/fingerprint.h"

#include <absl/strings/match.h>
#include <absl/strings/str_cat.h>
#include <absl/strings/str_join.h>
#include <absl/strings/str_split.h>
#include <sys/stat.h>
#include <unistd.h>

#include <algorithm>
#include <array>

#include "compiler/project/file_reader.h"

namespace floe::daemon {
namespace {

namespace fs = std::filesystem;

// The beginnings of entries. A wider one, such as LD_, would take in the keys of unrelated
// services.
constexpr auto kStartSettings = std::to_array<const char*>({"GLIBC_TUNABLES=",
                                                            "HOME=",
                                                            "LANG=",
                                                            "LANGUAGE=",
                                                            "LC_",
                                                            "LD_AUDIT=",
                                                            "LD_BIND_",
                                                            "LD_LIBRARY_PATH=",
                                                            "LD_PRELOAD=",
                                                            "LOCPATH=",
                                                            "MALLOC_",
                                                            "OPENSSL_",
                                                            "PYDANTIC_DISABLE_",
                                                            "PYDANTIC_ERRORS_",
                                                            "PYTHON",
                                                            "SSL_CERT_",
                                                            "TZ=",
                                                            "TZDIR=",
                                                            "XDG_RUNTIME_DIR=",
                                                            "_PYTHON"});

bool depends_on_folder(const std::string& setting) {
  const std::string name = setting.substr(0, setting.find('=') + 1);
  if (!absl::EndsWith(name, "PATH=") && name != "PYTHONUSERBASE=") return false;
  const Words folders = absl::StrSplit(setting.substr(name.size()), ':');
  return name != setting && std::ranges::any_of(folders, [](const std::string& path) {
           return !path.starts_with('/');
         });
}

}  // namespace

Words start_settings() {
  // Python adds to `environ` as it starts.
  Words settings = absl::StrSplit(read_bytes("/proc/self/environ").value_or(""), '\0');
  std::erase_if(settings, [](const std::string& entry) {
    return std::ranges::none_of(kStartSettings,
                                [&](const char* start) { return entry.starts_with(start); });
  });
  std::ranges::sort(settings);
  return settings;
}

std::string fingerprint(std::string_view version, const fs::path& interpreter) {
  std::error_code error;
  Words parts = start_settings();
  if (std::ranges::any_of(parts, depends_on_folder)) parts.push_back(fs::current_path(error));
  parts.emplace_back(version);
  parts.push_back(fs::canonical(interpreter.parent_path(), error));  // It tells the environment.
  parts.push_back(fs::canonical(interpreter, error));

  std::vector<gid_t> groups(std::max(getgroups(0, nullptr), 0));
  groups.resize(std::max(getgroups(static_cast<int>(groups.size()), groups.data()), 0));
  parts.push_back(
      absl::StrCat(getuid(), " ", getgid(), " ", getegid(), " ", absl::StrJoin(groups, " ")));
  for (const char* place : {"/", "/proc/self/ns/mnt", "/proc/self/ns/net", "/proc/self/ns/pid",
                            "/proc/self/ns/user", "/proc/self/ns/uts"}) {
    struct stat status{};
    stat(place, &status);
    parts.push_back(absl::StrCat(status.st_dev, " ", status.st_ino));
  }
  return absl::StrJoin(parts, "\n");
}

}  // namespace floe::daemon
