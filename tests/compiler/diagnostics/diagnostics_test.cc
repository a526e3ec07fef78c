#include <gtest/gtest.h>

#include <string>
#include <string_view>
#include <vector>

#include "compiler/diagnostics/encoding.h"
#include "compiler/diagnostics/render.h"
#include "compiler/diagnostics/suggest.h"
#include "compiler/diagnostics/terminal_text.h"
#include "compiler/source/source_map.h"

namespace floe {
namespace {

using namespace std::string_literals;

Span find(const SourceFile& file, std::string_view part) {
  const auto begin = static_cast<uint32_t>(file.base + file.text.find(part));
  return {begin, static_cast<uint32_t>(begin + part.size())};
}

// An error at the first `part` of `text`, as drawn after a first empty line.
std::string draw(const std::string& text, std::string_view part) {
  SourceMap sources;
  Diagnostic error = Diagnostic::error(Fault::kValue, find(*sources.add("a.cf", text), part), "no");
  return "\n" + render(error.with_label("here"), sources, Colour::kOff);
}

TEST(SourceMap, DropsAByteOrderMarkAndUnifiesLineEnds) {
  SourceMap sources;
  EXPECT_EQ(sources.add("a", "\xEF\xBB\xBFx\r\ny\rz\r\r\n\r")->text, "x\ny\nz\n\n\n");
}

TEST(SourceMap, TellsFilesApartEvenAtTheirEnds) {
  SourceMap sources;
  const SourceFile& first = *sources.add("first", "ab\ncd");
  const SourceFile& empty = *sources.add("empty", "");
  const SourceFile& last = *sources.add("last", "ef\n");
  EXPECT_EQ(sources.location(find(first, "d")), "first:2:2");
  EXPECT_EQ(sources.location({first.base + 5, first.base + 5}), "first:2:3");
  EXPECT_EQ(sources.location({empty.base, empty.base}), "empty:1:1");
  EXPECT_EQ(sources.location({last.base + 3, last.base + 3}), "last:2:1");
  EXPECT_EQ(sources.text(find(last, "f")), "f");
  EXPECT_EQ(sources.position(first.base + 2).line_text, "ab");
  EXPECT_EQ(sources.location({}), "<built-in>");
}

TEST(SourceMap, CountsColumnsInCharactersOnALongLine) {
  std::string text = "é\n";
  for (int i = 0; i < 1000; ++i) text += "€";
  SourceMap sources;
  const SourceFile& file = *sources.add("a", text);
  for (uint32_t i = 0; i <= 1000; ++i) {
    ASSERT_EQ(sources.position(file.base + 3 + (3 * i)).column, i + 1);
  }
}

TEST(SourceMap, HasNoRoomPastItsOffsets) {
  EXPECT_TRUE(SourceMap().has_room(uint64_t{1} << 31));
  EXPECT_FALSE(SourceMap().has_room(uint64_t{1} << 32));
}

TEST(Render, ShowsEveryPartWithOneGutter) {
  SourceMap sources;
  const SourceFile& file = *sources.add("a.cf", "x = 1" + std::string(10, '\n') + "x = 22");
  Diagnostic error = Diagnostic::error(Fault::kSetTwice, find(file, "1"), "set twice");
  error.with_label("to 1").with_note("and here", find(file, "22"), "to 22").with_note("no place");
  error.with_help("drop one").repeats = 4999;
  EXPECT_EQ(render(error, sources, Colour::kOff), R"(error: set twice
  --> a.cf:1:5
   |
 1 | x = 1
   |     ^ to 1
note: and here
  --> a.cf:11:5
   |
11 | x = 22
   |     ^^ to 22
note: no place
note: and 4,999 more like it
help: drop one
)");
}

TEST(Render, AlignsUnderTabsAndWideCharacters) {
  EXPECT_EQ(draw("\t\"日本\" + é", "é"), R"(
error: no
 --> a.cf:1:9
  |
1 |     "日本" + é
  |              ^ here
)");
}

TEST(Render, LeavesOutTheMiddleOfALongSpan) {
  EXPECT_EQ(draw("x = [\n  1,\n  2,\n  3,\n]\n", "[\n  1,\n  2,\n  3,\n]"), R"(
error: no
 --> a.cf:1:5
  |
1 | x = [
  |     ^
2 |   1,
  |   ^^
...
5 | ]
  | ^ here
)");
}

TEST(Render, CutsALongLineAroundTheSpan) {
  EXPECT_EQ(draw(std::string(5000, 'a') + "!" + std::string(5000, 'b'), "!"),
            "\nerror: no\n --> a.cf:1:5001\n  |\n1 | ..." + std::string(40, 'a') + "!" +
                std::string(99, 'b') + "...\n  | " + std::string(43, ' ') + "^ here\n");
}

TEST(Render, MarksAnEmptyFile) {
  EXPECT_EQ(draw("", ""), "\nerror: no\n --> a.cf:1:1\n  |\n1 |\n  | ^ here\n");
}

TEST(Render, ColoursOnlyOnRequest) {
  const Diagnostic warning = Diagnostic::warning(Fault::kValue, {}, "hm");
  EXPECT_EQ(render(warning, {}, Colour::kOff), "warning: hm\n");
  EXPECT_EQ(render(warning, {}, Colour::kOn), "\x1b[1;33mwarning\x1b[0m\x1b[1m: hm\x1b[0m\n");
}

TEST(Render, KeepsAUsersTextFromActing) {
  const Diagnostic error = Diagnostic::error(Fault::kValue, {}, "a\x1b[2J\nerror: b");
  EXPECT_EQ(render(error, {}, Colour::kOff), "error: a␛[2J\n       error: b\n");
  // A byte that is not UTF-8, and the control character CSI.
  EXPECT_EQ(for_terminal("\xFF\xC2\x9B").text, "��");
}

TEST(Encoding, SaysWhereAFileIsNotUtf8) {
  const auto complaint = [](const std::string& bytes) -> std::string {
    SourceMap sources;
    Diagnostics diagnostics;
    if (check_utf8(*sources.add("a", bytes), Fault::kSyntax, diagnostics)) return "";
    return sources.location(diagnostics.last().span) + " " + diagnostics.last().label;
  };
  EXPECT_EQ(complaint("é\n😀"), "");
  EXPECT_EQ(complaint("x\n# caf\xE9\n"), "a:2:6 byte 0xE9 starts no valid character");
  EXPECT_EQ(complaint("x\xF0\x9F"), "a:1:2 byte 0xF0 starts no valid character");
  EXPECT_EQ(complaint("\xFF\xFEx\0"s), "a:1:1 it starts with the byte order mark of UTF-16");
  EXPECT_EQ(complaint("\xFF\xFE\0\0"s), "a:1:1 it starts with the byte order mark of UTF-32");
  EXPECT_EQ(complaint("x\0=\0"s), "a:1:1 it looks like UTF-16");
}

TEST(Suggest, FindsTheNearestNameInAnyOrder) {
  using Names = std::vector<std::string_view>;
  EXPECT_EQ(did_you_mean("hots", Names{"port", "host"}), "did you mean `host`?");
  EXPECT_EQ(did_you_mean("HOST", Names{"host"}), "did you mean `host`?");
  EXPECT_EQ(did_you_mean("cat", Names{"hat", "bat"}), "did you mean `bat`?");
  EXPECT_EQ(did_you_mean("cat", Names{"bat", "hat"}), "did you mean `bat`?");
}

TEST(Suggest, StaysSilentIfNoneIsNear) {
  using Names = std::vector<std::string_view>;
  EXPECT_EQ(did_you_mean("x", Names{"y"}), "");
  EXPECT_EQ(did_you_mean("host", Names{"host", "file"}), "");
  EXPECT_EQ(did_you_mean("std::foo", Names{"std::len"}), "");
}

}  // namespace
}  // namespace floe
