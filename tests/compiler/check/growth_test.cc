#include <fmt/core.h>
#include <gtest/gtest.h>

#include <array>
#include <cstdint>
#include <string>
#include <string_view>

#include "tests/compiler/check/checked_model.h"

namespace floe {
namespace {

// `{0}` is the number of the repeat, and `{1}` that of the next.
std::string repeat(int count, std::string_view pattern) {
  std::string text;
  for (int i = 0; i < count; ++i) text += fmt::format(fmt::runtime(pattern), i, i + 1);
  return text;
}

struct Shape {
  const char* name;
  const char* start;
  const char* repeated;
  size_t findings_per_repeat;
};

constexpr auto kShapes = std::to_array<Shape>({
    {"variables in cycles", "", "v{0} = w{0}\nw{0} = [v{0}]\nx{0} = {0}\n", 0},
    {"one variable, assigned and read often", "", "v = 1\nw{0} = v\n", 0},
    {"unused implementations", "entity A:\nend\n", "implementation i{0} for A:\nend\n", 1},
    {"attributes of descendants", "entity A:\nend\n",
     "entity B{0} extends A:\n int a{0}\nend\nimplementation i{0} for A:\n x = self.a{0}\n y = "
     "self.none{0}\nend\nimplement B{0} using i{0}\n",
     1},
    {"one name in many entities", "",
     "entity E{0}:\n string name\nend\nimplement E{0} using std::none\ne{0} = E{0}()\ne{0}.name = "
     "\"a\"\nE{0}()\n",
     1},
    {"constructors that may share an instance",
     "entity A:\n int key\n int n\nend\nindex A(key)\nimplement A using std::none\n",
     "A(key={0}, n=1)\nA(key={0})\n", 0},
    {"calls", "", "x{0} = std::upper({0})\n", 1},
});

uint64_t steps_to_check(const Shape& shape, int count) {
  CheckedModel model({{"__config__", shape.start + repeat(count, shape.repeated)}});
  EXPECT_EQ(model.checker->check_all().size(), shape.findings_per_repeat * count);
  return model.checker->steps();
}

TEST(Growth, TenTimesTheModelTakesAtMostTwelveTimesTheSteps) {
  for (const Shape& shape : kShapes) {
    SCOPED_TRACE(shape.name);
    const uint64_t small = steps_to_check(shape, 300);
    const uint64_t large = steps_to_check(shape, 3000);
    EXPECT_LE(large, 12 * small);
    EXPECT_GE(large, 5 * small);
  }
}

TEST(Growth, ALongChainNeedsNoDeepStack) {
  constexpr int kLength = 50000;
  CheckedModel model(
      {{"__config__", repeat(kLength, "v{0} = v{1}\n") +
                          fmt::format("v{} = 1\nstd::upper(v0)\n", kLength) + "if false:\n" +
                          repeat(kLength, "elif false:\n") + "end\n"}});
  EXPECT_EQ(model.checker->check_all().size(), 1);
}

uint64_t steps_after_edit(int files) {
  Texts texts = {
      {"m", "entity Base:\n string name\n int n\nend\nlimit = 1\n"},
      {"__config__", "import m\n" + repeat(files, "import m::f{0}\n") +
                         "entity A extends m::Base:\nend\nimplement A using std::none\n"
                         "A(n=m::limit)\nA(name=std::upper(\"a\"), n=A[n=1].name)\nindex A(n)\n"}};
  for (int i = 0; i < files; ++i) {
    texts[fmt::format("m::f{}", i)] =
        "entity E extends Base:\nend\nimplementation i for E:\n self.n = 1\nend\nimplement E using "
        "i\n";
  }
  CheckedModel model(texts);
  const Namespace* edited = &model.space();
  const size_t findings = model.checker->check(*edited).size();
  EXPECT_NE(findings, 0);
  const uint64_t before = model.checker->steps();
  model.checker->note_edit({&edited, 1}, model.front_end());
  EXPECT_EQ(model.checker->check(*edited).size(), findings);
  return model.checker->steps() - before;
}

TEST(Growth, AfterAnEditOneFileCostsTheSameInAnyProject) {
  const uint64_t steps = steps_after_edit(10);
  EXPECT_GT(steps, 0);
  EXPECT_EQ(steps_after_edit(1000), steps);
}

}  // namespace
}  // namespace floe
