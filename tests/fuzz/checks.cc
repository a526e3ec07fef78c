#include "tests/fuzz/checks.h"

#include <cstdlib>
#include <filesystem>
#include <stdexcept>
#include <string>
#include <system_error>

#include "compiler/diagnostics/render.h"
#include "compiler/driver/compilation.h"
#include "compiler/plan/program.h"
#include "compiler/std/std_host.h"
#include "compiler/syntax/parser.h"
#include "model/dump/dump.h"

namespace floe::fuzz {
namespace {

namespace fs = std::filesystem;

constexpr Limits kSmallLimits = {.memory_mib = 16,
                                 .steps = 20'000,
                                 .depth = 100,
                                 .nesting = 50,
                                 .integer_bits = 4096,
                                 .regex_steps = 10'000};

void require(bool holds, const char* invariant) {
  if (!holds) throw std::logic_error(invariant);
}

class TemporaryFolder {
 public:
  TemporaryFolder() : path_(fs::temp_directory_path() / "floe-fuzz-XXXXXX") {
    require(mkdtemp(path_.data()) != nullptr, "a temporary folder can be made");
  }
  TemporaryFolder(const TemporaryFolder&) = delete;
  TemporaryFolder& operator=(const TemporaryFolder&) = delete;
  ~TemporaryFolder() {
    std::error_code ignored;
    fs::remove_all(path_, ignored);
  }

  [[nodiscard]] const std::string& path() const { return path_; }

 private:
  std::string path_;
};

void check_span(Span span, const SourceMap& sources) {
  require(span.begin <= span.end && sources.text(span).size() == span.end - span.begin,
          "a span lies in one file");
}

Verdict check_diagnostics(const Diagnostics& diagnostics, const SourceMap& sources) {
  for (const Diagnostic& diagnostic : diagnostics.all()) {
    require(!diagnostic.message.empty(), "a diagnostic has a message");
    check_span(diagnostic.span, sources);
    for (const Note& note : diagnostic.notes) check_span(note.span, sources);
    require(render(diagnostic, sources, Colour::kOff).find('\x1b') == std::string::npos,
            "a model's text cannot send escape codes to the terminal");
  }
  return diagnostics.has_errors() ? Verdict::kRejected : Verdict::kAccepted;
}

}  // namespace

Verdict check_parse(std::string_view bytes) {
  SourceMap sources;
  Diagnostics diagnostics;
  Arena arena;
  const SourceFile& source = *sources.add("main.cf", std::string(bytes));
  const ast::File file = parse(source, kSmallLimits.nesting, arena, diagnostics);
  const ast::File salvaged = salvage(source, kSmallLimits.nesting, arena);
  for (const ast::File& tree : {file, salvaged}) {
    for (const ast::ExpressionPtr expression : tree.expressions) {
      check_span(expression->span, sources);
    }
    for (const Span span : tree.broken) check_span(span, sources);
  }
  return check_diagnostics(diagnostics, sources);
}

Verdict check_compile(std::string_view bytes) {
  static const TemporaryFolder kProject;
  const auto std_host = make_std_host({});
  CompilationOptions options;
  options.project.path = kProject.path();
  options.project.sources["__config__"] = bytes;
  options.limits = kSmallLimits;
  options.max_restarts = 5;
  options.hosts = {std_host.get()};
  Compilation compilation;
  compilation.run(options);

  const Verdict verdict = check_diagnostics(compilation.diagnostics(), compilation.sources());
  require((compilation.model() != nullptr) == (verdict == Verdict::kAccepted),
          "a compile gives either a model or an error");
  if (compilation.model() != nullptr) write_dump(*compilation.model(), [](std::string_view) {});

  options.project.tolerates_errors = options.stops_after_plan = true;
  Compilation analysis;
  analysis.run(options);
  require(check_diagnostics(analysis.diagnostics(), analysis.sources()) == Verdict::kAccepted ||
              verdict == Verdict::kRejected,
          "tolerating errors adds none to a valid model");
  for (const Body& body : analysis.program().bodies) {
    require(body.root != nullptr, "where errors are tolerated, each body has a plan");
  }
  return verdict;
}

}  // namespace floe::fuzz
