#include "model/instance_store.h"

#include <algorithm>

#include "model/cost.h"
#include "model/operations/equality.h"
#include "model/slot.h"
#include "scheduler/controls.h"

namespace floe {
namespace {

using Shape = Attribute::Shape;
using Tag = Value::Tag;

constexpr uint32_t kLongestScannedList = 32;
constexpr uint64_t kMostStepsToCheckAgain = 8;

// The array holds 1, 2, 4, 8 and so on. std::has_single_bit would cost a library call here.
bool is_at_capacity(uint32_t size) { return size != 0 && (size & (size - 1)) == 0; }

void append(Members& members, Value member, Arena& arena) {
  if (is_at_capacity(members.size)) {
    const size_t capacity = size_t{2} * members.size;
    auto* larger = static_cast<Value*>(arena.allocate(capacity * sizeof(Value)));
    std::ranges::copy(members.view(), larger);
    members.items = larger;
  }
  members.items[members.size++] = member;
  if (member.is(Tag::kInstance)) {
    members.newest = std::max(members.newest, member.as_instance().id + 1);
  }
}

uint64_t arrival(const Instance& instance, uint32_t slot) {
  return uint64_t{instance.id} << 32 | slot;
}

Identity identity_of(Value member) {
  return member.is(Tag::kInstance) ? member.as_instance().identity : 0;
}

constexpr auto do_nothing = [] {};

}  // namespace

InstanceStore::InstanceStore(const Schema& schema, const std::vector<bool>& is_read,
                             ValueArena& values, Scheduler& scheduler, Constraints& constraints,
                             MemberObserver& member_observer)
    : is_read_(is_read),
      values_(values),
      scheduler_(scheduler),
      constraints_(constraints),
      member_observer_(member_observer),
      indexes_(schema.indexes.size()),
      last_inverse_(schema.relations.size()) {
  for (const Entity& entity : schema.entities) {
    required_fields_.push_back(std::ranges::count_if(entity.fields, [](const Field& field) {
      return !field.attribute->is_delayed() || field.attribute->lower != 0;
    }));
  }
}

Instance& InstanceStore::create(const Entity& entity, const Instance* creator, Identity identity,
                                Site site) {
  const uint32_t depth = creator == nullptr ? 0 : creator->depth + 1;
  const auto id = static_cast<uint32_t>(instances_.size());
  Instance* instance =
      values_.arena().make(Instance{&entity, creator, identity, id, site, depth, false, false, 0},
                           entity.fields.size() * (sizeof(Value) + sizeof(Site)));
  instances_.push_back(instance);
  open_fields_ += required_fields_[entity.id];
  scheduler_.reserve_arrivals(arrival(*instance, entity.fields.size()));
  return *instance;
}

std::optional<Rejection> InstanceStore::assign(Instance& instance, const Field& field, Value value,
                                               Site site) {
  const Attribute& attribute = *field.attribute;
  if (!attribute.is_relation()) {
    // A default was checked once, against its declaration.
    const bool needs_check =
        instance.slot(field.slot).is_unset() &&
        (!value.is_same(attribute.default_value) || constraints_.have_effects());
    if (auto rejection = needs_check ? check(instance, field, value) : std::nullopt) {
      return rejection;
    }
    return reject(write(instance, field, value, site, do_nothing), instance, field, value);
  }
  if (attribute.is_delayed() && value.is(Tag::kNull)) {
    return clear(instance, field, site);
  }
  return link(instance, field, value, site);
}

std::optional<Rejection> InstanceStore::link(Instance& instance, const Field& field, Value member,
                                             Site site) {
  const Attribute& relation = *field.attribute;
  if (relation.shape == Shape::kMany && member.is(Tag::kList)) {
    for (const Value item : member.as_list()) {
      if (auto rejection = link(instance, field, item, site)) {
        return rejection;
      }
    }
    return std::nullopt;
  }
  if (!member.is(Tag::kInstance) || !member.as_instance().entity->is_a(*relation.type.entity)) {
    if (auto rejection = check(instance, field, member)) {
      return rejection;
    }
  }
  std::optional<Rejection> of_other_end;
  const Outcome outcome = write(instance, field, member, site, [&] {
    if (relation.inverse != nullptr && member.is(Tag::kInstance)) {
      of_other_end = link_back(member.as_instance(), relation, Value::of(&instance), site);
    }
  });
  return outcome == Outcome::kWritten ? of_other_end : reject(outcome, instance, field, member);
}

std::optional<Rejection> InstanceStore::link_back(Instance& other, const Attribute& relation,
                                                  Value self, Site site) {
  const Field& other_end = inverse_field(relation, *other.entity);
  // A descendant may have given the name of the other end another meaning.
  if (other_end.attribute != relation.inverse) {
    if (auto rejection = check(other, other_end, self)) {
      return rejection;
    }
  }
  return reject(write(other, other_end, self, site, do_nothing), other, other_end, self);
}

size_t InstanceStore::memory_bytes() const {
  return (instances_.capacity() + (2 * long_list_members_.capacity())) * sizeof(void*);
}

Members& InstanceStore::expand(Value& slot) {
  if (!slot.is(Tag::kMembers)) {
    Members* members = values_.arena().make(Members{});
    members->variable = kUntracked;
    members->items = &members->first;
    if (slot.is_ready()) {
      append(*members, slot, values_.arena());
    }
    slot = Value::of(members);
  }
  return slot.as_members();
}

Members& InstanceStore::track(Instance& instance, const Field& field) {
  const Attribute& relation = *field.attribute;
  Members& members = expand(instance.slot(field.slot));
  members.variable = scheduler_.add_reserved_list(
      {
          .relation = relation.relation,
          .lower = relation.lower,
          .upper = relation.upper,
          .arrival = arrival(instance, field.slot),
          .identity = derive_identity(instance.identity, field.slot),
      },
      members.size);
  return members;
}

std::optional<Rejection> InstanceStore::clear(Instance& instance, const Field& field, Site site) {
  const Members& list = members(instance, field);
  if (list.size != 0) {
    return Rejection{Rejection::Reason::kNotEmpty, &instance, &field, Value::null()};
  }
  scheduler_.close(list.variable);
  instance.written_at(field.slot) = site;
  return std::nullopt;
}

std::optional<Rejection> InstanceStore::check(Instance& instance, const Field& field, Value value) {
  const Attribute& attribute = *field.attribute;
  // Many instances often share one long list.
  const bool is_long =
      steps_to_read(value) > kMostStepsToCheckAgain && !constraints_.have_effects();
  if (is_long && checked_.contains({&attribute, value.bits()})) {
    return std::nullopt;
  }
  values_.charge(value.is(Tag::kList) ? value.as_list().size() : 0);
  const std::optional<Mismatch> mismatch = check_type(attribute.type, value, constraints_);
  if (!mismatch) {
    if (is_long) {
      checked_.emplace(&attribute, value.bits());
    }
    return std::nullopt;
  }
  return Rejection{Rejection::Reason::kWrongType, &instance, &field, value, *mismatch};
}

// If the value is new, `meanwhile` sets the other end. That comes before the waiters of this end
// wake, as in inmanta-core.
template <typename Meanwhile>
InstanceStore::Outcome InstanceStore::write(Instance& instance, const Field& field, Value value,
                                            Site site, Meanwhile meanwhile) {
  if (field.attribute->is_delayed()) {
    return add_member(instance, field, value, site, meanwhile);
  }
  Value& slot = instance.slot(field.slot);
  if (!slot.is_unset()) {
    return !slot.is_ready() || equal(slot, value, values_) ? Outcome::kRepeat : Outcome::kSetTwice;
  }
  const Value before = std::exchange(slot, value);
  --open_fields_;
  instance.written_at(field.slot) = site;
  meanwhile();
  wake_readers(scheduler_, before);
  return Outcome::kWritten;
}

template <typename Meanwhile>
InstanceStore::Outcome InstanceStore::add_member(Instance& instance, const Field& field,
                                                 Value member, Site site, Meanwhile meanwhile) {
  const Attribute& relation = *field.attribute;
  // With a lower bound, its place in the line depends on when it gets there.
  const bool matters = is_read_[static_cast<uint32_t>(relation.relation)] || relation.lower != 0;
  Value& slot = instance.slot(field.slot);
  if (!matters && slot.is_unset() && relation.upper != 0) {
    slot = member;
    instance.written_at(field.slot) = site;
    meanwhile();
    return Outcome::kWritten;
  }

  Members& list = matters ? members(instance, field) : expand(slot);
  if (contains(list, member)) {
    return Outcome::kRepeat;
  }
  if (list.size >= relation.upper) {
    return relation.shape == Shape::kOptional ? Outcome::kSetTwice : Outcome::kFull;
  }
  const VariableId variable = list.variable;
  const bool is_open = variable != kUntracked && !scheduler_.is_complete(variable);
  if (variable != kUntracked && !is_open) [[unlikely]] {
    if (scheduler_.add_member(variable, site, identity_of(member)) == Write::kRefused) {
      return Outcome::kClosed;
    }
    late_members_.try_emplace(relation.relation, LateMember{&instance, member, site});
  }
  append(list, member, values_.arena());
  open_fields_ -= list.size == relation.lower ? 1 : 0;
  instance.written_at(field.slot) = site;
  if (is_open && member.is(Tag::kInstance)) {
    Controls(scheduler_).end_demands(variable);
  }
  if (list.listeners != nullptr) {
    member_observer_.on_member(list, member);
  }
  meanwhile();
  if (is_open) {
    scheduler_.add_member(variable, site, identity_of(member));
  }
  return Outcome::kWritten;
}

// Most members are newer than all before them, so most long lists are never hashed.
bool InstanceStore::contains(Members& members, Value member) {
  if (member.is(Tag::kInstance) && member.as_instance().id >= members.newest) {
    return false;
  }
  if (members.size <= kLongestScannedList) {
    return std::ranges::any_of(members.view(), [&](Value known) { return known.is_same(member); });
  }
  constexpr uint64_t kStepsPerHashedMember = 8;  // Each misses the cache.
  values_.charge(kStepsPerHashedMember * (members.size - members.hashed));
  for (; members.hashed < members.size; ++members.hashed) {
    long_list_members_.emplace(&members, members.items[members.hashed].bits());
  }
  return long_list_members_.contains({&members, member.bits()});
}

const Field& InstanceStore::inverse_field(const Attribute& relation, const Entity& other) {
  auto& [entity, field] = last_inverse_[static_cast<uint32_t>(relation.relation)];
  if (entity != &other) {
    entity = &other;
    field = other.find(relation.inverse->name);
  }
  return *field;
}

std::optional<Rejection> InstanceStore::reject(Outcome outcome, Instance& instance,
                                               const Field& field, Value value) {
  switch (outcome) {
    case Outcome::kSetTwice:
      return Rejection{Rejection::Reason::kSetTwice, &instance, &field, value};
    case Outcome::kFull:
      return Rejection{Rejection::Reason::kFull, &instance, &field, value};
    case Outcome::kClosed:
      return Rejection{Rejection::Reason::kClosed, &instance, &field, value};
    default:
      return std::nullopt;
  }
}

}  // namespace floe
