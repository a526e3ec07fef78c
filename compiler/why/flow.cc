#include "compiler/why/flow.h"

#include <absl/container/flat_hash_set.h>
#include <fmt/core.h>

#include <algorithm>
#include <cstdint>
#include <optional>
#include <ranges>
#include <string>
#include <utility>

#include "compiler/why/recall.h"
#include "compiler/why/selector.h"

namespace floe {
namespace {

using Tag = Value::Tag;

// Each step gives the expression before it, or nothing at the source.
class FlowFinder {
 public:
  FlowFinder(const Program& program, const SourceMap& sources, const History& history,
             PlanIndex& index, size_t most_steps, ValueArena& values, Masker& masker)
      : program_(program),
        sources_(sources),
        history_(history),
        index_(index),
        most_steps_(most_steps),
        values_(values),
        masker_(masker) {}

  std::vector<TrailStep> trace(const Topic& topic) && {
    is_in_secret_ = topic.has_secret_name || masker_.is_secret(topic.value);
    for (const Value key : std::views::reverse(topic.keys)) selectors_.push_back({key});
    if (topic.field != nullptr) {
      if (const History::Write* write = history_.write_to(*topic.owner, *topic.field)) {
        follow(source_of(*write, *topic.field));
      }
    } else if (const History::Binding* binding = history_.global(topic.slot)) {
      follow(Evaluation{&binding->by->operand(0), binding->frame});
    }
    while (!inputs_.empty() && !is_full()) follow_next_input();
    if (is_cut_short_ || !inputs_.empty()) {
      steps_.push_back({.lead = "and more", .text = "which -X shows"});
    }
    if (steps_.size() == 1 && topic.keys.empty()) steps_.clear();
    return std::move(steps_);
  }

 private:
  using Next = std::optional<Evaluation>;
  struct Input {
    Evaluation evaluation;
    uint32_t depth;
    bool is_in_secret;
  };

  [[nodiscard]] bool is_full() const { return steps_.size() >= most_steps_; }

  void follow(Next next) {
    while (next && !is_full())
      next = step_back({&eval::resolve(*next->node, *next->frame), next->frame});
    is_cut_short_ = is_cut_short_ || next;
  }

  void follow_next_input() {
    const Input input = inputs_.back();
    inputs_.pop_back();
    const auto [node, frame] = input.evaluation;
    depth_ = input.depth;
    selectors_.clear();
    const Value value = recall_.value_of(input.evaluation);
    is_in_secret_ = input.is_in_secret || masker_.is_secret(value);
    add_expression("using", *node).value = value;
    note_ingredient(value);
    ++depth_;
    if (!value.is(Tag::kInstance)) follow(input.evaluation);
  }

  Next step_back(Evaluation at) {
    const Node& node = *at.node;
    switch (node.op) {
      case Op::kConstant:
        add({"the literal",
             find_in_literal(span_of(node), selectors_, sources_, program_.constants.limits()),
             true});
        return {};
      case Op::kLocal:
      case Op::kGlobal:
      case Op::kElement:
        return through_variable(at);
      case Op::kOwn:
      case Op::kAttribute:
        return through_attribute(at);
      case Op::kSubscript:
        return through_key(at);
      case Op::kConditional:
        return through_condition(at);
      case Op::kList:
      case Op::kComprehension:
      case Op::kDict:
        return through_collection(at);
      case Op::kConstruct:
        add({"made by", span_of(node)});
        return {};
      case Op::kLookup:
      case Op::kRelationLookup:
        return to_inputs("found by", at);
      case Op::kCall:
        return through_call(at);
      case Op::kSelf:
      case Op::kItself:
      case Op::kUndefined:
      case Op::kInvalid:
        return {};
      default:
        return to_inputs("computed by", at);
    }
  }

  Next through_variable(Evaluation at) {
    const History::Binding* binding = history_.binding(at.node->as<VariableNode>(), *at.frame);
    if (binding == nullptr) return {};
    const Node& source = binding->by->operand(0);
    if (binding->by->op == Op::kAssignVariable) {
      add({"the variable", span_of(*binding->by)});
      return Evaluation{&source, binding->frame};
    }
    eval::Frame* around = binding->frame->parent;
    Selector item{.value = binding->value, .is_item = true};
    for (eval::Frame* other : history_.items(*binding->by, *around)) {
      if (other == binding->frame) break;
      item.earlier += Selector{item.value, true}.finds_item_in(other->slot(0)) ? 1 : 0;
    }
    selectors_.push_back(item);
    add_expression("an item of", source);
    return Evaluation{&source, around};
  }

  Next through_attribute(Evaluation at) {
    const auto [owner, field] = recall_.place_of(at);
    if (field == nullptr) return {};
    const bool is_relation = field->attribute->is_relation();
    add({.lead = is_relation ? "the relation" : "the attribute",
         .instance = owner,
         .field = field});
    const History::Write* write = is_relation ? nullptr : history_.write_to(*owner, *field);
    if (write == nullptr) return {};
    if (!is_default(*field, write->origin.site, program_)) {
      add({"set by", program_.span(write->origin.site)});
    }
    return source_of(*write, *field);
  }

  Next source_of(const History::Write& write, const Field& field) {
    if (is_default(field, write.origin.site, program_)) {
      add({"the default", program_.span(field.attribute->site)});
      return {};
    }
    const Node* node = index_.node_at(write.origin.site);
    if (node == nullptr) return {};
    if (const Node* user = index_.user_of(*node); user != nullptr && user->op == Op::kConstruct) {
      const auto& construct = user->as<ConstructNode>();
      if (std::ranges::count(user->operands.subspan(construct.keys.size(), construct.spreads),
                             node) != 0) {
        select_key(values_.string(field.attribute->name), *node);
      }
    }
    return Evaluation{node, write.frame};
  }

  Next through_key(Evaluation at) {
    const Value key = recall_.value_of({&at.node->operand(1), at.frame});
    if (!key.is(Tag::kString)) return to_inputs("computed by", at);
    select_key(key, at.node->operand(0));
    return Evaluation{&at.node->operand(0), at.frame};
  }

  void select_key(Value key, const Node& dict) {
    selectors_.push_back({key});
    add({.lead = "the key",
         .text = fmt::format("\"{}\" of `{}`", key.as_string(), sources_.text(span_of(dict)))});
  }

  Next through_condition(Evaluation at) {
    const Node* branch = recall_.branch_of(at);
    if (branch == nullptr) return to_inputs("computed by", at);
    add_expression(branch == &at.node->operand(1) ? "as this is true" : "as this is false",
                   at.node->operand(0));
    return Evaluation{branch, at.frame};
  }

  Next through_collection(Evaluation at) {
    const bool is_dict = at.node->op == Op::kDict;
    if (selectors_.empty() || selectors_.back().is_item == is_dict)
      return to_inputs("built by", at);
    Selector& wanted = selectors_.back();
    const std::vector<Evaluation> parts = recall_.parts_of(at);
    for (size_t i = 0; i < parts.size(); ++i) {
      const Value part = is_dict ? at.node->as<DictNode>().keys[i] : recall_.value_of(parts[i]);
      if (is_dict ? part.as_string() == wanted.value.as_string() : wanted.finds_item_in(part)) {
        // A list in a list is flattened, so the item is still to be found in it.
        if (!part.is(Tag::kList)) selectors_.pop_back();
        return parts[i];
      }
    }
    return to_inputs("built by", at);
  }

  Next through_call(Evaluation at) {
    const std::string_view name = at.node->as<CallNode>().function->text;
    // The id of a stored password is no part of it.
    if (name == "std::password" || name == "std::generate_password") is_in_secret_ = false;
    return to_inputs("returned by", at);
  }

  // The inputs of an evaluation are told once, or a value that doubles would take for ever.
  Next to_inputs(std::string lead, Evaluation at) {
    add_expression(std::move(lead), *at.node);
    const bool is_new = explained_.emplace(at.node, at.frame).second;
    const size_t first = inputs_.size();
    for (const Evaluation part : inputs_of(at)) {
      if (part.node->op == Op::kConstant) {
        note_ingredient(part.node->as<ConstantNode>().value);
      } else if (is_new) {
        inputs_.push_back({part, depth_, is_in_secret_});
      } else {
        add({.lead = "using", .text = "the same as above"});
        break;
      }
    }
    std::reverse(inputs_.begin() + static_cast<ptrdiff_t>(first), inputs_.end());
    return {};
  }

  // Without the operands that did not have to run.
  std::vector<Evaluation> inputs_of(Evaluation at) {
    std::vector<Evaluation> parts = recall_.parts_of(at);
    const Op op = at.node->op;
    if (op == Op::kConditional) {
      parts.resize(1);
    } else if (op == Op::kAnd || op == Op::kOr) {
      const auto last = std::find_if(parts.begin(), parts.end() - 1, [&](Evaluation part) {
        return recall_.value_of(part).is_same(Value::boolean(op == Op::kOr));
      });
      parts.erase(last + 1, parts.end());
    } else if (op == Op::kComprehension) {
      for (Evaluation& part : parts) part.node = past_guard(part, *at.node);
      std::erase_if(parts, [](Evaluation part) { return part.node == nullptr; });
    }
    return parts;
  }

  // A guard is planned as a conditional with the span of the whole. Null if it drops the element.
  const Node* past_guard(Evaluation element, const Node& comprehension) {
    const Node& node = *element.node;
    if (node.op != Op::kConditional || span_of(node).begin != span_of(comprehension).begin) {
      return &node;
    }
    return recall_.branch_of(element) == &node.operand(2) ? nullptr : &node.operand(1);
  }

  // What a secret is made of would give it away.
  void note_ingredient(Value value) {
    if (is_in_secret_) masker_.add_secret(value);
  }
  TrailStep& add_expression(std::string lead, const Node& node) {
    return add({std::move(lead), span_of(node), true});
  }
  TrailStep& add(TrailStep step) {
    step.depth = depth_;
    return steps_.emplace_back(std::move(step));
  }
  [[nodiscard]] Span span_of(const Node& node) const { return program_.span(node.site); }

  const Program& program_;
  const SourceMap& sources_;
  const History& history_;
  PlanIndex& index_;
  const size_t most_steps_;
  ValueArena& values_;
  Masker& masker_;
  Recall recall_{program_, history_, values_};

  std::vector<TrailStep> steps_;
  std::vector<Input> inputs_;  // Still to follow, the next one last.
  absl::flat_hash_set<std::pair<const Node*, const eval::Frame*>> explained_;
  bool is_cut_short_ = false;
  // The state of the flow that is being followed.
  std::vector<Selector> selectors_;  // Which part of the expression's value. The last picks first.
  uint32_t depth_ = 0;
  bool is_in_secret_ = false;
};

}  // namespace

std::vector<TrailStep> find_flow(const Topic& topic, const Program& program,
                                 const SourceMap& sources, const History& history, PlanIndex& index,
                                 size_t most_steps, ValueArena& values, Masker& masker) {
  return FlowFinder(program, sources, history, index, most_steps, values, masker).trace(topic);
}

bool is_default(const Field& field, Site site, const Program& program) {
  return !field.attribute->is_relation() &&
         (site == field.attribute->site || program.default_sites.contains(site));
}

}  // namespace floe
