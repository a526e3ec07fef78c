#include "examples/minilang/evaluator.h"

#include <span>

namespace minilang {

using Kind = Statement::Kind;

void Evaluator::print(std::ostream& out) const {
  for (const auto& [name, value] : values_) out << name << " = " << value << '\n';
  for (const auto& [name, list] : lists_) {
    out << name << ':';
    for (const std::string& member : list.members) out << ' ' << member;
    out << '\n';
  }
}

void Evaluator::run(const std::vector<Statement>& block, const Scope& scope) {
  for (const Statement& statement : block) run(statement, scope);
}

void Evaluator::run(const Statement& statement, const Scope& scope) {
  const floe::Site line = statement.line;
  if (statement.kind == Kind::kSet) {
    with_value(statement.right, scope, line, [=, this, &statement](const std::string& value) {
      const std::string& name = statement.left.word;
      setting(name).set(value);
      if (values_.try_emplace(name, value).first->second == value) return;
      errors_.push_back({line, "`" + name + "` has another value already"});
    });
  } else if (statement.kind == Kind::kAdd) {
    with_list(statement.right, scope, line, [=, this, &statement](List& list) {
      list.variable.promise();  // While the value is missing, other lists freeze first.
      with_value(statement.left, scope, line, [line, &list](const std::string& value) {
        if (list.members.insert(value).second) list.variable.add(value, line);
        list.variable.keep_promise();
      });
    });
  } else if (statement.kind == Kind::kFor) {
    const auto run_body = [this, scope, &statement](const std::string& member) {
      Scope inner = scope;
      inner[statement.left.word] = member;
      run(statement.body, inner);
    };
    with_list(statement.right, scope, line,
              [=](List& list) { list.variable.each(run_body, line); });
  } else {
    with_value(statement.left, scope, line, [=, this, &statement](const std::string& left) {
      with_value(statement.right, scope, line, [=, this, &statement](const std::string& right) {
        if ((left == right) == (statement.kind == Kind::kIfSame)) run(statement.body, scope);
      });
    });
  }
}

void Evaluator::with_value(const Term& term, const Scope& scope, floe::Site line,
                           const std::function<void(const std::string&)>& use) {
  if (term.field) {
    const auto count = [use](std::span<const std::string> all) { use(std::to_string(all.size())); };
    with_list(term, scope, line, [=](List& list) { list.variable.then(count, line); });
  } else if (!term.word.starts_with('$')) {
    use(term.word);
  } else if (const auto local = scope.find(term.word.substr(1)); local != scope.end()) {
    use(local->second);
  } else {
    setting(term.word.substr(1)).then(use, line);
  }
}

void Evaluator::with_list(const Term& term, const Scope& scope, floe::Site line,
                          const std::function<void(List&)>& use) {
  with_value({term.word}, scope, line, [this, use, field = *term.field](const std::string& owner) {
    const std::string name = owner + "." + program_.name(field);
    if (!lists_.contains(name)) {
      // The name is the same in every attempt, so what is learned about it carries over.
      const floe::ListSpec spec{.relation = field, .identity = std::hash<std::string>{}(name)};
      lists_.emplace(name, List{{flow_, spec}});
    }
    use(lists_.at(name));
  });
}

floe::dataflow::Cell<std::string> Evaluator::setting(const std::string& name) {
  return settings_.try_emplace(name, flow_).first->second;
}

}  // namespace minilang
