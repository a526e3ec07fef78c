#include "model/dump/json_writer.h"

#include <gtest/gtest.h>

#include <algorithm>
#include <string>
#include <string_view>

namespace floe {
namespace {

std::string json_of(std::string_view text) {
  std::string all;
  JsonWriter json([&](std::string_view piece) { all += piece; });
  json.string(text);
  json.flush();
  return all;
}

TEST(JsonWriter, WritesUtf8WhateverItIsGiven) {
  EXPECT_EQ(json_of("é\"\n"), R"("é\"\n")");
  EXPECT_EQ(json_of("\xed\xa0\x80-\xed\xbf\xbf"), R"("\ud800-\udfff")");
  EXPECT_EQ(json_of("caf\xe9"), R"("caf\ufffd")");
}

TEST(JsonWriter, StreamsInPiecesThatSplitNoCharacter) {
  std::string all;
  size_t longest = 0;
  JsonWriter json([&](std::string_view piece) {
    all += piece;
    longest = std::max(longest, piece.size());
  });
  std::string expected = "[";
  json.begin_array();
  for (int item = 0; item < 100'000; ++item) {
    json.string("한글");
    expected += R"("한글",)";
  }
  json.end_array();
  json.flush();
  expected.back() = ']';
  EXPECT_TRUE(all == expected);
  EXPECT_LT(longest, 70'000);
}

}  // namespace
}  // namespace floe
