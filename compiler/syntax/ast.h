#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <string_view>
#include <variant>

#include "compiler/source/span.h"

// The syntax of one file. No tree is deeper than the nesting limit: what may be long (a sum, a run
// of `elif`) is a flat list.
//
// A tree owns nothing. Its nodes and lists lie in the arena that it was parsed into, and its texts
// there or in the source.
//
// A file with a syntax error has a tree too. An expression that is missing is an Error, a name that
// is missing is empty, and both have an empty span at the end of the token before.
namespace floe::ast {

template <typename T>
using Items = std::span<const T>;

// An identifier, or a path such as `std::Host`.
struct Name {
  std::string_view text;
  Span span;

  // False if it is missing, or is a path that ends in `::`.
  [[nodiscard]] bool is_whole() const { return !text.empty() && !text.ends_with(':'); }
};

struct Expression;
using ExpressionPtr = const Expression*;

enum class Operator : uint8_t {
  kAdd,
  kSubtract,
  kMultiply,
  kDivide,
  kModulo,
  kPower,
  kEqual,
  kNotEqual,
  kLess,
  kLessOrEqual,
  kGreater,
  kGreaterOrEqual,
  kIn,
  kNotIn,
  kAnd,
  kOr,
};

// In place of an expression that is missing or cannot be read.
struct Error {};

struct Null {};
struct Boolean {
  bool value;
};
struct Integer {
  std::string_view digits;  // Decimal, with no leading zero, perhaps after a minus sign.
};
struct Float {
  double value;
};
struct String {
  std::string_view text;  // With its escapes decoded.
};

// `matching /pattern/`: a test of the variable `self`.
struct Regex {
  std::string_view pattern;
};

// A string with `{{ x }}`, or any f-string.
struct Interpolation {
  struct Part {
    std::string_view text;          // Comes before the value.
    ExpressionPtr value = nullptr;  // A Variable or Attribute. Null in a part that is only text.
    char conversion = 0;            // The `r` of `{x!r}`.
    ExpressionPtr spec = nullptr;   // A String or Interpolation: what follows the colon.
  };
  Items<Part> parts;
  bool is_f_string = false;
};

// An f-string that inmanta-core parses but cannot evaluate, such as f"{}". It fails only if it
// runs.
struct Malformed {
  std::string_view message;
};

struct Variable {
  Name name;
};
struct Attribute {
  ExpressionPtr object;
  Name name;
};
struct List {
  Items<ExpressionPtr> items;
};
struct Dict {
  struct Entry {
    Name key;
    ExpressionPtr value;
  };
  Items<Entry> entries;  // The keys are distinct.
};
struct Subscript {
  ExpressionPtr dict;
  ExpressionPtr key;
};

struct Arguments {
  struct Keyword {
    Name name;
    ExpressionPtr value;
  };
  Items<ExpressionPtr> positional;  // Only in a Call.
  Items<Keyword> keywords;          // The names are distinct, except in lookups.
  Items<ExpressionPtr> spreads;     // `**dict`.
};
struct Call {
  Name function;
  const Arguments* arguments;
};
struct Construct {
  Name entity;
  const Arguments* arguments;
};
// `Entity[key=value]`.
struct Lookup {
  Name entity;
  const Arguments* arguments;
};
// `object.relation[key=value]`.
struct RelationLookup {
  ExpressionPtr object;
  const Name* relation;
  const Arguments* arguments;
};

// `((first op a) op b) ...`. Either all operators are `and`, or all are `or`, or none is.
struct Chain {
  struct Link {
    Operator op;
    Span span;  // The span of the operator.
    ExpressionPtr operand;
  };
  ExpressionPtr first;
  Items<Link> links;
};
struct Not {
  ExpressionPtr operand;
};
struct IsDefined {
  ExpressionPtr operand;  // A Variable, Attribute or Subscript.
};
struct Conditional {
  ExpressionPtr condition;
  ExpressionPtr then;
  ExpressionPtr otherwise;
};
// A second `for` clause nests in `value`, and several guards are joined by `and` in the innermost.
struct Comprehension {
  ExpressionPtr value;
  const Name* variable;
  ExpressionPtr iterable;
  ExpressionPtr guard;  // May be null.
};

struct Expression {
  Span span;
  std::variant<Null, Boolean, Integer, Float, String, Regex, Interpolation, Malformed, Variable,
               Attribute, List, Dict, Subscript, Call, Construct, Lookup, RelationLookup, Chain,
               Not, IsDefined, Conditional, Comprehension, Error>
      node;
};

// Every expression is as large as the largest kind, so the larger kinds point to some of their
// parts.
static_assert(sizeof(Expression) <= 48);

struct Statement;
using Block = Items<Statement>;

struct Assign {
  ExpressionPtr target;  // A Variable or Attribute.
  ExpressionPtr value;
  bool extends;  // `+=`, which only an Attribute may have.
};
struct For {
  Name variable;
  ExpressionPtr iterable;
  Block body;
};
struct If {
  struct Arm {
    ExpressionPtr condition;  // Null for `else`.
    Block body;
  };
  Items<Arm> arms;
};
struct Statement {
  Span span;  // For `for` and `if`, of the first line alone.
  std::variant<Assign, For, If, ExpressionPtr> node;
};

struct Import {
  Span span;
  Name module;
  Name alias;  // The module's own name without `as`.
};

struct AttributeDefinition {
  Name type;
  bool is_list = false;
  bool is_nullable = false;
  Name name;
  ExpressionPtr default_value = nullptr;  // Null for `undef` too, which means the same as none.
};
struct EntityDefinition {
  Name name;
  Items<Name> parents;
  Items<AttributeDefinition> attributes;
  Span docstring;  // With its quotes. Not located if there is none.
};

struct RelationDefinition {
  struct End {
    Name name;
    int64_t lower = 0;
    std::optional<int64_t> upper;
  };
  Span span;
  Name left;
  End left_end;  // The attribute that `left` gains.
  Name right;
  std::optional<End> right_end;
  Items<ExpressionPtr> annotations;
  Span docstring;
};

struct TypeDefinition {
  Name name;
  Name base;
  ExpressionPtr constraint;
  Span span;
  Span docstring;
};

struct IndexDefinition {
  Span span;
  Name entity;
  Items<Name> attributes;
};

struct Implementation {
  Name name;
  Name entity;
  Block body;
  Span docstring;
};

struct Implement {
  Span span;
  Name entity;
  Items<Name> implementations;
  bool uses_parents = false;
  ExpressionPtr condition = nullptr;
  Span docstring;
};

struct File {
  Items<Import> imports;
  Items<TypeDefinition> typedefs;
  Items<EntityDefinition> entities;
  Items<RelationDefinition> relations;
  Items<IndexDefinition> indexes;
  Items<Implementation> implementations;
  Items<Implement> implements;
  Block statements;
  Items<ExpressionPtr> expressions;  // All of them, each after its parts.

  // The statements, attributes and first lines of blocks that have a syntax error, in order.
  Items<Span> broken;
  // What the broken text may have been meant to define. Sorted.
  Items<std::string_view> lost_names;
  bool is_unreadable = false;  // Then it may have been meant to define anything.
};

}  // namespace floe::ast
