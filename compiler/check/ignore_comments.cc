#include "compiler/check/ignore_comments.h"

#include <absl/container/flat_hash_map.h>
#include <fmt/core.h>

#include <algorithm>
#include <string_view>
#include <variant>

#include "compiler/diagnostics/suggest.h"
#include "compiler/syntax/lexer.h"

namespace floe {
namespace {

constexpr std::string_view kOpening = "floe: ignore";
constexpr std::string_view kForFile = "-file";
constexpr size_t kNone = std::string_view::npos;

Span hull(Span left, Span right) {
  return {std::min(left.begin, right.begin), std::max(left.end, right.end)};
}

// What a comment on each line can cover, beyond the line itself.
class Extents {
 public:
  explicit Extents(const ParsedFile& file) : source_(*file.source) {
    const ast::File& syntax = file.syntax;
    add_block(syntax.statements);
    for (const ast::Implementation& implementation : syntax.implementations) {
      add_compound(implementation.name.span, add_block(implementation.body));
    }
    for (const ast::EntityDefinition& entity : syntax.entities) {
      uint32_t end = entity.name.span.end;
      for (const ast::AttributeDefinition& attribute : entity.attributes) {
        end = attribute.default_value ? attribute.default_value->span.end : attribute.name.span.end;
        add_simple({attribute.type.span.begin, end});
      }
      add_compound(entity.name.span, end);
    }
    for (const auto& definition : syntax.typedefs) add_simple(definition.span);
    for (const auto& definition : syntax.relations) add_simple(definition.span);
    for (const auto& definition : syntax.implements) add_simple(definition.span);
  }

  void add_simple(Span span) {
    widen(from_above_, span.begin, span);
    widen(from_beside_, span.begin, span);
    widen(from_beside_, span.end, span);
  }

  // For a comment above the line that has the offset, or at the end of it.
  [[nodiscard]] Span covered(uint32_t offset, bool is_above) const {
    const Position place = source_.position(offset);
    const auto begin =
        static_cast<uint32_t>(source_.base + (place.line_text.data() - source_.text.data()));
    const Span line{begin, static_cast<uint32_t>(begin + place.line_text.size())};
    const Lines& lines = is_above ? from_above_ : from_beside_;
    const auto found = lines.find(place.line);
    return found == lines.end() ? line : hull(line, found->second);
  }

 private:
  using Lines = absl::flat_hash_map<uint32_t, Span>;

  void widen(Lines& lines, uint32_t offset, Span span) {
    if (!span.is_located()) return;
    Span& known = lines.try_emplace(source_.position(offset).line, span).first->second;
    known = hull(known, span);
  }

  void add_compound(Span head, uint32_t end) {
    widen(from_above_, head.begin, {head.begin, std::max(head.end, end)});
  }

  // Gives the end of its last statement.
  uint32_t add_block(const ast::Block& block) {
    uint32_t end = 0;
    for (const ast::Statement& statement : block) {
      add_simple(statement.span);
      end = statement.span.end;
      if (const auto* loop = std::get_if<ast::For>(&statement.node)) {
        end = std::max(end, add_block(loop->body));
      } else if (const auto* choice = std::get_if<ast::If>(&statement.node)) {
        for (const ast::If::Arm& arm : choice->arms) {
          if (arm.condition != nullptr) add_simple(arm.condition->span);
          end = std::max({end, arm.condition ? arm.condition->span.end : 0, add_block(arm.body)});
        }
      }
      add_compound(statement.span, end);
    }
    return end;
  }

  const SourceFile& source_;
  Lines from_above_;
  Lines from_beside_;
};

struct Comment {
  std::string_view text;  // From the opening to the end of the line.
  uint32_t anchor;        // In the line that it is about.
  bool is_above;
};

// Comments lie between tokens, so a string with such a text in it is none.
std::vector<Comment> find_comments(const SourceFile& source, Extents& extents) {
  std::vector<Comment> comments;
  Lexer lexer(source);
  for (uint32_t gap = source.base;;) {
    const Token token = lexer.next();
    const std::string_view text = source.text_of({gap, token.span.begin});
    for (size_t at = text.find(kOpening); at != kNone; at = text.find(kOpening, at + 1)) {
      const size_t mark = text.find_last_not_of(" \t", at - 1);
      if (mark == kNone || text[mark] != '#') continue;
      const bool is_above = gap == source.base || text.find('\n') < at;
      comments.push_back(
          {text.substr(at, text.find('\n', at) - at), is_above ? token.span.begin : gap, is_above});
    }
    if (token.kind == TokenKind::kEndOfFile) return comments;
    if (token.kind == TokenKind::kLongString) extents.add_simple(token.span);
    gap = token.span.end;
  }
}

Span span_of(std::string_view part, const SourceFile& source) {
  const auto begin = static_cast<uint32_t>(source.base + (part.data() - source.text.data()));
  return {begin, static_cast<uint32_t>(begin + part.size())};
}

// `list` is what follows the opening.
std::vector<Lint> read_names(std::string_view list, const SourceFile& source, Findings& findings) {
  std::vector<Lint> lints;
  const size_t close = list.find(']');
  constexpr std::string_view kBetween = "[], \t";
  size_t at = list.find_first_not_of(kBetween);
  if (!list.starts_with('[') || close == kNone || at > close) {
    findings
        .warn(Lint::kInvalidIgnore, span_of({list.data() - 1, list.size() + 1}, source),
              "this comment names no warning, so it turns none off")
        .diagnostic.with_help("write `# floe: ignore[NAME, ...]`");
    return lints;
  }
  while (at < close) {
    const std::string_view name = list.substr(at, list.find_first_of(kBetween, at) - at);
    const auto* known = std::ranges::find(kLintNames, name);
    if (known != kLintNames.end()) {
      lints.push_back(static_cast<Lint>(known - kLintNames.begin()));
    } else {
      findings
          .warn(Lint::kInvalidIgnore, span_of(name, source),
                fmt::format("there is no warning `{}`", name))
          .diagnostic.with_help(did_you_mean(name, kLintNames));
    }
    at = list.find_first_not_of(kBetween, at + name.size());
  }
  return lints;
}

void merge_overlaps(std::vector<Span>& spans) {
  std::ranges::sort(spans);
  std::vector<Span> merged;
  for (const Span span : spans) {
    if (merged.empty() || span.begin > merged.back().end) merged.push_back(span);
    merged.back() = hull(merged.back(), span);
  }
  spans = std::move(merged);
}

}  // namespace

IgnoreComments::IgnoreComments(const ParsedFile& file, Findings& findings) {
  const SourceFile& source = *file.source;
  if (source.text.find(kOpening) == kNone) return;
  Extents extents(file);
  for (const Comment& comment : find_comments(source, extents)) {
    std::string_view list = comment.text.substr(kOpening.size());
    const bool is_for_file = list.starts_with(kForFile);
    list.remove_prefix(is_for_file ? kForFile.size() : 0);
    const Span covered = is_for_file ? span_of(source.text, source)
                                     : extents.covered(comment.anchor, comment.is_above);
    for (const Lint lint : read_names(list, source, findings)) {
      ignored_[static_cast<size_t>(lint)].push_back(covered);
    }
  }
  std::ranges::for_each(ignored_, merge_overlaps);
}

bool IgnoreComments::turn_off(Lint lint, uint32_t offset) const {
  const std::vector<Span>& spans = ignored_[static_cast<size_t>(lint)];
  const auto next = std::ranges::upper_bound(spans, offset, {}, &Span::begin);
  return next != spans.begin() && offset <= next[-1].end;
}

}  // namespace floe
