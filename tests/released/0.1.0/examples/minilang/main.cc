// Evaluates a program in the language of syntax.h. Precedence, learning and the story of a cycle
// all come from the scheduler.
#include <cstdint>
#include <iostream>
#include <sstream>
#include <string>
#include <variant>
#include <vector>

#include "examples/minilang/evaluator.h"
#include "examples/minilang/syntax.h"
#include "scheduler/dataflow.h"

namespace minilang {
namespace {

std::vector<Error> explain(const Program& program, const floe::OrderFailure& failure) {
  std::vector<Error> story;
  for (const floe::ConflictStep& step : failure.steps) {
    if (step.read) {
      story.push_back({*step.read, "`" + program.name(step.frozen) + "` was frozen with " +
                                       std::to_string(step.members) + " members for this count"});
    }
    if (!step.site || step.effect == floe::ConflictStep::Effect::kMadeCandidate) continue;
    const bool is_late = step.effect == floe::ConflictStep::Effect::kLateWrite;
    story.push_back({*step.site, "then this added to `" + program.name(step.affected) +
                                     (is_late ? "`, too late" : "`")});
  }
  return story;
}

std::vector<Error> evaluate(const Program& program) {
  std::vector<Error> errors;
  const auto precedence = floe::Precedence::from_rules(program.rules);
  if (const auto* cycle = std::get_if<floe::PrecedenceCycle>(&precedence)) {
    for (const size_t rule : cycle->rules) {
      errors.push_back({program.rule_lines[rule], "this rule is part of a cycle"});
    }
    return errors;
  }

  std::ostringstream result;
  const floe::dataflow::Outcome outcome = floe::dataflow::run(
      [&](floe::dataflow::Flow& flow) {
        const Evaluator& evaluator = flow.make<Evaluator>(program, flow);
        flow.finally([&] {
          errors = evaluator.errors();
          evaluator.print(result);
        });
      },
      {.precedence = *std::get_if<floe::Precedence>(&precedence)});

  if (outcome.failure) return explain(program, *outcome.failure);
  for (const floe::Site line : outcome.stalled) errors.push_back({line, "a setting has no value"});
  if (errors.empty()) std::cout << result.str() << "# restarts: " << outcome.stats.restarts << '\n';
  for (const auto [first, then] : outcome.suggestion.rules) {
    std::cout << "# try: freeze " << program.name(first) << " before " << program.name(then)
              << '\n';
  }
  return errors;
}

}  // namespace
}  // namespace minilang

// Usage: minilang < PROGRAM
int main() {
  std::vector<minilang::Error> errors;
  try {
    errors = minilang::evaluate(minilang::parse(std::cin));
  } catch (const minilang::Error& error) {
    errors = {error};
  }
  for (const auto& [line, message] : errors) {
    std::cerr << "line " << static_cast<uint32_t>(line) << ": " << message << '\n';
  }
  return errors.empty() ? 0 : 1;
}
