// The part of text.h that shows values in messages.

#include <absl/strings/ascii.h>
#include <absl/strings/str_cat.h>

#include <cstddef>
#include <cstdint>
#include <string>
#include <utility>

#include "model/instance.h"
#include "model/operations/text.h"
#include "model/operations/unicode.h"
#include "model/operations/wide_integer.h"
#include "model/secret_name.h"

namespace floe {
namespace {

using Tag = Value::Tag;

constexpr size_t kShownAttributes = 2;
constexpr uint32_t kLongestIntegerWords = 3;

struct Style {
  size_t longest_string;
  size_t longest_text;  // No further item is begun past this.
  bool has_namespaces;
};

constexpr Style kBrief = {60, 100, false};
constexpr Style kWhole = {SIZE_MAX, SIZE_MAX, true};
constexpr Style kName = {1000, 1000, true};  // Of an instance among whole values.

std::string quote(std::string_view text, size_t longest) {
  std::string_view shown = first_code_points(text, longest);
  const char* ending = shown.size() < text.size() ? "...\"" : "\"";
  std::string out = "\"";
  while (!shown.empty()) {
    const std::string_view next = first_code_points(shown, 1);
    shown.remove_prefix(next.size());
    if (absl::ascii_isprint(next[0]) && next != "\\") {
      out += next == "\"" ? "\\\"" : next;
      continue;
    }
    std::string quoted;
    append_quoted(quoted, next);
    out += quoted.substr(1, quoted.size() - 2);
  }
  return out + ending;
}

class Describer {
 public:
  explicit Describer(const Style& style) : style_(style) {}

  std::string run(Value value) && {
    append(value);
    return std::move(out_);
  }

 private:
  // Begins the next item of a list, a dict or an instance. False if there is no room for it.
  bool begin_item(const char*& separator) {
    out_ += std::exchange(separator, ", ");
    const bool has_room = out_.size() < style_.longest_text;
    out_ += has_room ? "" : "...";
    return has_room;
  }

  // A message shows nothing that has a secret name.
  void append_named(std::string_view name, Value value) {
    if (&style_ == &kBrief && is_secret_name(name) && value.is_data() && value.tag() > Tag::kBool) {
      out_ += kMask;
    } else {
      append(value);
    }
  }

  void append_attribute(const Instance& instance, uint32_t slot) {
    const Attribute& attribute = *instance.entity->fields[slot].attribute;
    out_ += attribute.name + '=';
    const Value value = instance.slot(slot);
    if (attribute.is_relation() && instance.members(slot).size() == 1) {
      append(instance.members(slot).front());
    } else if (instance.entity->indexes.empty()) {
      out_ += describe(value);  // It is no key, and may be a whole file.
    } else {
      append_named(attribute.name, value);
    }
  }

  void append_instance(const Instance& instance) {
    const Entity& entity = *instance.entity;
    const bool is_bare = !style_.has_namespaces || entity.name.starts_with("__config__::");
    out_ += entity.name.substr(is_bare ? entity.name.rfind(':') + 1 : 0);
    const char* separator = "";
    if (!entity.indexes.empty()) {
      out_ += '[';
      for (const uint32_t slot : entity.indexes.front().slots) {
        if (!begin_item(separator)) {
          break;
        }
        append_attribute(instance, slot);
      }
      out_ += ']';
      return;
    }
    if (&style_ == &kBrief) {
      out_ += "(...)";  // Any attribute may hold a secret. The message gives the place.
      return;
    }
    out_ += '(';
    size_t shown = 0;
    for (const Field& field : entity.fields) {
      if (field.attribute->is_relation() || !instance.slot(field.slot).is_ready()) {
        continue;
      }
      if (shown++ == kShownAttributes) {
        out_ += ", ...";
        break;
      }
      if (!begin_item(separator)) {
        break;
      }
      append_attribute(instance, field.slot);
    }
    out_ += ')';
  }

  void append(Value value) {
    const char* separator = "";
    switch (value.tag()) {
      case Tag::kBool:
        out_ += value.as_bool() ? "true" : "false";
        break;
      case Tag::kString:
        out_ += quote(value.as_string(), style_.longest_string);
        break;
      case Tag::kList:
        out_ += '[';
        for (const Value item : value.as_list()) {
          if (!begin_item(separator)) {
            break;
          }
          append(item);
        }
        out_ += ']';
        break;
      case Tag::kDict:
        out_ += '{';
        for (const auto& [key, item] : value.as_dict().entries()) {
          if (!begin_item(separator)) {
            break;
          }
          append(key);
          out_ += ": ";
          append_named(key.as_string(), item);
        }
        out_ += '}';
        break;
      case Tag::kInstance:
        if (&style_ == &kWhole) {
          out_ += Describer(kName).run(value);
        } else {
          append_instance(value.as_instance());
        }
        break;
      default:
        append_other(value);
    }
  }

  void append_other(Value value) {
    if (&style_ == &kBrief && value.is(Tag::kBigInteger) &&
        value.as_big_integer().size > kLongestIntegerWords) {
      absl::StrAppend(&out_, "<an int of ", WideInteger(value).bit_width(), " bits>");
    } else if (&style_ != &kBrief && value.is(Tag::kOpaque)) {
      out_ += value.as_opaque().contents();
    } else if (&style_ != &kBrief && value.is(Tag::kUnknown)) {
      out_ += "<unknown>";
    } else {
      append_repr(out_, value);
    }
  }

  const Style& style_;
  std::string out_;
};

}  // namespace

std::string describe(Value value) { return Describer(kBrief).run(value); }

std::string describe_string(std::string_view text) { return quote(text, kBrief.longest_string); }

std::string spell(Value value) { return Describer(kWhole).run(value); }

std::string describe_type(Value value) {
  switch (value.tag()) {
    case Tag::kNull:
      return "null";
    case Tag::kBool:
      return "a bool";
    case Tag::kInteger:
    case Tag::kBigInteger:
      return "an int";
    case Tag::kFloat:
      return "a float";
    case Tag::kString:
      return "a string";
    case Tag::kList:
      return "a list";
    case Tag::kDict:
      return "a dict";
    case Tag::kInstance:
      return "an instance of `" + value.as_instance().entity->name + "`";
    case Tag::kUnknown:
      return "an unknown";
    case Tag::kOpaque:
      return (value.as_opaque().is_reference ? "a reference of type `" : "an object of type `") +
             value.as_opaque().type_name() + "`";
    default:
      return "an unset value";
  }
}

}  // namespace floe
