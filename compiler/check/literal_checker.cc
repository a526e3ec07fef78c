#include "compiler/check/literal_checker.h"

#include <absl/container/flat_hash_map.h>
#include <absl/container/inlined_vector.h>

#include <cstdint>
#include <string>
#include <string_view>
#include <tuple>

#include "compiler/eval/constraint_evaluator.h"
#include "compiler/plugins/plugin.h"
#include "model/operations/cast.h"

namespace floe {
namespace {

// A call in a constraint, of a plugin that reads nothing but its arguments. All else fails.
class PureCall final : public PluginCall, private CallScope {
 public:
  PureCall(const CallNode& node, std::span<const Value> operands, const Program& program,
           ValueArena& values)
      : node_(node), operands_(operands), program_(program), values_(values) {
    for (size_t i = 0; i < node.keywords.size(); ++i) {
      keywords_.push_back({node.keywords[i], operands[node.positional + i]});
    }
  }

  [[nodiscard]] std::span<const Value> positional() const override {
    return operands_.first(node_.positional);
  }
  [[nodiscard]] std::span<const Keyword> keywords() const override { return keywords_; }
  [[nodiscard]] ValueArena& values() override { return values_; }
  [[nodiscard]] const Schema& schema() const override { return program_.schema; }
  [[nodiscard]] Span span() const override { return program_.span(node_.site); }
  [[nodiscard]] std::string_view caller() const override { return node_.scope->space->name(); }
  [[nodiscard]] bool is_in_constraint() const override { return true; }
  [[nodiscard]] CallScope& scope() override { return *this; }

  Value read(Instance& /*instance*/, const Field& /*field*/) override { return Value::failed(); }
  Value wait_for(Value /*missing*/) override { return Value::failed(); }
  Value wait_in_turn(Value /*missing*/) override { return Value::failed(); }
  bool pause_for(Value /*missing*/, Pause /*pause*/) override { return false; }
  std::optional<std::string> mismatch(const Type& /*type*/, Value /*value*/) override {
    return std::nullopt;
  }
  Value construct(const Entity& /*entity*/, std::span<const Keyword> /*attributes*/) override {
    return Value::failed();
  }
  void print(std::string_view /*text*/) override {}
  void warn(Fault /*fault*/, std::string /*message*/) override {}
  Value fail(Diagnostic /*error*/) override { return Value::failed(); }
  Value decline(std::string /*reason*/) override { return Value::failed(); }

 private:
  std::optional<Value> lookup(std::string_view /*name*/) override { return std::nullopt; }
  [[nodiscard]] Instance* owner_of(std::string_view /*name*/) const override { return nullptr; }

  const CallNode& node_;
  std::span<const Value> operands_;
  const Program& program_;
  ValueArena& values_;
  absl::InlinedVector<Keyword, 2> keywords_;
};

// What an evaluator works with, which must be there before it.
struct Memory {
  explicit Memory(const Program& program)
      : values(program.constants.limits()), frames(values.arena(), 0), operators(program, values) {}

  ValueArena values;
  eval::Frames frames;
  Operators operators;
};

}  // namespace

struct LiteralChecker::Evaluator final : Memory, eval::ConstraintEvaluator {
  Evaluator(const Program& program, const Linkage& linkage)
      : Memory(program),
        ConstraintEvaluator(program, frames, operators),
        program(program),
        linkage(linkage) {}

  Value satisfies(const Typedef& type, Value value) override {
    return Value::boolean(!evaluate_constraint(type, value).is_same(Value::boolean(false)));
  }

  Value call(const Node& node, eval::Frame& /*frame*/, std::span<const Value> operands) override {
    const auto& arguments = node.as<ArgumentsNode>();
    if (operands.size() != arguments.positional + arguments.keywords.size()) return Value::failed();
    if (node.op == Op::kCast) {
      return operands.size() == 1 && arguments.positional == 1
                 ? cast(node.as<CastNode>().target, operands[0], values).value_or(Value::failed())
                 : Value::failed();
    }
    const auto& call = node.as<CallNode>();
    const Providers* providers = linkage.callees[call.number].providers;
    Plugin* plugin = providers == nullptr ? nullptr : providers->front().get();
    if (plugin == nullptr || !plugin->is_pure() || plugin->has_effects()) return Value::failed();
    PureCall attempt(call, operands, program, values);
    return plugin->call(attempt);
  }

  Value literal(Value value) override { return value; }
  Value fail(const Node& /*node*/, eval::Frame& /*frame*/, Diagnostic /*error*/) override {
    return Value::failed();
  }
  Value refuse(const Node& /*node*/, const Node& /*operand*/, eval::Frame& /*frame*/,
               Value /*value*/) override {
    return Value::failed();
  }
  void tick() override { values.charge(1); }

  const Program& program;
  const Linkage& linkage;
  // By the list's bits, and by the parts of a type that decide on a list.
  absl::flat_hash_map<std::tuple<uint64_t, Type::Base, const Typedef*, bool>,
                      std::optional<Mismatch>>
      list_verdicts;
};

LiteralChecker::LiteralChecker(const Types& types) : types_(types) {}

LiteralChecker::~LiteralChecker() = default;

LiteralChecker::Evaluator& LiteralChecker::evaluator() {
  if (evaluator_ == nullptr)
    evaluator_ = std::make_unique<Evaluator>(types_.program(), types_.linkage());
  return *evaluator_;
}

void LiteralChecker::note_edit() { evaluator_ = nullptr; }

std::optional<Mismatch> LiteralChecker::refusal(const Type& type, Value literal) try {
  if (!literal.is(Value::Tag::kList)) return check_type(type, literal, evaluator());
  // Many statements may name one long list.
  auto& verdicts = evaluator().list_verdicts;
  const std::tuple key(literal.bits(), type.base, type.named, type.is_list);
  if (const auto known = verdicts.find(key); known != verdicts.end()) return known->second;
  const std::optional<Mismatch> mismatch = check_type(type, literal, evaluator());
  return verdicts[key] = mismatch;
} catch (const LimitExceeded&) {
  return std::nullopt;
}

std::optional<std::string> LiteralChecker::cast_failure(Type::Base target, Value literal) try {
  const absl::Status status = cast(target, literal, evaluator().values).status();
  return status.ok() ? std::nullopt : std::optional(std::string(status.message()));
} catch (const LimitExceeded&) {
  return std::nullopt;
}

std::span<const Value> LiteralChecker::choices(const Typedef& type) const {
  const Node& root = *types_.program().constraints[type.id]->root;
  if (root.op != Op::kChain || root.as<ChainNode>().links.front().op != ast::Operator::kIn ||
      root.operands.size() != 2 || root.operand(1).op != Op::kConstant) {
    return {};
  }
  const Value listed = root.operand(1).as<ConstantNode>().value;
  return listed.is(Value::Tag::kList) ? listed.as_list() : std::span<const Value>();
}

}  // namespace floe
