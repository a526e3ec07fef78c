#pragma once

#include <cstdint>
#include <span>
#include <string_view>

#include "compiler/syntax/ast.h"
#include "model/schema.h"
#include "model/value.h"
#include "scheduler/ids.h"

namespace floe {

class Plugin;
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
  kSelf,
  kUndefined,  // UndefinedNode
  kInvalid,    // InvalidNode
  kSelfOr,     // AttributeNode (; a, b): a if the instance's own entity has the attribute, else b.
  kItemOr,     // (; value): the loop's item if that is unknown, else the value.

  kAttribute,       // AttributeNode (object;)
  kIsLinked,        // AttributeNode (object;): `object.name is defined`.
  kIsSet,           // (value;): `variable is defined`.
  kHasEntry,        // (dict, key;): `dict[key] is defined`.
  kList,            // (items...;)
  kDict,            // DictNode (values...;)
  kSubscript,       // (dict, key;)
  kInterpolate,     // InterpolateNode (values and specs...;)
  kChain,           // ChainNode (terms...;)
  kNot,             // (value;)
  kMatch,           // MatchNode (text;)
  kCast,            // CastNode (arguments...;)
  kCall,            // CallNode (arguments...;)
  kLookup,          // LookupNode (arguments...;)
  kRelationLookup,  // LookupNode (object, arguments...;)
  kConstruct,       // ConstructNode (keys..., spreads..., owner?; other arguments...)
  kComprehension,   // LoopNode (iterable; element)

  // These pick what to evaluate next. A long run of them nests in the last operand.
  kAnd,          // (left; rest?)
  kOr,           // (left; rest?)
  kConditional,  // (condition; then, otherwise)
  kIf,           // IfNode (condition; then, otherwise)

  kBlock,            // (; statements...)
  kFor,              // LoopNode (; iterable, body)
  kAssignVariable,   // AssignNode (value;)
  kAssignAttribute,  // AttributeNode (object; value)
  kExtend,           // AttributeNode (object; value)
  kCheckTarget,      // AttributeNode (; object): the target of an assignment that may not run.
  kSelect,           // SelectNode (condition;)
  kAnnotation,       // (value;)
};

// One step of a plan: an expression or statement with its names resolved. A plan is lowered once
// and run for every instance, loop item and attempt.
struct Node {
  Op op = Op::kConstant;
  uint32_t strict = 0;
  Site site{};
  std::span<const Node* const> operands;

  template <typename T>
  [[nodiscard]] const T& as() const {
    return static_cast<const T&>(*this);
  }
  [[nodiscard]] const Node& operand(size_t index) const { return *operands[index]; }
};

struct ConstantNode : Node {
  Value value;
};

struct VariableNode : Node {
  uint32_t hops = 0;  // How many frames up it lies.
  uint32_t slot = 0;
};

// Like InvalidNode, it is an error only if it runs.
struct UndefinedNode : Node {
  std::string_view name;
  const Scope* scope = nullptr;
};

struct InvalidNode : Node {
  const Diagnostic* error = nullptr;
};

struct AttributeNode : Node {
  std::string_view name;
  size_t name_hash = 0;

  // Null if the entity has no such attribute.
  [[nodiscard]] const Field* find_in(const Entity& entity) const {
    if (last_entity != &entity) [[unlikely]] {
      last_entity = &entity;
      last_field = nullptr;
      if (const auto found = entity.slot_by_name.find(name, name_hash);
          found != entity.slot_by_name.end()) {
        last_field = &entity.fields[found->second];
      }
    }
    return last_field;
  }

  mutable const Entity* last_entity = nullptr;
  mutable const Field* last_field = nullptr;
};

struct DictNode : Node {
  std::span<const Value> keys;
};

struct InterpolateNode : Node {
  struct Part {
    std::string_view text;
    bool has_value = false;  // The next operand.
    bool has_spec = false;   // The operand after that.
    char conversion = 0;
  };
  std::span<const Part> parts;
};

struct ChainNode : Node {
  struct Link {
    ast::Operator op;
    Site site;
  };
  std::span<const Link> links;  // Before each operand but the first.
};

struct MatchNode : Node {
  const Regex* regex = nullptr;
};

// The operands are the positional arguments, then one for each keyword, then the `**` dicts.
struct ArgumentsNode : Node {
  uint32_t positional = 0;
  std::span<const std::string_view> keywords;
};

struct CastNode : ArgumentsNode {
  Type::Base target{};
};

struct CallNode : ArgumentsNode {
  Plugin* plugin = nullptr;
  std::string_view name;
  const Scope* scope = nullptr;  // A template reads the variables of its caller.
};

struct LookupNode : ArgumentsNode {
  const Entity* entity = nullptr;           // For kLookup.
  const AttributeNode* relation = nullptr;  // For kRelationLookup.
};

// An instance exists as soon as its index keys are known. Its other arguments may come later.
struct ConstructNode : Node {
  const Entity* entity = nullptr;
  std::span<const Field* const> keys;
  uint32_t spreads = 0;
  // Set if the instance is being assigned to this relation of an owner, whose other end may be the
  // key that the arguments leave out.
  const AttributeNode* owner_relation = nullptr;
  std::span<const Field* const> others;
  std::span<const Field* const> default_keys;
  std::span<const Field* const> defaults;
  // Where nested constructors find the instance, if any needs it as its owner.
  const VariableNode* self = nullptr;
};

// The relations that a body may write, as kAttribute nodes in the scope around it. They are
// promised while the statement waits.
using Targets = std::span<const AttributeNode* const>;

// Each item gets a frame, with the item in slot 0.
struct LoopNode : Node {
  uint32_t frame_size = 0;
  Targets targets;
};

struct IfNode : Node {
  Targets targets;
};

struct AssignNode : Node {
  const VariableNode* target = nullptr;
  Site rival{};  // Another statement that sets the variable, if there is one.
};

struct SelectNode : Node {
  std::span<const Body* const> implementations;
};

}  // namespace floe
