#include "examples/minilang/syntax.h"

#include <algorithm>
#include <iterator>
#include <sstream>
#include <utility>

namespace minilang {
namespace {

using Kind = Statement::Kind;
using Words = std::vector<std::string>;

constexpr size_t kMaxNesting = 100;

// An empty word in the pattern matches any.
bool matches(const Words& words, const Words& pattern) {
  return std::ranges::equal(words, pattern, [](const std::string& word, const std::string& wanted) {
    return wanted.empty() || word == wanted;
  });
}

class Parser {
 public:
  Program parse(std::istream& text) && {
    for (std::string line; std::getline(text, line);) {
      line_ = floe::Site{static_cast<uint32_t>(line_) + 1};
      std::istringstream words(line.substr(0, line.find('#')));
      parse_line({std::istream_iterator<std::string>(words), {}});
    }
    if (!open_.empty()) throw Error{open_.back()->line, "this block has no `end`"};
    return std::move(program_);
  }

 private:
  void parse_line(const Words& words) {
    if (matches(words, {"set", "", "=", ""})) {
      add(Kind::kSet, {words[1]}, term(words[3]));
    } else if (matches(words, {"add", "", "to", ""})) {
      add(Kind::kAdd, term(words[1]), list(words[3]));
    } else if (matches(words, {"for", "", "in", ""})) {
      open(add(Kind::kFor, {words[1]}, list(words[3])));
    } else if (matches(words, {"if", "", "is", ""})) {
      open(add(Kind::kIfSame, term(words[1]), term(words[3])));
    } else if (matches(words, {"if", "", "is", "not", ""})) {
      open(add(Kind::kIfDifferent, term(words[1]), term(words[4])));
    } else if (matches(words, {"end"}) && !open_.empty()) {
      open_.pop_back();
    } else if (matches(words, {"freeze", "", "before", ""})) {
      program_.rules.push_back({field(words[1]), field(words[3])});
      program_.rule_lines.push_back(line_);
    } else if (!words.empty()) {
      throw Error{line_, "this is not a statement"};
    }
  }

  Statement& add(Kind kind, Term left, Term right) {
    auto& block = open_.empty() ? program_.statements : open_.back()->body;
    return block.emplace_back(Statement{kind, line_, std::move(left), std::move(right)});
  }

  void open(Statement& block) {
    if (open_.size() == kMaxNesting) throw Error{line_, "blocks nest too deeply"};
    open_.push_back(&block);
  }

  Term term(const std::string& word) {
    const std::string count = "count(";
    if (!word.starts_with(count) || !word.ends_with(')')) return {word};
    return list(word.substr(count.size(), word.size() - count.size() - 1));
  }

  Term list(const std::string& word) {
    const size_t dot = word.find('.');
    if (dot == std::string::npos) throw Error{line_, "a list is called OWNER.FIELD"};
    return {word.substr(0, dot), field(word.substr(dot + 1))};
  }

  floe::RelationId field(const std::string& name) {
    const auto index = std::ranges::find(program_.fields, name) - program_.fields.begin();
    if (index == std::ssize(program_.fields)) program_.fields.push_back(name);
    return static_cast<floe::RelationId>(index);
  }

  Program program_;
  std::vector<Statement*> open_;  // Only the innermost grows, so the others stay in place.
  floe::Site line_{};
};

}  // namespace

Program parse(std::istream& text) { return Parser().parse(text); }

}  // namespace minilang
