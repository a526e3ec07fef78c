#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <string_view>
#include <utility>
#include <vector>

#include "compiler/diagnostics/diagnostic.h"

namespace floe {

// A kind of mistake that `floe check` warns of.
enum class Lint : uint8_t {
  kUndefinedName,
  kUndefinedAttribute,
  kInvalidExpression,
  kWrongType,
  kImpossibleComparison,
  kMissingF,
  kNonAsciiText,
  kLocalForAttribute,
  kNoEffect,
  kUnusedImplementation,
  // A compile warns of these too.
  kShadowing,
  kHiddenTypedef,
  kUnknownEscape,
  kNumberType,
  kDeprecatedModule,
  kModuleLayout,
};

// By Lint. Users write them in flags and comments, so none may change.
inline constexpr auto kLintNames = std::to_array<std::string_view>(
    {"undefined-name", "undefined-attribute", "invalid-expression", "wrong-type",
     "impossible-comparison", "missing-f", "non-ascii-text", "local-for-attribute", "no-effect",
     "unused-implementation", "shadowing", "hidden-typedef", "unknown-escape", "number-type",
     "deprecated-module", "module-layout"});
static_assert(kLintNames.size() == static_cast<size_t>(Lint::kModuleLayout) + 1);

struct Finding {
  std::optional<Lint> lint;  // Empty for what fails every compile.
  Diagnostic diagnostic;

  [[nodiscard]] std::string_view name() const {
    return lint ? kLintNames[static_cast<size_t>(*lint)] : "";
  }
};

class Findings {
 public:
  // Each result is valid until the next finding is added.
  Diagnostic& warn(Lint lint, Diagnostic diagnostic) {
    diagnostic.severity = Severity::kWarning;
    return add({lint, std::move(diagnostic)});
  }
  Diagnostic& warn(Lint lint, Span span, std::string message) {
    return warn(lint, Diagnostic::warning(Fault::kRemark, span, std::move(message)));
  }
  Diagnostic& error(Diagnostic diagnostic) { return add({std::nullopt, std::move(diagnostic)}); }

  [[nodiscard]] std::vector<Finding> take() && { return std::move(all_); }

 private:
  Diagnostic& add(Finding finding) {
    finding.diagnostic.settle_help(all_.size());
    return all_.emplace_back(std::move(finding)).diagnostic;
  }

  std::vector<Finding> all_;
};

}  // namespace floe
