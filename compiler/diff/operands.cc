#include "compiler/diff/operands.h"

#include <absl/strings/str_join.h>
#include <fmt/core.h>

#include <algorithm>
#include <utility>

#include "compiler/project/project.h"
#include "compiler/system/command_error.h"
#include "compiler/system/files.h"
#include "compiler/system/folders.h"
#include "compiler/system/git.h"

namespace floe {
namespace {

namespace fs = std::filesystem;

constexpr const char* kFetchAdvice =
    "a shallow clone may lack it: `git fetch --unshallow` gets the history";

// A project's folder, or a lone model file.
bool is_compilable(const fs::path& path) {
  return is_folder(path) ? is_present(path / kProjectFile)
                         : is_present(path) && path.extension() == ".cf";
}

bool is_file(const fs::path& path) { return is_present(path) && !is_folder(path); }

// The projects that git knows, without any inside another, such as a module's examples.
std::vector<fs::path> find_projects_below(const fs::path& folder) {
  if (!find_work_tree(folder)) return {};
  std::vector<fs::path> projects;
  for (const std::string& file :
       Git(folder).records({"ls-files", "-z", "--cached", "--others", "--exclude-standard",
                            ":(glob)**/project.yml"})) {
    if (is_present(folder / file)) projects.push_back((folder / file).parent_path());
  }
  std::ranges::sort(projects);
  std::vector<fs::path> outermost;
  for (const fs::path& project : projects) {
    if (outermost.empty() || !is_within(project.native(), outermost.back().native())) {
      outermost.push_back(project);
    }
  }
  return outermost;
}

// The project that holds the folder, or else the only one that the folder holds.
fs::path find_project_at(const std::string& name) {
  const fs::path folder = fs::canonical(name);
  for (fs::path outer = folder; outer != outer.root_path(); outer = outer.parent_path()) {
    if (is_present(outer / kProjectFile)) return outer;
  }
  const std::vector<fs::path> projects = find_projects_below(folder);
  if (projects.size() == 1) return projects.front();
  if (projects.empty()) {
    throw CommandError(fmt::format("`{}` is not a project: it has no `project.yml`", name));
  }
  std::vector<std::string> names;
  names.reserve(projects.size());
  for (const fs::path& project : projects) names.push_back(fs::relative(project));
  throw CommandError(
      fmt::format("`{}` holds several projects: {}", name, absl::StrJoin(names, ", ")),
      "name one of them as the last argument");
}

Operand in_working_tree(const std::string& name) {
  if (is_folder(name)) return {name, Original{find_project_at(name)}};
  if (!is_compilable(name)) throw CommandError(fmt::format("`{}` is no project", name));
  return {name, Original{fs::canonical(fs::absolute(name).parent_path())},
          fs::path(name).filename()};
}

// The id of the object.
std::optional<std::string> find_revision(const fs::path& folder, const std::string& name,
                                         const char* type) {
  if (!find_work_tree(folder)) return std::nullopt;
  return Git(folder).line_if_any(
      {"rev-parse", "--verify", "--quiet", "--end-of-options", name + "^{" + type + "}"});
}

std::string require_revision(const fs::path& folder, const std::string& name, const char* type) {
  if (std::optional<std::string> id = find_revision(folder, name, type)) return *std::move(id);
  if (!find_work_tree(folder)) {
    throw CommandError(fmt::format("`{}` is no file or folder, and `{}` is in no git repository",
                                   name, folder.string()));
  }
  if (name == "HEAD") throw CommandError("the repository has no commit yet to compare with");
  throw CommandError(
      fmt::format("`{}` is no file or folder, and no revision of this project", name),
      kFetchAdvice);
}

// `place` is the project in the working tree.
Operand at_revision(Operand place, const std::string& name, const std::string& revision) {
  Original& original = place.original.value();
  const std::string tree = require_revision(original.folder, revision, "tree");
  const fs::path path = fs::relative(original.folder, original.root()) / place.lone_file;
  // A project that git ignores would be the same in every revision.
  if (Git(original.root())
          .records({"ls-tree", "-z", tree, "--", ":(literal)" + path.lexically_normal().string()})
          .empty()) {
    throw CommandError(fmt::format("`{}` has no project in `{}`", name, original.folder.string()),
                       "if it has moved, check that revision out with `git worktree add`, and "
                       "compare the two folders");
  }
  original.tree = tree;
  place.name = name;
  return place;
}

// As `A..B` and `A...B`, but not `../B`.
bool is_range(const std::string& word) {
  return word.find("..") != std::string::npos && word.find("../") == std::string::npos &&
         !is_present(word);
}

std::array<Operand, 2> find_range(const std::string& range, const Operand& place) {
  const size_t dots = range.find("..");
  const bool is_from_fork = range.substr(dots).starts_with("...");
  const auto or_head = [](const std::string& name) { return name.empty() ? "HEAD" : name; };
  const std::string first = or_head(range.substr(0, dots));
  const std::string last = or_head(range.substr(dots + (is_from_fork ? 3 : 2)));
  std::optional<std::string> start = first;
  if (is_from_fork) {
    const fs::path& folder = place.original.value().folder;
    start = Git(folder).line_if_any({"merge-base", require_revision(folder, first, "commit"),
                                     require_revision(folder, last, "commit")});
  }
  if (!start) {
    throw CommandError(fmt::format("`{}` and `{}` have no common ancestor", first, last),
                       kFetchAdvice);
  }
  return {at_revision(place, first, *start), at_revision(place, last, last)};
}

// A branch may have the name of a folder that is no project.
bool is_revision(const std::string& word) {
  return !is_present(word) || (is_folder(word) && !is_compilable(word) &&
                               find_revision(fs::current_path(), word, "tree"));
}

// Taking a branch for the project of its name would compare that project with itself.
void require_one_meaning(const std::string& word) {
  if (!word.starts_with('.') && !word.starts_with('/') && is_present(word) && !is_revision(word) &&
      find_work_tree(fs::current_path()) &&
      Git(fs::current_path()).has_object(word + "^{commit}")) {
    throw CommandError(
        fmt::format("`{}` is both a revision and a path", word),
        fmt::format("write `{0}~0` for the revision, or `./{0}` for the path", word));
  }
}

// Both paths are canonical.
bool is_tracked_beside(const fs::path& other, const fs::path& project) {
  const std::optional<fs::path> root = find_work_tree(project);
  return root && is_folder(other) && find_work_tree(other) == root &&
         !Git(other).records({"ls-files", "-z", "--", kProjectFile}).empty();
}

// The project whose revision is meant beside `other`. It is the current one, unless there is none,
// or `other` lies inside it or has revisions of its own in the same repository.
Operand find_place(const std::string& other) {
  const absl::StatusOr<fs::path> current = find_project_root({});
  const bool is_other =
      (is_compilable(other) || (is_folder(other) && !is_revision(other))) &&
      (!current.ok() || is_within(fs::canonical(other).native(), current->native()) ||
       is_tracked_beside(fs::canonical(other), *current));
  return in_working_tree(is_other ? other : ".");
}

Operand find_operand(const std::string& word, const std::string& other) {
  if (is_revision(word)) return at_revision(find_place(other), word, word);
  if (is_file(word) && !is_compilable(word)) return {word};
  // Between two folders, a guess could compare a project with itself.
  if (!is_compilable(word) && word != "." && !is_revision(other)) {
    throw CommandError(fmt::format("`{}` is not a project: it has no `project.yml`", word));
  }
  return in_working_tree(word);
}

}  // namespace

std::array<Operand, 2> find_operands(std::vector<std::string> words) {
  if (words.empty()) words.emplace_back(".");
  const std::string first = words.front();
  if (is_range(first) && words.size() <= 2) {
    return find_range(first, in_working_tree(words.size() == 2 ? words.back() : "."));
  }
  if (words.size() == 3) {
    const Operand place = in_working_tree(words.back());
    return {at_revision(place, first, first), at_revision(place, words[1], words[1])};
  }
  std::ranges::for_each(words, require_one_meaning);
  if (words.size() == 1 && !is_revision(first) && (is_folder(first) || is_compilable(first))) {
    const Operand place = in_working_tree(first);
    return {at_revision(place, "HEAD", "HEAD"), place};
  }
  const std::string second = words.size() == 2 ? words.back() : ".";
  std::array operands = {find_operand(first, second), find_operand(second, first)};
  if (auto& [left, right] = operands; left.original && right.original) {
    left.original->twin_root = right.original->root();
    right.original->twin_root = left.original->root();
  }
  return operands;
}

}  // namespace floe
