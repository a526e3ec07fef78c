#include "compiler/diagnostics/secret_literals.h"

#include <absl/strings/ascii.h>

#include <algorithm>
#include <array>
#include <cstddef>
#include <cstdint>
#include <utility>

#include "model/secret_name.h"

namespace floe {
namespace {

// A shorter number is more often a count or a flag, which would be masked in every message.
constexpr size_t kShortestNumber = 5;
// What follows one of these belongs to the same expression.
constexpr auto kOperatorWords = std::to_array<std::string_view>({"and", "in", "not", "or"});

struct Piece {
  enum class Kind : uint8_t { kEnd, kName, kNumber, kString, kPattern, kMark };

  Kind kind = Kind::kEnd;
  std::string_view text;

  [[nodiscard]] bool is(std::string_view mark) const { return kind == Kind::kMark && text == mark; }
  [[nodiscard]] bool compares() const { return is("==") || is("!="); }
  [[nodiscard]] bool closes() const { return is(")") || is("]") || is("}"); }
  [[nodiscard]] bool ends_operand() const { return kind != Kind::kMark || closes(); }
  [[nodiscard]] bool names_secret() const {
    return (kind == Kind::kName || kind == Kind::kString) && is_secret_name(text);
  }
};
using Kind = Piece::Kind;

bool is_quote(char byte) { return byte == '"' || byte == '\''; }

// A string that interpolates is code, and comes as a pattern.
Piece take_string(std::string_view& rest, char prefix) {
  const bool is_long = rest.size() > 2 && rest[1] == rest[0] && rest[2] == rest[0];
  const std::string_view quote = rest.substr(0, is_long ? 3 : 1);
  rest.remove_prefix(quote.size());
  size_t end = 0;
  while (end < rest.size() && !rest.substr(end).starts_with(quote) &&
         (is_long || rest[end] != '\n')) {
    end = std::min(end + (rest[end] == '\\' ? 2 : 1), rest.size());
  }
  const std::string_view text = rest.substr(0, end);
  rest.remove_prefix(std::min(end + quote.size(), rest.size()));
  const bool is_code =
      prefix != 'r' && text.find(prefix == 'f' ? "{" : "{{") != std::string_view::npos;
  return {is_code ? Kind::kPattern : Kind::kString, text};
}

Piece take(std::string_view& rest) {
  while (!rest.empty() && (absl::ascii_isspace(rest[0]) || rest[0] == '#')) {
    rest.remove_prefix(rest[0] == '#' ? std::min(rest.find('\n'), rest.size()) : 1);
  }
  if (rest.empty()) return {};
  if (is_quote(rest[0])) return take_string(rest, '\0');
  if (const char prefix = rest[0];
      (prefix == 'r' || prefix == 'f') && rest.size() > 1 && is_quote(rest[1])) {
    rest.remove_prefix(1);
    return take_string(rest, prefix);
  }
  const bool is_number = absl::ascii_isdigit(rest[0]);
  const auto goes_on = [&](char byte) {
    return absl::ascii_isalnum(byte) || byte == '_' || byte == (is_number ? '.' : '-');
  };
  const size_t size = std::ranges::find_if_not(rest, goes_on) - rest.begin();
  Piece piece{is_number ? Kind::kNumber : Kind::kName, rest.substr(0, size)};
  if (size == 0 || rest[0] == '-') {
    const bool is_pair = rest.starts_with("==") || rest.starts_with("!=") || rest.starts_with("::");
    piece = {Kind::kMark, rest.substr(0, is_pair ? 2 : 1)};
  } else if (std::ranges::count(kOperatorWords, piece.text) != 0) {
    piece.kind = Kind::kMark;
  }
  rest.remove_prefix(piece.text.size());
  return piece;
}

// The inside of one pair of brackets, or of none.
struct Level {
  bool is_dict = false;
  bool reads_environment = false;  // Its later argument is the value of an unset variable.
  bool items_are_secret = false;
  bool is_secret = false;  // The item at hand.
};

class Finder {
 public:
  std::vector<std::string_view> run(std::string_view rest) && {
    for (Piece piece = take(rest); piece.kind != Kind::kEnd;) {
      const Piece next = take(rest);
      if (piece.kind == Kind::kMark) {
        on_mark(piece);
      } else {
        on_operand(piece, next);
      }
      last_ = piece;
      piece = next;
    }
    return std::move(found_);
  }

 private:
  void on_operand(const Piece& piece, const Piece& next) {
    Level& level = levels_.back();
    if (levels_.size() == 1 && last_.ends_operand() && piece.kind == Kind::kName) {
      level.is_secret = false;  // A new statement begins.
    }
    const bool is_key = level.is_dict && next.is(":") && (last_.is("{") || last_.is(","));
    const bool is_secret = last_.compares() ? name_.names_secret() : level.is_secret && !is_key;
    if (is_secret && !next.compares() &&
        (piece.kind == Kind::kString ||
         (piece.kind == Kind::kNumber && piece.text.size() >= kShortestNumber))) {
      found_.push_back(piece.text);
    }
    if (is_key && piece.names_secret()) level.is_secret = true;
    if (level.reads_environment && piece.names_secret()) level.items_are_secret = true;
    name_ = piece;
  }

  void on_mark(const Piece& mark) {
    Level& level = levels_.back();
    if (mark.is("=")) {
      level.is_secret = level.items_are_secret || name_.names_secret();
    } else if (mark.is(",")) {
      level.is_secret = level.items_are_secret;
    } else if (mark.closes() && levels_.size() > 1) {
      levels_.pop_back();
    } else if (mark.is("(") || mark.is("[") || mark.is("{")) {
      // An argument or a subscript says where a secret is, as in `std::password("db")`.
      const bool is_value = mark.is("{") || !last_.ends_operand();
      const bool reads = last_.kind == Kind::kName && last_.text.starts_with("get_env");
      levels_.push_back({.is_dict = mark.is("{"),
                         .reads_environment = reads,
                         .items_are_secret = level.is_secret && (is_value || reads),
                         .is_secret = level.is_secret && is_value});
    }
  }

  std::vector<Level> levels_ = {{}};
  Piece last_;
  Piece name_;  // The latest operand, which for `d["token"]` is the key.
  std::vector<std::string_view> found_;
};

}  // namespace

std::vector<std::string_view> find_secret_literals(std::string_view text) {
  return Finder().run(text);
}

}  // namespace floe
