#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "compiler/diagnostics/diagnostic.h"

namespace floe {

struct Namespace;

// A kind of mistake that `floe check` warns of.
enum class Lint : uint8_t {
  kUndefinedName,
  kUndefinedAttribute,
  kInvalidExpression,
  kWrongType,
  kWrongCall,
  kMissingKey,
  kMissingAttribute,
  kMissingImplement,
  kMissingFile,
  kTemplate,
  kResourceField,
  kImpossibleComparison,
  kMissingF,
  kNonAsciiText,
  kLocalForAttribute,
  kNoEffect,
  kUnusedImplementation,
  kInvalidIgnore,
  // A compile warns of these too.
  kShadowing,
  kHiddenTypedef,
  kUnknownEscape,
  kNumberType,
  kDeprecatedModule,
  kModuleLayout,
};

// By Lint. Users write them in flags and comments, so none may change.
inline constexpr auto kLintNames = std::to_array<std::string_view>({"undefined-name",
                                                                    "undefined-attribute",
                                                                    "invalid-expression",
                                                                    "wrong-type",
                                                                    "wrong-call",
                                                                    "missing-key",
                                                                    "missing-attribute",
                                                                    "missing-implement",
                                                                    "missing-file",
                                                                    "template",
                                                                    "resource-field",
                                                                    "impossible-comparison",
                                                                    "missing-f",
                                                                    "non-ascii-text",
                                                                    "local-for-attribute",
                                                                    "no-effect",
                                                                    "unused-implementation",
                                                                    "invalid-ignore",
                                                                    "shadowing",
                                                                    "hidden-typedef",
                                                                    "unknown-escape",
                                                                    "number-type",
                                                                    "deprecated-module",
                                                                    "module-layout"});
static_assert(kLintNames.size() == static_cast<size_t>(Lint::kModuleLayout) + 1);

// A change to the text that ends a finding.
struct Fix {
  struct Edit {
    Span span;  // Empty for an insertion.
    std::string text;

    bool operator==(const Edit&) const = default;
  };

  std::string title;        // Such as "add `import net`".
  std::vector<Edit> edits;  // In one file and in order. They do not overlap.
  bool is_certain = false;  // Otherwise it is a guess, which only the author can judge.
  const Namespace* elsewhere = nullptr;  // The file of the edits, if not that of the finding.
};

struct Finding {
  std::optional<Lint> lint;  // Empty for what fails every compile.
  Diagnostic diagnostic;
  std::optional<Fix> fix{};

  [[nodiscard]] std::string_view name() const {
    return lint ? kLintNames[static_cast<size_t>(*lint)] : "";
  }
};

class Findings {
 public:
  // Each result is valid until the next finding is added.
  Finding& warn(Lint lint, Diagnostic diagnostic) {
    diagnostic.severity = Severity::kWarning;
    return add({lint, std::move(diagnostic)});
  }
  Finding& warn(Lint lint, Span span, std::string message) {
    return warn(lint, Diagnostic::warning(Fault::kRemark, span, std::move(message)));
  }
  Finding& error(Diagnostic diagnostic) { return add({std::nullopt, std::move(diagnostic)}); }

  [[nodiscard]] std::vector<Finding> take() && { return std::move(all_); }

 private:
  Finding& add(Finding finding) { return all_.emplace_back(std::move(finding)); }

  std::vector<Finding> all_;
};

}  // namespace floe
