// Runs the models in cases/*.md, whose lines say what they expect:
//
//   # revealed: TYPE   The value that the line assigns has this type.
//   # error: TEXT      An error starts on the line, and its message or its help has this text.
//   # warning: NAME    So does a warning of this name.
//
// No other line may have a finding. The first block of a page goes before each of the others. A
// line
// `-- NAME --` starts the file of another namespace.
//
// The compiler judges the expectations too: without its lines with errors a model must compile, and
// with any one of them it must not.

#include <absl/strings/str_join.h>
#include <absl/strings/str_split.h>
#include <gtest/gtest.h>

#include <algorithm>
#include <filesystem>
#include <fstream>
#include <ranges>
#include <set>
#include <string>
#include <vector>

#include "compiler/check/fixes.h"
#include "tests/compiler/check/checked_model.h"

namespace floe {
namespace {

namespace fs = std::filesystem;
using Lines = std::vector<std::string>;

struct Example {
  std::string title;
  Lines lines;  // Of the main file.
  Texts modules;

  // Of the lines with errors, it has only those that `keeps` allows.
  template <typename Keeps>
  [[nodiscard]] Texts texts(Keeps keeps) const {
    Texts all = modules;
    for (size_t i = 0; i < lines.size(); ++i) {
      const bool is_dropped = lines[i].find("# error: ") != std::string::npos && !keeps(i);
      all["__config__"] += is_dropped ? "\n" : lines[i] + "\n";
    }
    return all;
  }
  [[nodiscard]] Texts texts() const {
    return texts([](size_t /*line*/) { return true; });
  }
};

std::vector<Example> read_examples() {
  std::vector<Example> examples;
  const fs::directory_iterator folder("tests/compiler/check/cases");
  for (const fs::path& path : std::set<fs::path>(fs::begin(folder), fs::end(folder))) {
    std::ifstream page(path);
    std::optional<Example> prelude;
    std::string heading;
    for (std::string line; std::getline(page, line);) {
      if (line.starts_with('#')) heading = line;
      if (line != "```inmanta") continue;
      Example example = prelude.value_or(Example{});
      example.title = path.filename().native() + " " + heading;
      std::string* module = nullptr;
      while (std::getline(page, line) && line != "```") {
        if (line.starts_with("-- ")) {
          module = &example.modules[line.substr(3, line.size() - 6)];
        } else if (module != nullptr) {
          *module += line + "\n";
        } else {
          example.lines.push_back(line);
        }
      }
      if (!prelude) prelude = example;
      examples.push_back(example);
    }
  }
  return examples;
}

Lines expected(const std::string& line, const std::string& kind) {
  Lines found;
  for (const absl::string_view part : absl::StrSplit(line, "  # ")) {
    const std::string text(part);
    if (text.starts_with(kind + ": ")) found.push_back(text.substr(kind.size() + 2));
  }
  return found;
}

uint32_t line_of(const CheckedModel& model, Span span) {
  return model.compilation.sources().position(span.begin).line;
}

TEST(Expectations, TypesAreAsRevealed) {
  size_t revealed = 0;
  for (const Example& example : read_examples()) {
    SCOPED_TRACE(example.title);
    CheckedModel model(example.texts());
    std::vector<Lines> types(example.lines.size());
    for (const TypedNode* node : model.types->file(model.space())) {
      if (node->op != Op::kAssignVariable) continue;
      types[line_of(model, model.types->span(*node)) - 1].push_back(node->operand(0).type.name());
    }
    for (size_t i = 0; i < types.size(); ++i) {
      const Lines wanted = expected(example.lines[i], "revealed");
      if (wanted.empty()) continue;
      ++revealed;
      EXPECT_EQ(types[i], wanted) << example.lines[i];
    }
  }
  EXPECT_GE(revealed, 50);
}

TEST(Expectations, FindingsStandOnTheirLines) {
  for (const Example& example : read_examples()) {
    SCOPED_TRACE(example.title);
    CheckedModel model(example.texts());
    std::vector<Finding> findings = model.checker->check(model.space());
    EXPECT_EQ(model.checker->check_all().size(), findings.size());
    settle(findings, model.compilation.sources());
    std::vector<Lines> errors(example.lines.size());
    std::vector<Lines> warnings(example.lines.size());
    for (const auto& [lint, diagnostic, fix] : findings) {
      const size_t line = line_of(model, diagnostic.span) - 1;
      if (lint) {
        warnings.at(line).emplace_back(kLintNames[static_cast<size_t>(*lint)]);
      } else {
        errors.at(line).push_back(diagnostic.message + "; " + diagnostic.help);
      }
    }
    for (size_t i = 0; i < example.lines.size(); ++i) {
      const std::string& line = example.lines[i];
      EXPECT_EQ(warnings[i], expected(line, "warning")) << line;
      const auto has = [](const std::string& message, const std::string& part) {
        return message.find(part) != std::string::npos;
      };
      EXPECT_TRUE(std::ranges::equal(errors[i], expected(line, "error"), has))
          << line << "\nhas the errors: " << absl::StrJoin(errors[i], "\n");
    }
  }
}

TEST(Expectations, AnErrorFailsTheCompile) {
  size_t errors = 0;
  for (const Example& example : read_examples()) {
    SCOPED_TRACE(example.title);
    EXPECT_TRUE(compiles(example.texts([](size_t /*line*/) { return false; })));
    for (size_t i = 0; i < example.lines.size(); ++i) {
      if (expected(example.lines[i], "error").empty()) continue;
      ++errors;
      EXPECT_FALSE(compiles(example.texts([&](size_t line) { return line == i; })))
          << example.lines[i];
    }
  }
  EXPECT_GE(errors, 50);
}

Lines describe_types(CheckedModel& model, const Namespace& space) {
  Lines types;
  for (const TypedNode* node : model.types->file(space)) types.push_back(node->type.name());
  for (const Finding& finding : model.checker->check(space)) {
    types.push_back(finding.diagnostic.message + std::string(finding.name()));
  }
  return types;
}

TEST(Expectations, NoResultDependsOnTheOrderOfFilesOrOnAnEdit) {
  for (const Example& example : read_examples()) {
    SCOPED_TRACE(example.title);
    CheckedModel forward(example.texts());
    CheckedModel backward(example.texts());
    std::vector<Lines> results;
    for (const Namespace& space : forward.compilation.program().namespaces) {
      results.push_back(describe_types(forward, space));
    }
    for (const Namespace& space : std::views::reverse(backward.compilation.program().namespaces)) {
      EXPECT_EQ(describe_types(backward, space), results[space.number]) << space.name();
    }
    const Namespace* edited = &forward.space();
    forward.checker->note_edit({&edited, 1}, forward.front_end());
    EXPECT_EQ(describe_types(forward, *edited), results[edited->number]);
  }
}

}  // namespace
}  // namespace floe
