#pragma once

#include <cstdint>
#include <optional>
#include <string_view>
#include <vector>

#include "compiler/check/expectation.h"
#include "compiler/check/finding.h"
#include "compiler/check/type_rules.h"
#include "compiler/plan/program.h"

namespace floe {

// Goes through plans once, in the order of their text, and works out what each value must be. A
// variable that is read above its assignment may be anything.
class Inspector {
 public:
  Inspector(const Program& program, Findings& findings);

  void inspect(const Body& body);
  void inspect_default(const Attribute& attribute);

 private:
  struct Slot {
    Expectation value;
    bool is_read = false;
  };
  // Where a node stands.
  struct Context {
    const Scope* scope = nullptr;
    bool always_runs = false;
    bool takes_pattern = false;  // Braces in a string are for the plugin that gets it.

    [[nodiscard]] Context perhaps() const { return {scope, false, takes_pattern}; }
  };

  void block(const Node& node, bool always_runs);
  void statement(const Node& node, Context context);
  void assignment(const AttributeNode& node, Context context);
  // Gives the result of a comprehension.
  Expectation loop(const LoopNode& node, Context context);
  void find_locals_for_attributes(const Scope& scope);

  Expectation expression(const Node& node, Context context);
  void condition(const Node& node, Context context);
  void operands(const Node& node, size_t first, Context context);
  Expectation chain(const ChainNode& node, Context context);
  void comparison(ast::Operator op, const Expectation& left, Span left_span,
                  const Expectation& right, Span right_span);
  Expectation construction(const ConstructNode& node, Context context);
  Expectation lookup(const LookupNode& node, Context context);
  void call(const CallNode& node, Context context);

  // Null if it is not known which. Reports one that cannot exist.
  const Attribute* attribute(const Expectation& owner, std::string_view name, const Node& node,
                             Context context);
  void write(const Attribute& attribute, const Node& value, Context context);
  Diagnostic& wrong_type(Span place, std::string_view need, const Type& found);
  // For what fails a compile if it runs.
  void fault(Lint lint, Diagnostic error, Context context);
  Slot& slot(const VariableNode& variable);
  [[nodiscard]] Span span(const Node& node) const { return program_.span(node.site); }

  const Program& program_;
  Findings& findings_;
  Possibilities possibilities_{program_};
  TypeRules rules_{program_, possibilities_};
  std::vector<Slot> globals_;
  std::vector<Slot> locals_;
  std::vector<size_t> frames_;  // Where each starts in locals_.
  uint64_t templates_ = 0;      // Calls so far of what may read any variable of its caller.
};

}  // namespace floe
