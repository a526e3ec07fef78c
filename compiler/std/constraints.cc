#include "compiler/std/constraints.h"

#include <absl/strings/ascii.h>

#include <algorithm>
#include <cmath>
#include <compare>
#include <initializer_list>
#include <string>
#include <tuple>
#include <utility>

#include "compiler/std/std_state.h"
#include "model/operations/arithmetic.h"
#include "model/operations/cast.h"
#include "model/operations/equality.h"
#include "model/operations/regex.h"
#include "model/operations/text.h"
#include "model/operations/unicode.h"

namespace floe::stdlib {
namespace {

using Tag = Value::Tag;

// How far a float may be from a multiple.
constexpr double kMultipleTolerance = 1e-9;
constexpr uint64_t kStepsToCompile = 200;
constexpr size_t kMostRegexesKept = 4096;

// Anything unusual in them is left to pydantic, which coerces some and refuses others.
class Parameters {
 public:
  Parameters(Invocation& in, std::initializer_list<std::string_view> names) : in_(in) {
    for (const Dict::Entry& entry : in.has(2) ? in[2].as_dict().entries() : kNone) {
      if (std::ranges::find(names, entry.key.as_string()) == names.end()) {
        Invocation::require_python("the parameter " + describe(entry.key));
      }
    }
  }

  // Empty if it is absent.
  template <typename IsUsual>
  [[nodiscard]] std::optional<Value> find(std::string_view name, IsUsual is_usual) const {
    const Value* value = in_.has(2) ? in_[2].as_dict().find(name) : nullptr;
    if (value == nullptr) {
      return std::nullopt;
    }
    if (!is_usual(in_.touch(*value))) {
      Invocation::require_python(describe(*value) + " as `" + std::string(name) + "`");
    }
    return *value;
  }

  [[nodiscard]] bool flag(std::string_view name, bool otherwise = false) const {
    const std::optional<Value> value = find(name, [](Value given) { return given.is(Tag::kBool); });
    return value ? value->as_bool() : otherwise;
  }

 private:
  static constexpr std::span<const Dict::Entry> kNone{};

  Invocation& in_;
};

bool is_whole(Value value) {
  return value.is_integral() || (value.is(Tag::kFloat) && std::fmod(value.as_float(), 1) == 0);
}

bool is_float_bound(Value value) {
  constexpr int64_t kLargestExact = int64_t{1} << 53;
  return value.is(Tag::kFloat) ||
         (value.is(Tag::kInteger) && std::abs(value.as_integer()) <= kLargestExact);
}

bool is_positive(Value number) { return std::is_gt(compare_numbers(number, Value::integer(0))); }

// Reads every bound even if there is no number, since a wrong one is an error for any value.
bool is_within_bounds(const Parameters& parameters, std::optional<Value> number,
                      bool (*is_bound)(Value)) {
  bool is_within = number.has_value();
  const auto check = [&](std::string_view name, bool (*holds)(std::partial_ordering)) {
    const std::optional<Value> bound = parameters.find(name, is_bound);
    is_within = is_within && (!bound || holds(compare_numbers(*number, *bound)));
  };
  check("gt", [](std::partial_ordering order) { return std::is_gt(order); });
  check("ge", [](std::partial_ordering order) { return std::is_gteq(order); });
  check("lt", [](std::partial_ordering order) { return std::is_lt(order); });
  check("le", [](std::partial_ordering order) { return std::is_lteq(order); });
  return is_within;
}

const Regex& compiled(Invocation& in, std::string_view pattern) {
  auto& regexes = in.state().regexes;
  auto found = regexes.find(pattern);
  if (found == regexes.end()) {
    in.values().charge(kStepsToCompile + pattern.size());
    auto regex = require_ok(Regex::compile(pattern, in.values().limits().regex_steps));
    found = regexes.emplace(pattern, std::move(regex)).first;
  }
  return *found->second;
}

// `pattern` is searched for by Rust's engine. Python's agrees, but for these constructs and for `$`
// before a final newline.
bool contains_pattern(Invocation& in, std::string_view pattern, std::string_view text) {
  constexpr std::string_view kUnsharedSyntax =
      R"((?s).*(\(\?[^:]|\[[^\]]*\[|&&|--|~~|\\[^-dDsSwWnrt.^$|?*+(){}\[\]/\\]|[*+?}]\+|\{(?!\d+(,\d*)?\})))";
  const std::string search = "(?s:.*?)(?:" + std::string(pattern) + ")";
  if (!in.state().regexes.contains(search) &&
      compiled(in, kUnsharedSyntax).matches(pattern, in.values())) {
    Invocation::require_python("the pattern " + describe_string(pattern));
  }
  compiled(in, pattern);  // It must be valid by itself too.
  if (text.ends_with('\n') || !is_ascii(text)) {
    Invocation::require_python("a pattern on the text " + describe_string(text));
  }
  return compiled(in, search).matches(text, in.values());
}

// pydantic trims Unicode's white space. To Python, four of ASCII's separators are space too.
std::string_view trim(std::string_view text) {
  return strip(text, [](char32_t code) { return is_space(code) && (code < 0x1c || code > 0x1f); });
}

// A numeral may have space around it, or else single underscores anywhere inside.
absl::StatusOr<double> read_float(std::string_view text) {
  std::string numeral(text.find('_') == std::string_view::npos ? trim(text) : text);
  if (numeral.starts_with('_') || numeral.ends_with('_') ||
      numeral.find("__") != std::string::npos ||
      !std::ranges::all_of(numeral, absl::ascii_isgraph)) {
    return absl::InvalidArgumentError("not a number");
  }
  std::erase(numeral, '_');
  return parse_float(numeral);
}

}  // namespace

std::optional<Value> coerce_to_integer(Invocation& in, Value value) {
  if (value.is_integral()) {
    return value;
  }
  in.doubt();
  if (value.is(Tag::kFloat) && is_whole(value) && std::abs(value.as_float()) < 0x1p63) {
    return in.values().integer(static_cast<int64_t>(value.as_float()));
  }
  if (!value.is(Tag::kString)) {
    return std::nullopt;
  }
  std::string_view numeral = trim(value.as_string());
  if (const size_t last = numeral.find_last_not_of('0');
      last < numeral.size() - 1 && numeral[last] == '.') {  // "12.00" is whole.
    numeral = numeral.substr(0, last);
  }
  const absl::StatusOr<Value> parsed = parse_integer(numeral, in.values());
  return parsed.ok() && is_ascii(numeral) && numeral == strip(numeral) ? std::optional(*parsed)
                                                                       : std::nullopt;
}

std::optional<Value> coerce_to_float(Invocation& in, Value value) {
  absl::StatusOr<double> real;
  if (value.is_number()) {
    real = to_float(value);
  } else {
    in.doubt();
    if (value.is(Tag::kString)) {
      real = read_float(value.as_string());
    }
  }
  return real.ok() ? std::optional(in.values().real(*real)) : std::nullopt;
}

bool satisfies_conint(Invocation& in, Value value) {
  const Parameters parameters(in, {"strict", "gt", "ge", "lt", "le", "multiple_of"});
  const bool is_int = value.is_integral() && !value.is(Tag::kBool);
  const std::optional<Value> number =
      parameters.flag("strict") && !is_int ? std::nullopt : coerce_to_integer(in, value);
  const std::optional<Value> factor = parameters.find(
      "multiple_of", [](Value given) { return given.is_integral() && is_positive(given); });
  return is_within_bounds(parameters, number, is_whole) && number &&
         (!factor ||
          !is_truthy(require_ok(compute(Arithmetic::kModulo, *number, *factor, in.values()))));
}

bool satisfies_confloat(Invocation& in, Value value) {
  const Parameters parameters(in,
                              {"strict", "gt", "ge", "lt", "le", "multiple_of", "allow_inf_nan"});
  const bool is_number = value.is_number() && !value.is(Tag::kBool);
  const std::optional<Value> number =
      parameters.flag("strict") && !is_number ? std::nullopt : coerce_to_float(in, value);
  const bool allows_infinity = parameters.flag("allow_inf_nan", true);
  const std::optional<Value> factor = parameters.find(
      "multiple_of", [](Value given) { return is_float_bound(given) && is_positive(given); });
  if (!is_within_bounds(parameters, number, is_float_bound) || !number) {
    return false;
  }
  const double real = number->as_float();
  if (factor) {
    in.doubt();  // The tolerance has changed between versions of pydantic.
  }
  if (!factor || !std::isfinite(real)) {
    return allows_infinity || std::isfinite(real);
  }
  const double step = require_ok(to_float(*factor));
  return std::abs(real - (std::round(real / step) * step)) <= kMultipleTolerance;
}

bool satisfies_constr(Invocation& in, Value value) {
  const Parameters parameters(in, {"regex", "strict", "min_length", "max_length", "pattern",
                                   "strip_whitespace", "to_lower", "to_upper"});
  const auto is_size = [](Value given) {
    return given.is(Tag::kInteger) && given.as_integer() >= 0;
  };
  const auto is_string = [](Value given) { return given.is(Tag::kString); };
  const std::optional<Value> shortest = parameters.find("min_length", is_size);
  const std::optional<Value> longest = parameters.find("max_length", is_size);
  const std::optional<Value> pattern = parameters.find("pattern", is_string);
  const std::optional<Value> regex = parameters.find("regex", is_string);
  if (in.state().regexes.size() > kMostRegexesKept) {
    in.state().regexes.clear();
  }
  const Regex* python_regex = regex ? &compiled(in, regex->as_string()) : nullptr;
  const bool strips = parameters.flag("strip_whitespace");
  const bool lowers = parameters.flag("to_lower");
  const bool uppers = parameters.flag("to_upper");
  std::ignore = parameters.flag("strict");  // Nothing else becomes a string either way.
  if (!value.is(Tag::kString)) {
    return false;
  }
  if (!is_ascii(value.as_string())) {
    in.doubt();  // Python may follow another version of Unicode.
  }

  const std::string_view text = strips ? trim(value.as_string()) : value.as_string();
  const auto length = static_cast<int64_t>(count_code_points(text));
  if ((pattern && !contains_pattern(in, pattern->as_string(), text)) ||
      (shortest && length < shortest->as_integer()) ||
      (longest && length > longest->as_integer())) {
    return false;
  }
  if (python_regex == nullptr) {
    return true;
  }
  return lowers || uppers
             ? python_regex->matches(lowers ? to_lower(text) : to_upper(text), in.values())
             : python_regex->matches(text, in.values());
}

}  // namespace floe::stdlib
