#include "compiler/std/invocation.h"

#include <algorithm>
#include <utility>
#include <vector>

#include "compiler/diagnostics/suggest.h"
#include "compiler/std/formats/ip_address.h"
#include "compiler/std/std_state.h"
#include "model/cost.h"
#include "model/instance.h"
#include "model/operations/text.h"

namespace floe::stdlib {
namespace {

using Tag = Value::Tag;

constexpr size_t kBytesPerQuickStep = 512;
constexpr size_t kBytesPerSlowStep = 16;
constexpr size_t kBytesPerCheckingStep = 4;

struct Declined {
  std::string what;
};

struct UnknownMet {
  Value unknown;
};

bool is_os(Value value, const Invocation& in) {
  const Entity* os = in.find_entity("std::OS");
  return value.is(Tag::kInstance) && os != nullptr && value.as_instance().entity->is_a(*os);
}

// What was expected, or null if the value will do.
const char* unmet_expectation(Accepts accepts, Value value, const Invocation& in) {
  const auto unless = [](bool is_met, const char* expected) { return is_met ? nullptr : expected; };
  const bool is_string = value.is(Tag::kString);
  switch (accepts) {
    case Accepts::kAny:
      break;
    case Accepts::kString:
      return unless(is_string, "a string");
    case Accepts::kStringOrNull:
      return unless(is_string || value.is(Tag::kNull), "a string or null");
    case Accepts::kInt:
      return unless(value.is_integral(), "an int");
    case Accepts::kIntOrNull:
      return unless(value.is_integral() || value.is(Tag::kNull), "an int or null");
    case Accepts::kBool:
      return unless(value.is(Tag::kBool), "a bool");
    case Accepts::kList:
      return unless(value.is(Tag::kList), "a list");
    case Accepts::kDict:
      return unless(value.is(Tag::kDict), "a dict");
    case Accepts::kInstance:
      return unless(value.is(Tag::kInstance), "an instance");
    case Accepts::kOs:
      return unless(is_os(value, in), "an instance of `std::OS`");
    case Accepts::kIpAddress:
      return unless(is_string && parse_ip_address(value.as_string()), "an IP address");
    case Accepts::kIpInterface:
      return unless(is_string && parse_ip_interface(value.as_string()),
                    "an IP address with an optional prefix length");
    case Accepts::kIpNetwork:
      return unless(is_string && parse_ip_network(value.as_string()),
                    "an IP network with no host bits set");
  }
  return nullptr;
}

void pay_for_pass(std::string_view text, size_t bytes_per_step, ValueArena& values) {
  if (text.size() >= kBytesPerSlowStep) {
    values.charge(text.size() / bytes_per_step);
    values.arena().require_room(text.size(), kWorkingBytesPerByte);
  }
}

std::string as_code(std::string_view name) { return "`" + std::string(name) + "`"; }

std::vector<std::string_view> parameter_names(const Definition& definition) {
  std::vector<std::string_view> names;
  for (const Parameter& parameter : definition.parameters) {
    if (!parameter.name.empty()) {
      names.push_back(parameter.name);
    }
  }
  return names;
}

PluginError wrong_call(const Definition& definition, const std::string& message) {
  std::string signature = "call it as `std::" + std::string(definition.name) + "(";
  for (const char* separator = ""; const std::string_view name : parameter_names(definition)) {
    signature.append(std::exchange(separator, ", ")).append(name);
  }
  return PluginError(message, signature + ")`", Fault::kValue);
}

}  // namespace

Value Invocation::run(const Definition& definition, PluginCall& call, StdState& state) {
  Invocation invocation(definition, call, state);
  Value result;
  try {
    result = invocation.bind_and_run();
  } catch (const UnknownMet& met) {
    result = met.unknown;
  } catch (const Declined& declined) {
    return call.decline(invocation.plugin_name() + " needs Python for " + declined.what);
  } catch (const PluginError& error) {
    if (state.declines_doubts && dynamic_cast<const FinalError*>(&error) == nullptr) {
      return call.decline(invocation.plugin_name() + " needs Python to tell its error");
    }
    return call.fail(
        Diagnostic::error(error.fault, {}, invocation.plugin_name() + ": " + error.what())
            .with_help(error.help)
            .with_search_for_help(error.find_help));
  }
  if (definition.traits.replacement != nullptr && result.is_ready() && !invocation.has_unknown_ &&
      state.warned_calls.insert(call.span().begin).second) {
    call.warn(Fault::kDeprecatedPlugin, invocation.plugin_name() + " is deprecated in favour of " +
                                            definition.traits.replacement);
  }
  return result;
}

Value Invocation::bind_and_run() {
  bind();
  const bool is_skipped = has_unknown_ && !definition_.traits.sees_unknowns;
  if ((is_skipped || definition_.traits.needs_scope) && call_.is_in_constraint()) {
    throw PluginError(is_skipped ? "a typedef cannot pass it an unknown"
                                 : "a typedef cannot call it");
  }
  return is_skipped ? values().unknown() : definition_.body(*this);
}

void Invocation::bind() {
  const std::span<const Value> positional = call_.positional();
  for (size_t index = 0; index < positional.size(); ++index) {
    if (index < kMaxParameters && !definition_.parameters[index].name.empty()) {
      check(definition_.parameters[index], positional[index]);
      arguments_[index] = positional[index];
    } else if (definition_.traits.is_variadic) {
      check({}, positional[index]);
    } else {
      throw wrong_call(definition_, "too many arguments: it takes " + std::to_string(index) +
                                        ", not " + std::to_string(positional.size()));
    }
  }
  for (const Keyword& keyword : call_.keywords()) {
    bind_keyword(keyword);
  }
  for (size_t index = positional.size(); index < kMaxParameters; ++index) {
    const Parameter& parameter = definition_.parameters[index];
    if (!parameter.name.empty() && !parameter.is_optional && !has(index)) {
      throw wrong_call(definition_, "the argument " + as_code(parameter.name) + " is missing");
    }
  }
}

void Invocation::bind_keyword(const Keyword& keyword) {
  const auto& parameters = definition_.parameters;
  const auto* parameter = std::ranges::find(parameters, keyword.name, &Parameter::name);
  if (parameter != parameters.end() && !keyword.name.empty()) {
    Value& argument = arguments_[parameter - parameters.begin()];
    if (argument.is_ready()) {
      throw wrong_call(definition_, "the argument " + as_code(keyword.name) + " is given twice");
    }
    check(*parameter, keyword.value);
    argument = keyword.value;
  } else if (definition_.traits.is_variadic) {
    check({}, keyword.value);
  } else {
    throw wrong_call(definition_, "it has no parameter " + as_code(keyword.name));
  }
}

void Invocation::check(const Parameter& parameter, Value argument) {
  if (argument.is(Tag::kUnknown)) {
    has_unknown_ = true;
    return;
  }
  // This comes first, since to describe a plugin's object would run its code.
  if (argument.foreign() != nullptr ||
      (parameter.accepts == Accepts::kDict && !argument.is_plain())) {
    doubt();
  }
  if (const char* expected = unmet_expectation(parameter.accepts, argument, *this)) {
    throw PluginError(
        as_code(parameter.name) + " must be " + expected + ", not " + describe(argument), {},
        Fault::kPluginType);
  }
  if (argument.is(Tag::kString) && parameter.accepts != Accepts::kAny) {
    pay_for_pass(argument.as_string(), kBytesPerQuickStep, values());
  }
}

int64_t Invocation::integer(size_t index) const {
  const Value number = arguments_[index];
  if (!number.is(Tag::kBigInteger)) {
    return number.as_integer();
  }
  return number.as_big_integer().is_negative ? Value::kMinInteger : Value::kMaxInteger;
}

std::span<const Value> Invocation::scan_list(size_t index) const {
  values().charge(list(index).size());
  values().arena().require_room(list(index).size(), kWorkingBytesPerItem);
  return list(index);
}

void Invocation::pay_for_reading(std::string_view text) const {
  pay_for_pass(text, kBytesPerSlowStep, values());
}

void Invocation::pay_for_checking(std::string_view text) const {
  pay_for_pass(text, kBytesPerCheckingStep, values());
}

void Invocation::meet_foreign(Value value) const {
  if (value.foreign() != nullptr) {
    doubt();
  } else if (call_.is_in_constraint()) {
    throw PluginError("a typedef cannot pass it an unknown");
  } else {
    throw UnknownMet{value};  // NOLINT(bugprone-std-exception-baseclass): it is no error.
  }
}

const Entity* Invocation::find_entity(std::string_view name) const {
  const auto [entry, is_new] =
      state_.entities.try_emplace(absl::string_view(name.data(), name.size()));
  if (is_new) {
    const std::deque<Entity>& all = call_.schema().entities;
    const auto found = std::ranges::find(all, name, &Entity::name);
    entry->second = found == all.end() ? nullptr : &*found;
  }
  return entry->second;
}

const Field* Invocation::find_field(const Instance& instance, std::string_view name) {
  if (instance.entity != last_entity_ || last_field_ == nullptr ||
      last_field_->attribute->name != name) {
    last_entity_ = instance.entity;
    last_field_ = instance.entity->find(name);
  }
  return last_field_;
}

Value Invocation::attribute(Value object, std::string_view name) {
  if (!object.is(Tag::kInstance)) {
    throw PluginError("cannot read " + as_code(name) + " of " + describe(object) +
                      ", which is not an instance");
  }
  Instance& instance = object.as_instance();
  const Field* field = find_field(instance, name);
  if (field == nullptr && name == "self") {
    return object;
  }
  if (field == nullptr) {
    throw with_search_for_help(
        PluginError(as_code(instance.entity->name) + " has no attribute " + as_code(name)),
        [&instance, typed = std::string(name)] {
          return did_you_mean(typed, instance.entity->attribute_names());
        });
  }
  Value value = call_.read(instance, *field);
  if (!value.is_ready() && call_.pause_for(value, Pause::kBesideAll)) {
    value = call_.read(instance, *field);
  }
  if (!value.is_ready()) {
    return call_.wait_in_turn(value);
  }
  if (value.is(Tag::kNull) && field->attribute->is_relation()) {
    throw PluginError(
        "the optional relation " + as_code(name) + " of " + describe(object) + " is empty", {},
        Fault::kEmpty);
  }
  return touch(value);
}

void Invocation::doubt() const {
  if (state_.declines_doubts) {
    require_python("these arguments");
  }
}

void Invocation::require_python(const std::string& what) {
  throw Declined{what};  // NOLINT(bugprone-std-exception-baseclass): it is no error.
}

std::string Invocation::plugin_name() const {
  return "`std::" + std::string(definition_.name) + "`";
}

void add_item(std::vector<Value>& draft, Value item, ValueArena& values) {
  values.charge(1);
  if (draft.size() == draft.capacity()) {
    values.arena().require_room(draft.size(), kWorkingBytesPerItem);
  }
  draft.push_back(item);
}

std::optional<size_t> position_of(int64_t index, size_t size) {
  const size_t position = index < 0 ? size + index : index;
  return position < size ? std::optional(position) : std::nullopt;
}

}  // namespace floe::stdlib
