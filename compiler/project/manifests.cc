#include "compiler/project/manifests.h"

#include <yaml-cpp/yaml.h>

#include <algorithm>
#include <deque>
#include <iterator>
#include <string_view>
#include <utility>

#include "absl/strings/str_split.h"
#include "compiler/diagnostics/encoding.h"
#include "compiler/project/settings.h"

namespace floe {
namespace {

// YAML forbids indenting with tabs. One space for each keeps every offset as it is.
std::string indented_with_spaces(std::string text) {
  bool is_indent = true;
  for (char& c : text) {
    if (is_indent && c == '\t') c = ' ';
    is_indent = c == '\n' || (is_indent && c == ' ');
  }
  return text;
}

YAML::Node parse_yaml(const std::string& text) {
  try {
    return YAML::Load(indented_with_spaces(text));
  } catch (const YAML::Exception&) {
    return YAML::Load(text);  // A tab may also begin a line of a longer text.
  }
}

// As in PyYAML, the last of several equal keys counts, and then the first of the mappings that `<<`
// merges in, which yaml-cpp leaves to its caller. libfyaml merges, but refuses equal keys.
std::optional<YAML::Node> find(const YAML::Node& root, const std::string& key) {
  std::vector<YAML::Node> visited;
  for (std::deque<YAML::Node> stack = {root}; !stack.empty();) {
    const YAML::Node node = stack.front();
    stack.pop_front();
    if (std::ranges::any_of(visited, [&](const YAML::Node& other) { return other.is(node); }))
      continue;
    visited.push_back(node);
    std::optional<YAML::Node> value;
    std::deque<YAML::Node> items;
    for (const auto& entry : node) {
      if (node.IsSequence()) {
        items.push_front(entry);
      } else if (entry.first.Scalar() == key) {
        value.emplace(entry.second);
      } else if (entry.first.Scalar() == "<<") {
        items.push_back(entry.second);
      }
    }
    if (value) return value;
    std::ranges::copy(items, std::front_inserter(stack));
  }
  return std::nullopt;
}

// A YAML file whose top level is a mapping. Reading a value of the wrong shape is a located error.
class YamlFile {
 public:
  YamlFile(const SourceFile& file, Fault fault, Diagnostics& diagnostics)
      : file_(file), fault_(fault), diagnostics_(diagnostics) {}

  bool load() {
    if (!check_utf8(file_, fault_, diagnostics_)) return false;
    try {
      root_ = parse_yaml(file_.text);
    } catch (const YAML::Exception& exception) {
      // That is yaml-cpp's word for reaching its own limit.
      const bool is_too_deep = exception.msg == YAML::ErrorMsg::BAD_FILE;
      error(span_at(exception.mark, 1), "`" + file_.path + "` is not valid YAML")
          .with_label(is_too_deep ? "it is nested too deeply" : exception.msg);
      return false;
    }
    if (root_.IsMap()) return true;
    error(span_of(root_),
          "`" + file_.path + "` must hold keys with values, such as `name: example`");
    return false;
  }

  // Null if there is none.
  [[nodiscard]] YAML::Node get(const std::string& key) const {
    return find(root_, key).value_or(YAML::Node());
  }

  std::string required_string(const std::string& key) {
    const YAML::Node value = get(key);
    if (value.IsNull()) {
      error({file_.base, file_.base}, "`" + file_.path + "` has no `" + key + "`")
          .with_help("add a line `" + key + ": ...`");
    } else if (!value.IsScalar()) {
      error(span_of(value), "`" + key + "` must be a string");
    }
    return value.Scalar();
  }

  // The scalars in the list `value`, which is that of `key`.
  std::vector<YAML::Node> strings(const YAML::Node& value, const std::string& key) {
    std::vector<YAML::Node> items;
    if (value.IsNull()) return items;
    if (!value.IsSequence()) {
      error(span_of(value), "`" + key + "` must be a list")
          .with_help("put each item on a line of its own, after `- `");
      return items;
    }
    for (const YAML::Node& item : value) {
      if (item.IsScalar()) {
        items.push_back(item);
      } else {
        error(span_of(item), "each item of `" + key + "` must be a string");
      }
    }
    return items;
  }

  // YAML gives only where a node starts. A scalar that is written as it reads gets its full extent.
  [[nodiscard]] Span span_of(const YAML::Node& node) const {
    const Span start = span_at(node.Mark(), 1);
    const std::string_view rest = file_.text_from(start.begin);
    const uint32_t quote = rest.starts_with('"') || rest.starts_with('\'') ? 1 : 0;
    if (!node.IsScalar() || !rest.substr(quote).starts_with(node.Scalar())) return start;
    return {start.begin + quote, static_cast<uint32_t>(start.begin + quote + node.Scalar().size())};
  }

  Diagnostic& error(Span span, std::string message) {
    has_errors_ = true;
    return diagnostics_.error(fault_, span, std::move(message));
  }
  [[nodiscard]] bool has_errors() const { return has_errors_; }

 private:
  [[nodiscard]] Span span_at(const YAML::Mark& mark, uint32_t size) const {
    const auto end = static_cast<uint32_t>(file_.text.size());
    const uint32_t begin = std::min<uint32_t>(std::max(mark.pos, 0), end);
    return {file_.base + begin, file_.base + std::min(begin + size, end)};
  }

  const SourceFile& file_;
  Fault fault_;
  Diagnostics& diagnostics_;
  YAML::Node root_;
  bool has_errors_ = false;
};

std::optional<PolicyRule> parse_rule(const std::string& text, Span span) {
  const std::vector<std::string> words =
      absl::StrSplit(text, absl::ByAnyChar(" \t\n"), absl::SkipEmpty());
  if (words.size() != 3 || words[1] != "before") return std::nullopt;
  const std::vector<std::string> first = absl::StrSplit(words[0], '.');
  const std::vector<std::string> then = absl::StrSplit(words[2], '.');
  for (const auto* parts : {&first, &then}) {
    if (parts->size() != 2 || parts->front().empty() || parts->back().empty()) return std::nullopt;
  }
  return PolicyRule{span, first[0], first[1], then[0], then[1]};
}

}  // namespace

std::optional<ProjectManifest> parse_project_yml(const SourceFile& file, Diagnostics& diagnostics) {
  YamlFile yaml(file, Fault::kManifest, diagnostics);
  if (!yaml.load()) return std::nullopt;
  yaml.required_string("name");

  ProjectManifest manifest;
  const YAML::Node folders = yaml.get("modulepath");
  for (const YAML::Node& folder : folders.IsScalar() ? std::vector<YAML::Node>(1, folders)
                                                     : yaml.strings(folders, "modulepath")) {
    manifest.module_path.push_back(folder.Scalar());
  }
  const std::string policy = "relation_precedence_policy";
  for (const YAML::Node& text : yaml.strings(yaml.get(policy), policy)) {
    if (std::optional<PolicyRule> rule = parse_rule(text.Scalar(), yaml.span_of(text))) {
      manifest.policy.push_back(*std::move(rule));
    } else {
      yaml.error(yaml.span_of(text), "this is not a precedence rule")
          .with_help("a rule reads `module::Entity.relation before module::Entity.relation`");
    }
  }
  if (yaml.has_errors()) return std::nullopt;
  return manifest;
}

std::optional<ModuleManifest> parse_module_yml(const SourceFile& file, Diagnostics& diagnostics) {
  YamlFile yaml(file, Fault::kInvalidModule, diagnostics);
  if (!yaml.load()) return std::nullopt;
  ModuleManifest manifest{.name = yaml.required_string("name"),
                          .name_span = yaml.span_of(yaml.get("name")),
                          .is_deprecated = yaml.get("deprecated").as<bool>(false)};
  yaml.required_string("version");
  yaml.required_string("license");
  if (yaml.has_errors()) return std::nullopt;
  return manifest;
}

ModuleManifest parse_setup_cfg(const SourceFile& file) {
  ModuleManifest manifest;
  manifest.is_deprecated = means_true(find_setting(file.text, "[metadata]", "deprecated"));
  return manifest;
}

}  // namespace floe
