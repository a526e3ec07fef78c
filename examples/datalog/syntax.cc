#include "syntax.h"

#include <algorithm>
#include <cctype>
#include <set>
#include <stdexcept>
#include <string_view>

namespace datalog {
namespace {

class RuleParser {
 public:
  RuleParser(std::string_view text, unsigned line) : rest_(text), line_(line) {}

  bool is_at_end() {
    skip_space();
    return rest_.empty() || rest_.front() == '%';
  }

  Rule rule() {
    Rule rule{line_, atom(word())};
    if (accept(":-")) {
      do rule.body.push_back(goal());
      while (accept(","));
    }
    expect(".");
    if (!is_at_end()) fail("expected the end of the line");
    for (const std::string& term : rule.head.terms) {
      if (term == "_" || (is_variable(term) && !bound_.contains(term))) {
        fail("no goal gives `" + term + "` a value");
      }
    }
    return rule;
  }

 private:
  Goal goal() {
    const std::string first = word();
    if (first == "not") return {Goal::Kind::kNot, tested_atom()};
    if (accept("=")) {
      expect("count");
      Goal count{Goal::Kind::kCount, tested_atom(), first};
      bound_.insert(first);
      return count;
    }
    Goal match{Goal::Kind::kMatch, atom(first)};
    bound_.insert(match.atom.terms.begin(), match.atom.terms.end());
    return match;
  }

  Atom tested_atom() {
    Atom tested = atom(word());
    for (const std::string& term : tested.terms) {
      if (is_variable(term) && !bound_.contains(term)) {
        fail("no earlier goal gives `" + term + "` a value");
      }
    }
    return tested;
  }

  Atom atom(const std::string& relation) {
    Atom atom{relation, {}};
    if (accept("(")) {
      do atom.terms.push_back(word());
      while (accept(","));
      expect(")");
    }
    return atom;
  }

  std::string word() {
    skip_space();
    const auto is_letter = [](unsigned char c) { return std::isalnum(c) || c == '_' || c > 127; };
    std::string letters(rest_.begin(), std::ranges::find_if_not(rest_, is_letter));
    if (letters.empty()) fail("expected a name");
    rest_.remove_prefix(letters.size());
    return letters;
  }

  bool accept(std::string_view token) {
    skip_space();
    if (!rest_.starts_with(token)) return false;
    rest_.remove_prefix(token.size());
    return true;
  }
  void expect(const std::string& token) {
    if (!accept(token)) fail("expected `" + token + "`");
  }
  void skip_space() {
    rest_.remove_prefix(std::min(rest_.find_first_not_of(" \t\r"), rest_.size()));
  }
  [[noreturn]] void fail(const std::string& cause) const {
    throw std::runtime_error("line " + std::to_string(line_) + ": " + cause);
  }

  std::string_view rest_;
  unsigned line_;
  std::set<std::string> bound_;
};

}  // namespace

std::vector<Rule> parse(std::istream& text) {
  std::vector<Rule> rules;
  unsigned number = 0;
  for (std::string line; std::getline(text, line);) {
    if (line.starts_with("\xEF\xBB\xBF")) line.erase(0, 3);  // A byte order mark.
    RuleParser parser(line, ++number);
    if (!parser.is_at_end()) rules.push_back(parser.rule());
  }
  return rules;
}

}  // namespace datalog
