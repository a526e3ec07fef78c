#include "compiler/diff/requirements.h"

#include <absl/strings/ascii.h>
#include <absl/strings/str_cat.h>
#include <absl/strings/str_replace.h>
#include <absl/strings/str_split.h>
#include <absl/strings/strip.h>
#include <yaml-cpp/yaml.h>

#include <algorithm>
#include <array>
#include <set>
#include <string_view>
#include <utility>
#include <vector>

#include "compiler/diff/toml_requirements.h"
#include "compiler/system/files.h"
#include "model/secret_name.h"

namespace floe {
namespace {

namespace fs = std::filesystem;

constexpr size_t kNowhere = std::string::npos;
constexpr std::array kArchives = {".whl", ".tar.gz", ".zip"};

// What follows the flag, if the line begins with one of its two spellings.
std::string after_flag(const std::string& line, std::string_view letter, std::string_view word) {
  if (!line.starts_with(letter) && !line.starts_with(word)) return "";
  const size_t end = line.starts_with(letter) ? letter.size() : word.size();
  return line.substr(std::min(line.find_first_not_of(" \t=", end), line.size()));
}

std::string without_remarks(std::string text) {
  text.resize(std::min({text.find(" #"), text.find("\t#"), text.find(" --hash"), text.size()}));
  absl::StripAsciiWhitespace(&text);
  return text.starts_with('#') ? "" : text;
}

std::string without_credentials(std::string text) {
  for (size_t at = 0; (at = text.find("://", at)) != kNowhere;) {
    at += 3;
    const size_t end = text.substr(at, text.find('/', at) - at).rfind('@');
    if (end != kNowhere && text.compare(at, end, "git") != 0) text.replace(at, end, kMask);
  }
  return text;
}

// Only a build would tell for certain. Of an archive that has just a version, the folder will do.
std::string name_in_address(const std::string& address) {
  if (const size_t egg = address.find("#egg="); egg != kNowhere) {
    const std::string rest = address.substr(egg + 5);
    return rest.substr(0, rest.find_first_of(" &[;="));
  }
  std::string path = address.substr(0, address.find_first_of(" #?;["));
  const size_t scheme = path.find("://");
  const size_t revision = path.find('@', path.find('/', scheme == kNowhere ? 0 : scheme + 3));
  path.resize(std::min(revision, path.size()));
  std::string file(absl::StripSuffix(path.substr(path.rfind('/') + 1), ".git"));
  for (size_t at = 0; at < file.size(); ++at) {
    const bool begins_word = at == 0 || file[at - 1] == '-';
    if (begins_word && absl::ascii_isdigit(file[at + (file[at] == 'v' ? 1 : 0)])) {
      return at == 0 ? path.substr(0, path.rfind('/')) : file.substr(0, at - 1);
    }
  }
  return file;
}

class Reader {
 public:
  Reader(fs::path folder, Mirror& mirror) : folder_(std::move(folder)), mirror_(mirror) {}

  Requirements read() && {
    read_list(folder_ / "requirements.txt");
    for (const char* name : {"project.yml", "module.yml"}) read_yaml(folder_ / name);
    read_setup(folder_ / "setup.cfg");
    may_be_tool_ = true;
    for (const char* name : {"constraints.txt", "requirements.lock"}) read_list(folder_ / name);
    for (const char* name : {"pyproject.toml", "Pipfile"}) read_toml(folder_ / name);
    for (const char* name : {"uv.lock", "poetry.lock", "pdm.lock", "pylock.toml"}) {
      read_lock(folder_ / name);
    }
    read_pipenv_lock(folder_ / "Pipfile.lock");
    return std::move(found_);
  }

 private:
  std::string text_of(const fs::path& file) {
    const fs::path own =
        mirror_.provide(file.native(), Mirror::Access::kRead, /*follows_link=*/true).value_or(file);
    std::error_code missing;
    if (!seen_.insert(fs::canonical(own, missing)).second) return "";
    const std::string text = read_bytes(own).value_or("");
    return absl::StrReplaceAll(absl::StripPrefix(text, "\xEF\xBB\xBF"), {{"\r", ""}});
  }

  std::vector<std::string> lines_of(const fs::path& file) {
    return absl::StrSplit(absl::StrReplaceAll(text_of(file), {{"\\\n", " "}}), '\n');
  }

  // As pip reads it.
  void read_list(const fs::path& file) {
    for (const std::string& whole : lines_of(file)) {
      const std::string line = without_remarks(whole);
      const std::string included =
          after_flag(line, "-r", "--requirement") + after_flag(line, "-c", "--constraint");
      if (included.empty()) {
        const std::string editable = after_flag(line, "-e", "--editable");
        add_line(editable.empty() ? line : editable, file);
      } else {
        read_list(file.parent_path() / included);
      }
    }
  }

  void read_yaml(const fs::path& file) try {
    const YAML::Node manifest = YAML::Load(text_of(file));
    for (const auto& item : manifest["requires"]) {
      add_line(item.IsScalar() ? item.Scalar() : item.second.Scalar(), file, /*is_module=*/true);
    }
  } catch (const YAML::Exception&) {  // NOLINT(bugprone-empty-catch): the compile reports it.
  }

  void read_setup(const fs::path& file) {
    bool is_in_list = false;
    for (const std::string& line : lines_of(file)) {
      const bool goes_on = line.empty() || absl::ascii_isspace(line.front());
      is_in_list = goes_on ? is_in_list : line.starts_with("install_requires");
      if (is_in_list) add_line(goes_on ? line : line.substr(line.find('=') + 1), file);
    }
  }

  void read_toml(const fs::path& file) {
    const TomlRequirements manifest = read_toml_manifest(text_of(file));
    for (const std::string& line : manifest.lines) add_line(line, file);
    for (const auto& [name, versions] : manifest.packages) {
      const bool is_pin = !versions.starts_with('*') && !versions.starts_with('>');
      add(name, absl::StrCat(name, " = ", versions), (is_pin ? "@" : "") + versions, file);
    }
  }

  void read_lock(const fs::path& file) {
    for (const auto& [name, versions] : read_toml_lock(text_of(file)).packages) {
      add_locked(name, "==" + versions, file);
    }
  }

  void read_pipenv_lock(const fs::path& file) try {
    const YAML::Node lock = YAML::Load(text_of(file));
    for (const auto& entry : lock["default"]) {
      const YAML::Node& locked = entry.second;
      add_locked(
          entry.first.Scalar(),
          locked["ref"] ? "@" + locked["ref"].Scalar() : locked["version"].as<std::string>(""),
          file);
    }
  } catch (const YAML::Exception&) {  // NOLINT(bugprone-empty-catch): no installer takes it.
  }

  void add_locked(const std::string& name, const std::string& versions, const fs::path& file) {
    add(name, name + versions, versions, file);
  }

  void add_line(const std::string& line, const fs::path& file, bool is_module = false) {
    const std::string text = without_remarks(line);
    if (text.empty() || text.starts_with('-')) return;
    const std::string name = text.substr(0, text.find_first_of(" \t<>=!~;[@(&"));
    const auto is_archive = [&](const char* suffix) { return name.ends_with(suffix); };
    if (name.find("://") != kNowhere || std::ranges::any_of(kArchives, is_archive)) {
      add(name_in_address(text), text, "@" + text, file);
    } else if (absl::ascii_isalnum(text.front())) {
      add(is_module ? "inmanta-module-" + name : name, text, text.substr(name.size()), file);
    }
  }

  void add(const std::string& name, const std::string& text, std::string versions,
           const fs::path& file) {
    std::erase_if(versions, absl::ascii_isspace);
    found_.emplace(package_of_distribution(name),
                   Requirement{without_credentials(text), versions, file.filename(), may_be_tool_});
  }

  fs::path folder_;
  Mirror& mirror_;
  bool may_be_tool_ = false;
  std::set<fs::path> seen_;
  Requirements found_;
};

}  // namespace

bool Requirement::is_pin() const {
  const std::string range = versions.substr(0, versions.find(';'));
  return range.find_first_of("<~!@") != kNowhere || range.find("==") != kNowhere;
}

std::string package_of_module(const std::string& name) { return "inmanta_plugins/" + name; }

std::string package_of_distribution(const std::string& name) {
  const std::string plain =
      absl::AsciiStrToLower(absl::StrReplaceAll(name, {{"-", "_"}, {".", "_"}}));
  const std::string bare(absl::StripPrefix(plain, "inmanta_module_"));
  return bare == plain ? plain : package_of_module(bare);
}

Requirements read_requirements(const fs::path& folder, Mirror& mirror) {
  return Reader(folder, mirror).read();
}

}  // namespace floe
