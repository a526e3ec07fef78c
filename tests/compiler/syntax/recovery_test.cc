#include <gtest/gtest.h>

#include <algorithm>
#include <cstdlib>
#include <filesystem>
#include <fstream>
#include <iostream>
#include <iterator>
#include <optional>
#include <random>
#include <string>
#include <vector>

#include "compiler/syntax/lexer.h"
#include "compiler/syntax/parser.h"

namespace floe {
namespace {

namespace fs = std::filesystem;

using Lines = std::vector<uint32_t>;

Lines lines_of_errors(const std::string& text) {
  SourceMap sources;
  Diagnostics diagnostics;
  Arena arena;
  parse(*sources.add("", text), 100, arena, diagnostics);
  Lines lines;
  for (const Diagnostic& found : diagnostics.all()) {
    if (found.severity == Severity::kError)
      lines.push_back(sources.position(found.span.begin).line);
  }
  return lines;
}

TEST(Recovery, ReportsEachSlipOnce) {
  for (const auto& [text, lines] : std::vector<std::pair<std::string, Lines>>{
           {"a = = 1\nb = 2\nc = = 3\n", {1, 3}},
           {"A(\n  a=1\n  b=2,\n  c=3,\n)\nx = ;\n", {3, 6}},
           {"A(\n  a=;,\n  b={\n    'k': 1 1,\n  },\n  c=[d for d in e],\n)\n", {2, 4}},
           {"x = A(a=1\ny = 2\nz = ;\n", {2, 3}},
           {"if a\n  x = ;\nelif b:\n  y = 1\nelse:\n  z = ;\nend\n", {2, 6}},
           {"entity A:\n  int = 1\n  int[]? b\n  dict c = {}\n  int d = e\nend\n", {2, 5}},
           {"entity A:\n  int a\n\nimplement A using b\nx = ;\n", {4, 5}},
           {"for a b:\n  if c:\n  end\nend\nindex A(a)\nend\n", {1, 6}},
           {"x = 'a\nb, c'\ny = ;\n", {1, 3}},
           {"/* a\nb: c\n*/\ny = ;\n", {1, 4}},
           {"x = 'a\ny = 'b\n", {1, 2}},
           {"entity A:\n\"\"\"a\nend\nentity B:\n\"\"\"b, c\"\"\"\nend\nindex B\n", {5, 7}},
           {"entity A:\n\"\"\"It's a, b\n  and: c\nend\nindex B\n", {2, 5}},
       }) {
    EXPECT_EQ(lines_of_errors(text), lines) << text;
  }
}

TEST(Recovery, KeepsTheImportsAfterAnError) {
  SourceMap sources;
  Diagnostics diagnostics;
  const auto source = sources.add("", "import a.b\nimport c\n");
  Arena arena;
  const ast::File file = parse(*source, 100, arena, diagnostics);
  ASSERT_FALSE(file.imports.empty());
  EXPECT_EQ(file.imports[0].module.text, "c");
}

TEST(Recovery, GivesUpOnWhatIsNoModel) {
  std::string text;
  for (int i = 0; i < 100'000; ++i) text += "a ;\n";
  EXPECT_EQ(lines_of_errors(text).size(), 100);
}

// One token dropped, doubled, cut short or replaced.
struct Slip {
  size_t begin;
  size_t size;
  std::string text;

  [[nodiscard]] std::string in(std::string file) const { return file.replace(begin, size, text); }
};

class Typist {
 public:
  Typist(const std::string& text, std::mt19937& random) : text_(text), random_(random) {
    const SourceFile file("", text, 1);
    Lexer lexer(file);
    for (Token token = lexer.next(); token.kind != TokenKind::kEndOfFile; token = lexer.next()) {
      // A slip must not move the lines after it.
      if (token.text.find('\n') == std::string_view::npos) tokens_.push_back(token.span);
    }
  }

  // Some slips leave a valid file. This one does not.
  Slip next() {
    while (true) {
      const Span token = tokens_[random_() % tokens_.size()];
      const std::string word = text_.substr(token.begin - 1, token.end - token.begin);
      const std::vector<std::string> choices = {"", (word + " ").append(word), word.substr(1),
                                                std::string(1, ",.:;=()[]"[random_() % 9])};
      Slip slip{token.begin - 1, word.size(), choices[random_() % choices.size()]};
      if (!lines_of_errors(slip.in(text_)).empty()) return slip;
    }
  }

 private:
  const std::string& text_;
  std::mt19937& random_;
  std::vector<Span> tokens_;
};

// The project's own models, or those under FLOE_MODELS.
std::vector<std::string> real_files() {
  const char* folder = std::getenv("FLOE_MODELS");
  std::vector<std::string> files;
  for (const fs::path& path : fs::recursive_directory_iterator(folder != nullptr ? folder : ".")) {
    if (path.extension() != ".cf") continue;
    std::ifstream file(path);
    const std::string text(std::istreambuf_iterator<char>(file), {});
    if (std::ranges::count(text, '\n') >= 30 && lines_of_errors(text).empty())
      files.push_back(text);
  }
  std::ranges::sort(files);
  return files;
}

TEST(Recovery, FindsTwoSlipsInARealFileAndNothingElse) {
  constexpr int kTrials = 1000;
  const std::vector<std::string> files = real_files();
  ASSERT_GE(files.size(), 5);
  std::mt19937 random(1);
  int found_both = 0;
  int cascades = 0;
  for (int trial = 0; trial < kTrials;) {
    const std::string& text = files[random() % files.size()];
    Typist typist(text, random);
    const Slip first = typist.next();
    const Slip second = typist.next();
    const Lines expected = {lines_of_errors(first.in(text)).front(),
                            lines_of_errors(second.in(text)).front()};
    // They are independent if the first shows before the second is reached.
    const auto line_of_second = 1 + std::count(text.data(), text.data() + second.begin, '\n');
    if (expected[0] >= line_of_second || first.begin >= second.begin) continue;
    ++trial;
    const Lines found = lines_of_errors(first.in(second.in(text)));
    const auto is_found = [&](uint32_t line) { return std::ranges::count(found, line) != 0; };
    const auto hits = std::ranges::count_if(expected, is_found);
    found_both += hits == 2 ? 1 : 0;
    cascades += std::ssize(found) > 2 ? 1 : 0;
  }
  std::cout << "both found: " << found_both << ", with more: " << cascades << ", of " << kTrials
            << "\n";
  EXPECT_GE(found_both, kTrials * 9 / 10);
  EXPECT_LE(cascades, kTrials / 100);
}

}  // namespace
}  // namespace floe
