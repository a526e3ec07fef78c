#include "model/dump/value_writer.h"

#include <cmath>
#include <string>
#include <string_view>

#include "model/operations/text.h"

namespace floe {
namespace {

using MarkerWriter = absl::FunctionRef<void(Value)>;
using MarkerTest = absl::FunctionRef<bool(Value)>;

void write_float(double number, JsonWriter& json) {
  if (std::isfinite(number)) {
    return json.real(number);
  }
  json.begin_object();
  json.key("$float").string(std::isnan(number) ? "nan" : number > 0 ? "inf" : "-inf");
  json.end_object();
}

void write_big_integer(Value value, JsonWriter& json) {
  std::string digits;
  append_repr(digits, value);
  json.digits(digits);
}

void write_item(Value item, JsonWriter& json, MarkerWriter write_marker, MarkerTest is_marked) {
  if (!is_marked(item)) return write_value(item, json, write_marker, is_marked);
  json.begin_object();
  write_marker(item);
  json.end_object();
}

void write_dict(const Dict& dict, JsonWriter& json, MarkerWriter write_marker,
                MarkerTest is_marked) {
  json.begin_object();
  for (const auto& [key, item] : dict.entries()) {
    const std::string_view name = key.as_string();
    if (name.starts_with('$')) {
      json.key("$" + std::string(name));
    } else {
      json.key(name);
    }
    write_item(item, json, write_marker, is_marked);
  }
  json.end_object();
}

}  // namespace

void write_value(Value value, JsonWriter& json, MarkerWriter write_marker) {
  write_value(value, json, write_marker, [](Value /*item*/) { return false; });
}

void write_value(Value value, JsonWriter& json, MarkerWriter write_marker, MarkerTest is_marked) {
  if (value.is(Value::Tag::kOpaque) && value.as_opaque().number.is_ready()) {
    value = value.as_opaque().number;
  }
  switch (value.tag()) {
    case Value::Tag::kNull:
      return json.null();
    case Value::Tag::kBool:
      return json.boolean(value.as_bool());
    case Value::Tag::kInteger:
      return json.integer(value.as_integer());
    case Value::Tag::kBigInteger:
      return write_big_integer(value, json);
    case Value::Tag::kFloat:
      return write_float(value.as_float(), json);
    case Value::Tag::kString:
      return json.string(value.as_string());
    case Value::Tag::kList:
      json.begin_array();
      for (const Value item : value.as_list()) {
        write_item(item, json, write_marker, is_marked);
      }
      return json.end_array();
    case Value::Tag::kDict:
      return write_dict(value.as_dict(), json, write_marker, is_marked);
    default:
      json.begin_object();
      value.is(Value::Tag::kUnknown) ? json.key("$unknown").boolean(true) : write_marker(value);
      return json.end_object();
  }
}

}  // namespace floe
