#include "compiler/lsp/cursor.h"

#include <absl/strings/ascii.h>

#include <algorithm>
#include <array>
#include <ranges>
#include <utility>

#include "compiler/syntax/lexer.h"

namespace floe::lsp {
namespace {

using enum TokenKind;

bool is_name(TokenKind kind) { return kind == kName || kind == kEntityName; }
bool is_joint(TokenKind kind) { return kind == kDot || kind == kScope; }
bool is_string(TokenKind kind) {
  return kind == kUnterminated || (kind >= kString && kind <= kLongString);
}

// Whether a statement may end with it. One that is being typed may end in a dot.
bool may_end_statement(const Token& token) {
  constexpr std::array kWords = {kTrue, kFalse, kNull, kDefined, kParents, kUndef};
  return token.kind <= kRegex || token.is_closing() || is_joint(token.kind) ||
         std::ranges::count(kWords, token.kind) != 0;
}

bool may_start_statement(TokenKind kind) {
  return kind < kRegex || kind == kFor || kind == kIf || kind == kDict;
}

// The size of the path that the text ends with.
size_t size_of_last_path(std::string_view text) {
  std::string_view rest = text;
  while (!rest.empty()) {
    const bool is_scope = rest.ends_with("::");
    const char last = rest.back();
    if (!is_scope && !absl::ascii_isalnum(last) && last != '_' && last != '.') break;
    rest.remove_suffix(is_scope ? 2 : 1);
  }
  return text.size() - rest.size();
}

// Follows the tokens from the start of a file. The grammar ignores line ends, but here a line that
// could start a statement does, so that a bracket left open above does not reach the cursor.
class Follower {
 public:
  Follower(const SourceFile& source, Cursor& cursor) : source_(source), cursor_(cursor) {}

  // Ends the statement if the token starts the next.
  void approach(const Token& token) {
    if (cursor_.statement.empty()) return;
    const Token& last = cursor_.statement.back();
    const bool is_in_list =
        !cursor_.brackets.empty() && cursor_.brackets.back().kind == kOpenBracket;
    const bool is_clause = is_in_list && (token.kind == kFor || token.kind == kIf);
    if (token.starts_definition() || token.kind == kEnd || token.kind == kElif ||
        token.kind == kElse ||
        (may_start_statement(token.kind) && !is_clause && may_end_statement(last) &&
         source_.has_line_end({last.span.end, token.span.begin}))) {
      end_statement();
    }
  }

  void take(const Token& token) {
    approach(token);
    if (cursor_.statement.empty()) follow_blocks(token);
    follow_brackets(token);
    cursor_.statement.push_back(token);
    questions_ += token.kind == kQuestion ? 1 : 0;
    const bool is_plain_colon = token.kind == kColon && cursor_.brackets.empty();
    if (token.kind == kEnd || (is_plain_colon && questions_-- == 0)) end_statement();
  }

 private:
  void end_statement() {
    cursor_.statement.clear();
    cursor_.brackets.clear();
    questions_ = 0;
  }

  void follow_blocks(const Token& first) {
    std::vector<Cursor::Block>& blocks = cursor_.blocks;
    const bool is_in_branch = !blocks.empty() && blocks.back().keyword == kIf;
    if (first.starts_definition()) blocks.clear();
    if (first.kind == kEntity || first.kind == kImplementation || first.kind == kFor ||
        first.kind == kIf) {
      blocks.push_back({first.kind, first.span.begin});
    } else if (first.kind == kElif && is_in_branch) {
      blocks.back().offset = first.span.begin;
    } else if (first.kind == kElse && is_in_branch) {
      blocks.back().keyword = kElse;
    } else if (first.kind == kEnd && !blocks.empty()) {
      blocks.pop_back();
    }
  }

  void follow_brackets(const Token& token) {
    std::vector<Cursor::Bracket>& brackets = cursor_.brackets;
    const std::vector<Token>& statement = cursor_.statement;
    if (token.is_opening()) {
      const Span callee = statement.empty() ? Span{} : cursor_.path_ending_at(statement.size() - 1);
      brackets.push_back({token.kind, callee, {}, {}});
    } else if (brackets.empty()) {
      return;
    } else if (token.is_closing()) {
      brackets.pop_back();
    } else if (token.kind == kComma) {
      ++brackets.back().commas;
      brackets.back().keyword = {};
    } else if (token.kind == kAssign && cursor_.last() == kName) {
      brackets.back().keyword = statement.back().text;
      brackets.back().keywords.push_back(statement.back().text);
    }
  }

  const SourceFile& source_;
  Cursor& cursor_;
  int questions_ = 0;  // Each `?` takes a colon, which then opens no block.
};

std::vector<std::string_view> keywords_up_to_closing(Lexer lexer, Token token) {
  std::vector<std::string_view> keywords;
  for (int depth = 0; token.kind != kEndOfFile && !token.starts_definition();) {
    const Token next = lexer.next();
    if (depth == 0 && token.kind == kName && next.kind == kAssign) keywords.push_back(token.text);
    depth += token.is_opening() ? 1 : 0;
    if (token.is_closing() && depth-- == 0) return keywords;
    token = next;
  }
  return {};
}

// `token` is the one after `for`. It takes the tokens of the clause, up to the end of its path.
std::optional<Cursor::Clause> read_clause(Lexer& lexer, Token& token) {
  const Token name = token;
  if (name.kind != kName) return std::nullopt;
  token = lexer.next();
  if (token.kind != kIn) return std::nullopt;
  token = lexer.next();
  Span path{token.span.begin, token.span.begin};
  for (; token.kind == kName || is_joint(token.kind); token = lexer.next()) {
    path.end = token.span.end;
  }
  const bool is_whole = token.kind == kFor || token.kind == kIf || token.kind == kCloseBracket;
  return Cursor::Clause{name.text, is_whole ? path : Span{}};
}

// `open` brackets lie around `token`.
std::vector<Cursor::Clause> clauses_up_to_closing(Lexer lexer, Token token, size_t open) {
  std::vector<Cursor::Clause> clauses;
  size_t closed = 0;  // How many of them are known to be in a list. The rest may be loops.
  for (size_t depth = 0; open != 0 && token.kind != kEndOfFile && !token.starts_definition();) {
    const Token taken = std::exchange(token, lexer.next());
    if (taken.is_opening()) {
      ++depth;
    } else if (taken.is_closing() && depth != 0) {
      --depth;
    } else if (taken.is_closing()) {
      --open;
      // The last clause's item hides those before it.
      std::ranges::reverse(clauses | std::views::drop(std::exchange(closed, clauses.size())));
    } else if (taken.kind == kFor && depth == 0) {
      if (const auto clause = read_clause(lexer, token)) clauses.push_back(*clause);
    }
  }
  clauses.resize(closed);
  return clauses;
}

// `before` is the text of a string up to a path, from its opening quote on.
bool opens_placeholder(std::string_view before, bool is_f_string) {
  before = before.substr(0, before.find_last_not_of(' ') + 1);
  return before.ends_with(is_f_string ? "{" : "{{");
}

}  // namespace

Cursor::Cursor(const SourceFile& source, uint32_t offset) {
  const std::string_view before = source.text_of({source.base, offset});
  typed = {offset - static_cast<uint32_t>(size_of_last_path(before)), offset};
  word = {static_cast<uint32_t>(typed.begin + source.text_of(typed).find_last_of(".:") + 1),
          offset};

  Follower follower(source, *this);
  Lexer lexer(source);
  Token token = lexer.next();
  Token previous{.span = {source.base, source.base}, .text = {}};
  const auto holds_cursor = [&] {
    return token.kind == kEndOfFile || token.span.end > typed.begin ||
           (token.kind == kUnterminated && token.span.end == offset);
  };
  for (; !holds_cursor(); token = lexer.next()) {
    follower.take(token);
    previous = token;
  }
  const uint32_t start = std::min(token.span.begin, typed.begin);
  follower.approach({kName, {start, start}, {}});

  later_clauses = clauses_up_to_closing(lexer, token, brackets.size());
  if (token.span.begin < offset && (is_string(token.kind) || token.kind == kRegex)) {
    // An f-string with no closing quote is a name and then a string.
    const bool is_f_string = token.kind == kFormatString ||
                             (previous.text == "f" && previous.span.end == token.span.begin);
    const std::string_view inside =
        source.text_of({token.span.begin, std::max(start, typed.begin)});
    const bool is_raw = token.kind == kRawString || token.kind == kRegex;
    text = !is_raw && opens_placeholder(inside, is_f_string) ? Text::kPlaceholder : Text::kString;
    if (text == Text::kString) {
      typed =
          word = {std::min(token.span.begin + (token.kind == kRawString ? 2 : 1), offset), offset};
    }
    return;
  }
  const std::string_view gap = source.text_of({previous.span.end, start});
  if (gap.find('#', gap.rfind('\n') + 1) != std::string_view::npos) text = Text::kComment;
  if (!brackets.empty()) {
    while (token.kind != kEndOfFile && token.span.begin < offset) token = lexer.next();
    later_keywords = keywords_up_to_closing(lexer, token);
  }
}

bool Cursor::follows(TokenKind kind) const {
  return std::ranges::count(statement, kind, &Token::kind) != 0;
}

Span Cursor::path_ending_at(size_t token) const {
  if (!is_name(statement[token].kind)) return {};
  size_t start = token;
  while (start >= 2 && is_joint(statement[start - 1].kind) && is_name(statement[start - 2].kind)) {
    start -= 2;
  }
  return {statement[start].span.begin, statement[token].span.end};
}

}  // namespace floe::lsp
