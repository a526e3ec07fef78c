// The part of text.h that shows values in messages.

#include <absl/strings/str_cat.h>

#include <cstddef>
#include <cstdint>
#include <string>
#include <utility>

#include "model/instance.h"
#include "model/operations/text.h"
#include "model/operations/unicode.h"
#include "model/operations/wide_integer.h"

namespace floe {
namespace {

using Tag = Value::Tag;

constexpr size_t kLongestString = 60;
constexpr size_t kLongestDescription = 100;  // No further item is begun past this.
constexpr size_t kShownAttributes = 2;
constexpr uint32_t kLongestIntegerWords = 3;

void append_description(std::string& out, Value value);

// Begins the next item of a list, a dict or an instance. False if there is no room for it.
bool begin_item(std::string& out, const char*& separator) {
  out += std::exchange(separator, ", ");
  const bool has_room = out.size() < kLongestDescription;
  out += has_room ? "" : "...";
  return has_room;
}

void append_attribute(std::string& out, const Instance& instance, uint32_t slot) {
  const Attribute& attribute = *instance.entity->fields[slot].attribute;
  out += attribute.name + '=';
  const bool has_member = attribute.is_relation() && instance.members(slot).size() == 1;
  append_description(out, has_member ? instance.members(slot).front() : instance.slot(slot));
}

void append_instance(std::string& out, const Instance& instance) {
  const Entity& entity = *instance.entity;
  out += entity.name.substr(entity.name.rfind(':') + 1);
  const char* separator = "";
  if (!entity.indexes.empty()) {
    out += '[';
    for (const uint32_t slot : entity.indexes.front().slots) {
      if (!begin_item(out, separator)) {
        break;
      }
      append_attribute(out, instance, slot);
    }
    out += ']';
    return;
  }
  out += '(';
  size_t shown = 0;
  for (const Field& field : entity.fields) {
    if (field.attribute->is_relation() || !instance.slot(field.slot).is_ready()) {
      continue;
    }
    if (shown++ == kShownAttributes) {
      out += ", ...";
      break;
    }
    if (!begin_item(out, separator)) {
      break;
    }
    append_attribute(out, instance, field.slot);
  }
  out += ')';
}

void append_description(std::string& out, Value value) {
  const char* separator = "";
  switch (value.tag()) {
    case Tag::kBool:
      out += value.as_bool() ? "true" : "false";
      break;
    case Tag::kString:
      out += describe_string(value.as_string());
      break;
    case Tag::kList:
      out += '[';
      for (const Value item : value.as_list()) {
        if (!begin_item(out, separator)) {
          break;
        }
        append_description(out, item);
      }
      out += ']';
      break;
    case Tag::kDict:
      out += '{';
      for (const auto& [key, item] : value.as_dict().entries()) {
        if (!begin_item(out, separator)) {
          break;
        }
        out += describe_string(key.as_string()) + ": ";
        append_description(out, item);
      }
      out += '}';
      break;
    case Tag::kInstance:
      append_instance(out, value.as_instance());
      break;
    default:
      if (value.is(Tag::kBigInteger) && value.as_big_integer().size > kLongestIntegerWords) {
        absl::StrAppend(&out, "<an int of ", WideInteger(value).bit_width(), " bits>");
      } else {
        append_repr(out, value);
      }
  }
}

}  // namespace

std::string describe(Value value) {
  std::string text;
  append_description(text, value);
  return text;
}

std::string describe_string(std::string_view text) {
  std::string_view shown = first_code_points(text, kLongestString);
  const char* ending = shown.size() < text.size() ? "...\"" : "\"";
  std::string out = "\"";
  while (!shown.empty()) {
    const std::string_view next = first_code_points(shown, 1);
    shown.remove_prefix(next.size());
    std::string quoted;
    append_quoted(quoted, next);
    out += next == "\"" ? "\\\"" : quoted.substr(1, quoted.size() - 2);
  }
  return out + ending;
}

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
