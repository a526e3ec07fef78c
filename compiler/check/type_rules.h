#pragma once

#include <optional>

#include "compiler/check/expectation.h"
#include "compiler/diagnostics/diagnostic.h"
#include "compiler/plan/program.h"

namespace floe {

// Words what the types of attributes rule out. Each result is empty if they allow it.
class TypeRules {
 public:
  TypeRules(const Program& program, Possibilities& possibilities)
      : program_(program), possibilities_(possibilities) {}

  // For a test whether the two are equal. `span` is the place of `other`.
  std::optional<Diagnostic> compare(const Expectation& declared, const Expectation& other,
                                    Span span);
  std::optional<Diagnostic> write(const Attribute& attribute, const Expectation& value, Span span);

 private:
  Diagnostic& explain(Diagnostic& diagnostic, const Attribute& attribute,
                      const std::optional<Mismatch>& mismatch) const;

  const Program& program_;
  Possibilities& possibilities_;
};

}  // namespace floe
