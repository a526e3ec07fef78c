#pragma once

#include <absl/container/flat_hash_map.h>

#include <cstdint>
#include <filesystem>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "compiler/module_code/code_file.h"
#include "compiler/types/signature.h"

namespace floe {

// A class at the top level of a file, as far as an export would care.
struct PythonClass {
  // The arguments of `@resource`. One that is no literal has no text.
  struct Resource {
    CodeName entity;
    CodeName id_attribute;
    CodeName agent;  // A path, such as `host.name`.
  };

  std::vector<std::string> bases;  // By their dotted names.
  std::vector<CodeName> fields;
  std::vector<std::string> computed_fields;  // The fields that `get_NAME` or `map` gives.
  bool may_compute_any = false;              // It does what only running it would reveal.
  std::vector<Resource> resources;
};

// What one file of a module's Python says by itself. In its annotations, a name with a dot is one
// that the file imports. ModuleCode follows those, and takes the `Context` out of each signature.
struct PythonFile : CodeFile {
  // A plugin has no signature here if a decorator or a second definition may change it.
  std::map<std::string, std::optional<PluginSignature>> plugins;
  bool may_make_plugins = false;  // Others than those, in any file of its module.
  absl::flat_hash_map<std::string, Annotation> types;  // What its names mean as annotations.
  std::map<std::string, PythonClass> classes;
};

// A place where Python code may mean a name of the model.
struct Mention {
  enum class Kind : uint8_t {
    kQualified,  // In a string, as the last part of `full_name`. This one is certain.
    kString,     // In a string that is only a name or a path, as in `fields`.
    kAttribute,  // After a dot, on an object of any type.
    kDeclared,   // As a dataclass or its field, as a keyword, or after the `get_` of a method.
    kProbe,      // As the name that `getattr` or `hasattr` asks for.
  };

  Kind kind = Kind::kString;
  FilePlace place;
  std::string full_name;
};

}  // namespace floe
