#include "compiler/scratch_copy/revision.h"

#include <algorithm>
#include <iterator>
#include <map>
#include <optional>
#include <string_view>
#include <utility>

#include "compiler/system/files.h"
#include "compiler/system/git.h"

namespace floe {
namespace {

namespace fs = std::filesystem;
using Names = std::vector<std::string>;  // Relative to a work tree.

// What an index holds.
struct Listing {
  Names files;                                    // In order, with the submodules.
  std::map<std::string, std::string> submodules;  // Their commits, by path.
  bool trusts_files = false;  // git has been told not to look at some, as in a sparse checkout.
};

Listing list_index(const Git& git) {
  Listing listing;
  // Each is `TAG MODE ID STAGE<tab>PATH`.
  for (const std::string& entry : git.records({"ls-files", "-z", "-v", "--stage"})) {
    constexpr std::string_view kSubmodule = " 160000 ";
    const std::string& name = listing.files.emplace_back(entry.substr(entry.find('\t') + 1));
    listing.trusts_files |= entry.front() != 'H';
    if (entry.compare(1, kSubmodule.size(), kSubmodule) == 0) {
      const size_t id = 1 + kSubmodule.size();
      listing.submodules[name] = entry.substr(id, entry.find(' ', id) - id);
    }
  }
  return listing;
}

// A repository, and where its files belong.
struct Checkout {
  Git git;
  std::string folder;
  bool has_files;  // Whether that folder is its work tree.

  [[nodiscard]] std::string path_of(std::string_view name) const {
    name.remove_suffix(name.ends_with('/') ? 1 : 0);
    return fs::path(folder) / name;
  }
};

// The folder in which git keeps a submodule goes by a name that outlasts a move.
std::optional<std::string> find_submodule_name(const Git& git, const std::string& tree,
                                               const std::string& path) {
  const std::string blob = tree + ":.gitmodules";
  if (!git.has_object(blob)) return std::nullopt;
  // Each is `KEY<newline>VALUE`.
  for (const std::string& setting : git.records({"config", "-z", "--blob", blob, "--list"})) {
    const std::string_view start = "submodule.";
    const std::string end = ".path\n" + path;
    if (setting.starts_with(start) && setting.ends_with(end)) {
      return setting.substr(start.size(), setting.size() - start.size() - end.size());
    }
  }
  return std::nullopt;
}

class RevisionMaker {
 public:
  RevisionMaker(Mirror& mirror, fs::path scratch) : mirror_(mirror), scratch_(std::move(scratch)) {}

  void show(const Checkout& checkout, const std::string& tree) {
    const fs::path index = scratch_ / "index";
    const Git git = checkout.git.with("GIT_INDEX_FILE", index);
    const Listing now = checkout.has_files ? list_index(checkout.git) : Listing();
    fs::remove(index);
    // The real index knows the times of the files, which spares reading them.
    if (!now.files.empty() && !now.trusts_files) {
      const fs::path real =
          fs::path(checkout.folder) / checkout.git.line({"rev-parse", "--git-path", "index"});
      fs::copy_file(real, index);
      fs::last_write_time(index, fs::last_write_time(real));
    }
    git.run({"read-tree", "--reset", tree});
    const Listing then = list_index(git);
    Names differing = then.files;
    if (checkout.has_files) {
      hide_others(checkout, git, now, then);
      differing =
          git.records({"diff", "-z", "--name-only", "--no-renames", "--ignore-submodules=all"});
    }
    std::erase_if(differing,
                  [&](const std::string& name) { return then.submodules.contains(name); });
    check_out(checkout, git, differing);
    for (const auto& [name, commit] : then.submodules) {
      show_submodule(checkout, now, tree, name, commit);
    }
  }

  RevisionChanges take() && { return std::move(changes_); }

 private:
  void hide(const std::string& path) {
    mirror_.hide(path);
    changes_.paths.push_back(path);
  }

  // Hides the files that the revision does not have, unless git ignores them.
  void hide_others(const Checkout& checkout, const Git& git, const Listing& now,
                   const Listing& then) {
    const Names others =
        git.records({"ls-files", "-z", "--others", "--exclude-standard", "--directory"});
    Names folders;
    for (const std::string& name : others) {
      // Both sides run in the one Python environment.
      if (name.ends_with('/') && is_tool_folder(checkout.path_of(name))) continue;
      hide(checkout.path_of(name));
      if (name.ends_with('/')) folders.push_back(name);
    }
    if (!folders.empty()) show_ignored(checkout, git, folders);
    // A pattern may match a file that is tracked all the same.
    Names added;
    std::ranges::set_difference(now.files, then.files, std::back_inserter(added));
    for (const std::string& name : added) {
      if (type_of(checkout.path_of(name)) != FileType::kFolder || now.submodules.contains(name)) {
        hide(checkout.path_of(name));
      }
    }
  }

  // `folders` are in order, and hidden.
  void show_ignored(const Checkout& checkout, const Git& git, const Names& folders) {
    constexpr size_t kMostPathspecs = 100;
    Git::Words command = {"status",
                          "-z",
                          "--porcelain",
                          "--no-renames",
                          "--ignored=matching",
                          "--untracked-files=normal",
                          "--ignore-submodules=all",
                          "--"};
    for (const std::string& folder : folders) {
      if (folders.size() <= kMostPathspecs) command.push_back(":(literal)" + folder);
    }
    for (const std::string& entry : git.records(command)) {
      const std::string name = entry.substr(3);
      const auto next = std::ranges::upper_bound(folders, name);
      // Bytecode alone would keep a folder that the revision does not have.
      if (entry.starts_with("!! ") && next != folders.begin() && name.starts_with(next[-1]) &&
          name.find("__pycache__/") == std::string::npos && !name.ends_with(".pyc")) {
        mirror_.show(checkout.path_of(name));
      }
    }
  }

  void check_out(const Checkout& checkout, const Git& git, const Names& names) {
    if (names.empty()) return;
    const fs::path files = scratch_ / "checkout";
    git.run({"checkout-index", "-z", "--stdin", "--prefix=" + files.string() + "/"}, names);
    mirror_.merge(files, checkout.folder);
    fs::remove_all(files);
    for (const std::string& name : names) {
      const fs::path path = changes_.paths.emplace_back(checkout.path_of(name));
      // Bytecode goes by the size and the second of its source, which two versions may share.
      const fs::path cache = path.parent_path() / "__pycache__";
      if (name.ends_with(".py") && is_present(cache)) mirror_.hide(cache);
    }
  }

  void show_submodule(const Checkout& outer, const Listing& now, const std::string& tree,
                      const std::string& name, const std::string& commit) {
    const std::string folder = outer.path_of(name);
    const auto current = now.submodules.find(name);
    if (outer.has_files && is_present(folder + "/.git")) {
      if (const Git git = inner_git(folder); git.has_object(commit)) {
        return show({git, folder, /*has_files=*/true}, commit);
      }
    } else if (current != now.submodules.end() && current->second == commit) {
      return;  // It was never fetched, and has not changed.
    }
    hide(folder);
    for (const fs::path& place : find_repositories(outer, now, tree, name)) {
      const Git git = inner_git(scratch_).with("GIT_DIR", place).with("GIT_WORK_TREE", scratch_);
      if (git.has_object(commit)) return show({git, folder, /*has_files=*/false}, commit);
    }
    changes_.missing_submodules.push_back(folder);
  }

  // A hook that receives a push gets the places of the outer repository's objects.
  static Git inner_git(const fs::path& folder) {
    return Git(folder)
        .with("GIT_OBJECT_DIRECTORY", std::nullopt)
        .with("GIT_ALTERNATE_OBJECT_DIRECTORIES", std::nullopt);
  }

  // Where a submodule may be that has moved, or has been removed.
  static std::vector<fs::path> find_repositories(const Checkout& outer, const Listing& now,
                                                 const std::string& tree, const std::string& path) {
    std::vector<fs::path> places;
    const std::string name = find_submodule_name(outer.git, tree, path).value_or(path);
    for (const char* flag : {"--git-dir", "--git-common-dir"}) {
      places.push_back(fs::path(outer.folder) / outer.git.line({"rev-parse", flag}) / "modules" /
                       name);
    }
    for (const auto& [other, commit] : now.submodules) {
      places.emplace_back(outer.path_of(other) + "/.git");
    }
    return places;
  }

  Mirror& mirror_;
  fs::path scratch_;
  RevisionChanges changes_;
};

}  // namespace

RevisionChanges show_revision(Mirror& mirror, const fs::path& work_tree, const std::string& tree,
                              const fs::path& scratch) {
  RevisionMaker maker(mirror, scratch);
  maker.show({Git(work_tree), work_tree, /*has_files=*/true}, tree);
  return std::move(maker).take();
}

}  // namespace floe
