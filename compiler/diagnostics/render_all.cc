#include "compiler/diagnostics/render_all.h"

#include <fmt/core.h>

#include <map>

#include "compiler/diagnostics/counted.h"

namespace floe {

std::vector<Diagnostic> fold_warnings(std::span<const Diagnostic> diagnostics,
                                      const SourceFile* main_file, const SourceMap& sources) {
  const auto is_own = [&](const Diagnostic& warning) {
    const bool is_of_module =
        warning.fault == Fault::kV1Module || warning.fault == Fault::kDeprecatedModule;
    return !is_of_module && (!warning.span.is_located() ||
                             (main_file != nullptr && main_file->contains(warning.span)));
  };
  std::vector<Diagnostic> folded;
  std::map<std::pair<Fault, std::string_view>, size_t> positions;
  for (const Diagnostic& next : diagnostics) {
    const bool has_many_kinds =
        next.fault == Fault::kDeprecatedPlugin || next.fault == Fault::kRemark;
    const std::pair kind(next.fault, has_many_kinds ? next.message : std::string_view());
    if (next.severity == Severity::kError || positions.emplace(kind, folded.size()).second) {
      folded.push_back(next);
      continue;
    }
    Diagnostic& kept = folded[positions[kind]];
    const uint64_t repeats = kept.repeats + next.repeats + 1;
    if (is_own(next) && !is_own(kept)) {
      kept = next;
    }
    kept.repeats = repeats;
  }
  for (const auto& [kind, position] : positions) {
    if (Diagnostic& warning = folded[position]; !is_own(warning)) {
      const std::string others =
          warning.repeats == 0 ? "" : fmt::format(", and {} more like it", warning.repeats);
      warning = Diagnostic::warning(
          warning.fault, {},
          fmt::format("{} ({}{})", warning.message, sources.location(warning.span), others));
    }
  }
  return folded;
}

std::string render_all(std::span<const Diagnostic> diagnostics, const SourceMap& sources,
                       Colour colour, size_t most, const Secrets& secrets) {
  std::string text;
  bool was_line = false;
  const auto add_paragraph = [&](const std::string& paragraph) {
    const bool is_line = paragraph.find('\n') + 1 == paragraph.size();
    text += text.empty() || (is_line && was_line) ? "" : "\n";
    text += paragraph;
    was_line = is_line;
  };
  for (const Severity severity : {Severity::kWarning, Severity::kError}) {
    size_t count = 0;
    for (const Diagnostic& diagnostic : diagnostics) {
      if (diagnostic.severity == severity && ++count <= most) {
        add_paragraph(render(diagnostic, sources, colour, secrets));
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
