#include "compiler/syntax/expressions.h"

#include <array>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "absl/container/flat_hash_map.h"
#include "compiler/syntax/constants.h"
#include "compiler/syntax/salvage.h"

// The functions on the recursive path are not inlined into each other, so that a level of nesting
// pays only for the locals of its own construct.
namespace floe {
namespace {

using enum TokenKind;
using ast::ExpressionPtr;
using ast::Operator;

// Loosest first. All binary operators group to the left, `**` too. `not` binds tighter than a
// comparison, and `in` tighter still.
enum class Precedence : uint8_t {
  kOr,
  kAnd,
  kCompare,
  kSum,
  kProduct,
  kPower,
  kNot,
  kIn,
  kOperand
};

struct Infix {
  Operator op;
  Precedence precedence;
};

std::optional<Infix> infix_of(TokenKind kind) {
  switch (kind) {
      // clang-format off
    case kOr:             return Infix{Operator::kOr,             Precedence::kOr};
    case kAnd:            return Infix{Operator::kAnd,            Precedence::kAnd};
    case kEqual:          return Infix{Operator::kEqual,          Precedence::kCompare};
    case kNotEqual:       return Infix{Operator::kNotEqual,       Precedence::kCompare};
    case kLess:           return Infix{Operator::kLess,           Precedence::kCompare};
    case kLessOrEqual:    return Infix{Operator::kLessOrEqual,    Precedence::kCompare};
    case kGreater:        return Infix{Operator::kGreater,        Precedence::kCompare};
    case kGreaterOrEqual: return Infix{Operator::kGreaterOrEqual, Precedence::kCompare};
    case kPlus:           return Infix{Operator::kAdd,            Precedence::kSum};
    case kMinus:          return Infix{Operator::kSubtract,       Precedence::kSum};
    case kStar:           return Infix{Operator::kMultiply,       Precedence::kProduct};
    case kSlash:          return Infix{Operator::kDivide,         Precedence::kProduct};
    case kPercent:        return Infix{Operator::kModulo,         Precedence::kProduct};
    case kDoubleStar:     return Infix{Operator::kPower,          Precedence::kPower};
    case kNot:            return Infix{Operator::kNotIn,          Precedence::kNot};
    case kIn:             return Infix{Operator::kIn,             Precedence::kIn};
    default:              return std::nullopt;
      // clang-format on
  }
}

// The least precedence of an operator that belongs to the right operand.
Precedence right_of(Infix infix) {
  if (infix.op == Operator::kNotIn) return Precedence::kOperand;
  return static_cast<Precedence>(static_cast<int>(infix.precedence) + 1);
}

bool may_share_chain(Operator a, Operator b) {
  const auto is_lazy = [](Operator op) { return op == Operator::kAnd || op == Operator::kOr; };
  return a == b || (!is_lazy(a) && !is_lazy(b));
}

// Calls `report(first, repeat)` for each item whose name came before.
template <typename Item, typename Report>
void find_repeats(ast::Items<Item> items, ast::Name Item::* name, Report report) {
  if (items.size() < 2) return;
  absl::flat_hash_map<std::string_view, const ast::Name*> seen(items.size());
  for (const Item& item : items) {
    const auto [first, is_new] = seen.try_emplace((item.*name).text, &(item.*name));
    if (!is_new) report(*first->second, item.*name);
  }
}

class ExpressionParser {
 public:
  explicit ExpressionParser(ParseState& state) : state_(state) {}

  ExpressionPtr expression() {
    const uint32_t begin = state_.token().span.begin;
    const ExpressionPtr condition = binary(Precedence::kOr);
    return state_.at(kQuestion) ? conditional(begin, condition) : condition;
  }

  [[gnu::noinline]] ExpressionPtr dict() {
    const Span opening = state_.take().span;
    const ParseState::Level level(state_);
    std::vector<ast::Dict::Entry> entries;
    while (!state_.at(kCloseBrace)) {
      const uint32_t begin = state_.token().span.begin;
      entries.push_back({parse_dict_key(state_), nullptr});
      state_.expect(kColon, "`:` after the key");
      entries.back().value = expression();
      if (!take_separator(state_, begin)) break;
    }
    state_.expect_closing(kCloseBrace, "`,` or `}`", opening);
    const ast::Dict dict{state_.keep(entries)};
    check_keys(dict);
    return state_.add(state_.span_from(opening.begin), dict);
  }

 private:
  [[gnu::noinline]] ExpressionPtr conditional(uint32_t begin, ExpressionPtr condition) {
    const Span question = state_.take().span;
    const ParseState::Level level(state_);
    const ExpressionPtr then = expression();
    state_.expect_closing(kColon, "`:` and the value for a false condition", question);
    const ExpressionPtr otherwise = expression();
    return state_.add(state_.span_from(begin), ast::Conditional{condition, then, otherwise});
  }

  [[nodiscard]] std::optional<Infix> infix_from(Precedence least) const {
    const std::optional<Infix> infix = infix_of(state_.token().kind);
    return infix && infix->precedence >= least ? infix : std::nullopt;
  }

  ExpressionPtr binary(Precedence least) {
    const uint32_t begin = state_.token().span.begin;
    ExpressionPtr left = operand();
    while (const std::optional<Infix> infix = infix_from(least)) {
      left = chain(begin, left, infix->op, least);
    }
    return left;
  }

  // Takes the operators that may share a chain with `first_op`, which is the next one.
  [[gnu::noinline]] ExpressionPtr chain(uint32_t begin, ExpressionPtr first, Operator first_op,
                                        Precedence least) {
    std::vector<ast::Chain::Link> links;
    while (const std::optional<Infix> infix = infix_from(least)) {
      if (!may_share_chain(first_op, infix->op)) break;
      Span span = state_.take().span;
      if (infix->op == Operator::kNotIn) span.end = state_.expect(kIn, "`in`").span.end;
      const ExpressionPtr right = binary(right_of(*infix));
      links.push_back({infix->op, span, right});
    }
    return state_.add(state_.span_from(begin), ast::Chain{first, state_.keep(links)});
  }

  ExpressionPtr operand() {
    switch (state_.token().kind) {
      case kName:
      case kEntityName:
        return named();
      case kOpenParenthesis:
        return parenthesised();
      case kOpenBracket:
        return list();
      case kOpenBrace:
        return dict();
      case kNot:
        return negation();
      default:
        if (is_constant(state_.token().kind)) return parse_constant(state_);
        return missing_expression(state_, "an expression");
    }
  }

  [[gnu::noinline]] ExpressionPtr parenthesised() {
    const Span opening = state_.take().span;
    const ParseState::Level level(state_);
    const ExpressionPtr inner = expression();
    state_.expect_closing(kCloseParenthesis, "`)`", opening);
    return inner;
  }

  [[gnu::noinline]] ExpressionPtr negation() {
    const uint32_t begin = state_.take().span.begin;
    const ParseState::Level level(state_);
    const ExpressionPtr negated = binary(Precedence::kIn);
    if (state_.at(kNot)) state_.fail_expecting("parentheses between one `not` and the next");
    return state_.add(state_.span_from(begin), ast::Not{negated});
  }

  [[gnu::noinline]] ExpressionPtr list() {
    const Span opening = state_.take().span;
    ParseState::Tower tower(state_);
    const ParseState::Level level(state_);
    std::vector<ExpressionPtr> items;
    while (starts_expression(state_.token().kind)) {
      const uint32_t begin = state_.token().span.begin;
      items.push_back(expression());
      if (items.size() == 1 && state_.at(kFor)) {
        return comprehension(opening, items[0], tower);
      }
      if (!take_separator(state_, begin)) break;
    }
    const bool has_item = !items.empty() && state_.previous().kind != kComma;
    state_.expect_closing(kCloseBracket, has_item ? "`,` or `]`" : "an expression or `]`", opening);
    return state_.add(state_.span_from(opening.begin), ast::List{state_.keep(items)});
  }

  [[gnu::noinline]] ExpressionPtr comprehension(Span opening, ExpressionPtr value,
                                                ParseState::Tower& tower) {
    std::vector<ast::Comprehension> clauses;
    while (state_.take_if(kFor)) {
      if (!clauses.empty()) tower.grow();
      ast::Comprehension& clause = clauses.emplace_back();
      clause.variable = state_.keep_one(state_.expect_name("the name of a variable"));
      state_.expect(kIn, "`in`");
      clause.iterable = expression();
    }
    if (state_.take_if(kIf)) clauses.back().guard = guards();
    state_.expect_closing(kCloseBracket, "`]`", opening);
    for (; !clauses.empty(); clauses.pop_back()) {
      clauses.back().value = value;
      value = state_.add(state_.span_from(opening.begin), clauses.back());
    }
    return value;
  }

  // Unlike `and`, they group to the right.
  ExpressionPtr guards() {
    const uint32_t begin = state_.token().span.begin;
    const ExpressionPtr first = expression();
    if (!state_.at(kIf)) return first;
    const ParseState::Level level(state_);
    const Span span = state_.take().span;
    const std::array links = {ast::Chain::Link{Operator::kAnd, span, guards()}};
    return state_.add(state_.span_from(begin), ast::Chain{first, state_.keep(links)});
  }

  [[gnu::noinline]] ExpressionPtr named() {
    const ast::Name name = state_.path("a name");
    if (state_.previous().kind == kEntityName) {
      if (state_.at(kOpenParenthesis)) return applied<ast::Construct>(name);
      if (state_.at(kOpenBracket)) return applied<ast::Lookup>(name);
      state_.fail_expecting("`(` or `[` after the name of an entity");
      return state_.add(name.span, ast::Construct{name, state_.keep_one(ast::Arguments{})});
    }
    if (state_.at(kOpenParenthesis)) return applied<ast::Call>(name);
    const bool is_qualified = name.span != state_.previous().span;
    const ExpressionPtr variable = state_.add(name.span, ast::Variable{name});
    if (is_qualified && state_.at(kIs)) return variable;
    return selections(variable);
  }

  // Attributes, then either one lookup or any number of keys. Nothing else has such suffixes.
  [[gnu::noinline]] ExpressionPtr selections(ExpressionPtr value) {
    const uint32_t begin = value->span.begin;
    ParseState::Tower tower(state_);
    while (state_.take_if(kDot)) {
      if (state_.take_if(kEntityName)) state_.fail_dotted_namespace(begin);
      const ast::Name name = state_.expect_name("the name of an attribute");
      tower.grow();
      if (state_.at(kOpenParenthesis)) state_.fail_dotted_namespace(begin);
      if (state_.at(kOpenBracket) && at_query()) return relation_lookup(value, name);
      value = state_.add(state_.span_from(begin), ast::Attribute{value, name});
    }
    while (state_.at(kOpenBracket)) {
      const Span opening = state_.take().span;
      tower.grow();
      const ParseState::Level level(state_);
      const ExpressionPtr key = expression();
      state_.expect_closing(kCloseBracket, "`]`", opening);
      value = state_.add(state_.span_from(begin), ast::Subscript{value, key});
    }
    if (!state_.take_if(kIs)) return value;
    state_.expect(kDefined, "`defined`");
    return state_.add(state_.span_from(begin), ast::IsDefined{value});
  }

  // Whether the `[` that comes next holds keyword arguments, as opposed to a key.
  [[gnu::noinline]] [[nodiscard]] bool at_query() const {
    Lexer ahead = state_.lookahead();
    const TokenKind first = ahead.next().kind;
    return first == kCloseBracket || first == kDoubleStar ||
           (first == kName && ahead.next().kind == kAssign);
  }

  [[gnu::noinline]] ExpressionPtr relation_lookup(ExpressionPtr object, const ast::Name& relation) {
    const ast::RelationLookup lookup{object, state_.keep_one(relation),
                                     arguments(/*takes_positional=*/false)};
    return state_.add(state_.span_from(object->span.begin), lookup);
  }

  // A Call, Construct or Lookup.
  template <typename Node>
  [[gnu::noinline]] ExpressionPtr applied(const ast::Name& name) {
    const Node node{name, arguments(std::is_same_v<Node, ast::Call>)};
    if constexpr (!std::is_same_v<Node, ast::Lookup>) check_keywords(name, *node.arguments);
    return state_.add(state_.span_from(name.span.begin), node);
  }

  const ast::Arguments* arguments(bool takes_positional) {
    std::vector<ExpressionPtr> positional;
    std::vector<ast::Arguments::Keyword> keywords;
    std::vector<ExpressionPtr> spreads;
    const bool is_round = state_.at(kOpenParenthesis);
    const TokenKind closing = is_round ? kCloseParenthesis : kCloseBracket;
    const Span opening = state_.take().span;
    const ParseState::Level level(state_);
    while (!state_.at(closing)) {
      const uint32_t begin = state_.token().span.begin;
      if (state_.take_if(kDoubleStar)) {
        spreads.push_back(expression());
      } else if (takes_positional && !at_keyword_argument()) {
        positional.push_back(expression());
      } else {
        start_keyword_argument(keywords);
        keywords.back().value = expression();
        if (keywords.back().name.text.empty()) keywords.pop_back();
      }
      if (!take_separator(state_, begin)) break;
    }
    state_.expect_closing(closing, is_round ? "`,` or `)`" : "`,` or `]`", opening);
    return state_.keep_one(
        ast::Arguments{state_.keep(positional), state_.keep(keywords), state_.keep(spreads)});
  }

  [[gnu::noinline]] [[nodiscard]] bool at_keyword_argument() const {
    return state_.at(kName) && state_.lookahead().next().kind == kAssign;
  }

  [[gnu::noinline]] void start_keyword_argument(std::vector<ast::Arguments::Keyword>& keywords) {
    keywords.push_back({state_.expect_name("`name=value`"), nullptr});
    state_.expect(kAssign, "`=` and a value");
  }

  [[gnu::noinline]] void check_keywords(const ast::Name& callee, const ast::Arguments& arguments) {
    find_repeats(arguments.keywords, &ast::Arguments::Keyword::name,
                 [&](const ast::Name& first, const ast::Name& repeat) {
                   state_.diagnostics()
                       .error(Fault::kValue, repeat.span,
                              "`" + std::string(callee.text) + "` is given `" +
                                  std::string(repeat.text) + "` twice")
                       .with_note("it is first given here", {callee.span.begin, first.span.end});
                 });
  }

  [[gnu::noinline]] void check_keys(const ast::Dict& dict) {
    find_repeats(dict.entries, &ast::Dict::Entry::key,
                 [&](const ast::Name& first, const ast::Name& repeat) {
                   state_.diagnostics()
                       .error(Fault::kDuplicate, repeat.span,
                              "this dict has the key `" + std::string(repeat.text) + "` twice")
                       .with_note("it first comes here", first.span);
                 });
  }

  ParseState& state_;
};

}  // namespace

bool starts_expression(TokenKind kind) {
  return kind == kName || kind == kEntityName || kind == kOpenParenthesis || kind == kOpenBracket ||
         kind == kOpenBrace || kind == kNot || is_constant(kind);
}

ExpressionPtr parse_expression(ParseState& state) { return ExpressionParser(state).expression(); }

ExpressionPtr missing_expression(ParseState& state, const char* expected, Span opening) {
  state.fail_expecting(expected, opening);
  return state.add(state.gap(), ast::Error{});
}

ExpressionPtr parse_dict(ParseState& state) { return ExpressionParser(state).dict(); }

}  // namespace floe
