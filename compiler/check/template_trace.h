#pragma once

#include <cstdint>
#include <vector>

#include "compiler/module_code/module_code.h"
#include "compiler/types/types.h"

namespace floe {

// What a name in a template means for one call.
struct TemplateName {
  enum class Outcome : uint8_t { kUnknown, kFound, kMissing };

  const TemplateFile* file = nullptr;
  const TemplateStep* step = nullptr;  // A variable, an attribute, a filter or another template.
  Outcome outcome = Outcome::kUnknown;
  bool is_needed = false;   // It is missing, and the template uses it without a test.
  bool is_dead = false;     // It stands under a test of something that is missing.
  bool is_cut_off = false;  // It stands in a macro that was imported without the context.

  // Each is null if it does not apply.
  const Attribute* attribute = nullptr;
  const Scope::Variable* variable = nullptr;
  const TemplateFile* loaded = nullptr;
  ValueType owner{};  // For an attribute, the type that has it.
};

// The argument that names the file, of a call of `std::template`, `std::source` and the like. Null
// if there is none, or only a `**` argument can give it.
const TypedNode* path_argument(const TypedNode& call);

// Follows a call of `std::template` through its file, and through the includes and macros that it
// reaches. A name in those comes once for each way to it.
std::vector<TemplateName> trace_template(Types& types, ModuleCode& code, const TypedNode& call,
                                         const TemplateFile& file);

}  // namespace floe
