#include "compiler/explain/surroundings.h"

#include <algorithm>
#include <cstdint>
#include <string>
#include <string_view>
#include <utility>
#include <variant>
#include <vector>

namespace floe {
namespace {

// Each error looks at every construct, and nobody reads this many.
constexpr size_t kMostErrors = 100;
constexpr size_t kMostNotes = 5;

enum class Role : uint8_t { kOther, kAssignment, kBlock };

struct Construct {
  Span span;
  std::string_view noun;
  Role role = Role::kOther;
};

std::string_view noun_for(const ast::Expression& expression) {
  if (std::holds_alternative<ast::Construct>(expression.node)) {
    return "constructor";
  }
  if (std::holds_alternative<ast::Call>(expression.node)) {
    return "call";
  }
  if (std::holds_alternative<ast::Comprehension>(expression.node)) {
    return "comprehension";
  }
  if (std::holds_alternative<ast::Lookup>(expression.node) ||
      std::holds_alternative<ast::RelationLookup>(expression.node)) {
    return "lookup";
  }
  return std::holds_alternative<ast::Interpolation>(expression.node) ? "string" : "";
}

// Returns where the block ends. A `for` or an `if` has only its first line as its own span.
uint32_t add_statements(const ast::Block& block, std::vector<Construct>& constructs) {
  uint32_t end = 0;
  for (const ast::Statement& statement : block) {
    const auto* assign = std::get_if<ast::Assign>(&statement.node);
    const bool sets_attribute =
        assign != nullptr && std::holds_alternative<ast::Attribute>(assign->target->node);
    constructs.push_back(
        {statement.span, "statement", sets_attribute ? Role::kAssignment : Role::kOther});
    end = statement.span.end;
    if (const auto* loop = std::get_if<ast::For>(&statement.node)) {
      end = std::max(end, add_statements(loop->body, constructs));
      constructs.push_back({{statement.span.begin, end}, "`for`", Role::kBlock});
    } else if (const auto* choice = std::get_if<ast::If>(&statement.node)) {
      for (const ast::If::Arm& arm : choice->arms) {
        end = std::max(end, add_statements(arm.body, constructs));
      }
      constructs.push_back({{statement.span.begin, end}, "`if`", Role::kBlock});
    }
  }
  return end;
}

// Of two that overlap, the inner one comes first.
std::vector<Construct> list_constructs(const Project& project, const Diagnostics& diagnostics) {
  std::vector<Span> errors;
  for (const Diagnostic& found : diagnostics.all()) {
    if (found.severity == Severity::kError && errors.size() < kMostErrors) {
      errors.push_back(found.span);
    }
  }
  std::vector<Construct> constructs;
  for (const Unit& unit : project.units) {
    if (std::ranges::none_of(errors,
                             [&](Span span) { return unit.file->source->contains(span); })) {
      continue;
    }
    const ast::File& file = unit.syntax();
    for (const ast::ExpressionPtr expression : file.expressions) {
      if (const std::string_view noun = noun_for(*expression); !noun.empty()) {
        constructs.push_back({expression->span, noun});
      }
    }
    add_statements(file.statements, constructs);
    for (const ast::Implementation& implementation : file.implementations) {
      add_statements(implementation.body, constructs);
    }
    const auto add_definitions = [&](const auto& definitions) {
      for (const auto& definition : definitions) {
        constructs.push_back({definition.span, "definition"});
      }
    };
    add_definitions(file.implements);
    add_definitions(file.indexes);
    add_definitions(file.relations);
  }
  std::ranges::stable_sort(constructs, std::ranges::greater(),
                           [](const Construct& construct) { return construct.span.begin; });
  return constructs;
}

std::vector<Note> notes_around(Span inner, const std::vector<Construct>& constructs,
                               const SourceMap& sources) {
  const uint32_t error_begin = inner.begin;
  std::vector<Note> notes;
  // The target of an assignment is checked on behalf of the blocks around it, so those show too.
  bool is_in_target = false;
  for (const auto& [span, noun, role] : constructs) {
    is_in_target = is_in_target || (role == Role::kAssignment && span.begin == error_begin);
    if (role == Role::kBlock && !is_in_target) {
      continue;
    }
    if (span.begin > inner.begin || span.end < inner.end || notes.size() == kMostNotes) {
      continue;
    }
    const size_t first_line = sources.text({span.begin, inner.begin}).find('\n');
    if (first_line != std::string_view::npos) {
      inner.begin = span.begin;
      notes.push_back({"in this " + std::string(noun),
                       {span.begin, span.begin + static_cast<uint32_t>(first_line)},
                       {}});
    }
  }
  return notes;
}

}  // namespace

Diagnostics with_surroundings(const Diagnostics& diagnostics, const Project& project,
                              const SourceMap& sources) {
  const std::vector<Construct> constructs = list_constructs(project, diagnostics);
  Diagnostics result;
  size_t errors = 0;
  for (Diagnostic diagnostic : diagnostics.all()) {
    if (diagnostic.severity == Severity::kError && ++errors <= kMostErrors) {
      const std::vector<Note> notes = notes_around(diagnostic.span, constructs, sources);
      diagnostic.notes.insert(diagnostic.notes.begin(), notes.begin(), notes.end());
    }
    result.add(std::move(diagnostic));
  }
  return result;
}

}  // namespace floe
