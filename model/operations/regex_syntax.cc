#include "model/operations/regex_syntax.h"

#include <absl/container/flat_hash_map.h>
#include <absl/status/status.h>
#include <absl/strings/ascii.h>
#include <absl/strings/numbers.h>
#include <absl/strings/str_cat.h>

#include <algorithm>
#include <cstdint>
#include <optional>
#include <vector>

#include "model/operations/regex_characters.h"

namespace floe {
namespace {

// The flags that the translation itself obeys. PCRE2 takes `i`, `m` and `s`.
struct Flags {
  bool is_verbose = false;
  bool is_ascii = false;
};

struct OpenGroup {
  uint32_t number = 0;  // Zero if it captures nothing.
  Flags outer_flags;
};

// What a quantifier would apply to.
enum class Last : uint8_t { kNothing, kItem, kQuantifier };

class Translator {
 public:
  explicit Translator(std::string_view pattern) : input_(pattern) {}

  std::string run() {
    while (!input_.at_end()) {
      translate(input_.take());
    }
    if (!open_.empty()) {
      throw RegexSyntaxError("a `(` is never closed");
    }
    return global_options_ + out_;
  }

 private:
  void translate(char32_t next) {
    if (flags_.is_verbose && next < 0x80 && absl::ascii_isspace(next)) {
      return;
    }
    if (flags_.is_verbose && next == '#') {
      while (!input_.at_end() && input_.take() != '\n') {
      }
      return;
    }
    switch (next) {
      case '\\':
        return escape();
      case '[':
        return emit(translate_set(input_, flags_.is_ascii), Last::kItem);
      case '(':
        return input_.accept("?") ? extension() : open("(", ++groups_);
      case ')':
        return close();
      case '.':
        return emit(".", Last::kItem);
      case '^':
      case '$':
      case '|':
        return emit({static_cast<char>(next)}, Last::kNothing);
      case '*':
      case '+':
      case '?':
        return quantify({static_cast<char>(next)});
      case '{':
        return braces();
      default:
        return emit(regex_literal(next), Last::kItem);
    }
  }

  void emit(const std::string& text, Last kind) {
    out_ += text;
    last_ = kind;
  }

  void quantify(std::string quantifier) {
    if (last_ != Last::kItem) {
      throw RegexSyntaxError("`" + quantifier + "` has nothing to repeat");
    }
    if (input_.accept("?")) {
      quantifier += '?';
    } else if (input_.accept("+")) {
      quantifier += '+';
    }
    emit(quantifier, Last::kQuantifier);
  }

  // Either bound may be left out. Anything else makes the brace a plain character.
  void braces() {
    RegexInput ahead = input_;
    const std::string lower = ahead.take_while(absl::ascii_isdigit);
    const bool has_comma = ahead.accept(",");
    const std::string upper = has_comma ? ahead.take_while(absl::ascii_isdigit) : lower;
    if (!ahead.accept("}") || (lower.empty() && !has_comma)) {
      return emit(regex_literal('{'), Last::kItem);
    }
    input_ = ahead;
    quantify("{" + (lower.empty() ? "0" : lower) + "," + upper + "}");
  }

  void escape() {
    if (input_.accept("A")) {
      emit("\\A", Last::kNothing);
    } else if (input_.accept("Z")) {
      emit("\\z", Last::kNothing);
    } else if (input_.accept("b")) {
      emit(word_boundary(), Last::kNothing);
    } else if (input_.accept("B")) {  // Python's does not match in an empty text.
      emit("(?!\\A\\z|" + word_boundary() + ")", Last::kNothing);
    } else if (const auto members = take_category(input_, flags_.is_ascii)) {
      emit("[" + *members + "]", Last::kItem);
    } else if (const std::optional<uint32_t> group = take_group_number()) {
      refer_to(*group);
    } else {
      emit(regex_literal(take_escaped_character(input_)), Last::kItem);
    }
  }

  [[nodiscard]] std::string word_boundary() const {
    return flags_.is_ascii ? "(?-i:(?<=[0-9A-Z_a-z])(?![0-9A-Z_a-z])|"
                             "(?<![0-9A-Z_a-z])(?=[0-9A-Z_a-z]))"
                           : "\\b";
  }

  // One or two digits name a group, unless they begin with a zero or three make an octal number.
  std::optional<uint32_t> take_group_number() {
    const bool is_octal = RegexInput(input_).take_while(is_octal_digit, 3).size() == 3;
    if (is_octal || RegexInput(input_).accept("0")) {
      return std::nullopt;
    }
    const std::string digits = input_.take_while(absl::ascii_isdigit, 2);
    return digits.empty() ? std::nullopt : std::optional<uint32_t>(std::stoi(digits));
  }

  void refer_to(uint32_t group) {
    if (group > groups_ || std::ranges::count(open_, group, &OpenGroup::number) > 0) {
      throw RegexSyntaxError(absl::StrCat("group ", group, " is referred to before it has ended"));
    }
    emit(absl::StrCat("\\g{", group, "}"), Last::kItem);
  }

  void open(const std::string& opening, uint32_t number = 0) {
    open_.push_back({number, flags_});
    emit(opening, Last::kNothing);
  }

  void close() {
    if (open_.empty()) {
      throw RegexSyntaxError("a `)` closes nothing");
    }
    flags_ = open_.back().outer_flags;
    open_.pop_back();
    emit(")", Last::kItem);
  }

  // What follows `(?`.
  void extension() {
    for (const char* kind : {":", "=", "!", "<=", "<!", ">"}) {
      if (input_.accept(kind)) {
        return open(std::string("(?") + kind);
      }
    }
    if (input_.accept("P<")) {
      named_group(input_.take_until('>'));
    } else if (input_.accept("P=")) {
      refer_to(number_of(input_.take_until(')')));
    } else if (input_.accept("#")) {
      for (char32_t next = input_.take(); next != ')'; next = input_.take()) {
        if (next == '\\') {
          input_.take();
        }
      }
    } else if (input_.accept("(")) {
      const std::string name = input_.take_until(')');
      uint32_t number = 0;
      const bool is_number =
          std::ranges::all_of(name, absl::ascii_isdigit) && absl::SimpleAtoi(name, &number);
      open(absl::StrCat("(?(", is_number ? number : number_of(name), ")"));
    } else {
      inline_flags();
    }
  }

  void named_group(const std::string& name) {
    const auto is_letter = [](char letter) {
      return absl::ascii_isalnum(letter) || letter == '_' || !absl::ascii_isascii(letter);
    };
    if (name.empty() || absl::ascii_isdigit(name.front()) ||
        !std::ranges::all_of(name, is_letter)) {
      throw RegexSyntaxError("`" + name + "` cannot be the name of a group");
    }
    if (!names_.emplace(name, ++groups_).second) {
      throw RegexSyntaxError("two groups are named `" + name + "`");
    }
    open("(", groups_);
  }

  [[nodiscard]] uint32_t number_of(const std::string& name) const {
    const auto found = names_.find(name);
    if (found == names_.end()) {
      throw RegexSyntaxError("no group is named `" + name + "`");
    }
    return found->second;
  }

  // `(?FLAGS)` for the whole pattern, or `(?ON-OFF:...)` for a group.
  void inline_flags() {
    const std::string on = input_.take_while(absl::ascii_isalpha);
    const bool has_minus = input_.accept("-");
    const std::string off = has_minus ? input_.take_while(absl::ascii_isalpha) : "";
    const auto has = [](const std::string& letters, char letter) {
      return letters.find(letter) != std::string::npos;
    };
    const bool is_global = !has_minus && input_.accept(")");
    if ((has_minus ? off : on).empty() || on.find_first_not_of("aimsux") != std::string::npos ||
        off.find_first_not_of("imsx") != std::string::npos ||
        on.find_first_of(off) != std::string::npos || (has(on, 'a') && has(on, 'u')) ||
        !(is_global || input_.accept(":"))) {
      throw RegexSyntaxError("`(?` is followed by no known flags or kind of group");
    }
    std::string options = "(?" + on + "-" + off;
    std::erase_if(options, [&](char letter) { return has("aux", letter); });
    if (!is_global) {
      open(options + ":");
    } else if (out_.empty()) {
      global_options_ += options + ")";
    } else {
      throw RegexSyntaxError("flags for the whole pattern must stand at its start");
    }
    flags_.is_verbose = has(on, 'x') || (flags_.is_verbose && !has(off, 'x'));
    flags_.is_ascii = has(on, 'a') || (flags_.is_ascii && !has(on, 'u'));
  }

  RegexInput input_;
  std::string global_options_;
  std::string out_;
  Last last_ = Last::kNothing;
  Flags flags_;
  uint32_t groups_ = 0;
  std::vector<OpenGroup> open_;
  absl::flat_hash_map<std::string, uint32_t> names_;
};

}  // namespace

absl::StatusOr<std::string> translate_regex(std::string_view python_pattern) {
  try {
    return Translator(python_pattern).run();
  } catch (const RegexSyntaxError& error) {
    return absl::InvalidArgumentError(error.what());
  }
}

}  // namespace floe
