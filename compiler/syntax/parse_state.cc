#include "compiler/syntax/parse_state.h"

#include "absl/strings/str_replace.h"

namespace floe {

using enum TokenKind;

ParseState::ParseState(const SourceFile& source, uint32_t max_nesting, Arena& arena,
                       Diagnostics& diagnostics)
    : source_(source),
      arena_(arena),
      diagnostics_(diagnostics),
      lexer_(source),
      token_(lexer_.next()),
      max_nesting_(max_nesting) {}

bool ParseState::starts_line(const Token& before, const Token& token) const {
  const uint32_t begin = before.span.is_located() ? before.span.end : source_.base;
  return source_.has_line_end({begin, token.span.begin});
}

void ParseState::skip_to(uint32_t offset) {
  lexer_.skip_to(offset);
  previous_ = {};
  token_ = lexer_.next();
}

const Token& ParseState::take() {
  previous_ = std::exchange(token_, lexer_.next());
  if (fence_ && !token_.is_closing() && at_start_of_line() && indentation(token_) <= *fence_) {
    is_at_fence_ = true;
    hold_back_token();
  }
  return previous_;
}

void ParseState::hold_back_token() {
  if (!held_back_) held_back_ = std::exchange(token_, {kEndOfFile, gap(), {}});
}

void ParseState::stick() {
  is_stuck_ = true;
  hold_back_token();
}

void ParseState::unstick() {
  is_stuck_ = false;
  if (held_back_ && !is_at_fence_) {
    token_ = *held_back_;
    held_back_.reset();
  }
}

void ParseState::lift_fence() {
  fence_.reset();
  is_at_fence_ = false;
  unstick();
}

size_t ParseState::indentation(const Token& token) const {
  const std::string_view line = source_.position(token.span.begin).line_text;
  return std::min(line.find_first_not_of(" \t"), line.size());
}

void ParseState::rewind(const Mark& mark) {
  lift_fence();
  previous_ = mark.previous;
  token_ = mark.token;
  lexer_.skip_to(token_.span.end);
  expressions_.resize(mark.expressions);
}

bool ParseState::take_if(TokenKind kind) {
  if (!at(kind)) return false;
  take();
  return true;
}

const Token& ParseState::expect(TokenKind kind, const char* expected) {
  if (at(kind)) return take();
  fail_expecting(expected);
  return token_;
}

void ParseState::expect_closing(TokenKind kind, const char* expected, Span opening) {
  if (!take_if(kind)) fail_expecting(expected, opening);
}

ast::Name ParseState::expect_name(const char* expected) {
  const Token& name = expect(kName, expected);
  return {name.text, name.span};
}

ast::Name ParseState::path(const char* expected) {
  const uint32_t begin = token_.span.begin;
  for (size_t size = 0;; size += previous_.text.size()) {
    if (!at(kName) && !at(kEntityName)) {
      fail_expecting(expected);
      return path_from(begin, size);
    }
    size += take().text.size();
    if (previous_.kind == kEntityName || !take_if(kScope)) return path_from(begin, size);
  }
}

ast::Name ParseState::lower_case_path(const char* expected) {
  const uint32_t begin = token_.span.begin;
  for (size_t size = 0;; size += previous_.text.size()) {
    size += expect(kName, expected).text.size();
    if (!take_if(kScope)) return path_from(begin, size);
  }
}

ast::Name ParseState::path_from(uint32_t begin, size_t size) {
  if (size == 0) return {{}, gap()};
  const Span span = span_from(begin);
  const std::string_view written = source_.text_of(span);
  if (written.size() == size) return {written, span};
  // Blanks or comments stand between its tokens.
  std::string joined;
  Lexer lexer(source_);
  for (lexer.skip_to(begin); joined.size() < size;) joined += lexer.next().text;
  return {keep_text(joined), span};
}

ast::Name ParseState::entity_path() {
  ast::Name name = path("the name of an entity");
  if (previous_.kind == kEntityName) return name;
  if (salvage_ != nullptr) {
    stick();
    return name;
  }
  while (take_if(kDot)) {
    if (take_if(kEntityName)) fail_dotted_namespace(name.span.begin);
    expect(kName, "the name of an entity");
  }
  throw Abandoned{explain_lower_case_entity(place(), name.span)};
}

Diagnostic& ParseState::error(Span span, std::string message) {
  return diagnostics_.error(Fault::kSyntax, span, std::move(message));
}

UnexpectedToken ParseState::place() const {
  return {.source = source_, .previous = previous_, .found = token_, .next = lookahead().next()};
}

void ParseState::fail(Span span, std::string message, std::string help) {
  if (salvage_ != nullptr) return stick();
  throw Abandoned{
      Diagnostic::error(Fault::kSyntax, span, std::move(message)).with_help(std::move(help))};
}

void ParseState::fail_expecting(const char* expected, Span opening) {
  if (salvage_ != nullptr) return stick();
  throw Abandoned{explain_unexpected(place(), expected, opening)};
}

void ParseState::fail_dotted_namespace(uint32_t begin) {
  if (salvage_ != nullptr) return stick();
  const Span span = span_from(begin);
  const std::string written(source_.text_of(span));
  throw Abandoned{Diagnostic::error(Fault::kDottedNamespace, span,
                                    "`.` reads an attribute, and cannot reach into a namespace")
                      .about(written)
                      .with_help("write `" + absl::StrReplaceAll(written, {{".", "::"}}) + "`")};
}

void ParseState::fail_too_deep() {
  throw Abandoned{
      Diagnostic::error(Fault::kLimit, previous_.span,
                        "this is nested more than " + std::to_string(max_nesting_) + " levels deep")
          .with_help("give the inner parts names of their own, or raise `--max-nesting`")};
}

}  // namespace floe
