#include "model/value_arena.h"

#include <gtest/gtest.h>

#include <algorithm>
#include <cstdint>
#include <span>
#include <string>
#include <vector>

namespace floe {
namespace {

using Tag = Value::Tag;

TEST(Arena, RecycledMemoryIsHandedOutAgainZeroed) {
  constexpr size_t kBytes = 4096;
  for (const size_t wanted : {size_t{24}, size_t{1024}}) {
    Arena arena(16);
    const std::span old(static_cast<char*>(arena.allocate(kBytes)), kBytes);
    std::ranges::fill(old, 'x');
    const size_t bytes_in_use = arena.bytes();
    arena.recycle(old.data(), kBytes);
    EXPECT_EQ(arena.bytes(), bytes_in_use - kBytes);
    const std::span fresh(static_cast<char*>(arena.allocate(wanted)), wanted);
    EXPECT_EQ(fresh.data(), old.data());
    EXPECT_EQ(std::ranges::count(fresh, 0), wanted);
  }
}

TEST(ValueArena, AnIntegerIsInlineExactlyWhenItFits) {
  ValueArena values({});
  for (const int64_t number : {Value::kMinInteger, int64_t{-1}, Value::kMaxInteger}) {
    ASSERT_TRUE(values.integer(number).is(Tag::kInteger));
    EXPECT_EQ(values.integer(number).as_integer(), number);
  }
  EXPECT_TRUE(values.integer(Value::kMaxInteger + 1).is(Tag::kBigInteger));
  EXPECT_TRUE(values.integer(Value::kMinInteger - 1).as_big_integer().is_negative);
  const std::vector<uint64_t> padded = {5, 0, 0};
  EXPECT_TRUE(values.integer(true, padded).is_same(Value::integer(-5)));
}

TEST(ValueArena, ReplacedContentsShowInAllThatHoldsTheValue) {
  ValueArena values({});
  const Value list = values.list(std::vector{Value::integer(1)});
  const Value dict = values.dict(std::vector<Dict::Entry>{{values.string("list"), list}});
  const Value holder = values.list(std::vector{dict});
  const auto before = list.as_list();
  for (size_t size = 2; size < 4; ++size) {
    ValueArena::replace_contents(list, values.list(std::vector(size, Value::null())));
    EXPECT_EQ(dict.as_dict().find("list")->as_list().size(), size);
  }
  EXPECT_EQ(before.front().as_integer(), 1);
  ValueArena::replace_contents(dict, values.dict({}));
  EXPECT_TRUE(holder.as_list().front().as_dict().entries().empty());
  EXPECT_EQ(dict.weight(), sizeof(Dict));
}

TEST(ValueArena, ADictOfAnySizeKeepsItsOrderAndFindsEachKey) {
  ValueArena values({});
  std::vector<Dict::Entry> entries;
  for (int size = 1; size <= 30; ++size) {
    entries.push_back({values.string(std::to_string(100 - size)), Value::integer(size)});
    const Dict& dict = values.dict(entries).as_dict();
    EXPECT_EQ(dict.entries().front().key.as_string(), "99");
    for (const Dict::Entry& entry : entries) {
      ASSERT_NE(dict.find(entry.key.as_string()), nullptr);
      EXPECT_TRUE(dict.find(entry.key.as_string())->is_same(entry.value));
    }
    EXPECT_EQ(dict.find("9"), nullptr);
  }
}

// It takes a few bytes a level, but writing it out or comparing it would never end.
TEST(ValueArena, ChargesASharedValueOnce) {
  ValueArena values({.memory_mib = 1});
  Value value = Value::null();
  for (int level = 0; level < 40; ++level) {
    value = values.dict({{{values.string("a"), value}, {values.string("b"), value}}});
  }
  EXPECT_GT(value.weight(), uint64_t{1} << 40);
}

TEST(Arena, HandsOutZeroedMemoryUpToItsLimit) {
  Arena arena(4);
  for (int i = 0; i < 30; ++i) {
    auto* words = static_cast<uint64_t*>(arena.allocate(80'000));
    EXPECT_EQ(words[0] | words[9'999], 0);
    words[0] = words[9'999] = 1;
  }
  EXPECT_THROW(arena.allocate(size_t{32} << 20), LimitExceeded);
  EXPECT_THROW(arena.require_room(UINT64_MAX, 8), LimitExceeded);
}

}  // namespace
}  // namespace floe
