#include "compiler/diagnostics/masking.h"

#include <string>
#include <string_view>
#include <unordered_set>

#include "compiler/diagnostics/secret_literals.h"

namespace floe {

void add_secret_literals(std::span<const Diagnostic> diagnostics, const SourceMap& sources,
                         Secrets& secrets) {
  std::unordered_set<const SourceFile*> files;
  const auto add_file_of = [&](Span span) {
    const SourceFile* file = span.is_located() ? sources.position(span.begin).file : nullptr;
    if (file == nullptr || !files.insert(file).second) return;
    secrets.add_assigned(file->text);
    for (const std::string_view literal : find_secret_literals(file->text)) secrets.add(literal);
  };
  for (const Diagnostic& diagnostic : diagnostics) {
    add_file_of(diagnostic.span);
    for (const Note& note : diagnostic.notes) add_file_of(note.span);
  }
}

void mask_secrets(Diagnostic& diagnostic, const Secrets& secrets) {
  const auto mask = [&](std::string& text) { text = secrets.mask(text); };
  mask(diagnostic.message);
  mask(diagnostic.label);
  mask(diagnostic.help);
  for (Note& note : diagnostic.notes) {
    mask(note.message);
    mask(note.label);
  }
  if (diagnostic.shared_details != nullptr && diagnostic.shared_details->raised) {
    mask(diagnostic.details().raised->message);
  }
}

}  // namespace floe
