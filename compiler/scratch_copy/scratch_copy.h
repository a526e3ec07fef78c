#pragma once

#include <filesystem>
#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "compiler/scratch_copy/mirror.h"
#include "compiler/scratch_copy/revision.h"
#include "compiler/system/child_process.h"

namespace floe {

// What a scratch copy is a copy of. The folders are canonical.
struct Original {
  std::filesystem::path folder;       // The project's, or that of a lone model file.
  std::optional<std::string> tree{};  // The id of a git tree, in place of the working tree.
  // The root of a second checkout. Python's path may lead there, and then means this one.
  std::filesystem::path twin_root{};

  // The work tree that holds the folder, or else the folder.
  [[nodiscard]] std::filesystem::path root() const;
};

// By id.
using Passwords = std::map<std::string, std::string>;

// The passwords that `std` has stored while it worked in this folder.
Passwords read_passwords(const std::filesystem::path& folder);

// A project with all around it, where a compile and its plugins can write without changing the
// original. floe_inmanta/scratch.py makes Python code keep to it.
class ScratchCopy {
 public:
  // Makes it in a new `folder`, whose parent holds nothing but scratch files. The caller removes
  // it.
  ScratchCopy(const std::filesystem::path& folder, const Original& original);
  // Opens the one that another process has handed over.
  explicit ScratchCopy(const std::filesystem::path& folder);

  [[nodiscard]] const std::filesystem::path& folder() const { return folder_; }
  [[nodiscard]] const std::filesystem::path& root() const { return root_; }  // The original's.
  [[nodiscard]] const std::filesystem::path& project() const { return project_; }  // The copy's.
  [[nodiscard]] Mirror& mirror() { return mirror_; }
  [[nodiscard]] const Mirror& mirror() const { return mirror_; }
  [[nodiscard]] const RevisionChanges& changes() const { return changes_; }

  // What takes the place of the main file, whose path may be relative to the project.
  std::filesystem::path main_file(const std::filesystem::path& file);
  // What takes the place of a file or a folder that is only read. The path is absolute.
  std::filesystem::path path_to_read(const std::filesystem::path& path);
  // What takes the place of a folder on Python's path.
  std::filesystem::path import_folder(const std::filesystem::path& folder);
  // With the paths of the originals in place of those of the copies.
  [[nodiscard]] std::string unmirrored(std::string_view text) const;

  // Makes a folder of the copy the one whose `data/` has the passwords. At first, the project's is.
  std::filesystem::path work_in(const std::filesystem::path& original_folder);
  [[nodiscard]] Passwords passwords() const { return read_passwords(working_folder_); }
  // The passwords that have been stored since work_in().
  [[nodiscard]] Passwords new_passwords() const;
  void add_passwords(const Passwords& passwords);

  // These copy ahead what code might write without a word: a library in C, or another program.
  void hand_over_to_python();
  void prepare_for_program();
  // Hands the copy over to a Python process that is to run these words in the project.
  Child python_child(std::vector<std::string> words);

 private:
  ScratchCopy(std::filesystem::path folder, const std::vector<std::string>& places);
  void include_modules();
  // False unless the package lies in the tree.
  bool include_package(const std::filesystem::path& package);

  std::filesystem::path start_ = std::filesystem::current_path();
  std::filesystem::path folder_;
  std::filesystem::path root_;
  std::filesystem::path twin_root_;
  Mirror mirror_;
  std::filesystem::path project_;
  RevisionChanges changes_;
  std::filesystem::path working_folder_;
  Passwords first_passwords_;
};

}  // namespace floe
