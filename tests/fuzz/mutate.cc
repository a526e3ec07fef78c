#include "tests/fuzz/mutate.h"

#include <absl/strings/str_join.h>
#include <absl/strings/str_split.h>

#include <array>
#include <cstddef>
#include <random>
#include <vector>

#include "compiler/syntax/constants.h"
#include "compiler/syntax/lexer.h"

namespace floe::fuzz {
namespace {

using enum TokenKind;

constexpr auto kValues = std::to_array<std::string_view>({
    "null",
    "true",
    "0",
    "-1",
    "0.5",
    "9223372036854775807",
    "-9223372036854775808",
    "(2 ** 70)",
    R"(float("nan"))",
    R"(float("inf"))",
    R"("")",
    R"("{{self}}")",
    "[]",
    "[null]",
    "{}",
    "self",
    "std::sequence(40)",
    R"(std::get_env("FLOE_UNSET_VARIABLE"))",
    R"(std::json_loads("[[1], {}]"))",
});

// `@` stands for the token that was there.
constexpr auto kWrappers = std::to_array<std::string_view>({
    "[@]",
    "[@, @]",
    R"({"a": @})",
    "(@ ** @)",
    "(@ is defined)",
    "(@ == @ ? @ : null)",
    "[i for i in @]",
    "[@ for i in [1, 2] if i != @]",
    "@.requires",
    "std::count(@)",
    "string(@)",
    R"(f"{@!r:>9}")",
});

constexpr auto kOperators = std::to_array<std::string_view>(
    {"+", "-", "*", "/", "%", "**", "==", "!=", "<", ">=", "in", "not in", "and", "or"});

bool is_operator(TokenKind kind) { return (kind >= kPlus && kind <= kAnd) || kind == kOr; }

class Mutator {
 public:
  Mutator(std::string_view model, uint32_t seed) : file_("", std::string(model), 0), random_(seed) {
    Lexer lexer(file_);
    for (Token token = lexer.next(); token.kind != kEndOfFile; token = lexer.next()) {
      if (token.kind == kName || token.kind == kEntityName || is_constant(token.kind) ||
          is_operator(token.kind)) {
        tokens_.push_back(token);
      }
    }
  }

  std::string run() { return tokens_.empty() || one_in(4) ? change_line() : change_token(); }

 private:
  bool one_in(uint32_t count) { return random_() % count == 0; }

  template <typename Items>
  auto& pick(Items& items) {
    return items[random_() % items.size()];
  }

  std::string change_line() {
    std::vector<std::string> lines = absl::StrSplit(file_.text, '\n');
    std::string& line = pick(lines);
    std::string& other = pick(lines);
    if (one_in(3)) {
      line.clear();
    } else if (one_in(2)) {
      line.swap(other);
    } else {
      line += '\n' + other;
    }
    return absl::StrJoin(lines, "\n");
  }

  std::string change_token() {
    const Token& token = pick(tokens_);
    return std::string(file_.text).replace(token.span.begin, token.text.size(), stand_in(token));
  }

  std::string stand_in(const Token& token) {
    if (is_operator(token.kind)) return std::string(pick(kOperators));
    if (token.kind == kEntityName || one_in(2)) return std::string(another_like(token).text);
    if (one_in(2)) return std::string(pick(kValues));
    return absl::StrJoin(absl::StrSplit(std::string(pick(kWrappers)), '@'),
                         std::string(token.text));
  }

  const Token& another_like(const Token& token) {
    while (true) {
      const Token& other = pick(tokens_);
      if (other.kind == token.kind || (is_constant(token.kind) && other.kind == kName)) {
        return other;
      }
    }
  }

  SourceFile file_;
  std::mt19937 random_;
  std::vector<Token> tokens_;  // Those that another can stand in for.
};

}  // namespace

std::string mutate(std::string_view model, uint32_t seed) { return Mutator(model, seed).run(); }

}  // namespace floe::fuzz
