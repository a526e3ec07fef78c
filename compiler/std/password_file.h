#pragma once

#include <dirent.h>

#include <cstddef>
#include <filesystem>
#include <map>
#include <memory>
#include <optional>
#include <set>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

namespace floe::stdlib {

inline constexpr const char* kPasswordFile = "data/std/passwordfile.txt";

// A project's kPasswordFile, with a line "ID=PASSWORD" for each. A new password is
// the same in every attempt, and is stored only if the last one asked for it. From the first new
// one until save(), other compiles wait before they make one. Any call may throw PluginError.
class PasswordFile {
 public:
  PasswordFile() = default;
  explicit PasswordFile(const std::filesystem::path& working_folder);

  // A stored password, or one that this attempt generated.
  bool has(std::string_view id);
  std::string find(std::string_view id);
  std::string find_or_generate(std::string_view id, size_t length);

  // All that it can read of the stored ones. It throws nothing.
  std::vector<std::string> all();

  void begin_attempt();
  // Replaces the file whole, if there is anything to add, and unlocks it.
  void save();

 private:
  using Passwords = std::map<std::string, std::string>;

  const std::string* look_up(const std::string& id);
  bool has_wrong_length(const std::string& id, size_t length);
  void load();
  void lock();
  [[noreturn]] void fail_to_store(const std::error_code& cause) const;

  std::filesystem::path path_;
  std::unique_ptr<DIR, int (*)(DIR*)> locked_folder_{nullptr, closedir};
  std::optional<std::string> text_;  // Read on first use.
  Passwords stored_;
  Passwords wanted_;                // New in this attempt.
  std::set<std::string> void_ids_;  // Made by an earlier attempt, and not yet by this one.
  std::map<std::pair<std::string, size_t>, std::string> generated_;  // By id and length.
};

}  // namespace floe::stdlib
