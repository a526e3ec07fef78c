#include "compiler/report/diagnostics.h"

#include <fmt/core.h>

#include "compiler/report/wording.h"

namespace floe {

std::string render_all(std::span<const Diagnostic> diagnostics, const SourceMap& sources,
                       Colour colour, size_t most) {
  std::string text;
  const auto add_paragraph = [&](const std::string& paragraph) {
    text += text.empty() ? "" : "\n";
    text += paragraph;
  };
  for (const Severity severity : {Severity::kWarning, Severity::kError}) {
    size_t count = 0;
    for (const Diagnostic& diagnostic : diagnostics) {
      if (diagnostic.severity == severity && ++count <= most) {
        add_paragraph(render(diagnostic, sources, colour));
      }
    }
    if (count > most) {
      const char* noun = severity == Severity::kError ? "more error" : "more warning";
      add_paragraph(fmt::format("note: {} not shown; -X shows all\n", counted(count - most, noun)));
    }
  }
  return text;
}

}  // namespace floe
