#include "model/compare/comparison.h"

#include <gtest/gtest.h>

#include <algorithm>
#include <array>
#include <functional>
#include <memory>
#include <numeric>
#include <random>
#include <string>
#include <vector>

#include "model/compare/alignment.h"
#include "model/dump/stored_model.h"
#include "model/operations/text.h"

namespace floe {
namespace {

// An instance of `T`, which has no index. Numbers are places in the model.
struct Item {
  int64_t name = 0;
  int64_t size = 0;
  std::vector<size_t> next{};
  int creator = -1;

  bool operator==(const Item&) const = default;
};
using Items = std::vector<Item>;

std::unique_ptr<StoredModel> build(const Items& items) {
  auto model = std::make_unique<StoredModel>(Limits());
  Entity& entity = model->entity("T");
  model->field(entity, "name", false);
  model->field(entity, "size", false);
  const Field& next = model->field(entity, "next", true);
  for (size_t i = 0; i < items.size(); ++i) model->add_instance(entity);
  const std::span<Instance* const> instances = model->snapshot().instances;
  for (size_t i = 0; i < items.size(); ++i) {
    instances[i]->slot(0) = Value::integer(items[i].name);
    instances[i]->slot(1) = Value::integer(items[i].size);
    instances[i]->creator = items[i].creator < 0 ? nullptr : instances[items[i].creator];
    std::vector<Value> members;
    for (const size_t member : items[i].next) members.push_back(Value::of(instances[member]));
    model->set_members(*instances[i], next, members);
  }
  return model;
}

struct Outcome {
  std::vector<std::string> changes;  // Sorted, such as "~T(name=1, size=2) size".
  uint64_t candidates;
};

Outcome compare(const Items& left, const Items& right, Order order = Order::kOfAll) {
  const auto old_model = build(left);
  const auto new_model = build(right);
  const Snapshot before = old_model->snapshot();
  const Snapshot after = new_model->snapshot();
  const Comparison comparison(before, after, {.order = order});
  Outcome outcome{{}, comparison.candidates()};
  for (const Change& change : comparison.changes()) {
    const char* sign = change.side() == kRight ? "+" : "-";
    std::string text =
        (change.is_on_both_sides() ? "~" : sign) + spell(Value::of(&change.instance()));
    for (const FieldChange& field : change.fields) {
      text += " " + std::string(field.name) + (field.is_order_alone ? "(order)" : "");
    }
    outcome.changes.push_back(text);
  }
  std::ranges::sort(outcome.changes);
  return outcome;
}

using Changes = std::vector<std::string>;

Items renumbered(const Items& items, const std::vector<size_t>& places) {
  Items result(items.size());
  for (size_t i = 0; i < items.size(); ++i) {
    Item& item = result[places[i]] = items[i];
    for (size_t& member : item.next) member = places[member];
    if (item.creator >= 0) item.creator = static_cast<int>(places[item.creator]);
  }
  return result;
}

std::vector<size_t> in_order(size_t size) {
  std::vector<size_t> places(size);
  std::iota(places.begin(), places.end(), 0);
  return places;
}

Items shuffled(const Items& items, std::mt19937& random) {
  std::vector<size_t> places = in_order(items.size());
  std::ranges::shuffle(places, random);
  return renumbered(items, places);
}

Items random_model(size_t size, int names, std::mt19937& random) {
  Items items(size);
  for (Item& item : items) {
    item.name = static_cast<int64_t>(random() % names);
    item.next = in_order(size);
    std::ranges::shuffle(item.next, random);
    item.next.resize(random() % 3);
  }
  return items;
}

// Paths of twins.
Items paths(const std::vector<size_t>& lengths) {
  Items items;
  for (const size_t length : lengths) {
    for (size_t i = 1; i < length; ++i) items.push_back({.next = {items.size() + 1}});
    items.emplace_back();
  }
  return items;
}

TEST(Comparison, AgreesWithTryingEveryNumbering) {
  std::mt19937 random(1);
  int same = 0;
  for (int trial = 0; trial < 2000; ++trial) {
    const Items left = random_model(5, 2, random);
    Items right = left;
    right[random() % 5].next = random_model(5, 1, random).front().next;
    right = shuffled(right, random);
    bool is_same = false;
    std::vector<size_t> places = in_order(5);
    do is_same = renumbered(left, places) == right;
    while (!is_same && std::ranges::next_permutation(places).found);
    ASSERT_EQ(compare(left, right).changes.empty(), is_same) << trial;
    same += is_same ? 1 : 0;
  }
  EXPECT_GT(same, 100);
}

TEST(Comparison, OneChangedValueIsOneChangeWhateverTheIds) {
  std::mt19937 random(1);
  for (int trial = 0; trial < 300; ++trial) {
    const Items left = random_model(60, 30, random);
    Items right = left;
    right[random() % 60].size = 1;
    const Changes changes = compare(left, shuffled(right, random)).changes;
    ASSERT_EQ(changes.size(), 1) << trial;
    EXPECT_TRUE(changes[0].ends_with("size=1) size")) << changes[0];
  }
}

TEST(Comparison, FindsADifferenceFarAlongTwins) {
  std::mt19937 random(1);
  EXPECT_EQ(compare(paths({90, 110}), shuffled(paths({110, 90}), random)).changes, Changes{});
  EXPECT_NE(compare(paths({90, 110}), paths({100, 100})).changes, Changes{});
}

TEST(Comparison, SharingAMemberDiffersFromHavingEqualOnes) {
  EXPECT_EQ(compare({{1, 0, {2}}, {2, 0, {3}}, {}, {}}, {{1, 0, {2}}, {2, 0, {2}}, {}, {}})
                .changes.size(),
            1);
}

TEST(Comparison, TheOrderOfMembersCountsIfAsked) {
  const Items left = {{1, 0, {1, 2}}, {2}, {3}};
  const Items right = {{1, 0, {2, 1}}, {2}, {3}};
  EXPECT_EQ(compare(left, right).changes, Changes{"~T(name=1, size=0) next(order)"});
  EXPECT_EQ(compare(left, right, Order::kOfValues).changes, Changes{});
}

TEST(Comparison, WhatMadeAnInstanceCountsForMoreThanWhatItHolds) {
  const Items left = {{10}, {20}, {0, 1, {}, 0}, {0, 2, {}, 1}};
  const Items right = {{10}, {20}, {0, 2, {}, 0}, {0, 3, {}, 1}};
  EXPECT_EQ(compare(left, right).changes,
            (Changes{"~T(name=0, size=2) size", "~T(name=0, size=3) size"}));
}

TEST(Comparison, AnotherCreatorIsNoChange) {
  EXPECT_EQ(compare({{1}, {2}, {3, 0, {}, 0}, {4}}, {{1}, {2}, {3, 0, {}, 1}, {4, 1}}).changes,
            Changes{"~T(name=4, size=1) size"});
}

TEST(Comparison, PairsByTheValueThatTellsMostApart) {
  EXPECT_EQ(compare({{1, 1}, {2, 2}, {3, 3}}, {{1, 2}, {2, 3}, {3, 4}, {9, 9}}).changes,
            (Changes{"+T(name=9, size=9)", "~T(name=1, size=2) size", "~T(name=2, size=3) size",
                     "~T(name=3, size=4) size"}));
}

TEST(Comparison, OnATieKeepsTheAttributeWithMoreValues) {
  EXPECT_EQ(compare({{22, 0}, {80, 0}}, {{22, 1}, {80, 0}, {443, 0}}).changes,
            (Changes{"+T(name=443, size=0)", "~T(name=22, size=1) size"}));
  EXPECT_EQ(compare({{0, 22}, {0, 80}}, {{1, 22}, {0, 80}, {0, 443}}).changes,
            (Changes{"+T(name=0, size=443)", "~T(name=1, size=22) name"}));
}

TEST(Comparison, WorkGrowsAsTheModelsDo) {
  const auto hub = [](size_t size) {
    Items items(size);
    for (size_t i = 1; i < size; ++i) items[0].next.push_back(i);
    return items;
  };
  const auto chain = [](size_t size) { return paths({size}); };
  const auto pairs = [](size_t size) { return paths(std::vector<size_t>(size / 2, 2)); };
  for (const auto& shape : std::vector<std::function<Items(size_t)>>{hub, chain, pairs}) {
    for (const size_t size : {200, 20'000}) {
      const Outcome outcome = compare(shape(size), shape(size + 2));
      EXPECT_EQ(std::ranges::count(outcome.changes, "+T(name=0, size=0)"), 2);
      EXPECT_LE(outcome.changes.size(), 4);
      EXPECT_GE(outcome.candidates, size);
      EXPECT_LE(outcome.candidates, 20 * size);
    }
  }
}

TEST(Comparison, ReadsASharedValueOnce) {
  constexpr size_t kInstances = 1000;
  constexpr size_t kItems = 5000;
  const std::array models = {build(Items(kInstances)), build(Items(kInstances))};
  for (const std::unique_ptr<StoredModel>& model : models) {
    ValueArena& values = model->values();
    const Value shared = values.list(std::vector(kItems, Value::boolean(model == models[kLeft])));
    for (Instance* instance : model->snapshot().instances) {
      instance->slot(1) = values.list(std::array{Value::integer(instance->id), shared});
    }
  }
  const Snapshot before = models[kLeft]->snapshot();
  const Snapshot after = models[kRight]->snapshot();
  const Comparison comparison(before, after, {});
  EXPECT_GE(comparison.changes().size(), kInstances);
  EXPECT_GE(comparison.models().values_read(), 2 * kItems);
  EXPECT_LE(comparison.models().values_read(), 4 * kItems + 40 * kInstances);
}

TEST(Alignment, KeepsWhatIsSharedInItsOrder) {
  using Places = std::vector<std::pair<size_t, size_t>>;
  const auto places = [](const std::vector<uint64_t>& left, const std::vector<uint64_t>& right) {
    return align(left, right);
  };
  EXPECT_EQ(places({}, {1}), Places{});
  EXPECT_EQ(places({1, 2, 3, 4}, {4, 1, 2, 3}), (Places{{0, 1}, {1, 2}, {2, 3}}));
  EXPECT_EQ(places({7, 0, 1, 0, 8}, {9, 0, 1, 0, 6}), (Places{{1, 1}, {2, 2}, {3, 3}}));
}

}  // namespace
}  // namespace floe
