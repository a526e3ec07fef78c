#include "compiler/check/check_command.h"

#include <absl/container/flat_hash_set.h>
#include <fmt/core.h>

#include <algorithm>
#include <iterator>
#include <limits>
#include <memory>
#include <optional>
#include <set>
#include <span>
#include <string>
#include <tuple>
#include <vector>

#include "compiler/check/check_targets.h"
#include "compiler/check/checker.h"
#include "compiler/check/fix_files.h"
#include "compiler/check/fixes.h"
#include "compiler/check/formats.h"
#include "compiler/diagnostics/counted.h"
#include "compiler/diagnostics/masking.h"
#include "compiler/diagnostics/render_all.h"
#include "compiler/diagnostics/terminal.h"
#include "compiler/diagnostics/terminal_text.h"
#include "compiler/driver/run.h"
#include "compiler/module_code/stand_in_host.h"
#include "compiler/system/exit_status.h"
#include "compiler/system/output_file.h"

namespace floe {
namespace {

namespace fs = std::filesystem;

void apply_flags(Warnings warnings, std::span<const std::string> ignored,
                 std::vector<Finding>& findings) {
  std::erase_if(findings, [&](const Finding& finding) {
    return finding.lint &&
           (warnings == Warnings::kIgnore || std::ranges::count(ignored, finding.name()) != 0);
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
      const SourceFile& file = *result.sources.position(diagnostic.span.begin).file;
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
    add_secret_literals(diagnostics, result.sources, secrets);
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
  print_message(render_all(diagnostics, result.sources, message_colour(),
                           std::numeric_limits<size_t>::max(), secrets));
}

bool has_clash(const Diagnostics& diagnostics) {
  return std::ranges::count(diagnostics.all(), Fault::kDuplicate, &Diagnostic::fault) != 0;
}

// One load, with all that refers to it.
struct Analysis {
  Analysis(RunOptions request, const Process& process)
      : options(std::move(request)), run(options, process) {}

  RunOptions options;
  Run run;
  StandInHost* stand_ins = nullptr;  // The run owns it.
  std::optional<Checker> checker;
};

// Checks one target after another, and holds the program of only one.
class Checks {
 public:
  Checks(const CheckOptions& check, RunOptions options, const Process& process)
      : check_(check),
        options_(std::move(options)),
        process_(process),
        reader_(process.python_environment()) {
    if (process_.workspace == nullptr) process_.workspace = &workspace_;
  }

  std::vector<CheckResult> run(std::span<const CheckTarget> targets) {
    std::vector<CheckResult> results;
    own_files_.clear();
    for (const CheckTarget& target : targets) {
      plan(target);
      // Modules that no project imports together may define the same name.
      if (target.request.more_modules.empty() ||
          !has_clash(last_->run.compilation().diagnostics())) {
        results.push_back(check(target));
        continue;
      }
      for (const CheckTarget& module : split_modules(target)) {
        plan(module);
        results.push_back(check(module));
      }
    }
    if (results.size() > 1) drop_repeats(results);
    return results;
  }

  [[nodiscard]] size_t count_own_files() const { return own_files_.size(); }

 private:
  void plan(const CheckTarget& target) {
    last_ = nullptr;
    last_ = std::make_unique<Analysis>(options_, process_);
    ProjectRequest& request = last_->options.compilation.project;
    request = target.request;
    request.on_module = [this](const Module& module) { reader_.prepare_for(module); };
    auto stand_ins = std::make_unique<StandInHost>(reader_, last_->run.compilation());
    last_->stand_ins = stand_ins.get();
    last_->run.plan(std::move(stand_ins));
  }

  CheckResult check(const CheckTarget& target) {
    const Compilation& compilation = last_->run.compilation();
    Checker& checker = last_->checker.emplace(
        FrontEnd{*compilation.project(), compilation.program(), compilation.linkage(),
                 *last_->stand_ins->code(), compilation.diagnostics().all()});
    std::vector<Finding> findings = checker.check_all();
    apply_flags(options_.settings.warnings, check_.ignored_warnings, findings);
    settle(findings, compilation.sources());
    for (const Namespace& space : compilation.program().namespaces) {
      if (!checker.is_own(space)) continue;
      own_files_.insert(target.root.native() + "/" + space.unit.file->source->path);
    }
    SourceMap sources = findings.empty() ? SourceMap() : compilation.sources();
    return {std::move(findings), std::move(sources), target.root};
  }

  const CheckOptions& check_;
  RunOptions options_;
  Workspace workspace_;
  Process process_;
  CodeReader reader_;
  std::unique_ptr<Analysis> last_;
  absl::flat_hash_set<std::string> own_files_;
};

// One fix may bring another to light, so it checks again until there is none.
std::vector<CheckResult> check_and_fix(Checks& checks, std::span<const CheckTarget> targets) {
  constexpr int kMostRounds = 100;
  std::vector<CheckResult> results = checks.run(targets);
  std::set<fs::path> changed;
  size_t total = 0;
  for (int round = 0; round < kMostRounds; ++round) {
    const size_t fixes = fix_files(results, changed);
    if (fixes == 0) break;
    total += fixes;
    results = checks.run(targets);
  }
  if (total != 0) {
    print_message(fmt::format("Fixed {} in {}.\n", counted(total, "mistake"),
                              counted(changed.size(), "file")));
  }
  return results;
}

}  // namespace

int check_command(const CheckOptions& check, const RunOptions& options, const Process& process) {
  const std::vector<CheckTarget> targets =
      find_check_targets(check.paths, options.compilation.project);
  auto checks = std::make_unique<Checks>(check, options, process);
  std::vector<CheckResult> results =
      check.fixes ? check_and_fix(*checks, targets) : checks->run(targets);
  const Secrets secrets = mask_findings(results);

  if (check.format == Format::kJson) write_findings_json(results, print_output);
  size_t findings = 0;
  size_t fixes = 0;
  bool has_error = false;
  for (const CheckResult& result : results) {
    if (check.format == Format::kText) {
      show(result, results.size() > 1 || !targets.front().request.more_modules.empty(), secrets);
    }
    if (check.format == Format::kGithub) write_findings_for_github(result, print_output);
    for (const Finding& finding : result.findings) {
      ++findings;
      fixes += finding.fix && finding.fix->is_certain ? 1 : 0;
      has_error = has_error || finding.diagnostic.severity == Severity::kError;
    }
  }
  if (findings == 0) {
    print_message(
        fmt::format("No mistakes found in {}.\n", counted(checks->count_own_files(), "file")));
  } else if (fixes != 0 && check.format == Format::kText) {
    print_message(fmt::format("`floe check --fix` can fix {}.\n", counted(fixes, "mistake")));
  }
  if (process.exits_afterwards) {
    std::ignore = checks.release();  // The system frees a program faster than its destructors do.
  }
  return has_error ? kExitFault : kExitSuccess;
}

}  // namespace floe
