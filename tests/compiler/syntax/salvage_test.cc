#include <gtest/gtest.h>

#include <initializer_list>
#include <string>
#include <utility>
#include <variant>

#include "compiler/syntax/parser.h"

namespace floe {
namespace {

// Writes a tree on one line, with `?` for what is missing.
struct Writer {
  std::string operator()(const ast::Name& name) const {
    return name.text.empty() ? "?" : std::string(name.text);
  }
  std::string operator()(ast::ExpressionPtr value) const { return std::visit(*this, value->node); }
  std::string operator()(const ast::Statement& line) const { return std::visit(*this, line.node); }
  template <typename T>
  std::string operator()(ast::Items<T> items) const {
    std::string text;
    for (const T& item : items) text += (text.empty() ? "" : " ") + (*this)(item);
    return text;
  }

  std::string operator()(const ast::Error& /*node*/) const { return "?"; }
  std::string operator()(const ast::Integer& node) const { return std::string(node.digits); }
  std::string operator()(const ast::Variable& node) const { return (*this)(node.name); }
  std::string operator()(const ast::Attribute& node) const {
    return (*this)(node.object) + "." + (*this)(node.name);
  }
  std::string operator()(const ast::List& node) const { return "[" + (*this)(node.items) + "]"; }
  std::string operator()(const ast::Arguments::Keyword& node) const {
    return (*this)(node.name) + "=" + (*this)(node.value);
  }
  std::string operator()(const ast::Construct& node) const {
    return (*this)(node.entity) + "(" + (*this)(node.arguments->keywords) + ")";
  }
  std::string operator()(const ast::Call& node) const {
    return (*this)(node.function) + "(" + (*this)(node.arguments->positional) + ")";
  }
  std::string operator()(const ast::Assign& node) const {
    return (*this)(node.target) + "=" + (*this)(node.value);
  }
  std::string operator()(const ast::For& node) const {
    return "for " + (*this)(node.variable) + " " + (*this)(node.iterable) + "{" +
           (*this)(node.body) + "}";
  }
  std::string operator()(const ast::If& node) const { return "if " + (*this)(node.arms); }
  std::string operator()(const ast::If::Arm& node) const {
    return (node.condition == nullptr ? "" : (*this)(node.condition)) + "{" + (*this)(node.body) +
           "}";
  }
  std::string operator()(const ast::AttributeDefinition& node) const { return (*this)(node.name); }
  std::string operator()(const ast::EntityDefinition& node) const {
    return (*this)(node.name) + "{" + (*this)(node.attributes) + "}";
  }
  std::string operator()(const ast::Implementation& node) const {
    return (*this)(node.name) + "{" + (*this)(node.body) + "}";
  }
  template <typename Other>
  std::string operator()(const Other& /*node*/) const {
    return "...";
  }
};

struct Salvaged {
  explicit Salvaged(std::string text)
      : source("", std::move(text), 1), file(salvage(source, 100, arena)) {}

  [[nodiscard]] std::string tree() const {
    const Writer write;
    return write(file.entities) + "|" + write(file.implementations) + "|" + write(file.statements);
  }

  SourceFile source;
  Arena arena;
  ast::File file;
};

using Examples = std::initializer_list<std::pair<const char*, const char*>>;

TEST(Salvage, KeepsWhatIsHalfTypedAndTheLinesAfterIt) {
  for (const auto& [text, tree] : Examples{
           {"x = a.", "||x=a.?"},
           {"x = a.\ny = 1", "||x=a.? y=1"},
           {"x = a.b.\nB(n=1)", "||x=a.b.? B(n=1)"},
           {"x =\ny = 1", "||x=? y=1"},
           {"A(na\ny = 1", "||A(na=?) y=1"},
           {"A(\ny = 1\nz = 2", "||A() y=1 z=2"},
           {"A(a=h., b=1)", "||A(a=h.? b=1)"},
           {"A(\n  a=1,\n  na\n  b=B(c=),\n)\ny = 1", "||A(a=1 na=? b=B(c=?)) y=1"},
           {"x = [1, a., 2]", "||x=[1 a.? 2]"},
           {"f(1, std::)", "||f(1 std::)"},
           {"x = Ho\ny = 1", "||x=Ho() y=1"},
           {"$\nx =\n1\n", "||x=1"},
       }) {
    EXPECT_EQ(Salvaged(text).tree(), tree) << text;
  }
}

TEST(Salvage, KeepsBlocks) {
  for (const auto& [text, tree] : Examples{
           {"if a.\n  x = 1\nelse:\n  y = 2\nend\nz = 3", "||if a.?{x=1} {y=2} z=3"},
           {"for v in\n  x = v\nend", "||for v ?{x=v}"},
           {"implementation i for A:\n  x = self.\nend\ny = 1", "|i{x=self.?}|y=1"},
           {"implementation i for A:\nx = self.\nz = 2\nend\ny = 1", "|i{x=self.? z=2}|y=1"},
           {"implementation i for A:\n  if a:\n  x = 1\nend\ny = 1", "|i{if a{} x=1}|y=1"},
           {"implementation i for A:\n  fi a:\n    x = 1\n  end\n  z = 2\nend", "|i{fi z=2}|"},
           {"entity A:\n  stri\n  int b\n  int c =\nend\nx = 1", "A{b c}||x=1"},
           {"entity A\n  int a\nend", "A{a}||"},
           {"entity A:\n  int a\nx = 1\nentity B:\nend", "A{a} B{}||x=1"},
       }) {
    EXPECT_EQ(Salvaged(text).tree(), tree) << text;
  }
}

TEST(Salvage, MarksOnlyTheBrokenItems) {
  const Salvaged salvaged("a = 1\nb = a.\nif a ==\n  c = [1 2]\n  d = 3\nend\n");
  std::string broken;
  for (const Span span : salvaged.file.broken) broken.append(salvaged.source.text_of(span)) += "|";
  EXPECT_EQ(broken, "b = a.|if a ==|c = [1 2]|");
  EXPECT_TRUE(salvaged.file.lost_names.empty());
}

TEST(Salvage, GivesUpOnlyOnWhatCannotBeRead) {
  EXPECT_TRUE(Salvaged("x = '\xFF'").file.is_unreadable);
  EXPECT_TRUE(Salvaged("x = " + std::string(200, '[')).file.is_unreadable);
  EXPECT_FALSE(Salvaged("x = " + std::string(20, '[')).file.is_unreadable);
}

// From each of these lines, the grammar reads on to the end of the file.
TEST(Salvage, TakesLinearRoom) {
  const auto bytes_per_line = [](size_t lines) {
    std::string text;
    for (size_t i = 0; i < lines; ++i) text += "a +\n";
    const Salvaged salvaged(text);
    EXPECT_EQ(salvaged.file.statements.size(), lines);
    return salvaged.arena.bytes() / lines;
  };
  EXPECT_LE(bytes_per_line(5000), 2 * bytes_per_line(50));
}

}  // namespace
}  // namespace floe
