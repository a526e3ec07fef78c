#pragma once

#include <filesystem>
#include <optional>
#include <string>

// Sets up a project where a compile can write without changing the original. It lies under `stage`
// at its own absolute path, among links to all that surrounds it, so relative paths hold. Its
// `data/` is a copy. Folders are canonical, and each result is the project's new one.
namespace floe {

// Where an absolute path lies on the stage.
std::filesystem::path staged(const std::filesystem::path& original,
                             const std::filesystem::path& stage);

// Replaces the links in a staged folder by copies, but for git's own files, Python environments and
// files of more than 16 MiB.
void detach(const std::filesystem::path& original, const std::filesystem::path& stage);

std::filesystem::path stage_folder(const std::filesystem::path& project,
                                   const std::filesystem::path& stage);

// The id of the tree that git knows by this name, in the repository that holds `folder`.
std::optional<std::string> find_revision(const std::filesystem::path& folder,
                                         const std::string& name);

// What git ignores is borrowed from the working tree. Throws CommandError if git fails.
std::filesystem::path stage_revision(const std::filesystem::path& project, const std::string& tree,
                                     const std::filesystem::path& stage);

}  // namespace floe
