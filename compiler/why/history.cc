#include "compiler/why/history.h"

#include <absl/container/flat_hash_set.h>

#include <span>

namespace floe {

std::vector<History::Write> History::writes_to(const Instance& instance, const Field& field) const {
  const Attribute& wanted = *field.attribute;
  std::vector<Write> found;
  absl::flat_hash_set<uint64_t> known;
  for (const auto& [target, write] : writes_) {
    const bool is_direct = target == &instance && write.attribute == &wanted;
    if (is_direct && !wanted.is_relation()) return {write};
    if (!is_direct && write.attribute != wanted.inverse) continue;
    const bool is_list = write.value.is(Value::Tag::kList);
    for (const Value item : is_list ? write.value.as_list() : std::span(&write.value, 1)) {
      const bool is_inverse = item.is(Value::Tag::kInstance) && &item.as_instance() == &instance;
      const Value member = is_direct ? item : Value::of(target);
      if ((is_direct || is_inverse) && known.insert(member.bits()).second) {
        found.push_back({member, write.origin, write.attribute});
      }
    }
  }
  return found;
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
                       const Instance* self) {
  writes_.emplace_back(&instance, Write{value, {site, self}, &attribute});
}

void History::on_selected(const Instance& instance, const Body& implementation,
                          const Body& selection) {
  selections_.try_emplace({&instance, &implementation}, &selection);
}

}  // namespace floe
