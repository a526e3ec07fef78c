#pragma once

// A Datalog with negation and counting. A program has one rule on each line:
//
//   link(a, b).                                     % A fact.
//   reach(X, Z) :- reach(X, Y), link(Y, Z).         % A capital letter starts a variable.
//   end(X) :- reach(a, X), not link(X, _).          % `_` matches anything.
//   fanout(X, N) :- link(X, _), N = count link(X, _).

#include <cstdint>
#include <istream>
#include <string>
#include <vector>

namespace datalog {

using Tuple = std::vector<std::string>;

struct Atom {
  std::string relation;
  Tuple terms;
};

struct Goal {
  enum class Kind : uint8_t { kMatch, kNot, kCount };

  Kind kind;
  Atom atom;
  std::string count{};  // The term that kCount must match.
};

struct Rule {
  unsigned line;
  Atom head;
  std::vector<Goal> body{};
};

inline bool is_variable(const std::string& term) { return term[0] >= 'A' && term[0] <= 'Z'; }

// Throws std::runtime_error, with the line and the cause.
std::vector<Rule> parse(std::istream& text);

}  // namespace datalog
