#pragma once

#include <cassert>
#include <cstdint>
#include <span>
#include <string_view>

#include "compiler/syntax/ast.h"
#include "model/schema.h"
#include "model/value.h"
#include "scheduler/ids.h"

namespace floe {

class Regex;
struct Body;
struct Diagnostic;
struct Scope;

// What a node does. Each is listed with its type, if that is not Node, and its operands. Those
// before the `;` are strict: the node acts once they all have values.
enum class Op : uint8_t {
  kConstant,  // ConstantNode
  kLocal,     // VariableNode
  kGlobal,    // VariableNode
  kElement,   // VariableNode: that of a comprehension.
  kSelf,
  kOwn,        // AttributeNode: an attribute of `self`, by its bare name.
  kUndefined,  // UndefinedNode
  kInvalid,    // InvalidNode
  kError,      // (; parts...): what a reported error hides. It is in no program that runs.
  kSelfOr,     // AttributeNode (; a, b): a if the instance's own entity has the attribute, else b.
  kItemOr,     // (; value, item): the comprehension's item if that is unknown, else the value.
  kAttribute,  // AttributeNode (object;)
  kItself,     // (object;): `object.self`.

  kList,         // (items...;)
  kDict,         // DictNode (values...;)
  kSubscript,    // (dict, key;)
  kInterpolate,  // InterpolateNode (values and specs...;)
  kChain,        // ChainNode (terms...;)
  kNot,          // (value;)
  kMatch,        // MatchNode (text;)
  kConstruct,    // ConstructNode (keys..., spreads..., owner?; other arguments...)

  // These run in steps of their own.
  kIsDefined,       // (name or path;)
  kCast,            // CastNode (arguments...;)
  kCall,            // CallNode (arguments...;)
  kLookup,          // LookupNode (arguments...;)
  kRelationLookup,  // LookupNode (object, arguments...;)
  kComprehension,   // LoopNode (iterable; element)
  kAnd,             // (first; others...)
  kOr,              // (first; others...)
  kConditional,     // (condition; then, otherwise)

  kBlock,            // BlockNode (; statements...), in the order in which they start.
  kIf,               // IfNode (condition; then, otherwise)
  kFor,              // LoopNode (iterable; body)
  kAssignVariable,   // AssignNode (value;)
  kAssignAttribute,  // AttributeNode (object; value)
  kExtend,           // AttributeNode (object; value)
  kSelect,           // SelectNode (condition;)
  kAnnotation,       // (value;)
};

constexpr bool has_own_steps(Op op) { return op >= Op::kIsDefined && op <= Op::kConditional; }

// An expression or statement with its names resolved. A plan is lowered once and run for every
// instance, loop item and attempt.
struct Node {
  Op op = Op::kConstant;
  uint32_t strict = 0;
  Site site{};
  uint32_t result = 0;  // The slot of the frame for its value, if it may run before its user does.
  std::span<const Node* const> operands;

  template <typename T>
  [[nodiscard]] const T& as() const {
    assert(T::describes(op));
    return static_cast<const T&>(*this);
  }
  [[nodiscard]] const Node& operand(size_t index) const {
    assert(index < operands.size());
    return *operands[index];
  }
};

struct ConstantNode : Node {
  static constexpr bool describes(Op op) { return op == Op::kConstant; }

  Value value;
};

struct VariableNode : Node {
  static constexpr bool describes(Op op) { return op >= Op::kLocal && op <= Op::kElement; }

  uint32_t hops = 0;  // How many frames up it lies.
  uint32_t slot = 0;
};

// Like InvalidNode, it is an error only if it runs.
struct UndefinedNode : Node {
  static constexpr bool describes(Op op) { return op == Op::kUndefined; }

  std::string_view name;
  const Scope* scope = nullptr;
};

struct InvalidNode : Node {
  static constexpr bool describes(Op op) { return op == Op::kInvalid; }

  const Diagnostic* error = nullptr;
};

struct AttributeNode : Node {
  static constexpr bool describes(Op op) {
    return op == Op::kOwn || op == Op::kSelfOr || op == Op::kAttribute ||
           op == Op::kAssignAttribute || op == Op::kExtend;
  }

  std::string_view name;
  Span name_span;
  NameId name_id{};

  // Null if the entity has no such attribute.
  [[nodiscard]] const Field* find_in(const Entity& entity) const {
    assert(entity.is_laid_out());
    return entity.field_table.find(name_id);
  }
};

struct DictNode : Node {
  static constexpr bool describes(Op op) { return op == Op::kDict; }

  std::span<const Value> keys;
};

struct InterpolateNode : Node {
  static constexpr bool describes(Op op) { return op == Op::kInterpolate; }

  struct Part {
    std::string_view text;
    bool has_value = false;  // The next operand.
    bool has_spec = false;   // The operand after that.
    char conversion = 0;
  };
  std::span<const Part> parts;
  bool is_f_string = false;
};

struct ChainNode : Node {
  static constexpr bool describes(Op op) { return op == Op::kChain; }

  struct Link {
    ast::Operator op;
    Site site;
  };
  std::span<const Link> links;  // Before each operand but the first.
};

struct MatchNode : Node {
  static constexpr bool describes(Op op) { return op == Op::kMatch; }

  const Regex* regex = nullptr;
};

// The operands are the positional arguments, then one for each keyword, then the `**` dicts.
struct ArgumentsNode : Node {
  static constexpr bool describes(Op op) { return op >= Op::kCast && op <= Op::kRelationLookup; }

  uint32_t positional = 0;
  std::span<const std::string_view> keywords;
  const ast::Arguments* arguments = nullptr;
};

struct CastNode : ArgumentsNode {
  static constexpr bool describes(Op op) { return op == Op::kCast; }

  Type::Base target{};
};

struct CallNode : ArgumentsNode {
  static constexpr bool describes(Op op) { return op == Op::kCall; }

  uint32_t number = 0;  // Among the program's calls.
  const ast::Name* function = nullptr;
  const Scope* scope = nullptr;  // A template reads the variables of its caller.
};

struct LookupNode : ArgumentsNode {
  static constexpr bool describes(Op op) { return op == Op::kLookup || op == Op::kRelationLookup; }

  const Entity* entity = nullptr;           // For kLookup. Null after an error.
  const ast::Name* entity_name = nullptr;   // For kLookup.
  const AttributeNode* relation = nullptr;  // For kRelationLookup.
};

// An instance exists as soon as its index keys are known. Its other arguments may come later.
struct ConstructNode : Node {
  static constexpr bool describes(Op op) { return op == Op::kConstruct; }

  const Entity* entity = nullptr;
  std::span<const Field* const> keys;
  uint32_t spreads = 0;
  // Set if the instance is being assigned to this relation of an owner, whose other end may be the
  // key that the arguments leave out.
  const AttributeNode* owner_relation = nullptr;
  std::span<const Field* const> others;  // Given or left to their defaults, in order of starting.
  std::span<const Field* const> default_keys;
  std::span<const Field* const> given;  // All that the text names.
  // Where nested constructors find the instance, if any needs it as its owner.
  const VariableNode* self = nullptr;

  const ast::Construct* syntax = nullptr;
  std::span<const Node* const> strays;  // The values of keywords that name no attribute.
};

// What a body may assign to, as kAttribute nodes in the scope around it. Those that are lists are
// promised until the statement has run.
using Targets = std::span<const AttributeNode* const>;

struct BlockNode : Node {
  static constexpr bool describes(Op op) { return op == Op::kBlock; }

  const Scope* scope = nullptr;  // Null for an `else` that is not written.
};

// Each item gets a frame, with the item in slot 0.
struct LoopNode : Node {
  static constexpr bool describes(Op op) { return op == Op::kFor || op == Op::kComprehension; }

  uint32_t frame_size = 0;
  const Scope* scope = nullptr;  // Of that frame.
  Targets targets;
};

struct IfNode : Node {
  static constexpr bool describes(Op op) { return op == Op::kIf; }

  Targets targets;
};

struct AssignNode : Node {
  static constexpr bool describes(Op op) { return op == Op::kAssignVariable; }

  const VariableNode* target = nullptr;
  Site rival{};  // Another statement that sets the variable, if there is one.
};

struct SelectNode : Node {
  static constexpr bool describes(Op op) { return op == Op::kSelect; }

  const Scope* scope = nullptr;
  std::span<const Body* const> implementations;
};

}  // namespace floe
