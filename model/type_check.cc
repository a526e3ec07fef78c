#include "model/type_check.h"

#include <absl/container/inlined_vector.h>
#include <fmt/core.h>

#include <algorithm>
#include <ranges>

#include "model/instance.h"
#include "model/operations/text.h"

namespace floe {
namespace {

using Tag = Value::Tag;

bool has_base(const Type& type, Value value) {
  switch (type.base) {
    case Type::Base::kString:
      return value.is(Tag::kString);
    case Type::Base::kInt:
      return value.is_integral();
    case Type::Base::kFloat:
      return value.is(Tag::kFloat);
    case Type::Base::kNumber:
      return value.is_number();
    case Type::Base::kBool:
      return value.is(Tag::kBool);
    case Type::Base::kList:
      return value.is(Tag::kList) && value.is_data();
    case Type::Base::kDict:
      return value.is(Tag::kDict) && value.is_data();
    case Type::Base::kEntity:
      return value.is(Tag::kInstance) && value.as_instance().entity->is_a(*type.entity);
    case Type::Base::kTypedef:
      break;
  }
  return false;
}

// A constraint may rely on those of the types it refines, so they are checked first.
std::optional<Mismatch> check_typedef(const Typedef& type, Value value, Constraints& constraints) {
  absl::InlinedVector<const Typedef*, 4> chain = {&type};
  while (chain.back()->base.base == Type::Base::kTypedef) {
    chain.push_back(chain.back()->base.named);
  }
  if (!has_base(chain.back()->base, value)) {
    return Mismatch{value};
  }
  for (const Typedef* link : std::views::reverse(chain)) {
    const Value verdict = constraints.satisfies(*link, value);
    if (!verdict.is_ready()) {
      return Mismatch{verdict};
    }
    if (!verdict.as_bool()) {
      return Mismatch{value, link};
    }
  }
  return std::nullopt;
}

// Checks against the type without its `[]` and `?`.
std::optional<Mismatch> check_item(const Type& type, Value value, Constraints& constraints) {
  if (has_base(type, value) || value.is(Tag::kUnknown)) {
    return std::nullopt;
  }
  if (value.is(Tag::kOpaque)) {
    const Type item{.base = type.base, .named = type.named, .entity = type.entity};
    return value.as_opaque().conforms_to(item) ? std::nullopt : std::optional(Mismatch{value});
  }
  if (type.base == Type::Base::kTypedef) {
    return check_typedef(*type.named, value, constraints);
  }
  return Mismatch{value};
}

}  // namespace

std::optional<Mismatch> check_type(const Type& type, Value value, Constraints& constraints) {
  if (type.is_nullable && value.is(Tag::kNull)) {
    return std::nullopt;
  }
  if (value.is(Tag::kOpaque) && value.as_opaque().conforms_to(type)) {
    return std::nullopt;
  }
  if (!type.is_list || value.is(Tag::kUnknown)) {
    return check_item(type, value, constraints);
  }
  if (!value.is(Tag::kList)) {
    return Mismatch{value};
  }
  for (const Value item : value.as_list()) {
    if (auto mismatch = check_item(type, item, constraints)) {
      mismatch->is_item = true;
      return mismatch;
    }
  }
  return std::nullopt;
}

std::string Mismatch::explain(const Type& expected) const {
  if (!offender.is_ready()) {
    return fmt::format("the constraint of `{}` failed", expected.name());
  }
  if (violated != nullptr) {
    return fmt::format("{} does not match the constraint of `{}`", describe(offender),
                       violated->name);
  }
  if (offender.is(Tag::kNull)) {
    return fmt::format("expected `{}`, found null", expected.name());
  }
  return fmt::format("expected `{}`, found {}: {}", expected.name(), describe_type(offender),
                     describe(offender));
}

}  // namespace floe
