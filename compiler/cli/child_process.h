#pragma once

#include <filesystem>
#include <map>
#include <string>
#include <vector>

namespace floe {

struct Child {
  std::vector<std::string> words;  // The first is sought on PATH. No shell reads them.
  std::filesystem::path folder{};
  std::map<std::string, std::string> variables{};  // Beside those of this process.
  bool keeps_errors_apart = false;                 // They then go to standard error.

  void add(const std::vector<std::string>& more) {
    words.insert(words.end(), more.begin(), more.end());
  }
};

struct ChildResult {
  int status;  // As a shell reports it.
  std::string output;

  [[nodiscard]] bool succeeded() const { return status == 0; }
};

// Waits for it.
ChildResult run_child(const Child& child);

// Replaces this process. It returns only after a failure, with errno set.
void execute(std::vector<std::string> words);

}  // namespace floe
