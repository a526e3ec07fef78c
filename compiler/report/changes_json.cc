#include "compiler/report/changes_json.h"

#include <span>

#include "model/dump/json_writer.h"
#include "model/dump/value_writer.h"
#include "model/operations/text.h"

namespace floe {
namespace {

class ChangeWriter {
 public:
  ChangeWriter(const Comparison& comparison, Subject subject, const Sink& sink)
      : comparison_(comparison), subject_(subject), json_(sink) {}

  void write() {
    json_.begin_object();
    json_.key("format").count(1);
    json_.key("changes").begin_array();
    for (const auto& [name, change] : sorted_changes(comparison_, subject_)) entry(name, *change);
    json_.end_array();
    json_.key("variables").begin_object();
    for (const FieldChange& variable : comparison_.variables()) field(variable);
    json_.end_object();
    const ChangeCounts counts = count_changes(comparison_);
    json_.key("counts").begin_object();
    json_.key("added").count(counts.added);
    json_.key("changed").count(counts.changed);
    json_.key("removed").count(counts.removed);
    json_.key("unchanged").count(counts.unchanged);
    json_.end_object();
    json_.end_object();
    json_.verbatim("\n");
    json_.flush();
  }

 private:
  void entry(const std::string& name, const Change& change) {
    const char* one_sided = change.side() == kRight ? "added" : "removed";
    json_.begin_object();
    json_.key("action").string(change.is_on_both_sides() ? "changed" : one_sided);
    json_.key("type").string(change.instance().entity->name);
    json_.key("name").string(name);
    json_.key("fields").begin_object();
    if (!change.is_on_both_sides()) whole(change.side(), change.instance());
    for (const FieldChange& change_of_field : change.fields) field(change_of_field);
    json_.end_object();
    json_.key("held_by").begin_array();
    for (const Change::Holder& holder : change.holders) {
      json_.begin_object();
      json_.key("name").string(name_of(*holder.instance, subject_));
      json_.key("relation").string(holder.relation);
      json_.end_object();
    }
    json_.end_array();
    json_.end_object();
  }

  void whole(Side side, const Instance& instance) {
    for (const Column& column : comparison_.models().kind(side, instance).columns) {
      FieldChange change{.name = column.name, .column = &column};
      if (column.is_relation) {
        const std::span<const Value> members = column.members(side, instance);
        change.extra[side].assign(members.begin(), members.end());
      } else {
        change.values[side] = column.value(side, instance);
      }
      if (change.values[side].is_ready() || !change.extra[side].empty()) field(change);
    }
  }

  void field(const FieldChange& change) {
    json_.key(change.name).begin_object();
    for (const Side side : {kLeft, kRight}) {
      if (change.is_relation()) {
        json_.key(side == kLeft ? "removed" : "added").begin_array();
        for (const Value member : change.extra[side]) value(member);
        json_.end_array();
      } else if (change.values[side].is_ready()) {
        json_.key(side == kLeft ? "old" : "new");
        value(change.values[side]);
      }
    }
    if (change.is_relation()) {
      json_.key("moved").begin_array();
      for (const Value member : change.moved) value(member);
      json_.end_array();
    }
    json_.key("order_only").boolean(change.is_order_alone);
    json_.end_object();
  }

  void value(Value written) {
    write_value(written, json_, [this](Value marked) {
      json_.key(marked.is(Value::Tag::kInstance) ? "$instance" : "$opaque").string(spell(marked));
    });
  }

  const Comparison& comparison_;
  Subject subject_;
  JsonWriter json_;
};

}  // namespace

void write_changes_json(const Comparison& comparison, Subject subject, const Sink& sink) {
  ChangeWriter(comparison, subject, sink).write();
}

}  // namespace floe
