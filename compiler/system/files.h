#pragma once

#include <absl/status/statusor.h>

#include <array>
#include <cstdint>
#include <filesystem>
#include <map>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

namespace floe {

// The disk alone, for commands and for what no editor has open.

// The error's message is the cause alone, without the path.
absl::StatusOr<std::string> read_bytes(const std::filesystem::path& path);

// These give false or nothing where the file system refuses to answer.
bool is_present(const std::filesystem::path& path);
bool is_folder(const std::filesystem::path& path);
std::vector<std::filesystem::path> sorted_entries(const std::filesystem::path& folder);

// Sorted. It avoids the path that std::filesystem would build for each entry of a large folder.
std::vector<std::string> names_in(const std::filesystem::path& folder,
                                  bool (*is_wanted)(std::string_view));

// The front end's one door to a project's files: the disk, with an editor's unsaved buffers laid
// over it. Paths are absolute. A copy is cheap, and keeps the buffers as they were.
//
// A buffer stands for the file of its name in its folder, through whatever links a path comes to
// that folder. The file need not exist, but the folder must.
class Files {
 public:
  using Text = std::shared_ptr<const std::string>;
  // It changes whenever a file does.
  using Stamp = std::array<int64_t, 6>;

  void set_buffer(const std::filesystem::path& path, std::string text);
  void drop_buffer(const std::filesystem::path& path);
  // Null if the disk answers for that path.
  [[nodiscard]] Text buffer(const std::string& path) const;
  // The texts that buffers had in `earlier`, each with the one that has taken its place. Nothing if
  // a buffer has come or gone.
  [[nodiscard]] std::optional<std::vector<std::pair<Text, Text>>> edits_since(
      const Files& earlier) const;

  // As the functions above. `stamp` gets that of the bytes.
  absl::StatusOr<std::string> read(const std::string& path,
                                   std::optional<Stamp>* stamp = nullptr) const;
  [[nodiscard]] bool is_present(const std::string& path) const;
  [[nodiscard]] bool is_folder(const std::string& path) const;
  [[nodiscard]] std::vector<std::filesystem::path> sorted_entries(
      const std::filesystem::path& folder) const;

  // Nothing for a buffer, and for a file so new that another edit could leave its stamp as it is.
  [[nodiscard]] std::optional<Stamp> stamp(const std::string& path) const;

 private:
  struct Buffer {
    Text text;
    std::optional<std::pair<uint64_t, uint64_t>> folder;  // Its device and inode.
  };

  // By name, and then by folder as the editor has it.
  std::map<std::string, std::map<std::string, Buffer, std::less<>>, std::less<>> buffers_;
};

}  // namespace floe
