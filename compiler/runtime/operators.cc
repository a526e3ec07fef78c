#include "compiler/runtime/operators.h"

#include <fmt/core.h>

#include <algorithm>
#include <utility>

#include "compiler/diagnostics/suggest.h"
#include "model/cost.h"
#include "model/operations/arithmetic.h"
#include "model/operations/equality.h"
#include "model/operations/text.h"

namespace floe {
namespace {

using ast::Operator;
using Tag = Value::Tag;

bool is_unknown(Value value) { return value.is(Tag::kUnknown); }

static_assert(static_cast<int>(Operator::kAdd) == static_cast<int>(Arithmetic::kAdd) &&
              static_cast<int>(Operator::kPower) == static_cast<int>(Arithmetic::kPower));

// As a model spells them, in the order of ast::Operator.
constexpr std::array kSpellings = {"+", "-", "*", "/", "%", "**", "==", "!=", "<", "<=", ">", ">="};

}  // namespace

bool is_reference(Value value) {
  return value.is(Tag::kInstance) ? value.as_instance().is_reference
                                  : value.is(Tag::kOpaque) && value.as_opaque().is_reference;
}

std::string describe_with_type(Value value) {
  return value.is(Tag::kNull) || is_unknown(value)
             ? describe_type(value)
             : fmt::format("{}: {}", describe_type(value), describe(value));
}

Value Operators::apply(const Node& node, std::span<const Value> operands) {
  switch (node.op) {
    case Op::kChain:
      return chain(node.as<ChainNode>(), operands);
    case Op::kInterpolate:
      return interpolate(node.as<InterpolateNode>(), operands);
    case Op::kList:
      return flat_list(operands);
    case Op::kDict:
      return dict(node.as<DictNode>(), operands);
    case Op::kSubscript:
      return subscript(node, operands[0], operands[1]);
    case Op::kNot:
      return negate(node, operands[0]);
    default:
      return match(node.as<MatchNode>(), operands[0]);
  }
}

Value Operators::chain(const ChainNode& node, std::span<const Value> terms) {
  values_.charge(terms.size() / 4);
  const auto is_string = [](Value term) { return term.is(Tag::kString) && term.is_plain(); };
  const auto adds = [](const ChainNode::Link& link) { return link.op == Operator::kAdd; };
  // Joining strings two at a time would copy the first once for each of the others.
  if (terms.size() > 2 && std::ranges::all_of(terms, is_string) &&
      std::ranges::all_of(node.links, adds)) {
    text_.clear();
    for (const Value term : terms) {
      values_.arena().require_room(text_.size() + term.as_string().size(), 2);
      text_ += term.as_string();
    }
    return values_.string(text_);
  }
  Value result = terms.front();
  for (size_t i = 1; i < terms.size() && result.is_ready(); ++i) {
    result = binary(node.links[i - 1], result, terms[i]);
  }
  return result;
}

Value Operators::binary(const ChainNode::Link& link, Value left, Value right) {
  if (link.op == Operator::kIn || link.op == Operator::kNotIn) {
    const Value found = contains(link.site, right, left);
    return link.op == Operator::kNotIn && found.is(Tag::kBool) ? Value::boolean(!found.as_bool())
                                                               : found;
  }
  if (is_unknown(left) || is_unknown(right)) {
    return values_.unknown();
  }
  if (const Opaque* object = left.foreign() != nullptr ? left.foreign() : right.foreign())
      [[unlikely]] {
    return result_of(object->apply(kSpellings[static_cast<size_t>(link.op)], {{left, right}}),
                     link.site);
  }
  if (link.op > Operator::kPower) {
    return compare(link, left, right);
  }
  return result_of(compute(static_cast<Arithmetic>(link.op), left, right, values_), link.site);
}

Value Operators::compare(const ChainNode::Link& link, Value left, Value right) {
  if (link.op == Operator::kEqual || link.op == Operator::kNotEqual) {
    return Value::boolean(equal(left, right, values_) == (link.op == Operator::kEqual));
  }
  if (!left.is_number() || !right.is_number()) {
    return fail(Fault::kType, link.site,
                fmt::format("only numbers have an order, and this compares {} with {}",
                            describe_type(left), describe_type(right)));
  }
  const std::partial_ordering order = compare_numbers(left, right);
  switch (link.op) {
    case Operator::kLess:
      return Value::boolean(std::is_lt(order));
    case Operator::kLessOrEqual:
      return Value::boolean(std::is_lteq(order));
    case Operator::kGreater:
      return Value::boolean(std::is_gt(order));
    default:
      return Value::boolean(std::is_gteq(order));
  }
}

Value Operators::contains(Site site, Value container, Value item) {
  if (is_unknown(item)) {
    return values_.unknown();
  }
  if (container.is(Tag::kDict)) {
    if (item.is(Tag::kList) || item.is(Tag::kDict)) {
      return fail(Fault::kType, site, fmt::format("{} cannot be a key", describe_type(item)));
    }
    return Value::boolean(item.is(Tag::kString) &&
                          container.as_dict().find(item.as_string()) != nullptr);
  }
  if (!container.is(Tag::kList)) {
    return fail(Fault::kType, site,
                fmt::format("`in` needs a list or a dict on its right, found {}",
                            describe_with_type(container)));
  }
  return search_.find(container, item);
}

Value Operators::negate(const Node& node, Value operand) {
  if (operand.is(Tag::kBool)) {
    return Value::boolean(!operand.as_bool());
  }
  if (is_unknown(operand)) {
    return values_.unknown();
  }
  fail(is_reference(operand) ? Fault::kReference : Fault::kValue, node.site,
       fmt::format("`not` needs a bool, found {}", describe_with_type(operand)));
  error_.about("", {}, operand)
      .with_help("`not a == b` means `(not a) == b`: write `not (a == b)`");
  return Value::failed();
}

Value Operators::match(const MatchNode& node, Value text) {
  if (is_unknown(text)) {
    return values_.unknown();
  }
  if (!text.is(Tag::kString)) {
    return fail(
        Fault::kType, node.site,
        fmt::format("a regular expression needs a string, found {}", describe_with_type(text)));
  }
  values_.charge(steps_to_read(text));
  return Value::boolean(node.regex->matches(text.as_string(), values_));
}

Value Operators::interpolate(const InterpolateNode& node, std::span<const Value> operands) {
  if (std::ranges::any_of(operands, is_unknown)) {
    return values_.unknown();
  }
  // Python gives the same string too.
  if (operands.size() == 1 && operands[0].is(Tag::kString) && operands[0].is_plain() &&
      std::ranges::all_of(node.parts, [](const InterpolateNode::Part& part) {
        return part.text.empty() && part.conversion == 0;
      })) {
    return operands[0];
  }
  text_.clear();
  size_t next = 0;
  for (const InterpolateNode::Part& part : node.parts) {
    text_ += part.text;
    if (!part.has_value) {
      continue;
    }
    const Site site = node.operand(next).site;
    const Value value = operands[next++];
    const std::string_view spec = part.has_spec ? operands[next++].as_string() : "";
    if (is_reference(value)) {
      fail(Fault::kReference, site, "a reference has no value yet to put in a string");
      error_.about("", {}, value);
      return Value::failed();
    }
    if (const Opaque* object = value.foreign()) {
      // It may call back, and use the scratch text.
      std::string so_far = std::move(text_);
      const char conversion = node.is_f_string ? part.conversion : 's';
      const Value text = result_of(
          object->apply("format", {{value, values_.string({&conversion, conversion == 0 ? 0U : 1U}),
                                    values_.string(spec)}}),
          site);
      if (!text.is_ready()) {
        return text;
      }
      text_ = std::move(so_far.append(text.as_string()));
      continue;
    }
    // The text is built outside the arena, then copied in.
    values_.arena().require_room(text_.size() + value.weight(), 3);
    if (value.is(Tag::kString) && spec.empty() && part.conversion == 0) {
      text_ += value.as_string();
      continue;
    }
    absl::Status status;
    if (value.is(Tag::kList) || value.is(Tag::kDict)) {
      status = pay_for_text(value, values_);
    }
    if (status.ok()) {
      status = append_interpolated(text_, value, part.conversion, spec);
    }
    if (!status.ok()) {
      return fail(Fault::kValue, site, std::string(status.message()));
    }
  }
  return strings_.make(text_);
}

Value Operators::subscript(const Node& node, Value dict, Value key) {
  if (is_unknown(dict) || (dict.is(Tag::kDict) && is_unknown(key))) {
    return values_.unknown();
  }
  if (!dict.is(Tag::kDict)) {
    fail(Fault::kType, node.operand(0).site,
         fmt::format("only a dict has keys, and this is {}", describe_with_type(dict)));
    error_.with_help(dict.is(Tag::kList) ? "use `std::at` to take an item of a list" : "");
    return Value::failed();
  }
  if (!key.is(Tag::kString)) {
    return fail(Fault::kType, node.operand(1).site,
                fmt::format("a key must be a string, found {}", describe_with_type(key)));
  }
  if (const Value* value = dict.as_dict().find(key.as_string())) {
    return *value;
  }
  fail(Fault::kNoSuchKey, node.site, fmt::format("the dict has no key {}", describe(key)));
  error_.with_label(fmt::format("it is {}", describe(dict))).with_search_for_help([=] {
    return did_you_mean(key.as_string(), dict.as_dict().keys());
  });
  return Value::failed();
}

Value Operators::is_set(Value value) {
  if (value.is(Tag::kList) && value.as_list().empty()) {
    return Value::boolean(false);
  }
  if (is_unknown(value) ||
      (value.is(Tag::kList) && std::ranges::all_of(value.as_list(), is_unknown))) {
    return values_.unknown();
  }
  return Value::boolean(!value.is(Tag::kNull));
}

Value Operators::dict(const DictNode& node, std::span<const Value> values) {
  absl::InlinedVector<Dict::Entry, 8> entries;
  for (size_t i = 0; i < values.size(); ++i) {
    entries.push_back({node.keys[i], values[i]});
  }
  return values_.dict(entries);
}

Value Operators::flat_list(std::span<const Value> items) {
  if (std::ranges::none_of(items, [](Value item) { return item.is(Tag::kList); })) {
    return values_.list(items);
  }
  items_.clear();
  for (const Value& item : items) {
    const std::span<const Value> flat = item.is(Tag::kList) ? item.as_list() : std::span(&item, 1);
    values_.arena().require_room(items_.size() + flat.size(), 3 * sizeof(Value));
    items_.insert(items_.end(), flat.begin(), flat.end());
  }
  return values_.list(items_);
}

Value Operators::result_of(const absl::StatusOr<Value>& result, Site site) {
  return result.ok() ? *result
                     : fail(absl::IsInvalidArgument(result.status()) ? Fault::kType : Fault::kValue,
                            site, std::string(result.status().message()));
}

Value Operators::fail(Fault fault, Site site, std::string message) {
  error_ = Diagnostic::error(fault, program_.span(site), std::move(message));
  return Value::failed();
}

}  // namespace floe
