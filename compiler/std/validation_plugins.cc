// `std::validate_type`, for the types of Python and pydantic that models use, and its kin.

#include <algorithm>
#include <array>
#include <compare>
#include <optional>
#include <string_view>

#include "compiler/std/constraints.h"
#include "compiler/std/formats/date_time.h"
#include "compiler/std/formats/email.h"
#include "compiler/std/formats/encodings.h"
#include "compiler/std/formats/ip_address.h"
#include "compiler/std/formats/url.h"
#include "compiler/std/invocation.h"
#include "model/operations/arithmetic.h"
#include "model/operations/text.h"
#include "model/operations/wide_integer.h"

namespace floe::stdlib {
namespace {

using Tag = Value::Tag;

enum class Family : uint8_t { kV4, kV6, kEither };

// Python also takes an address as a number.
template <auto kParse, Family kFamily>
bool is_ip(Invocation& /*in*/, Value value) {
  if (value.is_integral()) {
    const WideInteger number(value);
    return !number.is_negative() && number.bit_width() <= (kFamily == Family::kV4 ? 32 : 128);
  }
  const auto parsed = value.is(Tag::kString) ? kParse(value.as_string()) : std::nullopt;
  return parsed &&
         (kFamily == Family::kEither || parsed->address.is_v6 == (kFamily == Family::kV6));
}

// pydantic's releases differ in the odd forms that they take, so only a plain one is certain.
bool trust(Invocation& in, Validity validity) {
  if (validity != Validity::kPlain) {
    in.doubt();
  }
  return validity != Validity::kInvalid;
}

template <Validity (*kCheck)(std::string_view)>
bool is_text(Invocation& in, Value value) {
  return value.is(Tag::kString) && trust(in, kCheck(value.as_string()));
}

template <Validity (*kCheck)(std::string_view)>
bool is_url(Invocation& in, Value value) {
  in.pay_for_checking(value.is(Tag::kString) ? value.as_string() : "");
  return is_text<kCheck>(in, value);
}

template <Validity (*kCheckText)(std::string_view), bool (*kCheckNumber)(double)>
bool is_moment(Invocation& in, Value value) {
  if (value.is(Tag::kInteger) || value.is(Tag::kFloat)) {
    in.doubt();
    return kCheckNumber(require_ok(to_float(value)));
  }
  return is_text<kCheckText>(in, value);
}

enum class Sign : uint8_t { kPositive, kNegative, kNotPositive, kNotNegative };

template <auto kCoerce, Sign kSign>
bool has_sign(Invocation& in, Value value) {
  const std::optional<Value> number = kCoerce(in, value);
  const std::partial_ordering order =
      number ? compare_numbers(*number, Value::integer(0)) : std::partial_ordering::unordered;
  const bool allows_zero = kSign == Sign::kNotPositive || kSign == Sign::kNotNegative;
  const bool wants_more = kSign == Sign::kPositive || kSign == Sign::kNotNegative;
  return (allows_zero && std::is_eq(order)) || (wants_more ? std::is_gt(order) : std::is_lt(order));
}

template <Tag... kTags>
bool has_tag(Invocation& /*in*/, Value value) {
  return (value.is(kTags) || ...);
}

struct KnownType {
  std::string_view name;
  bool (*accepts)(Invocation&, Value);
  bool has_parameters = false;
};

constexpr auto kKnownTypes = std::to_array<KnownType>({
    {"pydantic.constr", satisfies_constr, true},
    {"pydantic.conint", satisfies_conint, true},
    {"pydantic.confloat", satisfies_confloat, true},
    {"ipaddress.IPv4Address", is_ip<parse_ip_address, Family::kV4>},
    {"ipaddress.IPv4Interface", is_ip<parse_ip_interface, Family::kV4>},
    {"ipaddress.IPv4Network", is_ip<parse_ip_network, Family::kV4>},
    {"ipaddress.IPv6Address", is_ip<parse_ip_address, Family::kV6>},
    {"ipaddress.IPv6Interface", is_ip<parse_ip_interface, Family::kV6>},
    {"ipaddress.IPv6Network", is_ip<parse_ip_network, Family::kV6>},
    {"pydantic.IPvAnyAddress", is_ip<parse_ip_address, Family::kEither>},
    {"pydantic.IPvAnyInterface", is_ip<parse_ip_interface, Family::kEither>},
    {"pydantic.IPvAnyNetwork", is_ip<parse_ip_network, Family::kEither>},
    {"pydantic.PositiveInt", has_sign<coerce_to_integer, Sign::kPositive>},
    {"pydantic.NegativeInt", has_sign<coerce_to_integer, Sign::kNegative>},
    {"pydantic.NonPositiveInt", has_sign<coerce_to_integer, Sign::kNotPositive>},
    {"pydantic.NonNegativeInt", has_sign<coerce_to_integer, Sign::kNotNegative>},
    {"pydantic.PositiveFloat", has_sign<coerce_to_float, Sign::kPositive>},
    {"pydantic.NegativeFloat", has_sign<coerce_to_float, Sign::kNegative>},
    {"pydantic.NonPositiveFloat", has_sign<coerce_to_float, Sign::kNotPositive>},
    {"pydantic.NonNegativeFloat", has_sign<coerce_to_float, Sign::kNotNegative>},
    {"pydantic.StrictBool", has_tag<Tag::kBool>},
    {"pydantic.StrictInt", has_tag<Tag::kInteger, Tag::kBigInteger>},
    {"pydantic.StrictStr", has_tag<Tag::kString>},
    {"pydantic.AnyUrl", is_url<check_url>},
    {"pydantic.AnyHttpUrl", is_url<check_http_url>},
    {"pydantic.HttpUrl", is_url<check_short_http_url>},
    {"pydantic.EmailStr", is_text<check_email>},
    {"pydantic.NameEmail", is_text<check_email>},
    {"datetime.date", is_moment<check_date, is_date_timestamp>},
    {"datetime.datetime", is_moment<check_date_time, is_timestamp>},
    {"datetime.time", is_moment<check_time, is_second_of_day>},
    {"uuid.UUID", is_text<check_uuid>},
});

Value validate_type(Invocation& in) {
  const std::string_view name = in.string(0);
  const auto* type = std::ranges::find(kKnownTypes, name, &KnownType::name);
  if (type != kKnownTypes.end()) {
    in.pay_for_reading(in[1].is(Tag::kString) ? in.string(1) : "");
    const bool has_parameters = in.has(2) && in[2].as_dict().size > 0;
    return Value::boolean((type->has_parameters || !has_parameters) && type->accepts(in, in[1]));
  }
  for (const std::string_view package : {"pydantic.", "datetime.", "ipaddress.", "uuid."}) {
    if (name.starts_with(package)) {
      Invocation::require_python("the type " + describe(in[0]));
    }
  }
  return Value::boolean(false);
}

Value is_base64_encoded(Invocation& in) {
  in.pay_for_reading(in.string(0));
  return Value::boolean(trust(in, check_base64(in.string(0))));
}

constexpr auto kPlugins = std::to_array<Definition>({
    {"is_base64_encoded", is_base64_encoded, {{{"s", Accepts::kString}}}, "bool"},
    {"validate_type",
     validate_type,
     {{{"fq_type_name", Accepts::kString},
       {"value"},
       {"validation_parameters", Accepts::kDict, kOptional}}},
     "bool"},
});

}  // namespace

std::span<const Definition> validation_plugins() { return kPlugins; }

}  // namespace floe::stdlib
