#include "compiler/diff/shared_environment.h"

#include <absl/strings/str_split.h>
#include <fmt/core.h>

#include <algorithm>
#include <optional>
#include <set>
#include <system_error>
#include <utility>
#include <vector>

#include "compiler/diff/requirements.h"
#include "compiler/project/file_reader.h"
#include "compiler/project/manifests.h"
#include "compiler/system/command_error.h"
#include "compiler/system/files.h"
#include "compiler/system/git.h"

namespace floe {
namespace {

namespace fs = std::filesystem;
using CompiledSides = std::array<CompiledSide, 2>;
using Folders = std::array<fs::path, 2>;  // By side.

constexpr std::array kManifests = {"module.yml", "setup.cfg", "pyproject.toml", "setup.py"};
constexpr std::array kPartsOfModule = {"model",           "files", "templates",  "plugins",
                                       "inmanta_plugins", "src",   "module.yml", "setup.cfg"};
constexpr const char* kDumpAdvice =
    "run `floe compile --dump` for each side in an environment of its own, and compare the dumps";

// Whether it holds a module or a library that can be installed.
bool is_source(const fs::path& folder) {
  return std::ranges::any_of(kManifests,
                             [&](const char* name) { return is_present(folder / name); });
}

// Adds the sources that lie at most `depth` folders below, relative to `top`.
void search_sources(const fs::path& top, const fs::path& relative, int depth,
                    std::set<fs::path>& found) {
  constexpr size_t kMostEntries = 1000;
  if (is_source(top / relative)) found.insert(relative);
  if (depth == 0) return;
  for (const auto& [name, type] :
       list_folder(top / relative, kMostEntries).value_or(std::vector<FolderEntry>())) {
    if (type == FileType::kFolder && name != "node_modules" && name != "model" &&
        !is_tool_folder(top / relative / name)) {
      search_sources(top, relative / name, depth - 1, found);
    }
  }
}

// The places of each source that the sides may have two versions of.
std::vector<Folders> find_sources(const CompiledSides& sides) {
  constexpr int kDepth = 3;
  const auto [left, right] = std::array{sides[0].copy, sides[1].copy};
  Folders tops = {left->root(), right->root()};
  const Folders projects = {left->mirror().original(left->project().native()),
                            right->mirror().original(right->project().native())};
  if (tops[0] == tops[1] && projects[0] != projects[1]) tops = projects;
  std::set<fs::path> folders;
  for (const size_t side : {0, 1}) {
    if (tops[0] != tops[1]) search_sources(tops[side], "", kDepth, folders);
    for (const std::string& path : sides[side].copy->changes().paths) {
      if (!is_within(path, tops[side].native())) continue;
      fs::path folder = fs::path(path).lexically_relative(tops[side]);
      if (is_folder(path)) search_sources(tops[side], folder, kDepth, folders);
      while (!folder.empty() && folders.insert(folder.parent_path()).second)
        folder = folder.parent_path();
    }
  }
  std::vector<Folders> sources;
  for (const fs::path& folder : folders) {
    const Folders places = {left->mirror().mirrored(tops[0] / folder),
                            right->mirror().mirrored(tops[1] / folder)};
    for (const size_t side : {0, 1}) {
      for (const char* name : kManifests) sides[side].copy->path_to_read(places[side] / name);
    }
    if (std::ranges::none_of(places, is_source)) continue;
    for (const size_t side : {0, 1}) {
      for (const char* name : {"", "src"}) sides[side].copy->path_to_read(places[side] / name);
    }
    sources.push_back(places);
  }
  return sources;
}

// A repository's folder need not have the name of its module.
std::string name_of_v1_module(const fs::path& source) {
  SourceMap sources;
  Diagnostics ignored;
  const SourceFile* file = FileReader(source, sources, ignored).read(source / "module.yml");
  const auto manifest = file == nullptr ? std::nullopt : parse_module_yml(*file, ignored);
  return manifest ? manifest->name : source.filename().native();
}

// By package, the parts of a source that it is installed from.
std::map<std::string, std::vector<fs::path>> find_packages(const fs::path& source) {
  std::map<std::string, std::vector<fs::path>> packages;
  const std::vector<fs::path> module_parts(kPartsOfModule.begin(), kPartsOfModule.end());
  if (is_present(source / "module.yml"))
    packages[package_of_module(name_of_v1_module(source))] = module_parts;
  for (const fs::path base : {"", "src"}) {
    for (const fs::path& entry : sorted_entries(source / base / "inmanta_plugins")) {
      packages[package_of_module(entry.filename())] = module_parts;
    }
    for (const fs::path& entry : sorted_entries(source / base)) {
      if (is_present(entry / "__init__.py") || entry.extension() == ".py") {
        packages[entry.stem()] = {base / entry.filename()};
      }
    }
  }
  return packages;
}

bool is_ignored(const fs::path& path, const fs::path& root) {
  return find_work_tree(root) &&
         Git(root).line_if_any({"check-ignore", "--no-index", "--", path}).has_value();
}

// Whether `place` is neither in the side's `source`, which may be a link out of its tree, nor
// another part of that tree. Two revisions share what git ignores, so that is no part of either.
bool is_installed(const fs::path& place, const fs::path& source, const ScratchCopy& copy,
                  bool shares_ignored) {
  const auto real = [&](const fs::path& path) -> fs::path {
    std::error_code ignored;
    return copy.mirror().original(fs::weakly_canonical(path, ignored).native());
  };
  const fs::path own = real(source);
  fs::path folder = real(place);
  for (; folder != copy.root() && folder != own; folder = folder.parent_path()) {
    if (!folder.has_relative_path() || is_tool_folder(folder)) return true;
  }
  return folder == copy.root() && shares_ignored && is_ignored(real(place), copy.root());
}

// A distribution may have another name than what it installs, as PyYAML has.
bool is_imported(const std::string& package, const Imports& imports) {
  if (imports.contains(package)) return true;
  std::set<fs::path> sites;
  for (const auto& [name, file] : imports) {
    sites.insert((file.stem() == "__init__" ? file.parent_path() : file).parent_path());
  }
  const auto is_description = [](std::string_view name) { return name.ends_with(".dist-info"); };
  for (const fs::path& site : sites) {
    for (const std::string& name : names_in(site, is_description)) {
      if (package_of_distribution(name.substr(0, name.find('-'))) != package) continue;
      const std::string record = read_bytes(site / name / "RECORD").value_or("");
      for (const absl::string_view line : absl::StrSplit(record, '\n')) {
        if (imports.contains(std::string(line.substr(0, line.find_first_of("/."))))) return true;
      }
    }
  }
  return false;
}

// floe stands in for these two, and follows their releases.
bool is_used(const std::string& package, const CompiledSide& side) {
  return package == "inmanta_core" || package == package_of_module("std") ||
         is_imported(package, *side.imports);
}

// A job may install what any folder from the project's up to the repository's asks for. A
// side that is in no repository cannot tell what that would be.
Requirements requirements_of_project(ScratchCopy& copy, const ScratchCopy& other) {
  if (!find_work_tree(other.root())) return read_requirements(copy.project(), copy.mirror());
  Requirements all;
  const fs::path root = copy.mirror().mirrored(copy.root());
  for (fs::path folder = copy.project();; folder = folder.parent_path()) {
    all.merge(read_requirements(folder, copy.mirror()));
    if (!is_within(folder.parent_path().native(), root.native())) return all;
  }
}

class Check {
 public:
  explicit Check(const CompiledSides& sides) : sides_(sides) {}

  void run() {
    for (const CompiledSide& side : sides_) check_submodules(side);
    ScratchCopy& left = *sides_[0].copy;
    ScratchCopy& right = *sides_[1].copy;
    std::vector<Folders> requirers;
    for (const Folders& source : find_sources(sides_)) {
      if (check_source(source)) requirers.push_back(source);
    }
    check_requirements(
        {requirements_of_project(left, right), requirements_of_project(right, left)});
    for (const auto& [first, second] : requirers) {
      check_requirements(
          {read_requirements(first, left.mirror()), read_requirements(second, right.mirror())});
    }
  }

 private:
  static void check_submodules(const CompiledSide& side) {
    for (const std::string& submodule : side.copy->changes().missing_submodules) {
      const auto overlaps = [&](const std::string& folder) {
        return is_within(submodule, folder) || is_within(folder, submodule);
      };
      if (std::ranges::any_of(side.copy->mirror().included(), overlaps)) {
        throw CommandError(
            fmt::format("`{}` has a commit of the submodule `{}` that this clone lacks", side.name,
                        submodule),
            "run `git submodule update --init`, and `git fetch` in the submodule");
      }
    }
  }

  // Returns whether a side imports from it.
  bool check_source(const Folders& source) {
    const auto original = [&](size_t side) {
      return sides_[side].copy->mirror().original(source[side].native());
    };
    const bool shares_ignored = original(0) == original(1);
    bool is_needed = false;
    for (const size_t number : {0, 1}) {
      const CompiledSide& side = sides_[number];
      for (const auto& [package, parts] : find_packages(source[number])) {
        const auto place = side.imports->find(package);
        is_needed |= place != side.imports->end();
        const auto is_same = [&](const fs::path& part) {
          return have_same_contents(source[0] / part, source[1] / part);
        };
        if (std::ranges::all_of(parts, is_same)) continue;
        own_packages_.insert(package);
        if (place == side.imports->end() ||
            !is_installed(place->second, source[number], *side.copy, shares_ignored))
          continue;
        const std::string folder = side.copy->unmirrored(source[number].native());
        throw CommandError(
            fmt::format("`{}` differs between the sides, but `{}` uses the copy of it in `{}`",
                        folder, side.name, side.copy->unmirrored(place->second.native())),
            fmt::format("run `pip install -e` on `{}`, or put a link in the copy's place, so that "
                        "each side uses its own",
                        folder));
      }
    }
    return is_needed;
  }

  void check_requirements(const std::array<Requirements, 2>& all) const {
    for (const size_t number : {1, 0}) {
      for (const auto& [package, wanted] : all[number]) {
        const auto [begin, end] = all[1 - number].equal_range(package);
        const auto is_same = [&versions = wanted.versions](const auto& entry) {
          return entry.second.versions == versions;
        };
        if (own_packages_.contains(package) || std::any_of(begin, end, is_same)) continue;
        // What only one side asks for matters if the other uses it all the same.
        const CompiledSide& other = sides_[1 - number];
        if (begin == end && !(wanted.is_pin() && is_used(package, other))) continue;
        if (wanted.may_be_tool && !is_used(package, other) && !is_used(package, sides_[number]))
          continue;
        throw CommandError(
            fmt::format(
                "`{}` requires `{}` in `{}` and `{}` {}, but both would use the same release",
                sides_[number].name, wanted.text, wanted.file, other.name,
                begin == end ? "does not" : "requires `" + begin->second.text + "`"),
            kDumpAdvice);
      }
    }
  }

  const CompiledSides& sides_;
  std::set<std::string> own_packages_;  // Each side has its own version of them.
};

}  // namespace

void refuse_hidden_changes(const CompiledSides& sides) { Check(sides).run(); }

}  // namespace floe
