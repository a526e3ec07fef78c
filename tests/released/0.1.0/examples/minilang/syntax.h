#pragma once

// A configuration language whose statements have no order. One statement a line:
//
//   set NAME = TERM                    a setting, written once
//   add TERM to LIST                   a list is a set of words, and is called OWNER.FIELD
//   for NAME in LIST ... end           runs for each member, as it arrives
//   if TERM is [not] TERM ... end
//   freeze FIELD before FIELD          a precedence rule
//
// A TERM is a word, $NAME or count(LIST). An OWNER is a word or $NAME. A comment starts with #.

#include <cstdint>
#include <istream>
#include <optional>
#include <string>
#include <vector>

#include "scheduler/ids.h"
#include "scheduler/precedence.h"

namespace minilang {

struct Error {
  floe::Site line;
  std::string message;
};

// Without a field it is a word or $NAME. With one it is a list, which as a value is its count.
struct Term {
  std::string word;
  std::optional<floe::RelationId> field{};
};

struct Statement {
  enum class Kind : uint8_t { kSet, kAdd, kFor, kIfSame, kIfDifferent };

  Kind kind;
  floe::Site line;
  Term left;
  Term right;
  std::vector<Statement> body{};
};

struct Program {
  [[nodiscard]] const std::string& name(floe::RelationId field) const {
    return fields[static_cast<size_t>(field)];
  }

  std::vector<Statement> statements;
  std::vector<std::string> fields;  // By RelationId.
  std::vector<floe::PrecedenceRule> rules;
  std::vector<floe::Site> rule_lines;
};

// Throws Error.
Program parse(std::istream& text);

}  // namespace minilang
