#include "model/dump/dump.h"

#include <absl/container/flat_hash_map.h>

#include <cmath>
#include <cstdint>
#include <span>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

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
        write_value(item, json);
      }
      return json.end_array();
    case Value::Tag::kDict:
      return write_dict(value.as_dict(), json);
    default:
      return write_marker(value, json);
  }
}

// The text that all instances of an entity share. Names are identifiers, so none needs escaping.
struct Layout {
  struct Column {
    std::string key;  // With a comma before it.
    uint32_t slot;
  };

  explicit Layout(const Entity& entity) : type(R"(,"type":")" + entity.name + '"') {
    for (const Field& field : entity.fields) {
      if (!field.attribute->is_hidden()) {
        (field.attribute->is_relation() ? relations : attributes)
            .push_back({",\"" + field.attribute->name + "\":", field.slot});
      }
    }
  }

  std::string type;
  std::vector<Column> attributes;
  std::vector<Column> relations;
};

void write_members(std::span<const Value> members, JsonWriter& json) {
  json.begin_array();
  for (const Value member : members) {
    if (member.is(Value::Tag::kInstance)) {
      json.count(member.as_instance().id);
    } else {
      write_value(member, json);
    }
  }
  json.end_array();
}

void write_instance(const Instance& instance, const Layout& layout, JsonWriter& json) {
  json.verbatim(R"({"id":)");
  json.count(instance.id);
  json.verbatim(layout.type);

  json.verbatim(R"(,"attributes":{)");
  bool is_first = true;
  const auto write_key = [&](std::string_view key) {
    json.verbatim(key.substr(std::exchange(is_first, false) ? 1 : 0));
  };
  for (const auto& [key, slot] : layout.attributes) {
    write_key(key);
    write_value(instance.slot(slot), json);
  }

  json.verbatim(R"(},"relations":{)");
  is_first = true;
  for (const auto& [key, slot] : layout.relations) {
    if (const std::span<const Value> members = instance.members(slot); !members.empty()) {
      write_key(key);
      write_members(members, json);
    }
  }
  json.verbatim("}}");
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
  absl::flat_hash_map<const Entity*, Layout> layouts;
  for (const Instance* instance : model.instances) {
    const Layout& layout = layouts.try_emplace(instance->entity, *instance->entity).first->second;
    json.verbatim(std::exchange(separator, ",\n"));
    write_instance(*instance, layout, json);
  }
  json.verbatim("]}\n");
  json.flush();
}

}  // namespace floe
