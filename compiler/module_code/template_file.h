#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "compiler/module_code/code_file.h"

namespace floe {

// One thing that a template does with a name. It refers to earlier steps of its body by index.
struct TemplateStep {
  enum class Kind : uint8_t {
    kVariable,   // Reads `name` from the scope of the call.
    kGlobal,     // The same, but Jinja has a value of that name.
    kParameter,  // Reads the macro's parameter `name`.
    kAttribute,  // Reads `name` of the operand.
    kItem,       // Takes any item of the operand.
    kFilter,     // Applies the filter `name`, which is none of Jinja's own.
    kUse,        // Fails if the operand is undefined.
    kInclude,    // Renders the template `name`, which also sees the bindings.
    kExtend,     // The same, but any part of it may be replaced.
    kImport,     // Loads the template `name`, which sees no variables.
    kMacro,      // Calls the macro `name` of `file`.
  };
  // A local variable or an argument. A positional one has no name.
  struct Binding {
    std::string name;
    std::optional<uint32_t> value;
  };

  Kind kind = Kind::kVariable;
  CodeName name;     // Without text for a template that is not always the same, or may be missing.
  std::string file;  // Empty for this one.
  bool with_context = false;        // The macro of another file sees the variables of this one.
  std::optional<uint32_t> operand;  // Empty for a value that is not followed.
  std::vector<Binding> bindings;
  // What the conditions around the step test with `is defined` or `default`.
  std::vector<uint32_t> guards;
};

// What a template does with names, whoever renders it.
struct TemplateFile : CodeFile {
  struct Macro {
    std::vector<std::string> parameters;
    std::vector<TemplateStep> steps;
  };

  std::vector<TemplateStep> steps;
  std::map<std::string, Macro> macros;
  std::vector<std::string> parents;      // That it may extend. Empty text for a computed one.
  std::vector<std::string> bound_names;  // The names that it sets, which its children may see.
};

}  // namespace floe
