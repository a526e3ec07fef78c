#include "model/dump/stored_model.h"

#include <algorithm>

namespace floe {

struct StoredModel::Object final : Opaque {
  Object(std::string_view name, std::string_view repr) : type(name), text(repr) {}

  [[nodiscard]] std::string type_name() const override { return std::string(type); }
  [[nodiscard]] std::string repr() const override {
    return text.empty() ? "<" + type_name() + ">" : std::string(text);
  }
  [[nodiscard]] bool equals(Value /*other*/) const override { return false; }
  [[nodiscard]] bool conforms_to(const Type& /*type*/) const override { return false; }
  [[nodiscard]] absl::StatusOr<Value> apply(std::string_view /*operation*/,
                                            std::span<const Value> /*operands*/) const override {
    return absl::InvalidArgumentError("a stored object has no operations");
  }

  std::string_view type;
  std::string_view text;
};

namespace {

Limits for_reading(Limits limits) {
  constexpr uint32_t kLevelsAroundValue = 4;
  limits.memory_mib = UINT32_MAX;
  limits.steps = UINT64_MAX;
  limits.nesting += kLevelsAroundValue;
  return limits;
}

}  // namespace

StoredModel::StoredModel(const Limits& limits) : values_(for_reading(limits)) {}

StoredModel::~StoredModel() = default;

Entity& StoredModel::entity(std::string_view name) {
  Entity*& known = entities_[name];
  if (known == nullptr) {
    known = &schema_.entities.emplace_back();
    known->id = schema_.entities.size() - 1;
    known->name = name;
    known->ancestry = {false};  // It counts as laid out.
  }
  return *known;
}

const Field& StoredModel::field(Entity& entity, std::string_view name, bool is_relation) {
  const auto [known, is_new] = entity.slot_by_name.try_emplace(name, entity.fields.size());
  if (is_new) {
    Attribute& attribute = schema_.attributes.emplace_back();
    attribute.name = name;
    attribute.owner = &entity;
    attribute.shape = is_relation ? Attribute::Shape::kMany : Attribute::Shape::kValue;
    entity.fields.push_back({&attribute, known->second, {}});
  }
  return entity.fields[known->second];
}

void StoredModel::add_index(Entity& entity, std::span<const std::string_view> key) {
  Entity::IndexUse use{&schema_.indexes.emplace_back(), {}};
  for (const std::string_view name : key) {
    const Field* field = entity.find(name);
    if (field == nullptr) return;
    use.slots.push_back(field->slot);
  }
  if (!key.empty()) entity.indexes.push_back(std::move(use));
}

Instance& StoredModel::add_instance(const Entity& entity) {
  const auto id = static_cast<uint32_t>(instances_.size());
  return *instances_.emplace_back(
      values_.arena().make(Instance{&entity, nullptr, 0, id, Site{}, 0, true, false, 0},
                           entity.fields.size() * (sizeof(Value) + sizeof(Site))));
}

void StoredModel::set_members(Instance& instance, const Field& field,
                              std::span<const Value> members) {
  if (members.size() == 1) {
    instance.slot(field.slot) = members.front();
  } else if (!members.empty()) {
    Members* list = values_.arena().make(Members{});
    list->items = values_.arena().copy(members).data();
    list->size = members.size();
    instance.slot(field.slot) = Value::of(list);
  }
}

Value StoredModel::add_object(std::string_view type, std::string_view text) {
  return Value::of(objects_.emplace_back(std::make_unique<Object>(type, text)).get());
}

bool StoredModel::knows_its_objects() const {
  return std::ranges::none_of(objects_, [](const auto& object) { return object->text.empty(); });
}

void StoredModel::forget_objects() {
  rewrite_objects([](std::string_view /*text*/) { return ""; });
}

void StoredModel::rewrite_objects(
    const std::function<std::string_view(std::string_view)>& rewrite) {
  for (const std::unique_ptr<Object>& object : objects_) object->text = rewrite(object->text);
}

}  // namespace floe
