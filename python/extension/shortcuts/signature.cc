#include "python/extension/shortcuts/signature.h"

#include <pybind11/stl.h>

#include <algorithm>

namespace floe::python {

using Tag = Value::Tag;

Annotation::Annotation(py::handle description, const Schema& schema) {
  const auto fields = py::reinterpret_borrow<py::tuple>(description);
  kind_ = static_cast<Kind>(fields[0].cast<int>());
  for (const py::handle part : fields[1]) {
    parts_.emplace_back(part, schema);
  }
  if (kind_ == Kind::kEntity) {
    entity_ = &schema.entities.at(fields[2].cast<size_t>());
  } else if (kind_ == Kind::kTypedef) {
    typedef_ = &schema.typedefs.at(fields[2].cast<size_t>());
  }
}

bool Annotation::accepts(Value value, Attempt& attempt) const {
  const auto part_accepts = [&](Value item) { return parts_.front().accepts(item, attempt); };
  // For a list or dict that holds only plain values.
  const auto needs_no_look = [&] {
    return parts_.empty() || (value.is_plain() && (parts_.front().kind_ == Kind::kAny ||
                                                   parts_.front().kind_ == Kind::kData));
  };
  switch (kind_) {
    case Kind::kAny:
      return !value.is(Tag::kOpaque);
    case Kind::kNull:
      return value.is(Tag::kNull);
    case Kind::kBool:
      return value.is(Tag::kBool);
    case Kind::kInt:
      return value.is_integral();
    case Kind::kFloat:
      return value.is(Tag::kFloat);
    case Kind::kNumber:
      return value.is_number();
    case Kind::kString:
      return value.is(Tag::kString);
    case Kind::kData:
      return value.is_plain();
    case Kind::kList:
      return value.is(Tag::kList) &&
             (needs_no_look() || std::ranges::all_of(value.as_list(), part_accepts));
    case Kind::kDict:
      return value.is(Tag::kDict) &&
             (needs_no_look() ||
              std::ranges::all_of(value.as_dict().entries(), part_accepts, &Dict::Entry::value));
    case Kind::kOneOf:
      return !(value.is(Tag::kInstance) && value.as_instance().is_reference) &&
             std::ranges::any_of(
                 parts_, [&](const Annotation& part) { return part.accepts(value, attempt); });
    case Kind::kEntity:
      return value.is(Tag::kInstance) && value.as_instance().entity->is_a(*entity_);
    case Kind::kTypedef:
      return part_accepts(value) &&
             attempt.satisfies(*typedef_, value).is_same(Value::boolean(true));
    case Kind::kOther:
      break;
  }
  return false;
}

Signature::Signature(py::handle description, const Schema& schema)
    : positional_(description.attr("positional").cast<size_t>()),
      context_position_(description.attr("context_position").cast<std::optional<size_t>>()),
      result_(description.attr("result"), schema) {
  for (const py::handle parameter : description.attr("named")) {
    named_.push_back(parse(parameter, schema));
  }
  if (const py::object more = description.attr("more_positional"); !more.is_none()) {
    more_positional_ = parse(more, schema);
  }
  if (const py::object more = description.attr("more_keywords"); !more.is_none()) {
    more_keywords_ = parse(more, schema);
  }
}

Signature::Parameter Signature::parse(py::handle description, const Schema& schema) {
  return {to_utf8(description.attr("name")), Annotation(description.attr("type"), schema),
          description.attr("has_default").cast<bool>(), description.attr("context")};
}

std::optional<Signature::Binding> Signature::bind(const PluginCall& call, Attempt& attempt) const {
  if (context_position_ && call.is_in_constraint()) {
    return std::nullopt;
  }
  // The whole shape comes first, so that a refusal has run no constraint.
  absl::InlinedVector<std::pair<Value, const Parameter*>, 8> given;
  const size_t count = std::min(call.positional().size(), positional_);
  for (size_t i = 0; i < call.positional().size(); ++i) {
    if (i >= count && !more_positional_) {
      return std::nullopt;
    }
    given.emplace_back(call.positional()[i], i < count ? &named_[i] : &*more_positional_);
  }
  const auto rest = std::span(named_).subspan(count);
  auto lacking = std::ranges::count(rest, false, &Parameter::has_default);
  for (const auto& [name, value] : call.keywords()) {
    const auto found = std::ranges::find(named_, name, &Parameter::name);
    if (found == named_.end() ? !more_keywords_ : std::cmp_less(found - named_.begin(), count)) {
      return std::nullopt;
    }
    lacking -= found != named_.end() && !found->has_default ? 1 : 0;
    given.emplace_back(value, found == named_.end() ? &*more_keywords_ : &*found);
  }
  if (lacking != 0 || std::ranges::any_of(given, [](const auto& argument) {
        return argument.first.is(Tag::kUnknown);
      })) {
    return std::nullopt;
  }
  Binding binding;
  for (const auto& [value, parameter] : given) {
    if (!parameter->type.accepts(value, attempt)) {
      return std::nullopt;
    }
    binding.emplace_back(value, parameter->context);
  }
  return binding;
}

}  // namespace floe::python
