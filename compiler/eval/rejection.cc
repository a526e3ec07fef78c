#include "compiler/eval/rejection.h"

#include <fmt/core.h>

#include <string>

#include "model/operations/text.h"

namespace floe {

Diagnostic explain(const Rejection& rejection, const Attribute& written, const Program& program,
                   Site site) {
  Instance& instance = *rejection.instance;
  const Attribute& attribute = *rejection.field->attribute;
  const uint32_t slot = rejection.field->slot;
  const std::string subject =
      fmt::format("`{}` of `{}`", attribute.name, describe(Value::of(&instance)));
  const Span earlier = program.span(instance.written_at(slot));

  Diagnostic error = Diagnostic::error(Fault::kSetTwice, program.span(site), {});
  switch (rejection.reason) {
    case Rejection::Reason::kWrongType:
      error.fault = Fault::kType;
      error.message = fmt::format("invalid value for `{}`: {}", attribute.full_name(),
                                  rejection.mismatch.explain(attribute.type));
      if (const Typedef* violated = rejection.mismatch.violated) {
        error.with_note("the constraint", program.span(violated->site));
      } else if (attribute.is_relation() && rejection.value.is(Value::Tag::kList)) {
        error.with_note("this end of the relation holds one instance, never a list",
                        program.span(attribute.site));
      }
      break;
    case Rejection::Reason::kSetTwice:
      error.message = fmt::format("{} is set to two values", subject);
      error.with_label(fmt::format("to {} here", describe(rejection.value)))
          .with_note(fmt::format("it is already {}", describe(instance.members(slot).front())),
                     earlier);
      break;
    case Rejection::Reason::kFull:
      error.message = fmt::format("{} can hold no more than {}", subject, attribute.upper);
      error.with_label(fmt::format("this adds {}", describe(rejection.value)))
          .with_note("its bounds", program.span(attribute.site));
      break;
    case Rejection::Reason::kClosed:
      error.message = fmt::format("{} is set to null, and also given a member", subject);
      error.with_label(fmt::format("this adds {}", describe(rejection.value)))
          .with_note("it is set to null here", earlier);
      break;
    case Rejection::Reason::kNotEmpty:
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
