#include <algorithm>
#include <array>
#include <optional>
#include <vector>

#include "compiler/lsp/declarations.h"
#include "compiler/lsp/requests.h"
#include "compiler/syntax/lexer.h"

namespace floe::lsp {
namespace {

enum class Colour : uint8_t {
  kNamespace,
  kType,
  kClass,
  kFunction,
  kMethod,
  kProperty,
  kVariable,
  kParameter,
  kKeyword,
  kComment,
  kString,
  kNumber,
  kRegexp,
};
// By Colour.
constexpr auto kColourNames = std::to_array<std::string_view>(
    {"namespace", "type", "class", "function", "method", "property", "variable", "parameter",
     "keyword", "comment", "string", "number", "regexp"});

Colour colour_of(const Use& use, std::string_view text) {
  const Declaration& meaning = use.declaration;
  if (as<Namespace>(meaning) != nullptr) return Colour::kNamespace;
  if (as<Typedef>(meaning) != nullptr) return Colour::kType;
  if (as<Body>(meaning) != nullptr) return Colour::kMethod;
  if (as<Attribute>(meaning) != nullptr) return Colour::kProperty;
  if (as<Scope::Variable>(meaning) != nullptr) return Colour::kVariable;
  if (text == "self") return Colour::kKeyword;
  if (text.front() >= 'A' && text.front() <= 'Z') return Colour::kClass;
  if (use.node == nullptr) {
    return is_built_in_type(text) ? Colour::kType : Colour::kVariable;
  }
  if (use.node->op == Op::kCast) return Colour::kType;
  if (use.node->op == Op::kCall) {
    return use.role == Use::Role::kWrite ? Colour::kParameter : Colour::kFunction;
  }
  return AttributeNode::describes(use.node->op) ? Colour::kProperty : Colour::kVariable;
}

std::optional<Colour> colour_of(const Token& token) {
  using enum TokenKind;
  if (token.is_keyword()) return Colour::kKeyword;
  if (token.kind == kName) return Colour::kVariable;
  if (token.kind == kEntityName) return Colour::kClass;
  if (token.kind == kInteger || token.kind == kFloat) return Colour::kNumber;
  if (token.kind == kRegex) return Colour::kRegexp;
  const bool is_string = token.kind >= kString && token.kind <= kLongString;
  return is_string || token.kind == kUnterminated ? std::optional(Colour::kString) : std::nullopt;
}

// Takes spans in the order of the text, and writes each line of them relative to the one before.
class Encoder {
 public:
  Encoder(const SourceFile& source, LinePosition start, Encoding encoding)
      : source_(source), encoding_(encoding), offset_(source.base), here_(start) {}

  void add(Span span, Colour colour, bool is_definition = false) {
    span.begin = std::max(span.begin, offset_);
    while (span.begin < span.end) {
      const std::string_view rest = source_.text_of(span);
      const std::string_view line = rest.substr(0, rest.find('\n'));
      advance_to(span.begin);
      if (!line.empty()) {
        const uint32_t lines = here_.line - last_.line;
        data_.insert(data_.end(), {lines, here_.character - (lines == 0 ? last_.character : 0),
                                   width_of(line, encoding_), static_cast<uint32_t>(colour),
                                   is_definition ? 1U : 0U});
        last_ = here_;
      }
      advance_to(span.begin + line.size());
      span.begin = offset_ + 1;
    }
  }

  [[nodiscard]] Json result() const {
    return Json::object({{"data", std::vector<Json>(data_.begin(), data_.end())}});
  }

 private:
  void advance_to(uint32_t offset) {
    std::string_view passed = source_.text_of({offset_, offset});
    if (const size_t last = passed.rfind('\n'); last != std::string_view::npos) {
      here_ = {here_.line + static_cast<uint32_t>(std::ranges::count(passed, '\n')), 0};
      passed.remove_prefix(last + 1);
    }
    here_.character += width_of(passed, encoding_);
    offset_ = offset;
  }

  const SourceFile& source_;
  Encoding encoding_;
  uint32_t offset_;
  LinePosition here_;  // Of that offset.
  LinePosition last_;  // The position of the last token.
  std::vector<uint32_t> data_;
};

// The gap lies between two tokens.
void add_comments(const SourceFile& source, Span gap, Encoder& encoder) {
  const std::string_view text = source.text_of(gap);
  for (size_t at = text.find('#'); at != std::string_view::npos; at = text.find('#', at)) {
    const auto begin = static_cast<uint32_t>(gap.begin + at);
    at = std::min(text.find('\n', at), text.size());
    encoder.add({begin, static_cast<uint32_t>(gap.begin + at)}, Colour::kComment);
  }
}

}  // namespace

Json token_legend() {
  return Json::object({{"tokenTypes", std::vector<Json>(kColourNames.begin(), kColourNames.end())},
                       {"tokenModifiers", Json::array({"declaration"})}});
}

Json semantic_tokens(const Request& request) {
  const SourceFile& source = request.source();
  Encoder encoder(source, request.locator.position(source, source.base),
                  request.session.client.encoding);
  const std::span<const Use> uses = request.analysis.uses().in(request.space);
  auto use = uses.begin();
  Lexer lexer(source);
  for (uint32_t done = source.base;;) {
    const Token token = lexer.next();
    add_comments(source, {done, token.span.begin}, encoder);
    if (token.kind == TokenKind::kEndOfFile) return encoder.result();
    done = token.span.end;
    const std::optional<Colour> colour = colour_of(token);
    // A string has a name for each placeholder, and a path's name covers several tokens.
    for (; use != uses.end() && use->span.begin < token.span.end; ++use) {
      if (use->span.begin < token.span.begin || use->span.begin >= use->span.end) continue;
      if (colour) encoder.add({token.span.begin, use->span.begin}, *colour);
      encoder.add(use->span, colour_of(*use, source.text_of(use->span)),
                  use->role == Use::Role::kDefinition);
    }
    if (colour) encoder.add(token.span, *colour);
  }
}

}  // namespace floe::lsp
