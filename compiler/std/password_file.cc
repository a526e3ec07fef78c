#include "compiler/std/password_file.h"

#include <absl/strings/str_split.h>
#include <sys/file.h>

#include <cerrno>
#include <random>
#include <ranges>
#include <system_error>

#include "compiler/std/plugin_error.h"
#include "compiler/std/project_files.h"
#include "compiler/system/descriptor.h"
#include "compiler/system/staged_file.h"
#include "model/operations/text.h"
#include "model/operations/unicode.h"

namespace floe::stdlib {
namespace {

namespace fs = std::filesystem;

// As the file would give it back.
std::string checked_id(std::string_view id) {
  if (id.find_first_of("=\r\n") != std::string_view::npos) {
    const std::string message =
        "the id " + describe_string(id) + " must not hold `=` or a line break";
    if (id.find('=') == std::string_view::npos) {
      throw FinalError(message);  // Python's `std` would store it, and then not read its file.
    }
    throw PluginError(message);
  }
  return std::string(strip(id));
}

std::string random_password(size_t length) {
  constexpr std::string_view kAlphabet =
      "0123456789ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz";
  std::random_device entropy("getentropy");
  std::uniform_int_distribution<size_t> pick(0, kAlphabet.size() - 1);
  std::string password(length, '\0');
  for (char& letter : password) {
    letter = kAlphabet[pick(entropy)];
  }
  return password;
}

void remove_line(std::string& text, const std::string& line) {
  if (const size_t at = ("\n" + text).find("\n" + line + "\n"); at != std::string::npos) {
    text.erase(at, line.size() + 1);
  }
}

}  // namespace

PasswordFile::PasswordFile(const fs::path& working_folder)
    : path_((working_folder / kPasswordFile).lexically_normal()) {}

bool PasswordFile::has(std::string_view id) { return look_up(checked_id(id)) != nullptr; }

std::string PasswordFile::find(std::string_view id) {
  if (!has(id)) {
    load();
  }
  if (const std::string* password = look_up(checked_id(id))) {
    return *password;
  }
  throw PluginError("`" + path_.string() + "` has no password " + describe_string(id),
                    "add a line `ID=PASSWORD` to it, or call `std::generate_password`");
}

std::string PasswordFile::find_or_generate(std::string_view id, size_t length) {
  const std::string key = checked_id(id);
  const bool replaces = has_wrong_length(key, length);
  if ((replaces || look_up(key) == nullptr) && locked_folder_ == nullptr) {
    lock();
    load();
  }
  if (const std::string* password = look_up(key); password != nullptr && !replaces) {
    return *password;
  }
  std::string& password = generated_[{key, length}];
  if (password.empty()) {
    password = random_password(length);
  }
  return wanted_[key] = password;
}

void PasswordFile::begin_attempt() {
  wanted_.clear();
  for (const auto& [id, length] : std::views::keys(generated_)) {
    void_ids_.insert(id);
  }
}

// Beside Python a password is stored at once, so one may be as long as an abandoned attempt asked.
bool PasswordFile::has_wrong_length(const std::string& id, size_t length) {
  const auto stored = stored_.find(id);
  if (void_ids_.erase(id) == 0 || stored == stored_.end() || stored->second.size() == length) {
    return false;
  }
  const auto made = generated_.find({id, stored->second.size()});
  return made != generated_.end() && made->second == stored->second;
}

std::vector<std::string> PasswordFile::all() {
  try {
    load();
  } catch (const PluginError&) {  // NOLINT(bugprone-empty-catch): a plugin that reads it says so.
  }
  const auto passwords = std::views::values(stored_);
  return {passwords.begin(), passwords.end()};
}

// The lock is on the folder, because the file is replaced. Some network file systems have none.
void PasswordFile::lock() {
  std::error_code error;
  fs::create_directories(path_.parent_path(), error);
  if (!error) {
    locked_folder_.reset(opendir(fs::weakly_canonical(path_, error).parent_path().c_str()));
  }
  if (locked_folder_ == nullptr ||
      (flock(dirfd(locked_folder_.get()), LOCK_EX) != 0 && errno == EINTR)) {
    error = error ? error : std::error_code(errno, std::generic_category());
    locked_folder_.reset();
    fail_to_store(error);
  }
}

void PasswordFile::fail_to_store(const std::error_code& cause) const {
  throw FinalError("cannot store new passwords in `" + path_.string() + "`: " + cause.message());
}

void PasswordFile::save() {
  const auto lock = std::move(locked_folder_);
  const Passwords added = std::exchange(wanted_, {});
  if (added.empty()) {
    return;
  }
  std::string text = text_.value_or("");
  if (!text.empty() && !text.ends_with('\n')) {
    text += '\n';
  }
  for (const auto& [id, password] : added) {
    if (const auto replaced = stored_.find(id); replaced != stored_.end()) {
      remove_line(text, id + "=" + replaced->second);
    }
    text.append(id).append("=").append(password).append("\n");
  }
  try {
    StagedFile file(path_, {.holds_secret = true, .is_durable = true});
    // One write, since a second one past a limit on file sizes would end the process.
    errno = ENOSPC;  // What a short write means.
    if (write_once(file.draft(), text) != std::ssize(text)) {
      throw std::system_error(errno, std::generic_category());
    }
    file.commit();
  } catch (const std::system_error& error) {
    fail_to_store(error.code());
  }
  for (const auto& [id, password] : added) {
    stored_[id] = password;
  }
  text_ = std::move(text);
}

const std::string* PasswordFile::look_up(const std::string& id) {
  if (!text_) {
    load();
  }
  for (const Passwords* passwords : {&stored_, &wanted_}) {
    if (const auto found = passwords->find(id); found != passwords->end()) {
      return &found->second;
    }
  }
  return nullptr;
}

void PasswordFile::load() {
  constexpr std::string_view kByteOrderMark = "\xef\xbb\xbf";
  std::error_code ignored;
  std::string text = fs::exists(path_, ignored) ? read_text(path_) : "";
  text.erase(0, text.starts_with(kByteOrderMark) ? kByteOrderMark.size() : 0);
  size_t number = 0;
  for (const absl::string_view raw : absl::StrSplit(text, '\n')) {
    ++number;
    const std::string_view line = strip({raw.data(), raw.size()});
    if (const size_t mark = line.find('='); mark != std::string_view::npos) {
      stored_[std::string(strip(line.substr(0, mark)))] = strip(line.substr(mark + 1));
    } else if (line.size() > 2) {  // The real one skips lines this short.
      throw PluginError("line " + std::to_string(number) + " of `" + path_.string() +
                        "` is not `ID=PASSWORD`");
    }
  }
  text_ = std::move(text);
}

}  // namespace floe::stdlib
