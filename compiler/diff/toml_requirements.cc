#include "compiler/diff/toml_requirements.h"

// Release 3.3 asserts on some malformed tables, just before it reports them as errors.
#define TOML_ASSERT(condition) static_cast<void>(0)
#include <absl/strings/match.h>
#include <absl/strings/str_cat.h>
#include <toml++/toml.h>

namespace floe {
namespace {

using Place = toml::node_view<const toml::node>;

toml::table parse(std::string_view text) try {
  return toml::parse(text);
} catch (const toml::parse_error&) {
  return {};
}

// All its strings in the order of their keys, which tells two revisions of a value apart.
std::string text_of(Place place) {
  std::string text = place.value_or(std::string());
  const auto append = [&](const std::string& part) {
    absl::StrAppend(&text, text.empty() ? "" : ", ", part);
  };
  if (const toml::table* table = place.as_table()) {
    for (const auto& [key, value] : *table) {
      append(std::string(key) + "=" + text_of(Place(value)));
    }
  } else if (const toml::array* array = place.as_array()) {
    for (const toml::node& item : *array) append(text_of(Place(item)));
  }
  return text;
}

// `path` has the keys that lead to the table, each after a dot.
void collect(const toml::table& table, const std::string& path, TomlRequirements& found) {
  const bool has_key_for_each_package =
      path == ".packages" || path == ".tool.uv.sources" ||
      (path.starts_with(".tool.poetry") && path.ends_with(".dependencies"));
  const bool has_groups = path.ends_with("dependencies") || path == ".dependency-groups";
  for (const auto& [key, value] : table) {
    if (has_key_for_each_package) {
      found.packages.push_back({std::string(key), text_of(Place(value))});
    } else if (const toml::table* inner = value.as_table()) {
      collect(*inner, path + "." + std::string(key), found);
    } else if (value.is_array() && (has_groups || key.str().ends_with("dependencies"))) {
      for (const toml::node& line : *value.as_array()) {
        found.lines.push_back(line.value_or(std::string()));
      }
    }
  }
}

bool is_local(Place package) {
  const Place source = package["source"];
  return package["directory"] ||
         (source && !absl::StrContains(text_of(source), "://") && !source["resolved_reference"]);
}

// Empty for a package from an index, whose address changes nothing.
std::string origin_of(Place package) {
  const Place source = package["source"];
  const bool is_from_index = source["registry"] || source["type"] == "legacy";
  return text_of(is_from_index ? Place() : source) + text_of(package["vcs"]) +
         text_of(package["revision"]);
}

}  // namespace

TomlRequirements read_toml_manifest(std::string_view text) {
  TomlRequirements found;
  collect(parse(text), "", found);
  return found;
}

TomlRequirements read_toml_lock(std::string_view text) {
  TomlRequirements found;
  const toml::table lock = parse(text);
  for (const char* key : {"package", "packages"}) {
    if (!lock[key].is_array()) continue;
    for (const toml::node& entry : *lock[key].as_array()) {
      const Place package(entry);
      if (is_local(package)) continue;
      const std::string origin = origin_of(package);
      found.packages.push_back(
          {text_of(package["name"]),
           absl::StrCat(text_of(package["version"]), origin.empty() ? "" : " from ", origin)});
    }
  }
  return found;
}

}  // namespace floe
