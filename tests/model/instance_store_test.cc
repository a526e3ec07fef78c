#include "model/instance_store.h"

#include <gtest/gtest.h>

#include <cstdint>
#include <deque>
#include <optional>
#include <vector>

#include "scheduler/controls.h"

namespace floe {
namespace {

// One entity, with `Node.children [0:] -- Node.parent [1]`.
Schema tree_schema() {
  Schema schema;
  Entity& node = schema.entities.emplace_back();
  for (const char* name : {"children", "parent"}) {
    Attribute& end = schema.attributes.emplace_back();
    end.name = name;
    end.owner = &node;
    end.type = {.base = Type::Base::kEntity, .entity = &node};
    end.relation = static_cast<RelationId>(schema.relations.size());
    schema.relations.push_back(&end);
    node.attributes.push_back(&end);
  }
  Attribute& children = schema.attributes[0];
  Attribute& parent = schema.attributes[1];
  children.shape = Attribute::Shape::kMany;
  children.upper = kUnbounded;
  children.inverse = &parent;
  parent.shape = Attribute::Shape::kOne;
  parent.inverse = &children;
  schema.lay_out(node);
  return schema;
}

class InstanceStoreTest : public testing::Test, Constraints, MemberObserver {
 public:
  Value satisfies(const Typedef& /*type*/, Value /*value*/) override { return Value::failed(); }
  void on_member(Members& /*list*/, Value /*member*/) override {}

  Instance& make_node() { return store.create(schema.entities[0], nullptr, 0, {}); }
  std::optional<Rejection> adopt(Instance& owner, Instance& child) {
    return store.assign(owner, children, Value::of(&child), {});
  }

  const Schema schema = tree_schema();
  const Field& children = *schema.entities[0].find("children");
  const Field& parent = *schema.entities[0].find("parent");
  ValueArena values{{}};
  FreezeOrder order;
  Scheduler scheduler{order};
  std::vector<bool> is_read = {false, false};
  InstanceStore store{schema, is_read, values, scheduler, *this, *this};
};

TEST_F(InstanceStoreTest, AListOfAnyLengthKeepsItsOrderAndDropsRepeats) {
  Instance& root = make_node();
  std::vector<Instance*> nodes(100);
  for (Instance*& node : nodes) {
    node = &make_node();
  }
  for (size_t size = 1; size <= nodes.size(); ++size) {
    for (size_t i = 0; i < size; ++i) {
      ASSERT_FALSE(adopt(root, *nodes[99 - i]));
      ASSERT_EQ(&root.members(children.slot)[i].as_instance(), nodes[99 - i]);
    }
    ASSERT_EQ(root.members(children.slot).size(), size);
  }
  EXPECT_EQ(&nodes[0]->slot(parent.slot).as_instance(), &root);
}

TEST_F(InstanceStoreTest, ARejectionNamesTheEndThatRefused) {
  Instance& child = make_node();
  ASSERT_FALSE(adopt(make_node(), child));
  const Rejection rejection = adopt(make_node(), child).value_or(Rejection{});
  EXPECT_EQ(rejection.reason, Rejection::Reason::kSetTwice);
  EXPECT_EQ(rejection.instance, &child);
  EXPECT_EQ(rejection.field, &parent);
}

TEST_F(InstanceStoreTest, AnUnreadListIsTrackedOnDemand) {
  Instance& root = make_node();
  ASSERT_FALSE(adopt(root, root));
  EXPECT_TRUE(store.is_complete());
  Instance& child = make_node();
  EXPECT_FALSE(store.is_complete());
  ASSERT_FALSE(adopt(root, child));
  const Members& members = store.members(root, children);
  EXPECT_EQ(members.size, 2);
  scheduler.close(members.variable);
  EXPECT_EQ(adopt(root, make_node()).value_or(Rejection{}).reason, Rejection::Reason::kClosed);
}

TEST_F(InstanceStoreTest, AnUnreadRelationWithOneMemberCostsOnlyItsSlot) {
  const size_t scheduler_bytes = Controls(scheduler).memory_bytes();
  Instance& node = make_node();
  ASSERT_FALSE(adopt(node, node));
  EXPECT_EQ(node.members(children.slot).size(), 1);
  EXPECT_EQ(values.arena().bytes(),
            sizeof(Instance) + (2 * (sizeof(Value) + sizeof(Site))) + kPoisonedGap);
  EXPECT_EQ(Controls(scheduler).memory_bytes(), scheduler_bytes);
}

// Diamond extends Left, Right. Both extend Top, and only Right declares Top's attribute again.
TEST(Schema, TheTwoRulesOfInheritanceDifferInADiamond) {
  for (const Inheritance rule : {Inheritance::kFirstParent, Inheritance::kAncestry}) {
    Schema schema;
    std::deque<Entity>& entities = schema.entities;
    entities.resize(4);
    entities[1].parents = entities[2].parents = {&entities.front()};
    entities[3].parents = {&entities[1], &entities[2]};
    for (uint32_t id = 0; id < 4; ++id) {
      entities[id].id = id;
      if (id % 2 == 0) {
        Attribute& attribute = schema.attributes.emplace_back();
        attribute.name = "x";
        attribute.owner = &entities[id];
        attribute.default_value = Value::integer(id);
        entities[id].attributes = {&attribute};
      }
    }
    schema.inheritance = rule;
    schema.lay_out(entities[3]);
    EXPECT_TRUE(entities[3].is_a(entities[1]) && entities[3].is_a(entities[2]));
    EXPECT_FALSE(entities[1].is_a(entities[2]));
    EXPECT_EQ(entities[3].find("x")->default_value.as_integer(),
              rule == Inheritance::kAncestry ? 2 : 0);
  }
}

TEST(IndexTable, EntriesStayInPlaceAndCollisionsStayApart) {
  Arena arena(16);
  IndexTable table;
  const auto entry = [&](int64_t number) {
    const Value key = Value::integer(number);
    const Value half = Value::integer(number / 2);
    return &table.entry({&key, 1}, IndexTable::hash({&half, 1}), arena);
  };
  std::vector<IndexTable::Entry*> entries;
  for (int64_t number = 0; number < 1000; ++number) {
    entries.push_back(entry(number));
    ASSERT_TRUE(entries.back()->instance.is_unset());
    entries.back()->instance = Value::null();
  }
  for (int64_t number = 0; number < 1000; ++number) {
    EXPECT_EQ(entry(number), entries[number]);
  }
}

}  // namespace
}  // namespace floe
