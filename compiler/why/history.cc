#include "compiler/why/history.h"

#include <absl/container/flat_hash_set.h>

#include <algorithm>
#include <cstddef>
#include <span>

namespace floe {

std::vector<History::Write> History::writes_to(const Instance& instance,
                                               const Field& relation) const {
  const Attribute& wanted = *relation.attribute;
  std::vector<Write> found;
  absl::flat_hash_set<uint64_t> known;
  for (const auto& [target, write, earlier] : writes_) {
    const bool is_direct = target == &instance && write.attribute == &wanted;
    if (!is_direct && write.attribute != wanted.inverse) continue;
    const bool is_list = write.value.is(Value::Tag::kList);
    for (const Value item : is_list ? write.value.as_list() : std::span(&write.value, 1)) {
      const bool is_inverse = item.is(Value::Tag::kInstance) && &item.as_instance() == &instance;
      const Value member = is_direct ? item : Value::of(target);
      if ((is_direct || is_inverse) && known.insert(member.bits()).second) {
        found.push_back({member, write.origin, write.attribute, write.frame});
      }
    }
  }
  return found;
}

const History::Write* History::write_to(const Instance& instance, const Field& field) const {
  const Write* first = nullptr;
  for (const Record* at = instance.id < latest_writes_.size() ? latest_writes_[instance.id]
                                                              : nullptr;
       at != nullptr; at = at->earlier) {
    if (at->write.attribute == field.attribute) first = &at->write;
  }
  return first;
}

History::Slot History::slot_of(const VariableNode& variable, eval::Frame& frame) {
  return {variable.op == Op::kGlobal ? nullptr : &frame.up(variable.hops), variable.slot};
}

const History::Binding* History::find(Slot slot) const {
  const auto found = bindings_.find(slot);
  return found == bindings_.end() ? nullptr : &found->second;
}

const History::Binding* History::binding(const VariableNode& variable, eval::Frame& frame) const {
  return find(slot_of(variable, frame));
}

std::span<eval::Frame* const> History::items(const Node& loop, const eval::Frame& around) const {
  const auto found = items_.find({&loop, &around});
  return found == items_.end() ? std::span<eval::Frame* const>() : found->second;
}

const Body* History::selection(const Instance& instance, const Body& implementation) const {
  const auto found = selections_.find({&instance, &implementation});
  return found == selections_.end() ? nullptr : found->second;
}

std::optional<History::Freeze> History::freeze(const Instance& instance, const Field& field) const {
  const Value slot = instance.slot(field.slot);
  const auto found =
      slot.is(Value::Tag::kMembers) ? freezes_.find(slot.as_members().variable) : freezes_.end();
  return found == freezes_.end() ? std::nullopt : std::optional(found->second);
}

void History::enter(Activity activity, std::string_view name, Span /*span*/) {
  if (activity == Activity::kPhase && name == "evaluate") *this = {};
}

void History::on_freeze(const FreezeEvent& event, const Attribute& /*relation*/, Span read,
                        std::string_view /*implementation*/) {
  freezes_.try_emplace(event.list, Freeze{event, read});
}

void History::on_write(Instance& instance, const Attribute& attribute, Value value, Site site,
                       eval::Frame& frame) {
  frame.retain();
  Record& record = writes_.emplace_back(
      Record{&instance, Write{value, {site, frame.self}, &attribute, &frame}, nullptr});
  if (!attribute.is_relation()) {
    latest_writes_.resize(std::max<size_t>(latest_writes_.size(), instance.id + 1));
    record.earlier = std::exchange(latest_writes_[instance.id], &record);
  }
}

void History::on_assign(const Node& assignment, Value value, eval::Frame& frame) {
  frame.retain();
  bindings_.try_emplace(slot_of(*assignment.as<AssignNode>().target, frame),
                        Binding{value, &assignment, &frame});
}

void History::on_item(const Node& loop, eval::Frame& frame) {
  frame.retain();
  bindings_.try_emplace(Slot(&frame, 0), Binding{frame.slot(0), &loop, &frame});
  items_[{&loop, frame.parent}].push_back(&frame);
}

void History::on_selected(const Instance& instance, const Body& implementation,
                          const Body& selection) {
  selections_.try_emplace({&instance, &implementation}, &selection);
}

}  // namespace floe
