#include "compiler/eval/rejection.h"

#include <fmt/core.h>

#include <algorithm>
#include <string>

#include "compiler/runtime/operators.h"
#include "model/operations/text.h"

namespace floe {

Fault fault_of(const Type& type, const Mismatch& mismatch) {
  const bool is_container =
      mismatch.offender.is(Value::Tag::kList) || mismatch.offender.is(Value::Tag::kDict);
  const bool needs_list = type.base == Type::Base::kList || (type.is_list && !mismatch.is_item);
  if ((is_reference(mismatch.offender) && type.entity == nullptr) || needs_list ||
      (type.base == Type::Base::kDict && is_container &&
       !mismatch.offender.is(Value::Tag::kList))) {
    return Fault::kType;
  }
  return Fault::kValue;
}

DiagnosticDetails::Write write_at(Site site, Instance& instance, const Attribute& attribute,
                                  const Program& program) {
  const auto writer = std::ranges::find(program.writers, site, &Program::Writer::value);
  if (writer == program.writers.end()) {
    return {Value::of(&instance), attribute.name, program.span(site)};
  }
  return {Value::of(&instance), attribute.name, writer->statement,
          !writer->attribute.empty() && writer->attribute != attribute.name};
}

Diagnostic explain(const Rejection& rejection, const Attribute& written, const Program& program,
                   Site site) {
  Instance& instance = *rejection.instance;
  const Attribute& attribute = *rejection.field->attribute;
  const uint32_t slot = rejection.field->slot;
  const std::string subject =
      fmt::format("`{}` of `{}`", attribute.name, describe(Value::of(&instance)));
  const Span earlier = program.span(instance.written_at(slot));

  Diagnostic error = Diagnostic::error(Fault::kSetTwice, program.span(site), {});
  error.about(attribute.name, Value::of(&instance), rejection.value);
  const auto is_default = [&](Site write) {
    return program.default_sites.contains(write) && !attribute.is_relation();
  };
  switch (rejection.reason) {
    case Rejection::Reason::kWrongType:
      error.fault = fault_of(attribute.type, rejection.mismatch);
      error.message = fmt::format("invalid value for `{}`: {}", attribute.full_name(),
                                  rejection.mismatch.explain(attribute.type));
      if (const Typedef* violated = rejection.mismatch.violated) {
        error.with_note("the constraint", program.span(violated->site));
        error.details().location = program.span(violated->site);
      } else if (attribute.is_relation() && rejection.value.is(Value::Tag::kList)) {
        error.with_note("this end of the relation holds one instance, never a list",
                        program.span(attribute.site));
      }
      break;
    case Rejection::Reason::kSetTwice:
      error.message = fmt::format("{} is set to two values", subject);
      error
          .with_label(fmt::format("to {} here{}", describe(rejection.value),
                                  is_default(site) ? ", by default" : ""))
          .with_note(fmt::format("it is already {}{}", describe(instance.members(slot).front()),
                                 is_default(instance.written_at(slot)) ? ", by default" : ""),
                     earlier);
      if (is_default(site) || is_default(instance.written_at(slot))) {
        error
            .with_note("a constructor that leaves it out applies this default",
                       program.span(attribute.site))
            .with_help(fmt::format(
                "give `{}` in each constructor of this instance, or look it up by its key",
                attribute.name));
      }
      break;
    case Rejection::Reason::kFull:
      error.fault = Fault::kValue;
      error.message = fmt::format("{} can hold no more than {}", subject, attribute.upper);
      error.with_label(fmt::format("this adds {}", describe(rejection.value)))
          .with_note("its bounds", program.span(attribute.site));
      break;
    case Rejection::Reason::kClosed:
      error.fault = Fault::kFreezeOrder;
      error.message = fmt::format("{} is set to null, and also given a member", subject);
      error.with_label(fmt::format("this adds {}", describe(rejection.value)))
          .with_note("it is set to null here", earlier);
      break;
    case Rejection::Reason::kNotEmpty:
      error.fault = attribute.shape == Attribute::Shape::kMany ? Fault::kValue : error.fault;
      error.message = fmt::format("{} is set to null, and also given a member", subject);
      error.with_note(fmt::format("it holds {}", describe(instance.members(slot).back())), earlier);
      break;
  }
  if (&attribute != &written) {
    error.with_note(
        fmt::format("`{}` is the other end of `{}`", attribute.full_name(), written.full_name()));
  }
  return error;
}

}  // namespace floe
