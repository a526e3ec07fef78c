#include "compiler/why/excerpt_masker.h"

#include <algorithm>
#include <variant>

#include "compiler/syntax/lexer.h"
#include "compiler/why/path_syntax.h"
#include "model/secret_name.h"

namespace floe {

void ExcerptMasker::add(const SourceFile& file, Span literal) {
  if (masker_.is_on()) ranges_in(file).emplace(literal.end - file.base, literal.begin - file.base);
}

std::string ExcerptMasker::mask(const SourceFile& file, std::string_view excerpt) {
  if (!masker_.is_on()) return std::string(excerpt);
  const Ranges& ranges = ranges_in(file);
  size_t done = excerpt.data() - file.text.data();
  const size_t end = done + excerpt.size();
  std::string masked;
  for (auto range = ranges.upper_bound(done); range != ranges.end() && range->second < end;
       ++range) {
    masked.append(file.text, done, std::max(range->second, done) - done).append(kMask);
    done = std::min(range->first, end);
  }
  return masked.append(file.text, done, end - done);
}

ExcerptMasker::Ranges& ExcerptMasker::ranges_in(const SourceFile& file) {
  using enum TokenKind;
  const auto [known, is_new] = ranges_.try_emplace(&file);
  Ranges& ranges = known->second;
  if (!is_new) return ranges;
  Lexer lexer(file);
  Token last;
  bool is_in_secret = false;  // From a secret name's `=` or `:` to the end of the plain literal.
  int depth = 0;
  for (Token token; (token = lexer.next()).kind != kEndOfFile; last = token) {
    const size_t begin = token.span.begin - file.base;
    const size_t end = token.span.end - file.base;
    if (token.kind == kInteger && is_in_secret) {
      ranges.emplace(end, begin);
    } else if (token.text.find('\\') != std::string_view::npos && spells_secret(token.text)) {
      const size_t quote = token.kind == kLongString ? 3 : 1;
      ranges.emplace(end - quote, begin + token.text.find_first_of("\"'") + quote);
    }
    if (!is_in_secret) {
      is_in_secret = (token.kind == kAssign || (token.kind == kColon && last.kind == kString)) &&
                     is_secret_name(last.text);
    } else if (token.is_opening()) {
      ++depth;
    } else {
      depth -= token.is_closing() && depth > 0 ? 1 : 0;
      is_in_secret = depth > 0;
    }
  }
  return ranges;
}

// What the search does find is left to it, so that the rest of the string can be shown.
bool ExcerptMasker::spells_secret(std::string_view string) const {
  const SourceFile text("", masker_.text(string), 1);
  Arena syntax;
  Diagnostics ignored;
  const ast::ExpressionPtr literal = parse_path(text, max_nesting_, syntax, ignored);
  if (literal == nullptr) return false;
  const auto has_secret = [&](std::string_view part) { return masker_.text(part) != part; };
  if (const auto* plain = std::get_if<ast::String>(&literal->node)) return has_secret(plain->text);
  const auto* mixed = std::get_if<ast::Interpolation>(&literal->node);
  return mixed != nullptr &&
         std::ranges::any_of(mixed->parts, has_secret, &ast::Interpolation::Part::text);
}

}  // namespace floe
