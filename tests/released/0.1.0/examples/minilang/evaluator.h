#pragma once

#include <functional>
#include <map>
#include <ostream>
#include <set>
#include <string>
#include <vector>

#include "examples/minilang/syntax.h"
#include "scheduler/dataflow.h"

namespace minilang {

// One attempt at a program. It knows nothing of order: it only says what each statement waits for.
class Evaluator {
 public:
  Evaluator(const Program& program, floe::dataflow::Flow& flow) : program_(program), flow_(flow) {
    run(program.statements, {});
  }

  void print(std::ostream& out) const;
  // Not thrown, as an attempt that froze the wrong list has errors that the last one has not.
  [[nodiscard]] const std::vector<Error>& errors() const { return errors_; }

 private:
  using Scope = std::map<std::string, std::string>;  // The loop variables.
  struct List {
    floe::dataflow::List<std::string> variable;
    std::set<std::string> members{};
  };

  void run(const std::vector<Statement>& block, const Scope& scope);
  void run(const Statement& statement, const Scope& scope);
  void with_value(const Term& term, const Scope& scope, floe::Site line,
                  const std::function<void(const std::string&)>& use);
  void with_list(const Term& term, const Scope& scope, floe::Site line,
                 const std::function<void(List&)>& use);
  floe::dataflow::Cell<std::string> setting(const std::string& name);

  const Program& program_;
  floe::dataflow::Flow& flow_;
  std::map<std::string, floe::dataflow::Cell<std::string>> settings_;
  std::map<std::string, std::string> values_;
  std::map<std::string, List> lists_;
  std::vector<Error> errors_;
};

}  // namespace minilang
