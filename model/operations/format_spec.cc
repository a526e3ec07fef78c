#include "model/operations/format_spec.h"

#include <absl/status/statusor.h>
#include <absl/strings/ascii.h>
#include <unictype.h>

#include <algorithm>
#include <cmath>
#include <optional>

#include "model/operations/float_digits.h"
#include "model/operations/text.h"
#include "model/operations/unicode.h"

namespace floe {
namespace {

// [[fill]align][sign][z][#][0][width][grouping][.precision][type]. What is absent is '\0'.
struct Spec {
  std::string_view source;
  std::string_view fill = " ";
  char align = '\0';
  char sign = '\0';
  bool drops_negative_zero = false;
  bool is_alternate = false;
  size_t width = 0;
  char grouping = '\0';
  std::optional<size_t> precision;
  char type = '\0';
};

bool is_one_of(char letter, std::string_view letters) {
  return letters.find(letter) != std::string_view::npos;
}

char take_one_of(std::string_view& text, std::string_view letters) {
  if (text.empty() || !is_one_of(text.front(), letters)) {
    return '\0';
  }
  const char taken = text.front();
  text.remove_prefix(1);
  return taken;
}

// The digits may be of any script. Stops counting just past the limit.
std::optional<size_t> take_count(std::string_view& text) {
  std::optional<size_t> count;
  for (std::string_view rest = text; !rest.empty(); text = rest) {
    const int digit = uc_decimal_value(take_code_point(rest));
    if (digit < 0) {
      break;
    }
    count = std::min((count.value_or(0) * 10) + digit, kMaxFormatWidth + 1);
  }
  return count;
}

absl::Status refuse(std::string_view spec, const std::string& reason) {
  return absl::InvalidArgumentError("the format " + describe_string(spec) + " " + reason);
}

absl::StatusOr<Spec> parse(std::string_view text, bool is_for_number) {
  constexpr std::string_view kAlignments = "<>=^";
  Spec spec;
  spec.source = text;
  const std::string_view first = first_code_points(text, 1);
  const bool has_fill = text.size() > first.size() && is_one_of(text[first.size()], kAlignments);
  if (has_fill) {
    spec.fill = first;
    text.remove_prefix(first.size());
  }
  spec.align = take_one_of(text, kAlignments);
  spec.sign = take_one_of(text, "+- ");
  spec.drops_negative_zero = take_one_of(text, "z") != '\0';
  spec.is_alternate = take_one_of(text, "#") != '\0';
  const bool pads_with_zeros = !has_fill && take_one_of(text, "0") != '\0';
  if (pads_with_zeros) {
    spec.fill = "0";
  }
  if (spec.align == '\0') {
    const char for_number = pads_with_zeros ? '=' : '>';
    spec.align = is_for_number ? for_number : '<';
  }
  spec.width = take_count(text).value_or(0);
  spec.grouping = take_one_of(text, ",_");
  if (take_one_of(text, ".") != '\0') {
    spec.precision = take_count(text);
    if (!spec.precision) {
      return refuse(spec.source, "has no precision after its `.`");
    }
  }
  spec.type = take_one_of(text, "bcdeEfFgGnosxX%");
  if (!text.empty()) {
    return refuse(spec.source, "is not valid");
  }
  if (std::max(spec.width, spec.precision.value_or(0)) > kMaxFormatWidth) {
    return refuse(spec.source, "has a width or precision above " + std::to_string(kMaxFormatWidth));
  }
  if (spec.grouping != '\0' && is_one_of(spec.type, spec.grouping == ',' ? "bcnosxX" : "cns")) {
    return refuse(spec.source, "cannot group digits");
  }
  return spec;
}

void append_fill(std::string& out, std::string_view fill, size_t count) {
  if (fill.size() == 1) {
    out.append(count, fill.front());
    return;
  }
  for (; count > 0; --count) {
    out += fill;
  }
}

// The alignment '=' pads between the prefix, which is ASCII, and the body.
void append_padded(std::string& out, std::string_view prefix, std::string_view body,
                   const Spec& spec) {
  const size_t size = spec.width == 0 ? 0 : prefix.size() + count_code_points(body);
  const size_t padding = spec.width - std::min(size, spec.width);
  const size_t inside = spec.align == '=' ? padding : 0;
  const size_t centred = spec.align == '^' ? padding / 2 : 0;
  const size_t before = spec.align == '>' ? padding : centred;
  append_fill(out, spec.fill, before);
  out += prefix;
  append_fill(out, spec.fill, inside);
  out += body;
  append_fill(out, spec.fill, padding - before - inside);
}

// Adds leading zeros, which are grouped too, up to `width`.
std::string group(std::string_view digits, char separator, size_t group_size, size_t width) {
  const size_t wanted = width == 0 ? 0 : width - ((width - 1) / (group_size + 1));
  const size_t count = std::max(digits.size(), wanted);
  std::string text(count + ((count - 1) / group_size), '0');
  for (size_t back = group_size + 1; back < text.size(); back += group_size + 1) {
    text[text.size() - back] = separator;
  }
  for (size_t back = 0; back < digits.size(); ++back) {
    text[text.size() - 1 - back - (back / group_size)] = digits[digits.size() - 1 - back];
  }
  return text;
}

// The first `whole_digits` of the body come before any point or exponent.
void append_number(std::string& out, bool is_negative, std::string body, size_t whole_digits,
                   const Spec& spec) {
  std::string prefix;
  if (is_negative || spec.sign == '+' || spec.sign == ' ') {
    prefix += is_negative ? '-' : spec.sign;
  }
  const bool is_decimal = !is_one_of(spec.type, "boxX");
  if (spec.is_alternate && !is_decimal) {
    prefix += {'0', spec.type};
  }
  if (spec.grouping != '\0' && whole_digits > 0) {
    const size_t others = prefix.size() + body.size() - whole_digits;
    const bool is_zero_padded = spec.fill == "0" && spec.align == '=' && spec.width > others;
    body.replace(0, whole_digits,
                 group({body.data(), whole_digits}, spec.grouping, is_decimal ? 3 : 4,
                       is_zero_padded ? spec.width - others : 0));
  }
  if (absl::ascii_isupper(spec.type)) {
    absl::AsciiStrToUpper(&body);
  }
  append_padded(out, prefix, body, spec);
}

void append_real(std::string& out, double number, const Spec& spec) {
  char type = spec.type == 'n' ? 'g' : absl::ascii_tolower(spec.type);
  if (type == '%') {
    type = 'f';
    number *= 100;
  }
  std::string body = float_digits(std::abs(number), type, spec.precision, spec.is_alternate);
  const bool is_zero = body.find_first_not_of("0.") == body.find('e');
  const bool is_negative =
      std::signbit(number) && !std::isnan(number) && !(is_zero && spec.drops_negative_zero);
  const size_t whole_digits = std::min(body.find_first_not_of("0123456789"), body.size());
  append_number(out, is_negative, spec.type == '%' ? body + '%' : body, whole_digits, spec);
}

absl::Status append_character(std::string& out, const WideInteger& number, const Spec& spec) {
  if (spec.sign != '\0' || spec.is_alternate) {
    return refuse(spec.source, "does not apply to a character");
  }
  std::string character;
  if (number.is_negative() || number.bit_width() > 32 ||
      !append_code_point(character, number.is_zero() ? 0 : number.words().front())) {
    return refuse(spec.source, "needs the number of a Unicode character");
  }
  append_padded(out, {}, character, spec);
  return absl::OkStatus();
}

int base_of(char type) {
  switch (type) {
    case 'b':
      return 2;
    case 'o':
      return 8;
    case 'x':
    case 'X':
      return 16;
    default:
      return 10;
  }
}

// The commonest specs by far are like `d`, `03d` and `04`. False for any other.
bool append_zero_padded(std::string& out, int64_t number, std::string_view spec) {
  const bool pads = take_one_of(spec, "0") != '\0';
  const size_t width = pads ? take_count(spec).value_or(0) : 0;
  if (number < 0 || width > kMaxFormatWidth || !(spec.empty() || spec == "d")) {
    return false;
  }
  const std::string digits = std::to_string(number);
  out.append(width - std::min(width, digits.size()), '0').append(digits);
  return true;
}

}  // namespace

absl::Status format_value(std::string& out, Value value, std::string_view spec) {
  if (spec.empty() && !value.is(Value::Tag::kBigInteger)) {
    append_str(out, value);
    return absl::OkStatus();
  }
  if (value.is(Value::Tag::kInteger) && append_zero_padded(out, value.as_integer(), spec)) {
    return absl::OkStatus();
  }
  if (value.is_integral()) {
    return format_integer(out, WideInteger(value), spec);
  }
  if (value.is(Value::Tag::kFloat)) {
    return format_float(out, value.as_float(), spec);
  }
  if (value.is(Value::Tag::kString)) {
    return format_string(out, value.as_string(), spec);
  }
  return refuse(spec, "does not apply to " + describe_type(value));
}

absl::Status format_string(std::string& out, std::string_view text, std::string_view spec) {
  const absl::StatusOr<Spec> parsed = parse(spec, /*is_for_number=*/false);
  if (!parsed.ok()) {
    return parsed.status();
  }
  if ((parsed->type != '\0' && parsed->type != 's') || parsed->sign != '\0' ||
      parsed->drops_negative_zero || parsed->is_alternate || parsed->grouping != '\0' ||
      parsed->align == '=') {
    return refuse(spec, "does not apply to a string");
  }
  append_padded(out, {}, parsed->precision ? first_code_points(text, *parsed->precision) : text,
                *parsed);
  return absl::OkStatus();
}

absl::Status format_integer(std::string& out, const WideInteger& number, std::string_view spec) {
  const absl::StatusOr<Spec> parsed = parse(spec, /*is_for_number=*/true);
  if (!parsed.ok()) {
    return parsed.status();
  }
  if (is_one_of(parsed->type, "eEfFgG%")) {
    const double real = number.to_float();
    if (std::isinf(real)) {
      return refuse(spec, "needs a float, and the integer is too large for one");
    }
    append_real(out, real, *parsed);
    return absl::OkStatus();
  }
  if (parsed->type == 's' || parsed->precision || parsed->drops_negative_zero) {
    return refuse(spec, "does not apply to a whole number");
  }
  if (parsed->type == 'c') {
    return append_character(out, number, *parsed);
  }
  const std::optional<std::string> digits = number.limited_digits(base_of(parsed->type));
  if (!digits) {
    return too_many_digits();
  }
  append_number(out, number.is_negative(), *digits, digits->size(), *parsed);
  return absl::OkStatus();
}

absl::Status format_float(std::string& out, double number, std::string_view spec) {
  const absl::StatusOr<Spec> parsed = parse(spec, /*is_for_number=*/true);
  if (!parsed.ok()) {
    return parsed.status();
  }
  if (is_one_of(parsed->type, "bcdosxX")) {
    return refuse(spec, "does not apply to a float");
  }
  append_real(out, number, *parsed);
  return absl::OkStatus();
}

}  // namespace floe
