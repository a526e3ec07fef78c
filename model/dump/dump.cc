#include "model/dump/dump.h"

#include <cmath>
#include <string>
#include <string_view>
#include <utility>

#include "model/dump/json_writer.h"
#include "model/operations/text.h"

namespace floe {
namespace {

void write_value(Value value, JsonWriter& json);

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

void write_dict(const Dict& dict, JsonWriter& json) {
  json.begin_object();
  for (const auto& [key, item] : dict.entries()) {
    const std::string_view name = key.as_string();
    if (name.starts_with('$')) {
      json.key("$" + std::string(name));
    } else {
      json.key(name);
    }
    write_value(item, json);
  }
  json.end_object();
}

// A value that JSON has no form for.
void write_marker(Value value, JsonWriter& json) {
  json.begin_object();
  if (value.is(Value::Tag::kInstance)) {
    json.key("$ref").count(value.as_instance().id);
  } else if (value.is(Value::Tag::kOpaque)) {
    json.key("$opaque").string(value.as_opaque().type_name());
  } else {
    json.key("$unknown").boolean(true);
  }
  json.end_object();
}

void write_value(Value value, JsonWriter& json) {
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
        write_value(item, json);
      }
      return json.end_array();
    case Value::Tag::kDict:
      return write_dict(value.as_dict(), json);
    default:
      return write_marker(value, json);
  }
}

void write_attributes(const Instance& instance, JsonWriter& json) {
  json.begin_object();
  for (const Field& field : instance.entity->fields) {
    if (!field.attribute->is_relation() && !field.attribute->is_hidden()) {
      write_value(instance.slot(field.slot), json.key(field.attribute->name));
    }
  }
  json.end_object();
}

void write_relations(const Instance& instance, JsonWriter& json) {
  json.begin_object();
  for (const Field& field : instance.entity->fields) {
    if (instance.members(field.slot).empty() || !field.attribute->is_relation() ||
        field.attribute->is_hidden()) {
      continue;
    }
    json.key(field.attribute->name).begin_array();
    for (const Value member : instance.members(field.slot)) {
      if (member.is(Value::Tag::kInstance)) {
        json.count(member.as_instance().id);
      } else {
        write_value(member, json);
      }
    }
    json.end_array();
  }
  json.end_object();
}

void write_instance(const Instance& instance, JsonWriter& json) {
  json.begin_object();
  json.key("id").count(instance.id);
  json.key("type").string(instance.entity->name);
  write_attributes(instance, json.key("attributes"));
  write_relations(instance, json.key("relations"));
  json.end_object();
}

}  // namespace

void write_dump(const Snapshot& model, const Sink& sink) {
  JsonWriter json(sink);
  json.verbatim("{\"format\":1,\n\"variables\":");
  json.begin_object();
  for (const auto& [name, value] : model.namespaces.front().variables) {
    write_value(value, json.key(name));
  }
  json.end_object();
  json.verbatim(",\n\"instances\":[");
  std::string_view separator = "\n";
  for (const Instance* instance : model.instances) {
    json.verbatim(std::exchange(separator, ",\n"));
    write_instance(*instance, json);
  }
  json.verbatim("]}\n");
  json.flush();
}

}  // namespace floe
