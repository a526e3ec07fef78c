#include "compiler/diff/shared_environment.h"

#include <fmt/core.h>

#include <algorithm>
#include <set>
#include <system_error>
#include <utility>
#include <vector>

#include "compiler/diff/requirements.h"
#include "compiler/system/command_error.h"
#include "compiler/system/files.h"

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
    if (std::ranges::any_of(places, is_source)) sources.push_back(places);
  }
  return sources;
}

// By package, the parts of a source that it is installed from.
std::map<std::string, std::vector<fs::path>> find_packages(const fs::path& source) {
  std::map<std::string, std::vector<fs::path>> packages;
  const std::vector<fs::path> module_parts(kPartsOfModule.begin(), kPartsOfModule.end());
  if (is_present(source / "module.yml"))
    packages[package_of_module(source.filename())] = module_parts;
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

// Whether `place` is neither in the side's tree nor in its `source`, which may be a link out of it.
bool is_installed(const fs::path& place, const fs::path& source, const ScratchCopy& copy) {
  const auto real = [&](const fs::path& path) -> fs::path {
    std::error_code ignored;
    return copy.mirror().original(fs::weakly_canonical(path, ignored).native());
  };
  const fs::path own = real(source);
  for (fs::path folder = real(place); folder != copy.root() && folder != own;
       folder = folder.parent_path()) {
    if (!folder.has_relative_path() || is_tool_folder(folder)) return true;
  }
  return false;
}

class Check {
 public:
  explicit Check(const CompiledSides& sides) : sides_(sides) {}

  void run() {
    for (const CompiledSide& side : sides_) check_submodules(side);
    std::vector<Folders> requirers = {{sides_[0].copy->project(), sides_[1].copy->project()}};
    for (const Folders& source : find_sources(sides_)) {
      if (check_source(source)) requirers.push_back(source);
    }
    for (const Folders& folders : requirers) check_requirements(folders);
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
    bool is_imported = false;
    for (const size_t number : {0, 1}) {
      const CompiledSide& side = sides_[number];
      for (const auto& [package, parts] : find_packages(source[number])) {
        const auto place = side.imports->find(package);
        is_imported |= place != side.imports->end();
        const auto is_same = [&](const fs::path& part) {
          return have_same_contents(source[0] / part, source[1] / part);
        };
        if (std::ranges::all_of(parts, is_same)) continue;
        own_packages_.insert(package);
        if (place == side.imports->end() ||
            !is_installed(place->second, source[number], *side.copy))
          continue;
        const std::string folder = side.copy->unmirrored(source[number].native());
        throw CommandError(
            fmt::format("`{}` differs between the sides, but `{}` uses the copy of it in `{}`",
                        folder, side.name, side.copy->unmirrored(place->second.native())),
            fmt::format("run `pip install -e` on `{}`, so that each side uses its own", folder));
      }
    }
    return is_imported;
  }

  void check_requirements(const Folders& folders) const {
    const std::array all = {read_requirements(folders[0]), read_requirements(folders[1])};
    for (const size_t number : {1, 0}) {
      for (const auto& [package, wanted] : all[number]) {
        const auto [begin, end] = all[1 - number].equal_range(package);
        const auto is_same = [&versions = wanted.versions](const auto& entry) {
          return entry.second.versions == versions;
        };
        if (own_packages_.contains(package) || std::any_of(begin, end, is_same)) continue;
        // What only one side asks for matters if the other uses it all the same.
        const CompiledSide& other = sides_[1 - number];
        if (begin == end && !(wanted.is_pin() && other.imports->contains(package))) continue;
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
