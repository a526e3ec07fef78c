#pragma once

#include <memory>
#include <optional>
#include <string>

#include "compiler/diagnostics/diagnostic.h"
#include "compiler/plan/program.h"
#include "compiler/plugins/attempt.h"
#include "compiler/source/source_map.h"
#include "compiler/syntax/ast.h"

namespace floe {

// What an expression names in a model, and the last place on its way that holds it.
struct Topic {
  Value value;  // It may not be ready. Unset for a relation that holds a list.
  Instance* owner = nullptr;
  const Field* field = nullptr;
  std::optional<Site> assignment{};  // Of the value that a variable is given.
};

// An expression that names a part of a model: variables, lookups, attributes and keys.
class Question {
 public:
  Question(const std::string& text, const Limits& limits);

  // Empty after an error. A lookup may give any attributes that tell one instance from the rest,
  // and an entity's name may lack its namespace.
  std::optional<Topic> find_in(const Program& program, Attempt& attempt);

  [[nodiscard]] const std::string& text() const { return source_->text; }
  // Errors in its syntax are there from the start.
  [[nodiscard]] const Diagnostics& diagnostics() const { return diagnostics_; }
  [[nodiscard]] const SourceMap& sources() const { return sources_; }

 private:
  SourceMap sources_;
  std::shared_ptr<const SourceFile> source_;
  Diagnostics diagnostics_;
  Arena syntax_;
  ast::ExpressionPtr path_;
  ValueArena literals_;
};

}  // namespace floe
