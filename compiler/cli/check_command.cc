#include "compiler/cli/check_command.h"

#include <fmt/core.h>

#include <algorithm>
#include <deque>
#include <iterator>
#include <limits>
#include <memory>
#include <set>
#include <tuple>
#include <vector>

#include "compiler/check/check.h"
#include "compiler/check/formats.h"
#include "compiler/cli/exit_status.h"
#include "compiler/cli/hand_over.h"
#include "compiler/cli/run.h"
#include "compiler/cli/terminal.h"
#include "compiler/diagnostics/masking.h"
#include "compiler/diagnostics/terminal_text.h"
#include "compiler/project/file_reader.h"
#include "compiler/report/diagnostics.h"
#include "compiler/system/output_file.h"

namespace floe {
namespace {

namespace fs = std::filesystem;

void apply_flags(const Options& options, std::vector<Finding>& findings) {
  const Warnings warnings = options.settings.warnings;
  std::erase_if(findings, [&](const Finding& finding) {
    return finding.lint && (warnings == Warnings::kIgnore ||
                            std::ranges::count(options.ignored_warnings, finding.name()) != 0);
  });
  for (Finding& finding : findings) {
    if (warnings == Warnings::kError) finding.diagnostic.severity = Severity::kError;
  }
}

// A project and a module inside it find the same.
void drop_repeats(std::vector<CheckResult>& results) {
  std::set<std::tuple<fs::path, uint32_t, std::string>> seen;
  for (CheckResult& result : results) {
    std::erase_if(result.findings, [&](const Finding& finding) {
      const Diagnostic& diagnostic = finding.diagnostic;
      if (!diagnostic.span.is_located()) return false;
      const SourceFile& file = *result.sources->position(diagnostic.span.begin).file;
      return !seen.emplace((result.root / file.path).lexically_normal(),
                           diagnostic.span.begin - file.base, diagnostic.message)
                  .second;
    });
  }
}

// Gives the secrets, which are all literals, since nothing has run.
Secrets mask_findings(std::vector<CheckResult>& results) {
  Secrets secrets;
  for (CheckResult& result : results) {
    std::vector<Diagnostic> diagnostics;
    std::ranges::transform(result.findings, std::back_inserter(diagnostics), &Finding::diagnostic);
    add_secret_literals(diagnostics, *result.sources, secrets);
    for (Finding& finding : result.findings) mask_secrets(finding.diagnostic, secrets);
  }
  return secrets;
}

void show(const CheckResult& result, bool is_one_of_several, const Secrets& secrets) {
  if (is_one_of_several && !result.findings.empty()) {
    const fs::path folder = result.root.lexically_proximate(fs::current_path());
    print_message(fmt::format("In `{}`:\n", for_terminal(folder.native()).text));
  }
  std::vector<Diagnostic> diagnostics;
  for (const Finding& finding : result.findings) {
    diagnostics.push_back(finding.diagnostic);
    if (finding.lint) diagnostics.back().message += fmt::format(" [{}]", finding.name());
  }
  print_message(render_all(diagnostics, *result.sources, message_colour(),
                           std::numeric_limits<size_t>::max(), secrets));
}

// Several files of one module are one check.
struct Target {
  Options options;
  fs::path root;
};

// A file in a project's subfolder uses that project's modules.
void enter_enclosing_project(ProjectRequest& request) {
  if (request.module || is_folder(request.path) || !is_present(request.path)) return;
  const fs::path file =
      fs::canonical(fs::absolute(request.path).parent_path()) / request.path.filename();
  for (fs::path folder = file; folder != folder.root_path();) {
    folder = folder.parent_path();
    if (!is_present(folder / kProjectFile)) continue;
    request.path = folder;
    request.main_file = file.lexically_relative(folder);
    return;
  }
}

std::deque<Target> find_targets(const Options& options) {
  std::deque<Target> targets;
  std::set<fs::path> main_files;
  for (const std::string& path :
       options.paths.empty() ? std::vector<std::string>{""} : options.paths) {
    Options own = options;
    own.compilation.project.path = path;
    own.compilation.project.module = find_module_folder(path);
    enter_enclosing_project(own.compilation.project);
    Project entrance;
    Diagnostics told_later;
    if (!find_entrance(own.compilation.project, entrance, told_later) ||
        main_files.insert(entrance.root / entrance.main_file).second) {
      targets.push_back({std::move(own), entrance.root});
    }
  }
  return targets;
}

}  // namespace

int check_command(const Options& options, const Process& process) {
  const std::deque<Target> targets = find_targets(options);
  CodeReader reader(
      process.python ? PythonEnvironment{process.python->interpreter, process.python->python_path}
                     : own_python_environment());
  auto runs = std::make_unique<std::deque<Run>>();
  std::vector<CheckResult> results;
  for (const Target& target : targets) {
    Run& run = runs->emplace_back(target.options, process);
    run.plan(reader);
    results.push_back({check(run.compilation()), &run.compilation().sources(), target.root});
    apply_flags(options, results.back().findings);
  }
  if (results.size() > 1) drop_repeats(results);
  const Secrets secrets = mask_findings(results);

  if (options.format == Format::kJson) write_findings_json(results, print_output);
  bool has_error = false;
  for (const CheckResult& result : results) {
    if (options.format == Format::kText) show(result, results.size() > 1, secrets);
    if (options.format == Format::kGithub) write_findings_for_github(result, print_output);
    for (const Finding& finding : result.findings) {
      has_error = has_error || finding.diagnostic.severity == Severity::kError;
    }
  }
  if (process.exits_afterwards) {
    std::ignore = runs.release();  // The system frees a program faster than its destructors do.
  }
  return has_error ? kExitFault : kExitSuccess;
}

}  // namespace floe
