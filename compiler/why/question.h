#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "compiler/diagnostics/diagnostic.h"
#include "compiler/driver/compilation.h"
#include "compiler/source/source_map.h"
#include "compiler/syntax/ast.h"
#include "compiler/why/resource_id.h"
#include "model/arena.h"
#include "model/value_arena.h"

namespace floe {

// What an expression names in a model, and the last place on its way that holds it.
struct Topic {
  Value value;  // It may not be ready. Unset for a relation that holds a list.
  Instance* owner = nullptr;
  const Field* field = nullptr;
  std::optional<Site> assignment{};  // Where a variable is given its value.
  uint32_t slot = 0;                 // Of that variable.
  std::vector<Value> keys{};         // They lead from the variable or field to the value.
  bool has_secret_name = false;
};

// As PluginHost::resource_id().
using ResourceIds = std::function<std::optional<std::string>(const Entity&, Instance&)>;

// An expression that names a part of a model: a variable, a lookup or the id of a resource, and
// then attributes, keys and lookups.
class Question {
 public:
  Question(const std::string& text, const Limits& limits);

  // Empty after an error. A lookup may give any attributes that tell one instance from the rest,
  // and an entity's name may lack its namespace. If several match, the notes of the error name
  // some.
  std::optional<Topic> find_in(const Compilation& compilation, const ResourceIds& resource_ids,
                               size_t most_candidates);

  [[nodiscard]] const std::string& text() const { return source_->text; }
  // Errors in its syntax are there from the start.
  [[nodiscard]] const Diagnostics& diagnostics() const { return diagnostics_; }
  [[nodiscard]] const SourceMap& sources() const { return sources_; }

 private:
  SourceMap sources_;
  std::shared_ptr<const SourceFile> source_;
  std::optional<ResourceId> resource_;
  SourceFile parsed_;  // The text, with a variable's name in the place of that id.
  Diagnostics diagnostics_;
  Arena syntax_;
  ast::ExpressionPtr path_;
  ValueArena literals_;
};

}  // namespace floe
