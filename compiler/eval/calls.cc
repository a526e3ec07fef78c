#include <fmt/core.h>

#include <algorithm>
#include <utility>

#include "compiler/eval/evaluator.h"
#include "compiler/eval/watch.h"
#include "compiler/plan/errors.h"
#include "model/operations/cast.h"
#include "model/slot.h"

namespace floe {
namespace {

using Tag = Value::Tag;

// What these take, in the time of a plain statement.
constexpr uint64_t kStepsPerCall = 4;
constexpr uint64_t kStepsPerWarning = 20;

}  // namespace

class Evaluator::Call final : public PluginCall {
 public:
  Call(Evaluator& evaluator, const CallNode& node, Frame& frame, std::span<const Value> operands,
       const Keywords& keywords)
      : evaluator_(evaluator),
        node_(node),
        frame_(frame),
        operands_(operands),
        keywords_(keywords),
        tries_(std::exchange(evaluator.tries_, 0)) {}

  [[nodiscard]] std::span<const Value> positional() const override {
    return operands_.first(node_.positional);
  }
  [[nodiscard]] std::span<const Keyword> keywords() const override { return keywords_; }
  [[nodiscard]] ValueArena& values() override { return evaluator_.values_; }
  [[nodiscard]] const Schema& schema() const override { return evaluator_.program_.schema; }
  [[nodiscard]] Span span() const override { return evaluator_.program_.span(node_.site); }
  [[nodiscard]] std::string_view caller() const override { return node_.scope->space->name(); }
  [[nodiscard]] bool is_in_constraint() const override { return node_.scope->is_in_constraint; }
  [[nodiscard]] std::span<Instance* const> instances() const override {
    return evaluator_.instances();
  }

  Value read(Instance& instance, const Field& field) override {
    if (field.attribute->is_relation()) {
      evaluator_.campaign_.is_read[static_cast<uint32_t>(field.attribute->relation)] = true;
    }
    // A retry is all that its waiter does, so the scheduler can freeze without ending the call.
    if (const Value value = evaluator_.read_field(instance, field);
        tries_ == 0 || !value.is(Tag::kPending) || !field.attribute->is_delayed()) {
      return value;
    }
    evaluator_.scheduler_.freeze_if_next(evaluator_.store_.members(instance, field).variable,
                                         node_.site);
    return evaluator_.read_field(instance, field);
  }

  std::optional<Value> lookup(std::string_view name) override {
    if (const Place local = find_in_blocks(*node_.scope, name); local.variable != nullptr) {
      return read_variable(local);
    }
    if (frame_.self != nullptr && name == "self") {
      return Value::of(frame_.self);
    }
    if (const Field* field = frame_.self == nullptr ? nullptr : frame_.self->entity->find(name)) {
      const Value value = read(*frame_.self, *field);
      const bool is_empty = field->attribute->is_relation() && value.is(Tag::kNull);
      return is_empty ? std::nullopt : std::optional(value);
    }
    return read_variable(find_at_top_level(*node_.scope, name));
  }

  std::optional<Value> global(std::string_view space, std::string_view name) override {
    const auto& namespaces = evaluator_.program_.namespaces;
    const auto found = std::ranges::find(namespaces, space, &Namespace::name);
    return found == namespaces.end() ? std::nullopt
                                     : read_variable(find_in_blocks(found->scope, name));
  }

  Value wait_for(Value missing) override {
    missing_.push_back(missing);
    return missing;
  }

  std::optional<std::string> mismatch(const Type& type, Value value) override {
    const std::optional<Mismatch> found = check_type(type, value, evaluator_);
    return found ? std::optional(found->explain(type)) : std::nullopt;
  }

  Value construct(const Entity& entity, std::span<const Keyword> attributes) override {
    Arguments arguments;
    for (const auto [name, value] : attributes) {
      const Field* field = entity.find(name);
      if (field == nullptr) {
        return fail(no_attribute_error(entity, name, span()));
      }
      arguments.push_back({field, value, node_.site});
    }
    for (const Field& field : entity.fields) {
      if (field.default_value.is_ready() &&
          std::ranges::count(arguments, &field, &Argument::field) == 0) {
        arguments.push_back({&field, field.default_value, field.attribute->site});
      }
    }
    Instance* instance = evaluator_.find_or_create(entity, node_, frame_, arguments);
    return instance == nullptr ? Value::failed() : Value::of(instance);
  }

  void print(std::string_view text) override {
    values().arena().require_room(evaluator_.output_.size() + text.size(), 3);
    evaluator_.output_ += text;
  }
  void warn(Fault fault, std::string message) override {
    values().charge(kStepsPerWarning);
    evaluator_.damage_.warnings.add(Diagnostic::warning(fault, span(), std::move(message)));
  }
  Value fail(Diagnostic error) override {
    error.span = error.span.is_located() ? error.span : span();
    return evaluator_.fail(node_, frame_, std::move(error));
  }

  // What the call gives, if the plugin could not finish.
  Value suspend() {
    if (missing_.empty() ||
        std::ranges::any_of(missing_, [](Value missing) { return missing.is(Tag::kFailed); })) {
      return Value::failed();
    }
    if (is_in_constraint()) {
      return PluginCall::fail("a typedef's constraint cannot wait for a value");
    }
    missing_.insert(missing_.begin(), operands_.begin(), operands_.end());
    Task& retry = evaluator_.suspend(Task::Kind::kRetryCall, node_, frame_, missing_);
    retry.tries = std::min<uint8_t>(tries_ + 1, Task::kManyTries);
    return Value::pending(&retry.result);
  }

 private:
  std::optional<Value> read_variable(const Place& place) {
    if (place.variable == nullptr) {
      return std::nullopt;
    }
    Frame& home = place.is_global ? evaluator_.globals_ : frame_.up(place.hops);
    return read_slot(home.slot(place.variable->slot));
  }

  Evaluator& evaluator_;
  const CallNode& node_;
  Frame& frame_;
  std::span<const Value> operands_;
  const Keywords& keywords_;
  uint8_t tries_;
  std::vector<Value> missing_;
};

Value Evaluator::call(const CallNode& node, Frame& frame, std::span<const Value> operands) {
  Keywords keywords;
  if (!gather_keywords(node, frame, operands, keywords)) {
    return Value::failed();
  }
  ++campaign_.plugin_calls;
  values_.charge(kStepsPerCall);
  const Watch watch(monitor_, Monitor::Activity::kPlugin, program_, node.site, node.name);
  Call call(*this, node, frame, operands, keywords);
  const Value result = node.plugin->call(call);
  return result.is_ready() || result.is(Tag::kFailed) ? result : call.suspend();
}

Value Evaluator::apply_cast(const CastNode& node, Frame& frame, std::span<const Value> operands) {
  Keywords keywords;
  if (!gather_keywords(node, frame, operands, keywords)) {
    return Value::failed();
  }
  if (node.positional != 1 || !keywords.empty()) {
    return fail(node, frame,
                error_at(node, Fault::kType, "a cast takes exactly one argument, with no name"));
  }
  const absl::StatusOr<Value> result = cast(node.target, operands[0], values_);
  return result.ok() ? *result
                     : fail(node, frame,
                            error_at(node, Fault::kValue, std::string(result.status().message())));
}

bool Evaluator::gather_keywords(const ArgumentsNode& node, Frame& frame,
                                std::span<const Value> operands, Keywords& keywords) {
  size_t next = node.positional;
  for (const std::string_view name : node.keywords) {
    keywords.push_back({name, operands[next++]});
  }
  for (; next < operands.size(); ++next) {
    if (!add_spread(node, next, frame, operands[next], keywords)) {
      return false;
    }
  }
  return true;
}

// `spread` is the value of the node's `**` argument at `operand`.
bool Evaluator::add_spread(const Node& node, size_t operand, Frame& frame, Value spread,
                           Keywords& keywords) {
  const Node& source = node.operand(operand);
  if (!spread.is(Tag::kDict)) {
    fail(node, frame,
         error_at(source, Fault::kType,
                  fmt::format("`**` needs a dict, found {}", describe_with_type(spread))));
    return false;
  }
  for (const Keyword& earlier : keywords) {
    if (spread.as_dict().find(earlier.name) != nullptr) {
      fail(node, frame,
           error_at(source, Fault::kDuplicate, fmt::format("`{}` is given twice", earlier.name)));
      return false;
    }
  }
  for (const Dict::Entry& entry : spread.as_dict().entries()) {
    keywords.push_back({entry.key.as_string(), entry.value});
  }
  values_.charge(keywords.size());
  return true;
}

}  // namespace floe
