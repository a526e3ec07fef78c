#pragma once

#include <filesystem>
#include <optional>

#include "compiler/system/descriptor.h"

namespace floe {

struct FileOptions {
  bool holds_secret = false;  // Then a new file is its owner's alone.
  bool is_durable = false;    // Then it is on the disk once it is committed.
};

// New content for a regular file, which stays as it is until commit(), and also if there is no room
// for that content. An existing file keeps its owner, group, mode, ACL and links.
//
// The content goes to a draft beside the file, which then takes its name. Where a draft could not
// pass for the file, or the folder takes no draft, the content is copied into the file instead. So
// it is for an empty file, which whoever made it may hold open.
//
// Any call may throw std::system_error. It touches no state of the process.
class StagedFile {
 public:
  StagedFile(const std::filesystem::path& path, FileOptions options);
  StagedFile(const StagedFile&) = delete;
  StagedFile& operator=(const StagedFile&) = delete;
  ~StagedFile() { remove_draft(); }

  // The descriptor to write the content to.
  [[nodiscard]] int draft() const { return draft_.get(); }
  void commit();

  // Empty if the content waits in memory.
  [[nodiscard]] const std::filesystem::path& draft_path() const { return draft_path_; }

 private:
  bool create_draft(bool is_private);
  void remove_draft();
  void copy_into_file();

  std::filesystem::path path_;
  FileOptions options_;
  Descriptor file_;  // None if it is new.
  Descriptor draft_;
  std::filesystem::path draft_path_;
};

// Where a path leads through symbolic links. The file need not exist.
struct LinkTarget {
  std::filesystem::path file;
  std::optional<int> descriptor;  // Set if the path names one that this process has open.
};
LinkTarget follow_links(const std::filesystem::path& path);

}  // namespace floe
