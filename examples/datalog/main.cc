// Evaluates the Datalog of syntax.h. It never sorts the rules into strata: the scheduler finds an
// order in which `not` and `count` see only complete relations. docs/scheduler.md goes through it.
// Usage: datalog < PROGRAM
#include <algorithm>
#include <cstddef>
#include <deque>
#include <exception>
#include <functional>
#include <iostream>
#include <map>
#include <optional>
#include <set>
#include <string>
#include <utility>
#include <vector>

#include "scheduler/scheduler.h"
#include "syntax.h"

namespace datalog {
namespace {

using Bindings = std::map<std::string, std::string>;

// The bindings under which the terms equal the fact, if there are any.
std::optional<Bindings> match(const Tuple& terms, const Tuple& fact, Bindings bindings) {
  const auto matches = [&](const std::string& term, const std::string& value) {
    return is_variable(term) ? bindings.try_emplace(term, value).first->second == value
                             : term == "_" || term == value;
  };
  return std::ranges::equal(terms, fact, matches) ? std::optional(bindings) : std::nullopt;
}

// One attempt at a program.
class Evaluator final : public floe::Host {
 public:
  Evaluator(const std::vector<Rule>& rules, floe::Scheduler& scheduler) : scheduler_(scheduler) {
    for (const Rule& rule : rules) start({&rule, 0, {}});
  }

  void run(floe::WaiterId waiter) override {
    Task& task = tasks_[static_cast<size_t>(waiter)];
    const Rule& rule = *task.rule;
    if (task.goal == rule.body.size()) {
      derive(rule, task.bindings);
    } else if (rule.body[task.goal].kind == Goal::Kind::kMatch) {
      join(waiter, task);
    } else {
      test(waiter, task);
    }
  }

  void print() const {
    for (const auto& [name, relation] : relations_) {
      for (const Tuple& fact : relation.known) {
        std::cout << name;
        for (size_t i = 0; i < fact.size(); ++i) std::cout << (i == 0 ? "(" : ", ") << fact[i];
        std::cout << (fact.empty() ? ".\n" : ").\n");
      }
    }
  }

 private:
  // The rest of a rule, from one goal on. Each task is a waiter.
  struct Task {
    const Rule* rule;
    size_t goal;
    Bindings bindings;
    size_t facts_seen = 0;
  };
  // Each relation is a list. The scheduler only counts its members, which are kept here.
  struct Relation {
    floe::VariableId list;
    std::vector<Tuple> facts{};  // In the order of arrival.
    std::set<Tuple> known{};
  };

  void start(Task task) {
    tasks_.push_back(std::move(task));
    scheduler_.schedule(scheduler_.add_waiter());
  }

  Relation& relation(const std::string& name) {
    if (!relations_.contains(name)) {
      relations_[name].list = scheduler_.add_list({.identity = std::hash<std::string>()(name)});
    }
    return relations_[name];
  }

  void derive(const Rule& rule, const Bindings& bindings) {
    Tuple fact;
    floe::Identity identity = 0;
    for (const std::string& term : rule.head.terms) {
      fact.push_back(is_variable(term) ? bindings.at(term) : term);
      identity = floe::derive_identity(identity, std::hash<std::string>()(fact.back()));
    }
    Relation& target = relation(rule.head.relation);
    if (!target.known.insert(fact).second) return;
    target.facts.push_back(fact);
    scheduler_.add_member(target.list, floe::Site{rule.line}, identity);
  }

  // A gradual read: it takes the facts as they come.
  void join(floe::WaiterId waiter, Task& task) {
    const Atom& atom = task.rule->body[task.goal].atom;
    const Relation& source = relation(atom.relation);
    for (; task.facts_seen < source.facts.size(); ++task.facts_seen) {
      if (auto bindings = match(atom.terms, source.facts[task.facts_seen], task.bindings)) {
        start({task.rule, task.goal + 1, *bindings});
      }
    }
    if (!scheduler_.is_complete(source.list)) {
      scheduler_.wait_for_member(waiter, source.list, floe::Site{task.rule->line});
    }
  }

  // A blocking read: `not` and `count` need the whole relation.
  void test(floe::WaiterId waiter, const Task& task) {
    const Goal& goal = task.rule->body[task.goal];
    const Relation& source = relation(goal.atom.relation);
    if (!scheduler_.is_complete(source.list)) {
      scheduler_.wait_for(waiter, source.list, floe::Site{task.rule->line});
      return;
    }
    const auto count = std::ranges::count_if(source.facts, [&](const Tuple& fact) {
      return match(goal.atom.terms, fact, task.bindings).has_value();
    });
    const std::string wanted = goal.kind == Goal::Kind::kNot ? "0" : goal.count;
    if (auto bindings = match({wanted}, {std::to_string(count)}, task.bindings)) {
      start({task.rule, task.goal + 1, *bindings});
    }
  }

  floe::Scheduler& scheduler_;
  std::deque<Task> tasks_;  // By waiter. A task stays in place while it starts others.
  std::map<std::string, Relation> relations_;
};

void tell(std::optional<floe::Site> line, const char* text) {
  if (line) std::cerr << "line " << static_cast<unsigned>(*line) << ": " << text << '\n';
}

void explain(const floe::OrderFailure& failure) {
  std::cerr << (failure.reason == floe::RunResult::kNoOrder ? "no order exists\n" : "gave up\n");
  for (const floe::ConflictStep& step : failure.steps) {
    tell(step.read, "this needs a relation complete");
    if (step.effect == floe::ConflictStep::Effect::kWrite) tell(step.site, "then this adds a fact");
  }
  tell(failure.steps.back().site, "then this adds a fact, too late");
}

bool evaluate(const std::vector<Rule>& rules) {
  floe::FreezeOrder order;
  std::optional<Evaluator> evaluator;
  const floe::RunResult result = floe::solve(order, [&](floe::Scheduler& scheduler) {
    scheduler.run(evaluator.emplace(rules, scheduler));
  });
  // With no bounds and no write-once variables, only the order can fail.
  if (result != floe::RunResult::kFinished) {
    explain(*order.failure());
    return false;
  }
  evaluator->print();
  if (const std::optional<floe::ConflictStep> choice = order.find_choice()) {
    tell(choice->read, "this went first by choice, and another order may give other facts");
  }
  return true;
}

}  // namespace
}  // namespace datalog

int main() {
  try {
    return datalog::evaluate(datalog::parse(std::cin)) ? 0 : 1;
  } catch (const std::exception& error) {
    std::cerr << error.what() << '\n';
    return 1;
  }
}
