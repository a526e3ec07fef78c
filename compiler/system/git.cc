#include "compiler/system/git.h"

#include <absl/strings/ascii.h>
#include <absl/strings/str_split.h>

#include <system_error>
#include <utility>

#include "compiler/system/command_error.h"

namespace floe {
namespace {

namespace fs = std::filesystem;

std::string first_line(const std::string& text) { return text.substr(0, text.find('\n')); }

}  // namespace

std::optional<fs::path> find_work_tree(fs::path folder) {
  for (std::error_code ignored; !fs::exists(folder / ".git", ignored);
       folder = folder.parent_path()) {
    if (folder == folder.root_path()) return std::nullopt;
  }
  return folder;
}

Git::Git(fs::path folder)
    : child_{.words = {"git"}, .folder = std::move(folder), .keeps_errors_apart = true} {
  // With these, an index of floe's own is whole, and nothing is written beside the real one.
  for (const char* setting :
       {"core.hooksPath=/dev/null", "core.fsmonitor=", "core.splitIndex=false",
        "core.sparseCheckout=false", "index.sparse=false", "submodule.recurse=false",
        "diff.autoRefreshIndex=true", "core.ignoreStat=false"}) {
    child_.add({"-c", setting});
  }
  // A hook gets these for the folder in which it starts, and for the commit that is being made.
  for (const char* name : {"GIT_DIR", "GIT_WORK_TREE", "GIT_COMMON_DIR", "GIT_INDEX_FILE",
                           "GIT_PREFIX", "GIT_IMPLICIT_WORK_TREE"}) {
    child_.variables[name] = std::nullopt;
  }
  child_.variables["GIT_OPTIONAL_LOCKS"] = "0";
}

Git Git::with(const std::string& variable, std::optional<std::string> value) const {
  Git other = *this;
  other.child_.variables[variable] = std::move(value);
  return other;
}

ChildResult Git::attempt(const Words& words, const Words& input_records) const {
  Child child = child_;
  child.add(words);
  std::string& input = child.input.emplace();
  for (const std::string& record : input_records) input.append(record).push_back('\0');
  return run_child(child);
}

std::string Git::output_of(ChildResult result, const Words& words) const {
  if (result.succeeded()) return std::move(result.output);
  absl::StripTrailingAsciiWhitespace(&result.errors);
  throw CommandError("`git " + words.front() + "` failed in `" + child_.folder.string() +
                     "`: " + result.errors);
}

void Git::run(const Words& words, const Words& input_records) const {
  std::ignore = output_of(attempt(words, input_records), words);
}

std::string Git::line(const Words& words) const {
  return first_line(output_of(attempt(words), words));
}

Git::Words Git::records(const Words& words) const {
  return absl::StrSplit(output_of(attempt(words), words), absl::ByChar('\0'), absl::SkipEmpty());
}

std::optional<std::string> Git::line_if_any(const Words& words) const {
  ChildResult result = attempt(words);
  if (result.status == 1) return std::nullopt;
  return first_line(output_of(std::move(result), words));
}

bool Git::has_object(const std::string& id) const {
  return attempt({"cat-file", "-e", id}).succeeded();
}

}  // namespace floe
