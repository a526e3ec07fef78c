#pragma once

#include <filesystem>
#include <map>
#include <optional>
#include <string>
#include <vector>

namespace floe {

struct Child {
  std::vector<std::string> words;  // The first is sought on PATH. No shell reads them.
  std::filesystem::path folder{};
  // Beside those of this process. One without a value is unset.
  std::map<std::string, std::optional<std::string>> variables{};
  std::optional<std::string> input{};  // In place of this process's standard input.
  bool keeps_errors_apart = false;

  void add(const std::vector<std::string>& more) {
    words.insert(words.end(), more.begin(), more.end());
  }
};

struct ChildResult {
  int status;  // As a shell reports it.
  std::string output;
  std::string errors;  // If they are kept apart.

  [[nodiscard]] bool succeeded() const { return status == 0; }
};

// Waits for the child. Several threads may call it at once.
ChildResult run_child(const Child& child);

// Replaces this process. It returns only after a failure, with errno set.
void execute(std::vector<std::string> words);

// As exec takes them, with a null pointer at the end.
std::vector<char*> pointers_to(std::vector<std::string>& words);

}  // namespace floe
