#include "compiler/diff/check_order_command.h"

#include <fmt/core.h>

#include <cstdint>
#include <set>
#include <string>
#include <utility>
#include <vector>

#include "compiler/diagnostics/counted.h"
#include "compiler/diff/order_differences.h"
#include "compiler/driver/run.h"
#include "compiler/driver/scratch_project.h"
#include "compiler/system/exit_status.h"
#include "compiler/system/output_file.h"

namespace floe {
namespace {

// Compares shuffled compiles with the plain one, and keeps the first difference of each kind.
class OrderCheck {
 public:
  OrderCheck(const RunOptions& options, const Process& process) : scratch_(options, process) {
    plain_.compile();
    plain_.require_writable_model();
    findings_ = plain_.diagnostics();
  }

  int run(uint32_t seeds) {
    for (uint64_t seed = 1; seed <= seeds; ++seed) {
      try_seed(seed);
    }
    print_message(plain_.render(findings_));
    if (depends_on_order_) {
      print_output("The result depends on the order of evaluation.\n");
    } else if (plain_.model() != nullptr) {
      print_output(
          fmt::format("The result is the same under {}.\n", counted(seeds, "shuffled order")));
    }
    return depends_on_order_ || plain_.model() == nullptr ? kExitFault : kExitSuccess;
  }

 private:
  // Each compile starts from the same files. Only Python code writes any but the passwords.
  void compile_again(Run& run) {
    if (process_.python) scratch_.renew();
    run.compile();
  }

  [[nodiscard]] std::vector<Difference> differences_from(const Run& run) const {
    return find_differences(plain_.compilation(), run.compilation(), options_.shows_secrets);
  }

  void try_seed(uint64_t seed) {
    RunOptions options = options_;
    options.compilation.shuffle_seed = seed;
    Run shuffled(options, process_);
    compile_again(shuffled);
    shuffled.require_writable_model();
    if (plain_.model() != nullptr && shuffled.model() != nullptr) {
      compare_models(shuffled, seed);
    } else if (plain_.model() != shuffled.model() && seen_.insert("outcome").second) {
      report_outcome(shuffled, seed);
    }
  }

  void compare_models(const Run& shuffled, uint64_t seed) {
    std::vector<Difference> differences = differences_from(shuffled);
    std::erase_if(differences, [&](const Difference& found) { return seen_.contains(found.kind); });
    if (differences.empty()) {
      return;
    }
    report_unrepeatable();
    for (const Difference& difference : differences) {
      if (seen_.insert(difference.kind).second) {
        report(difference, seed);
      }
    }
  }

  // A clock or a random number makes two compiles differ in any order.
  void report_unrepeatable() {
    Run again(options_, process_);
    compile_again(again);
    if (again.model() == nullptr) {
      return;
    }
    for (const Difference& found : differences_from(again)) {
      if (seen_.insert(found.kind).second) {
        findings_.push_back(Diagnostic::warning(
            Fault::kFreezeOrder, found.span,
            found.subject + " changes from one compile to the next, so it is not compared"));
      }
    }
  }

  void report(const Difference& difference, uint64_t seed) {
    Diagnostic& error = add_error(difference.span, difference.subject + " depends on the order");
    error.with_note("without `--shuffle` it " + difference.left);
    error.with_note(fmt::format("with `--shuffle {}` it {}", seed, difference.right));
    error.repeats = difference.repeats;
    if (difference.is_order_alone) {
      error.with_note("only the order differs: it has the same items in another order");
    }
    if (const Attribute* relation = difference.source.relation) {
      for (const Span read : difference.source.reads) {
        error.with_note(
            fmt::format("it follows the order of `{}`, which is read here", relation->full_name()),
            read);
      }
      error.with_help("sort the members first, as with `std::key_sort`");
    }
  }

  void report_outcome(const Run& shuffled, uint64_t seed) {
    const bool fails = shuffled.model() == nullptr;
    add_error({}, "whether the model compiles depends on the order")
        .with_note(fmt::format("it {} without `--shuffle`, but {} with `--shuffle {}`",
                               fails ? "compiles" : "fails", fails ? "fails" : "compiles", seed));
    // Both compiles read the same files, so the spans of one hold in the other.
    for (const Diagnostic& diagnostic : shuffled.diagnostics()) {
      if (diagnostic.severity == Severity::kError) {
        findings_.push_back(diagnostic);
      }
    }
  }

  Diagnostic& add_error(Span span, std::string message) {
    depends_on_order_ = true;
    return findings_.emplace_back(Diagnostic::error(Fault::kFreezeOrder, span, std::move(message)));
  }

  ScratchProject scratch_;
  const RunOptions& options_ = scratch_.options();
  const Process& process_ = scratch_.process();
  Run plain_{options_, process_};
  std::vector<Diagnostic> findings_;
  std::set<std::string> seen_;
  bool depends_on_order_ = false;
};

}  // namespace

int check_order_command(const CheckOrderOptions& check, const RunOptions& options,
                        const Process& process) {
  return OrderCheck(options, process).run(check.seeds);
}

}  // namespace floe
