#include "compiler/syntax/parser.h"

#include <gtest/gtest.h>

#include <initializer_list>
#include <string>
#include <utility>
#include <variant>

#include "compiler/syntax/lexer.h"

namespace floe {
namespace {

using Examples = std::initializer_list<std::pair<std::string, std::string>>;

constexpr uint32_t kNesting = 100;

std::string repeat(const std::string& text, size_t count) {
  std::string result;
  for (size_t i = 0; i < count; ++i) result += text;
  return result;
}

struct Parsed {
  explicit Parsed(const std::string& text)
      : file(parse(*sources.add("", text), kNesting, arena, diagnostics)) {}

  // Each diagnostic as ":LINE:COLUMN MESSAGE".
  [[nodiscard]] std::string complaints() const {
    std::string text;
    for (const Diagnostic& found : diagnostics.all()) {
      text += (text.empty() ? "" : "\n") + sources.location(found.span) + " " + found.message;
    }
    return text;
  }

  [[nodiscard]] std::string text(Span span) const { return std::string(sources.text(span)); }

  [[nodiscard]] const ast::Expression& value() const {
    return *std::get<ast::Assign>(file.statements[0].node).value;
  }

  // As written, with parentheses around each operator and angle brackets around each field.
  [[nodiscard]] std::string grouped(const ast::Expression& expression) const {
    if (const auto* chain = std::get_if<ast::Chain>(&expression.node)) {
      std::string result = repeat("(", chain->links.size()) + grouped(*chain->first);
      for (const auto& link : chain->links) {
        result += " " + text(link.span) + " " + grouped(*link.operand) + ")";
      }
      return result;
    }
    if (const auto* negation = std::get_if<ast::Not>(&expression.node)) {
      return "(not " + grouped(*negation->operand) + ")";
    }
    if (const auto* choice = std::get_if<ast::Conditional>(&expression.node)) {
      return "(" + grouped(*choice->condition) + " ? " + grouped(*choice->then) + " : " +
             grouped(*choice->otherwise) + ")";
    }
    if (const auto* interpolation = std::get_if<ast::Interpolation>(&expression.node)) {
      std::string result;
      for (const auto& part : interpolation->parts) result += std::string(part.text) + field(part);
      return result;
    }
    const auto* string = std::get_if<ast::String>(&expression.node);
    return string == nullptr ? text(expression.span) : std::string(string->text);
  }

  [[nodiscard]] std::string field(const ast::Interpolation::Part& part) const {
    if (part.value == nullptr) return "";
    return "<" + grouped(*part.value) +
           (part.conversion == 0 ? "" : std::string("!") + part.conversion) +
           (part.spec == nullptr ? "" : ":" + grouped(*part.spec)) + ">";
  }

  SourceMap sources;
  Diagnostics diagnostics;
  Arena arena;
  ast::File file;
};

void expect_values(Examples examples) {
  for (const auto& [text, expected] : examples) {
    const Parsed parsed("x = " + text);
    ASSERT_EQ(parsed.complaints(), "") << text;
    EXPECT_EQ(parsed.grouped(parsed.value()), expected) << text;
  }
}

void expect_complaints(Examples examples) {
  for (const auto& [text, expected] : examples) {
    EXPECT_EQ(Parsed(text).complaints(), expected) << text;
  }
}

TEST(Lexer, CutsWhereInmantaCoreDoes) {
  for (const auto& [text, expected] : Examples{
           {"a-1 a -1 a - 1", "a-1|a|-1|a|-|1|"},
           {"1.5.5 1. -.5 1e3", "1.5|.5|1|.|-.5|1|e3|"},
           {"a<-1 2--1 a:::b", "a|<-|1|2|--|1|a|::|:|b|"},
           {"x+=2**3 # no\n!=", "x|+=|2|**|3|!=|"},
           {R"(f"a" rf"a" 'b\'' """"c"""")", R"(f"a"|rf|"a"|'b\''|""""c""""|)"},
           {R"(matching /a\/#/ matching/2 xmatching /2/)",
            R"(matching /a\/#/|matching|/|2|xmatching|/|2|/|)"},
       }) {
    SourceMap sources;
    Lexer lexer(*sources.add("", text));
    std::string tokens;
    for (Token token = lexer.next(); token.kind != TokenKind::kEndOfFile; token = lexer.next()) {
      tokens += std::string(sources.text(token.span)) + "|";
    }
    EXPECT_EQ(tokens, expected);
  }
}

TEST(Parser, GroupsOperatorsAsInmantaCoreDoes) {
  expect_values({
      {"a + b * c - d", "((a + (b * c)) - d)"},
      {"a ** b ** c", "((a ** b) ** c)"},
      {"-2 ** 2", "(-2 ** 2)"},
      {"a or b and c or d", "((a or (b and c)) or d)"},
      {"a < b == c and d", "(((a < b) == c) and d)"},
      {"not a == b", "((not a) == b)"},
      {"not a in b", "(not (a in b))"},
      {"a + b in c", "(a + (b in c))"},
      {"a not in b in c", "((a not in b) in c)"},
      {"not a.b is defined", "(not a.b is defined)"},
      {"a or b ? c : d ? e : f + g", "((a or b) ? c : (d ? e : (f + g)))"},
      {"a\n+ (b\n- c)", "(a + (b - c))"},
  });
}

TEST(Parser, DecodesStrings) {
  expect_values({
      {R"("\t\\\"\x41\101\u00e9\N{DIGIT ONE}")", "\t\\\"AAé1"},
      {R"("\ud83d\ude00\U0001F600")", "😀😀"},
      {R"(r"é\n{{a}}")", R"(é\n{{a}})"},
      {R"("é€😀")", "é€😀"},
      {"\"\"\"a\\\nb\r\nc\"\"\"", "ab\nc"},
  });
}

TEST(Parser, FindsTheFieldsOfStrings) {
  expect_values({
      {R"("\x41{{ a.b }}{{{c}}}{{}}")", "A<a.b>{<c>}{{}}"},
      {R"(f"{ a }{b!r:>{w}.2}{{}}")", "<a><b!r:><w>.2>{}"},
  });
  EXPECT_TRUE(std::holds_alternative<ast::Malformed>(Parsed(R"(x = f"{{{a}")").value().node));
}

TEST(Parser, SpellsAnIntegerOneWay) {
  for (const auto& [text, digits] : Examples{{"007", "7"}, {"-0", "0"}, {"-010", "-10"}}) {
    EXPECT_EQ(std::get<ast::Integer>(Parsed("x = " + text).value().node).digits, digits);
  }
}

TEST(Parser, SpellsAPathOneWay) {
  for (const char* path : {"a::b::c", "a :: b::c", "a:: # b::d\n b\t::c"}) {
    const Parsed parsed(std::string("x = ") + path + " import " + path);
    ASSERT_EQ(parsed.complaints(), "") << path;
    for (const ast::Name& name :
         {std::get<ast::Variable>(parsed.value().node).name, parsed.file.imports[0].module}) {
      EXPECT_EQ(name.text, "a::b::c");
      EXPECT_EQ(parsed.text(name.span), path);
    }
  }
}

TEST(Parser, FindsABadByteAtAnyOffset) {
  for (size_t offset = 1; offset < 20; ++offset) {
    std::string comment(20, '#');
    comment[offset] = '\xE9';
    EXPECT_EQ(Parsed(comment).complaints(),
              ":1:" + std::to_string(offset + 1) + " `` is not UTF-8");
  }
}

TEST(Parser, ReadsEachDefinition) {
  const Parsed parsed(R"("""A file."""
import net::ip as ip
typedef word as string matching
    /\w+/
entity A extends B, ip::C:
    """An entity."""
    word[]? names = ["a",]
    int n = undef
end
A.many [2:] note, 1 ip::C.one [:1]
A.other [1] -- A
index A(n, other)
implementation fill for A: self.n = 1 end
implement A using fill, std::none when n > 0
implement A using parents
)");
  ASSERT_EQ(parsed.complaints(), "");
  const ast::File& file = parsed.file;
  EXPECT_TRUE(file.statements.empty());
  EXPECT_EQ(file.imports[0].module.text, "net::ip");
  EXPECT_EQ(file.imports[0].alias.text, "ip");
  EXPECT_EQ(parsed.text(file.typedefs[0].constraint->span), R"(/\w+/)");
  EXPECT_EQ(std::get<ast::Regex>(file.typedefs[0].constraint->node).pattern, R"(\w+)");

  const ast::EntityDefinition& entity = file.entities[0];
  EXPECT_EQ(entity.parents[1].text, "ip::C");
  EXPECT_TRUE(entity.attributes[0].is_list && entity.attributes[0].is_nullable);
  EXPECT_EQ(parsed.text(entity.attributes[0].default_value->span), R"(["a",])");
  EXPECT_EQ(entity.attributes[1].default_value, nullptr);

  const ast::RelationDefinition& relation = file.relations[0];
  EXPECT_EQ(relation.left_end.lower, 2);
  EXPECT_EQ(relation.left_end.upper, std::nullopt);
  EXPECT_EQ(relation.right_end.value_or(relation.left_end).upper, 1);
  EXPECT_EQ(relation.annotations.size(), 2);
  EXPECT_FALSE(file.relations[1].right_end.has_value());

  EXPECT_EQ(file.indexes[0].attributes[1].text, "other");
  EXPECT_EQ(file.implementations[0].body.size(), 1);
  EXPECT_EQ(file.implements[0].implementations[1].text, "std::none");
  EXPECT_EQ(parsed.text(file.implements[0].condition->span), "n > 0");
  EXPECT_TRUE(file.implements[1].uses_parents);
}

TEST(Parser, SaysWhatItExpected) {
  expect_complaints({
      {"x = [1 2]", ":1:8 expected `,` or `]`, found `2`"},
      {"if a:\n  x = 1\n", ":2:8 expected a statement or `end`, found the end of the file"},
      {"x = index", ":1:5 expected an expression, found the keyword `index`"},
      {"x = 'a\ny = 1", ":1:5 this string has no closing quote"},
      {"x = \"\"\"a\n", R"(:1:5 this string has no closing `"""`)"},
      {"x =\xC2\xA0y", ":1:4 unexpected character U+00A0"},
      {"x = std.Host()", ":1:5 `.` reads an attribute, and cannot reach into a namespace"},
      {"x = not a not in b",
       ":1:11 expected parentheses between one `not` and the next, found the keyword `not`"},
      {"x = 1 # caf\xE9", ":1:12 `` is not UTF-8"},
  });
}

TEST(Parser, NotesTheOtherLineThatAnErrorMayBeOn) {
  for (const auto& [text, place] : Examples{
           {"implement A using\nB.c [1] -- A", ":1:13"},
           {"A.b [1] -- c\nx = 1", ":2:1"},
           {"x = [1,\n2\n3]", ":1:5"},
           {"entity A \"\"\"a\nb\"\"\"", ":2:2"},
       }) {
    const Parsed parsed(text);
    EXPECT_EQ(parsed.sources.location(parsed.diagnostics.all().at(0).notes.at(0).span), place);
  }
}

TEST(Parser, GoesOnAfterErrorsThatLeaveOneReading) {
  expect_complaints({{R"(entity host: end
a-b = {"k": 1, "k": 2}
c += A(n=1, n=2)
d = ["\x4", f"{", "\d"])",
                      R"(:1:8 the name of an entity must start with a capital
:2:1 the name `a-b` has a hyphen in it
:2:16 this dict has the key `k` twice
:3:1 `+=` cannot extend the variable `c`
:3:13 `A` is given `n` twice
:4:7 `\x` needs 2 hexadecimal digits
:4:13 invalid f-string: a `{` has no `}`
:4:20 invalid escape sequence)"}});
}

TEST(Parser, RecognisesHabitsFromOtherLanguages) {
  for (const auto& [text, help] : Examples{
           {"x = True", "write `true`"},
           {"x = None", "write `null`"},
           {"x = 1;", "statements need no separator"},
           {"x = a && b", "write `and` to join conditions"},
           {"x = -y", "to negate a value, write `0 - x`"},
           {"x = (y -1)", "to subtract, put a space after the `-`"},
           {"if x = 1: end", "write `==` to compare"},
           {"if x: else if y: end", "write `elif`"},
           {"x = y is not defined", "write `not x is defined`"},
           {"entity = 1", "`entity` is reserved: choose another name"},
           {"import a::B", "only an entity's name starts with a capital"},
           {"import a.b", "write `a::b`"},
       }) {
    EXPECT_EQ(Parsed(text).diagnostics.all().at(0).help, help) << text;
  }
}

TEST(Parser, RefusesEachKindOfEndlessNesting) {
  for (const std::string level : {"[", "(", R"({"a":)", "not ", "f(", "A(a=", "A[a=", "a[", "a.",
                                  "a ? b : ", "a ? ", "[a for a in ", "if a: ", "for a in a: "}) {
    const Parsed parsed(repeat(level, 200'000));
    ASSERT_EQ(parsed.diagnostics.all().size(), 1) << level;
    EXPECT_EQ(parsed.diagnostics.all()[0].message, "this is nested more than 100 levels deep");
  }
  for (const std::string& text : {"a" + repeat("[1]", 1000), "'{{a" + repeat(".a", 1000) + "}}'",
                                  "[a" + repeat(" for a in a", 1000) + "]"}) {
    EXPECT_EQ(Parsed(text).diagnostics.all().at(0).fault, Fault::kLimit) << text;
  }
}

TEST(Parser, AcceptsNestingUpToTheLimit) {
  EXPECT_EQ(Parsed(repeat("[", kNesting) + repeat("]", kNesting)).complaints(), "");
  EXPECT_NE(Parsed(repeat("[", kNesting + 1) + repeat("]", kNesting + 1)).complaints(), "");
}

TEST(Parser, KeepsLongRunsFlat) {
  for (const std::string link : {" + 1", " * 2 - 1", " and a == b", " or not a"}) {
    const Parsed parsed("x = 1" + repeat(link, 5000));
    ASSERT_EQ(parsed.complaints(), "");
    EXPECT_GE(std::get<ast::Chain>(parsed.value().node).links.size(), 5000) << link;
  }
  const Parsed parsed("if a: " + repeat("elif a: ", 5000) + "end");
  EXPECT_EQ(std::get<ast::If>(parsed.file.statements[0].node).arms.size(), 5001);
}

}  // namespace
}  // namespace floe
