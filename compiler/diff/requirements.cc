#include "compiler/diff/requirements.h"

#include <absl/strings/ascii.h>
#include <absl/strings/str_replace.h>
#include <absl/strings/str_split.h>
#include <absl/strings/strip.h>
#include <yaml-cpp/yaml.h>

#include <algorithm>
#include <set>
#include <vector>

#include "compiler/system/files.h"

namespace floe {
namespace {

namespace fs = std::filesystem;

std::vector<std::string> lines_of(const fs::path& file) {
  const std::string text = read_bytes(file).value_or("");
  return absl::StrSplit(
      absl::StrReplaceAll(absl::StripPrefix(text, "\xEF\xBB\xBF"), {{"\r", ""}, {"\\\n", " "}}),
      '\n');
}

class Reader {
 public:
  // As pip reads it.
  void read_list(const fs::path& file) {
    std::error_code missing;
    if (!seen_.insert(fs::canonical(file, missing)).second) return;
    for (const std::string& line : lines_of(file)) {
      const std::vector<std::string> words =
          absl::StrSplit(line, absl::ByAnyChar(" \t="), absl::SkipEmpty());
      const std::set<std::string_view> includes = {"-r", "-c", "--requirement", "--constraint"};
      if (words.size() > 1 && includes.contains(words.front())) {
        read_list(file.parent_path() / words[1]);
      } else {
        add(line, file, /*is_module=*/false);
      }
    }
  }

  void read_yaml(const fs::path& file) try {
    const YAML::Node manifest = YAML::Load(read_bytes(file).value_or(""));
    for (const auto& item : manifest["requires"]) {
      add(item.IsScalar() ? item.Scalar() : item.second.Scalar(), file, /*is_module=*/true);
    }
  } catch (const YAML::Exception&) {  // NOLINT(bugprone-empty-catch): the compile reports it.
  }

  void read_setup(const fs::path& file) {
    bool is_in_list = false;
    for (const std::string& line : lines_of(file)) {
      const bool goes_on = line.empty() || absl::ascii_isspace(line.front());
      is_in_list = goes_on ? is_in_list : line.starts_with("install_requires");
      if (is_in_list) add(goes_on ? line : line.substr(line.find('=') + 1), file, false);
    }
  }

  Requirements take() && { return std::move(found_); }

 private:
  void add(std::string text, const fs::path& file, bool is_module) {
    text.resize(std::min({text.find(" #"), text.find("\t#"), text.find(" --hash"), text.size()}));
    absl::StripAsciiWhitespace(&text);
    // An address names its package at the end, if at all.
    const size_t egg = text.find("#egg=");
    if (text.empty() || (egg == std::string::npos && !absl::ascii_isalnum(text.front()))) return;
    const size_t begin = egg == std::string::npos ? 0 : egg + 5;
    const size_t end = std::min(text.find_first_of(" \t<>=!~;[@(&", begin), text.size());
    std::string name =
        absl::StrReplaceAll(text.substr(begin, end - begin), {{"-", "_"}, {".", "_"}});
    absl::AsciiStrToLower(&name);
    const std::string bare(absl::StripPrefix(name, "inmanta_module_"));
    std::string versions = begin == 0 ? text.substr(end) : "@" + text;
    std::erase_if(versions, absl::ascii_isspace);
    found_.emplace(is_module || bare != name ? package_of_module(bare) : name,
                   Requirement{text, versions, file.filename()});
  }

  std::set<fs::path> seen_;
  Requirements found_;
};

}  // namespace

bool Requirement::is_pin() const {
  const std::string range = versions.substr(0, versions.find(';'));
  return range.find_first_of("<~!@") != std::string::npos || range.find("==") != std::string::npos;
}

std::string package_of_module(const std::string& name) { return "inmanta_plugins/" + name; }

Requirements read_requirements(const fs::path& folder) {
  Reader reader;
  reader.read_list(folder / "requirements.txt");
  reader.read_yaml(folder / "project.yml");
  reader.read_yaml(folder / "module.yml");
  reader.read_setup(folder / "setup.cfg");
  return std::move(reader).take();
}

}  // namespace floe
