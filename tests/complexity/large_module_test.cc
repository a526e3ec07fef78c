// What loading and planning cost for a generated module of many files, of which little is used.

#include <absl/strings/str_replace.h>
#include <gtest/gtest.h>
#include <malloc.h>

#include <algorithm>
#include <atomic>
#include <cstdlib>
#include <filesystem>
#include <fstream>
#include <memory>
#include <new>
#include <set>
#include <string>

#include "compiler/driver/workspace.h"
#include "compiler/plan/program.h"
#include "compiler/project/parallel.h"

namespace {

std::atomic<uint64_t> allocations = 0;
std::atomic<uint64_t> allocated_bytes = 0;
std::atomic<uint64_t> live_bytes = 0;

}  // namespace

void* operator new(size_t bytes) {
  ++allocations;
  allocated_bytes += bytes;
  void* memory = std::malloc(bytes);
  if (memory == nullptr) throw std::bad_alloc();
  live_bytes += malloc_usable_size(memory);
  return memory;
}
void operator delete(void* memory) noexcept {
  live_bytes -= malloc_usable_size(memory);
  std::free(memory);
}
void operator delete(void* memory, size_t /*bytes*/) noexcept { operator delete(memory); }

namespace floe {
namespace {

namespace fs = std::filesystem;

// With a comment of this size in each, 200 files are enough text for several threads.
constexpr size_t kPadding = 16'000;

std::string file_name(size_t number) { return "device::part" + std::to_string(number); }

// Each file has an entity with a typedef, a relation, an index and an implementation.
ProjectRequest make_request(size_t files, size_t attributes, size_t padding = 0) {
  ProjectRequest request;
  request.imports_std = false;
  request.sources = {{"__config__", "import device"},
                     {"device", "entity Root:\nend\n"},
                     {"device::common_types", "typedef word as string matching self != ''\n"}};
  for (size_t number = 0; number < files; ++number) {
    request.sources["device"] += "import " + file_name(number) + "\n";
    std::string& text = request.sources[file_name(number)];
    text = "import device\nimport device::common_types\n";
    text += "typedef count as int matching self >= 0\nentity Part:\n  count key\n";
    for (size_t i = 0; i < attributes; ++i) {
      text += "  device::common_types::word? leaf" + std::to_string(i) + " = null\n";
    }
    text += "end\ndevice::Root.part" + std::to_string(number) + " [0:] -- Part.root [1]\n";
    text += "index Part(root, key)\nimplementation fill for Part:\n  self.leaf0 = 'a'\nend\n";
    text += "implement Part using fill\n#" + std::string(padding, '-') + "\n";
  }
  return request;
}

// The same project in a folder, for a caller that tolerates errors.
ProjectRequest save(const ProjectRequest& in_memory) {
  ProjectRequest request;
  request.path = fs::canonical(testing::TempDir()) / "floe-large-module";
  request.tolerates_errors = true;
  const fs::path module = request.path / "libs/device";
  fs::remove_all(request.path);
  fs::create_directories(module / "model");
  std::ofstream(request.path / "project.yml") << "name: test\nmodulepath: libs\n";
  std::ofstream(module / "module.yml") << "name: device\nversion: 1.0.0\nlicense: none\n";
  for (const auto& [space, text] : in_memory.sources) {
    std::ofstream(space == "__config__" ? request.path / "main.cf"
                  : space == "device"
                      ? module / "model/_init.cf"
                      : module / "model" / (space.substr(space.rfind(':') + 1) + ".cf"))
        << text;
  }
  return request;
}

struct FrontEnd {
  void run(const ProjectRequest& request) {
    diagnostics = {};
    project = nullptr;
    program = nullptr;
    project = workspace.load(request, {}, sources, diagnostics);
    program = project ? workspace.plan(*project, {}, std::nullopt, diagnostics) : nullptr;
  }

  // Each thread that parses has its own.
  [[nodiscard]] std::set<const Arena*> arenas() const {
    std::set<const Arena*> all;
    for (const Unit& unit : project->units) all.insert(unit.file->arena.get());
    return all;
  }

  [[nodiscard]] std::string places() const {
    std::string text;
    for (const Diagnostic& found : diagnostics.all()) text += sources.location(found.span) + " ";
    return text;
  }

  [[nodiscard]] size_t errors() const {
    return std::ranges::count(diagnostics.all(), Severity::kError, &Diagnostic::severity);
  }

  // On the heap of the whole test, and in its own arenas.
  [[nodiscard]] uint64_t bytes_held() const { return live_bytes + arena_bytes(); }
  [[nodiscard]] uint64_t arena_bytes() const {
    uint64_t bytes = program->constants.arena().bytes();
    for (const Arena* arena : arenas()) bytes += arena->bytes();
    return bytes;
  }

  Workspace workspace;
  SourceMap sources;
  Diagnostics diagnostics;
  std::shared_ptr<const Project> project;
  std::shared_ptr<const Program> program;
};

struct Cost {
  uint64_t allocations;
  uint64_t bytes;  // Freed ones too.
};

Cost cost_of(size_t files, size_t attributes) {
  const ProjectRequest request = make_request(files, attributes);
  const Cost before{allocations, allocated_bytes};
  FrontEnd front;
  front.run(request);
  Cost cost{allocations - before.allocations, allocated_bytes - before.bytes};
  EXPECT_EQ(front.places(), "");
  cost.bytes += front.arena_bytes();
  EXPECT_EQ(front.program->schema.layouts, 0);
  return cost;
}

TEST(LargeModule, AFileCostsTheSameAtAnySize) {
  for (const size_t files : {200, 2000}) {
    SCOPED_TRACE(files);
    const Cost cost = cost_of(files, 4);
    EXPECT_GE(cost.allocations / files, 10);
    EXPECT_LE(cost.allocations / files, 56);
    EXPECT_LE(cost.bytes / files, 11'000);
  }
}

TEST(LargeModule, AnAttributeNeedsNoAllocationOfItsOwn) {
  constexpr size_t kFiles = 200;
  constexpr size_t kAdded = 10;
  const Cost few = cost_of(kFiles, 2);
  const Cost many = cost_of(kFiles, 2 + kAdded);
  EXPECT_LE(many.allocations - few.allocations, kFiles * kAdded / 2);
  EXPECT_GE((many.bytes - few.bytes) / (kFiles * kAdded), sizeof(Attribute));
  EXPECT_LE((many.bytes - few.bytes) / (kFiles * kAdded), 370);
}

TEST(LargeModule, OnlyMuchTextIsParsedOnSeveralThreads) {
  FrontEnd small;
  small.run(make_request(200, 1));
  EXPECT_EQ(small.arenas().size(), 1);
  FrontEnd large;
  large.run(make_request(200, 1, kPadding));
  EXPECT_EQ(large.arenas().size(), std::min<size_t>(available_threads(), 3));
}

TEST(LargeModule, DiagnosticsComeInTheOrderOfTheImports) {
  for (const size_t padding : {size_t{0}, kPadding}) {
    ProjectRequest request = make_request(200, 1, padding);
    for (const size_t number : {0, 1, 2, 197, 199}) {
      request.sources[file_name(number)].insert(0, "x = $\n");
    }
    request.sources.erase(file_name(198));
    FrontEnd front;
    front.run(request);
    EXPECT_EQ(front.places(),
              "device/part0.cf:1:5 device/part1.cf:1:5 device/part2.cf:1:5 device/part197.cf:1:5 "
              "device.cf:201:8 device/part199.cf:1:5 ");
  }
}

TEST(LargeModule, AnErrorInAFileThatNothingUsesIsFound) {
  ProjectRequest request = make_request(200, 1, kPadding);
  request.sources[file_name(7)].insert(0, "implementation spare for Part:\n  Nothing()\nend\n");
  FrontEnd front;
  front.run(request);
  EXPECT_EQ(front.places(), "device/part7.cf:2:3 ");
}

TEST(LargeModule, TheSyntaxOfAnEditIsFreedAfterTheNext) {
  ProjectRequest request = make_request(10, 1);
  FrontEnd front;
  front.run(request);
  request.sources["__config__"] += "\nx = 1";
  front.run(request);
  const std::weak_ptr<const Arena> first_edit = front.project->units.front().file->arena;
  request.sources["__config__"] += "\ny = 2";
  front.run(request);
  EXPECT_TRUE(first_edit.expired());
  EXPECT_EQ(front.arenas().size(), 2);
}

// A suggestion allocates for each name that it compares, so allocations count that work too.
TEST(LargeModule, TenTimesTheErrorsCostAtMostTwelveTimesAsMuch) {
  for (const char* line : {"import device::gone#\n", "import gone#\n", "x# = device::gone#::A()\n",
                           "entity Kept#:\n  gone# a\nend\n", "entity Kept# extends Gone#:\nend\n",
                           "entity Kept#:\nend\nGone#()\n", "x# = ;\n"}) {
    const auto allocations_for = [&](size_t count) {
      ProjectRequest in_memory = make_request(count, 1);
      for (size_t i = 0; i < count; ++i) {
        in_memory.sources["device"] += absl::StrReplaceAll(line, {{"#", std::to_string(1000 + i)}});
      }
      const ProjectRequest request = save(in_memory);
      const uint64_t before = allocations;
      FrontEnd front;
      front.run(request);
      EXPECT_GE(front.errors(), std::min<size_t>(count, 20)) << line;
      return allocations - before;
    };
    EXPECT_LE(allocations_for(2000), 12 * allocations_for(200)) << line;
  }
}

// Types statements into one file of a saved project, as an editor would.
class Author {
 public:
  explicit Author(size_t files) : request_(save(make_request(files, 4))) {
    request_.disk_is_unchanged = true;
    edit(2);
  }

  // Every other text names no entity, and the rest have a syntax error.
  void edit(int times) {
    for (const int end = edits_ + times; edits_ < end; ++edits_) {
      const std::string number = std::to_string(edits_);
      request_.files.set_buffer(
          path_, edits_ % 2 == 0 ? text_ + "Gone" + number + "()" : text_ + "v" + number + " = a.");
      front.run(request_);
      ASSERT_EQ(front.errors(), 1);
    }
  }

  FrontEnd front;

 private:
  ProjectRequest request_;
  const fs::path path_ = request_.path / "libs/device/model/part0.cf";
  const std::string text_ = read_bytes(path_).value_or("");
  int edits_ = 0;
};

TEST(LargeModule, AnEditToAStatementAllocatesTheSameAtAnySize) {
  const auto allocations_for = [](size_t files) {
    Author author(files);
    const uint64_t parses = author.front.workspace.parses();
    const uint64_t before = allocations;
    author.edit(20);
    EXPECT_EQ(author.front.workspace.parses() - parses, 20);
    EXPECT_EQ(author.front.workspace.plans(), 1);
    return allocations - before;
  };
  EXPECT_LE(allocations_for(2000), allocations_for(20) * 11 / 10);
}

TEST(LargeModule, TenThousandEditsTakeNoMemory) {
  Author author(20);
  author.edit(100);
  const uint64_t before = author.front.bytes_held();
  author.edit(10'000);
  EXPECT_LE(author.front.bytes_held(), before + 1024);
}

}  // namespace
}  // namespace floe
