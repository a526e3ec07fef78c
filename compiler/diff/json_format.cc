#include <span>

#include "compiler/diff/formats.h"
#include "model/dump/json_writer.h"
#include "model/dump/value_writer.h"

namespace floe {
namespace {

class ChangeWriter {
 public:
  ChangeWriter(Wording& wording, const Sink& sink) : wording_(wording), json_(sink) {}

  void write(const ChangeList& list) {
    json_.begin_object();
    json_.key("format").count(1);
    json_.key("changes").begin_array();
    for (const NamedChange& named : list.changes) entry(named);
    json_.end_array();
    json_.key("variables").begin_object();
    for (const FieldChange* variable : list.variables) field(*variable);
    json_.end_object();
    json_.key("counts").begin_object();
    counts(list.counts);
    json_.key("unchanged").count(list.unchanged);
    json_.end_object();
    json_.key("types").begin_object();
    for (const auto& [type, counts_of_type] : list.counts_by_type) {
      json_.key(type).begin_object();
      counts(counts_of_type);
      json_.end_object();
    }
    json_.end_object();
    if (list.left_out != 0) json_.key("left_out").count(list.left_out);
    json_.end_object();
    json_.verbatim("\n");
    json_.flush();
  }

 private:
  void counts(const ChangeCounts& counts) {
    json_.key("added").count(counts.added);
    json_.key("changed").count(counts.changed);
    json_.key("removed").count(counts.removed);
  }

  void entry(const NamedChange& named) {
    const Change& change = *named.change;
    const char* one_sided = change.side() == kRight ? "added" : "removed";
    json_.begin_object();
    json_.key("action").string(change.is_on_both_sides() ? "changed" : one_sided);
    json_.key("type").string(named.type());
    json_.key("name").string(named.name);
    if (!named.owner.empty()) json_.key("owner").string(named.owner);
    json_.key("fields").begin_object();
    if (!change.is_on_both_sides()) whole(change.side(), change.instance());
    for (const FieldChange& change_of_field : change.fields) field(change_of_field);
    json_.end_object();
    json_.key("held_by").begin_array();
    for (const Change::Holder& holder : change.holders) {
      json_.begin_object();
      json_.key("name").string(wording_.name(*holder.instance));
      json_.key("relation").string(holder.relation);
      json_.end_object();
    }
    json_.end_array();
    json_.end_object();
  }

  void whole(Side side, const Instance& instance) {
    for (const Column& column : wording_.comparison().models().kind(side, instance).columns) {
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
        for (const Value member : change.extra[side]) value({member});
        json_.end_array();
      } else if (change.values[side].is_ready()) {
        json_.key(side == kLeft ? "old" : "new");
        const Shown shown = wording_.under(change.name, {change.values[side]});
        value(shown);
        if (const std::string* text = wording_.upload(shown.value);
            text != nullptr && !shown.is_secret) {
          json_.key(side == kLeft ? "old_text" : "new_text").string(wording_.mask(*text));
        }
      }
    }
    if (change.is_relation()) {
      json_.key("moved").begin_array();
      for (const Value member : change.moved) value({member});
      json_.end_array();
    } else if (change.values[kLeft].is_ready() && change.values[kRight].is_ready()) {
      paths(wording_.parts(change));
    }
    json_.key("order_only").boolean(change.is_order_alone);
    json_.end_object();
  }

  void paths(const std::vector<DifferingPart>& parts) {
    if (parts.empty() || parts.front().path.empty()) return;
    json_.key("paths").begin_array();
    for (const DifferingPart& part : parts) {
      json_.begin_array();
      for (const Value step : part.path)
        step.is(Value::Tag::kString) ? value({step}) : json_.count(step.as_integer());
      json_.end_array();
    }
    json_.end_array();
  }

  void value(Shown shown) {
    write_value(wording_.masked(shown), json_, [this](Value marked) {
      json_.key(marked.is(Value::Tag::kInstance) ? "$instance" : "$opaque")
          .string(wording_.spell({marked}));
    });
  }

  Wording& wording_;
  JsonWriter json_;
};

}  // namespace

void write_json(Wording& wording, const ChangeList& list, const Sink& sink) {
  ChangeWriter(wording, sink).write(list);
}

}  // namespace floe
