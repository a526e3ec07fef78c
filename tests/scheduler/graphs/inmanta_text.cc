#include "tests/scheduler/graphs/inmanta_text.h"

#include <algorithm>

#include "absl/strings/str_cat.h"
#include "absl/strings/substitute.h"

namespace floe::graphs {
namespace {

using Action = Statement::Action;
using Test = Guard::Test;
using absl::Substitute;

constexpr const char* kItem = R"(entity Item:
    int number
end
implement Item using std::none
)";

// $0 is the relation, and $1 its bounds.
constexpr const char* kBox = R"(entity Box$0:
    string name
end
index Box$0(name)
implement Box$0 using std::none
Box$0.items$0 [$1] -- Item.in_items$0 [0:]
entity FillBox$0:
    int number
end
FillBox$0.target [1] -- Box$0
implement FillBox$0 using fill$0
implementation fill$0 for FillBox$0:
    self.target.items$0 += Item(number=self.number)
end
)";

class ModelWriter {
 public:
  ModelWriter(const Program& program, const Answer* expected)
      : program_(program), expected_(expected) {}

  [[nodiscard]] std::string write() const {
    std::string text = kItem;
    for (size_t index = 0; index < program_.relations.size(); ++index) {
      const uint32_t lower = program_.relations[index].lower;
      const uint32_t upper = program_.relations[index].upper;
      text += Substitute(kBox, index,
                         absl::StrCat(lower, ":", upper == kUnbounded ? "" : absl::StrCat(upper)));
    }
    const std::vector<bool> born_late = program_.born_late();
    for (uint32_t list = 0; list < program_.lists.size(); ++list) {
      if (born_late[list]) {
        text += Substitute("b$0 = Box$1[name=\"$0\"]\n", list, relation(list));
      } else {
        text += Substitute("b$0 = Box$1(name=\"$0\")\n", list, relation(list));
      }
      if (expected_ != nullptr) continue;
      text += Substitute("for item in $0:\n    std::print(f\"$1 {item.number}\")\nend\n",
                         items(list), list);
    }
    for (uint32_t index = 0; index < program_.statements.size(); ++index) {
      const Statement& statement = program_.statements[index];
      for (const Guard& guard : statement.guards) text += Substitute("if $0:\n", condition(guard));
      absl::StrAppend(&text, statement.guards.empty() ? "" : "    ", action(statement, index),
                      "\n");
      for (size_t depth = 0; depth < statement.guards.size(); ++depth) text += "end\n";
    }
    return text;
  }

 private:
  [[nodiscard]] uint32_t relation(uint32_t list) const {
    return static_cast<uint32_t>(program_.lists[list]);
  }
  [[nodiscard]] std::string items(uint32_t list) const {
    return Substitute("b$0.items$1", list, relation(list));
  }
  [[nodiscard]] std::string count(uint32_t list) const {
    return Substitute("std::count($0)", items(list));
  }

  [[nodiscard]] std::string condition(const Guard& guard) const {
    if (guard.demands()) {
      return Substitute("$0$1 is defined", guard.test == Test::kIsEmpty ? "not " : "",
                        items(guard.list));
    }
    if (guard.test == Test::kLoopAtLeast) {
      return Substitute("std::count([each for each in $0]) >= $1", items(guard.list), guard.number);
    }
    return absl::StrCat(count(guard.list), guard.plus ? " + " + count(*guard.plus) : "",
                        guard.test == Test::kIsNot ? " != " : " >= ", guard.number);
  }

  [[nodiscard]] std::string action(const Statement& statement, uint32_t index) const {
    const uint32_t list = statement.target;
    switch (statement.action) {
      case Action::kAppend:
        return Substitute("$0 += Item(number=$1)", items(list), index);
      case Action::kAddByInverse:
        return Substitute("Item(number=$0, in_items$1=b$2)", index, relation(list), list);
      case Action::kAddByLookup:
        return Substitute("found$0 = Box$1[name=\"$2\"]\n$3found$0.items$1 += Item(number=$0)",
                          index, relation(list), list, statement.guards.empty() ? "" : "    ");
      case Action::kAddByImplementation:
        return Substitute("FillBox$0(number=$1, target=b$2)", relation(list), index, list);
      case Action::kCopy:
        return Substitute("$0 += $1", items(list), items(statement.source));
      case Action::kCount:
        if (expected_ == nullptr) return Substitute("count$0 = $1", index, count(list));
        return Substitute("std::assert($0 == $1, \"box $2\")", count(list),
                          (*expected_)[list].size(), list);
      case Action::kClose:
        return Substitute("$0 = null", items(list));
      case Action::kCreate:
        return Substitute("Box$0(name=\"$1\")", relation(list), list);
    }
    return "";
  }

  const Program& program_;
  const Answer* expected_;
};

}  // namespace

bool can_write_model(const Program& program) {
  const auto closes_below_bound = [&](const Statement& statement) {
    return statement.action == Action::kClose && program.relation_of(statement.target).lower > 0;
  };
  return std::ranges::count(program.relations, 1U, &Relation::upper) == 0 &&
         std::ranges::none_of(program.statements, closes_below_bound);
}

std::string write_model(const Program& program, const Answer* expected) {
  return ModelWriter(program, expected).write();
}

std::string write_project_file(const Program& program) {
  std::string text = "name: graph\nmodulepath: libs\n";
  if (!program.rules.empty()) text += "relation_precedence_policy:\n";
  for (const auto [first, then] : program.rules) {
    text += Substitute("  - \"__config__::Box$0.items$0 before __config__::Box$1.items$1\"\n",
                       static_cast<uint32_t>(first), static_cast<uint32_t>(then));
  }
  return text;
}

}  // namespace floe::graphs
