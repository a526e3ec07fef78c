// `std::format`, which is Python's str.format().

#include <absl/strings/ascii.h>

#include <algorithm>
#include <array>
#include <charconv>
#include <optional>
#include <string>

#include "compiler/std/invocation.h"
#include "compiler/std/proxy_text.h"
#include "model/operations/format_fields.h"
#include "model/operations/format_spec.h"
#include "model/operations/text.h"
#include "model/operations/unicode.h"

namespace floe::stdlib {
namespace {

using Tag = Value::Tag;

// A format spec may hold fields, but theirs may not.
constexpr int kDeepestNesting = 1;

PluginError malformed() {
  return PluginError("the format string has a malformed field", "double a brace to keep it");
}

std::optional<size_t> as_position(std::string_view text) {
  if (text.empty() || !std::ranges::all_of(text, absl::ascii_isdigit)) {
    return std::nullopt;
  }
  size_t position = SIZE_MAX;  // It stays if the number is too large.
  std::from_chars(text.begin(), text.end(), position);
  return position;
}

class Formatter {
 public:
  explicit Formatter(Invocation& in) : in_(in) {}

  Value run() {
    in_.pay_for_reading(in_.string(0));
    const std::string text = expand(in_.string(0), 0);
    return waiting_ ? *waiting_ : in_.values().string(text);
  }

 private:
  std::string expand(std::string_view text, int depth) {
    std::string out;
    while (!text.empty()) {
      const auto [before, field, error] = take_format_piece(text);
      if (error != nullptr || (field && depth > kDeepestNesting)) {
        throw malformed();
      }
      out += before;
      if (field) {
        const char conversion = field->conversion.empty() ? '\0' : field->conversion.front();
        const Value value = resolve(field->name);
        const std::string spec = expand(field->spec, depth + 1);
        if (!waiting_) {
          if (!value.is_number() || conversion != '\0') {  // Hexadecimal has no limit.
            require_ok(pay_for_text(value, in_.values()));
          }
          append_field(out, value, conversion, spec);
        }
        in_.values().arena().require_room(out.size(), 3);
      }
    }
    return out;
  }

  static void append_field(std::string& out, Value value, char conversion, std::string_view spec) {
    if (conversion == '\0' && (!spec.empty() || value.is_number())) {
      require_ok(format_value(out, value, spec));
    } else if (conversion == '\0' || conversion == 's') {
      require_ok(format_string(out, proxy_str(value), spec));
    } else if (conversion == 'r') {
      require_ok(format_string(out, proxy_repr(value), spec));
    } else if (conversion == 'a') {
      std::string ascii;
      append_ascii(ascii, proxy_repr(value));
      require_ok(format_string(out, ascii, spec));
    } else {
      throw PluginError("the conversion after `!` must be `s`, `r` or `a`");
    }
  }

  // An argument, then any number of `.attribute` and `[key]`.
  Value resolve(std::string_view name) {
    if (!is_ascii(name)) {
      in_.doubt();  // Python reads digits of any script as a position.
    }
    Value value = argument(take_prefix(name, name.find_first_of(".[")));
    while (!name.empty() && value.is_ready()) {
      const char opener = take_prefix(name, 1).front();
      const std::string_view part =
          take_prefix(name, opener == '.' ? name.find_first_of(".[") : name.find(']'));
      if (part.empty() || (opener != '.' && (opener != '[' || take_prefix(name, 1) != "]"))) {
        throw malformed();
      }
      value = opener == '.' ? member(value, part) : element(value, part);
    }
    if (!value.is_ready()) {
      waiting_ = value;
    }
    return value;
  }

  Value argument(std::string_view name) {
    std::optional<size_t> position = as_position(name);
    if (!position && !name.empty()) {
      const std::span<const Keyword> keywords = in_.call().keywords();
      const auto found = std::ranges::find(keywords, name, &Keyword::name);
      if (found == keywords.end() || name == "__string") {
        throw PluginError("no argument is named `" + std::string(name) + "`");
      }
      return found->value;
    }
    has_numbered_ = has_numbered_ || position;
    const size_t index = position ? *position : unnumbered_++;
    if (has_numbered_ && unnumbered_ > 0) {
      throw PluginError("the format string mixes `{}` with numbered fields");
    }
    const std::span<const Value> positional = in_.call().positional();
    if (positional.empty() || index >= positional.size() - 1) {
      throw PluginError("the format string needs more arguments than it is given");
    }
    return positional[index + 1];
  }

  Value member(Value object, std::string_view name) {
    if (object.is_number() &&
        (name == "real" || name == "imag" || name == "numerator" || name == "denominator")) {
      Invocation::require_python("the attributes of a number");
    }
    return in_.attribute(object, name);
  }

  Value element(Value container, std::string_view key) {
    const std::optional<size_t> position = as_position(key);
    if (position && container.is(Tag::kList) && *position < container.as_list().size()) {
      return in_.touch(container.as_list()[*position]);
    }
    if (position && container.is(Tag::kString) &&
        *position < count_code_points(container.as_string())) {
      std::string_view text = container.as_string();
      text.remove_prefix(first_code_points(text, *position).size());
      return in_.values().string(first_code_points(text, 1));
    }
    if (const Value* found =
            !position && container.is(Tag::kDict) ? container.as_dict().find(key) : nullptr) {
      return in_.touch(*found);
    }
    throw PluginError(describe(container) + " has no item `[" + std::string(key) + "]`");
  }

  Invocation& in_;
  size_t unnumbered_ = 0;
  bool has_numbered_ = false;
  std::optional<Value> waiting_;
};

Value format(Invocation& in) { return Formatter(in).run(); }

constexpr auto kPlugins = std::to_array<Definition>({
    {"format", format, {{{"__string", Accepts::kString}}}, "string", {.is_variadic = true}},
});

}  // namespace

std::span<const Definition> format_plugins() { return kPlugins; }

}  // namespace floe::stdlib
