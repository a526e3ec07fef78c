#include "compiler/check/fixes.h"

#include <absl/strings/str_replace.h>
#include <fmt/core.h>

#include <algorithm>
#include <string>
#include <string_view>

#include "compiler/diagnostics/suggest.h"
#include "compiler/project/built_in_std.h"
#include "compiler/syntax/lexer.h"

namespace floe {
namespace {

bool can_import(std::string_view space, const Project& project) {
  const std::string_view name = module_name(space);
  const std::string inner =
      absl::StrReplaceAll(std::string(space.substr(name.size())), {{"::", "/"}});
  const auto has_file = [&](const std::filesystem::path& root) {
    const std::string stem = (root / "model").native() + inner;
    return project.files.is_present(stem + "/_init.cf") || project.files.is_present(stem + ".cf");
  };
  if (const Module* module = project.module_of(space)) {
    return module->layout == Module::Layout::kBuiltIn ? built_in_model(space).has_value()
                                                      : has_file(module->root);
  }
  return std::ranges::any_of(project.module_path,
                             [&](const auto& folder) { return has_file(folder / name); });
}

// After the last import, or else above the first line of code.
Fix::Edit add_import(std::string_view module, const ParsedFile& file) {
  const SourceFile& source = *file.source;
  const std::string_view text = source.text;
  const auto at = [&](size_t index) {
    const auto offset = static_cast<uint32_t>(source.base + std::min(index, text.size()));
    return Span{offset, offset};
  };
  // A statement that starts in the same line may go on in the next.
  const auto after = [&](Span span) -> Fix::Edit {
    const size_t end = span.end - source.base;
    const size_t next = text.find_first_not_of(" \t", end);
    const bool ends_line = next == text.npos || text[next] == '#' || text[next] == '\n';
    return {at(ends_line ? text.find('\n', end) : end), fmt::format("\nimport {}", module)};
  };
  if (!file.syntax.imports.empty()) return after(file.syntax.imports.back().span);
  const Token first = Lexer(source).next();
  // A docstring stays first.
  if (first.kind == TokenKind::kLongString) return after(first.span);
  // The comments right above the code are about it.
  const size_t blank = text.substr(0, first.span.begin - source.base).rfind("\n\n");
  return {at(blank == std::string_view::npos ? 0 : blank + 2), fmt::format("import {}\n", module)};
}

// The name in the help that did_you_mean() gives. Empty for any other help.
std::string_view suggestion_in(std::string_view help) {
  constexpr std::string_view kOpening = "did you mean `";
  if (!help.starts_with(kOpening) || !help.ends_with("`?")) return {};
  return help.substr(kOpening.size(), help.size() - kOpening.size() - 2);
}

void add_respelling(Finding& finding, const SourceMap& sources) {
  const std::string_view meant = suggestion_in(finding.diagnostic.help);
  Span span = finding.diagnostic.span;
  if (meant.empty() || !span.is_located()) return;
  std::string_view typed = sources.text(span);
  if (typed.size() >= 2 && (typed.front() == '"' || typed.front() == '\'')) {
    typed = typed.substr(1, typed.size() - 2);
    span = {span.begin + 1, span.end - 1};
  }
  if (is_qualified(typed) && !is_qualified(meant)) {
    typed = without_qualifier(typed);
    span.begin = span.end - typed.size();
  }
  // The finding may stand on more than the misspelt word, or on a variable that holds it.
  if (without_qualifier(typed) != without_qualifier(meant) &&
      did_you_mean(typed, {&meant, 1}).empty()) {
    return;
  }
  if (meant.find_first_of("\"'\\{}\n") != std::string_view::npos) return;
  finding.fix = {fmt::format("write `{}`", meant), {{span, std::string(meant)}}};
}

}  // namespace

void add_fix(Finding& finding, const Namespace& space, const Project& project) {
  const Diagnostic& diagnostic = finding.diagnostic;
  const Span span = diagnostic.span;
  const ParsedFile& file = *space.unit.file;
  if (diagnostic.fault == Fault::kUnknownEscape) {
    finding.fix = {"double the backslash", {{{span.begin, span.begin}, "\\"}}, true};
  } else if (diagnostic.help.starts_with("add `import ")) {
    const std::string_view module = qualifier(file.source->text_of(span));
    if (!can_import(module, project)) return;
    finding.fix = {fmt::format("add `import {}`", module), {add_import(module, file)}, true};
  }
}

void settle(std::span<Finding> findings, const SourceMap& sources) {
  size_t searches = 0;
  for (Finding& finding : findings) {
    if (finding.diagnostic.find_help) finding.diagnostic.settle_help(searches++);
    if (!finding.fix) add_respelling(finding, sources);
  }
}

}  // namespace floe
