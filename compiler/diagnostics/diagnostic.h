#pragma once

#include <cstdint>
#include <functional>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "compiler/diagnostics/fault.h"
#include "compiler/source/span.h"
#include "model/value.h"

namespace floe {

enum class Severity : uint8_t { kError, kWarning };

struct Note {
  std::string message;
  Span span;          // Shown as an excerpt if it is located.
  std::string label;  // Under the excerpt.
};

// What an exception of inmanta-core would tell a program of the fault. Values live as long as the
// compile's last attempt.
struct DiagnosticDetails {
  struct Write {
    Value instance;
    std::string attribute;
    Span statement;           // The assignment or constructor.
    bool is_inverse = false;  // That names the other end of the relation.
  };
  struct Match {
    std::vector<std::string_view> index;
    Value instance;
  };
  // An exception that Python code raised.
  struct Raised {
    uint32_t number;  // By which its host knows it.
    std::string category;
    std::string type;
    std::string message;
  };

  std::string name;   // The name of the variable, attribute, type or module.
  std::string space;  // In which a type was sought.
  Value subject;
  Value value;                     // The one that was refused.
  std::vector<std::string> types;  // The entities of a cycle, or those that a name may mean.
  std::vector<Write> writes;       // The writes that the error ended, the innermost first.
  std::vector<Match> matches;      // What each index holds under the keys of one constructor.
  Span location;                   // If inmanta-core blames another place than floe does.
  bool ends_call = false;          // It is a fault of a dataclass that a plugin returned.
  std::optional<Raised> raised;
};

// Messages are lower case, with no full stop and code in backticks. A fix goes in `help` alone.
struct Diagnostic {
  Severity severity = Severity::kError;
  Fault fault = Fault::kValue;
  std::string message;
  Span span;
  std::string label;
  std::vector<Note> notes;
  std::string help;
  uint64_t repeats = 0;  // How many more like it were folded into this one.
  // In place of `help`, where that takes a search. It runs only if the diagnostic is kept.
  std::function<std::string()> find_help;
  std::shared_ptr<DiagnosticDetails>
      shared_details;  // May be null. Change it only through details().

  static Diagnostic error(Fault fault, Span span, std::string message) {
    Diagnostic diagnostic;
    diagnostic.fault = fault;
    diagnostic.span = span;
    diagnostic.message = std::move(message);
    return diagnostic;
  }
  static Diagnostic warning(Fault fault, Span span, std::string message) {
    Diagnostic diagnostic = error(fault, span, std::move(message));
    diagnostic.severity = Severity::kWarning;
    return diagnostic;
  }

  Diagnostic& with_label(std::string text) {
    label = std::move(text);
    return *this;
  }
  Diagnostic& with_note(std::string text, Span where = {}, std::string where_label = {}) {
    notes.push_back({std::move(text), where, std::move(where_label)});
    return *this;
  }
  Diagnostic& with_help(std::string text) {
    help = std::move(text);
    return *this;
  }
  Diagnostic& with_search_for_help(std::function<std::string()> search) {
    find_help = std::move(search);
    return *this;
  }
  Diagnostic& about(std::string_view name, Value subject = {}, Value value = {}) {
    details().name = name;
    details().subject = subject;
    details().value = value;
    return *this;
  }
  DiagnosticDetails& details() {
    if (shared_details.use_count() != 1) {
      shared_details = std::make_shared<DiagnosticDetails>(shared_details ? *shared_details
                                                                          : DiagnosticDetails{});
    }
    return *shared_details;
  }

  // For a diagnostic that is kept as number `position`. Far down a list, help would only go unread.
  void settle_help(size_t position) {
    constexpr size_t kMostSearches = 200;
    if (const auto search = std::exchange(find_help, nullptr); search && position < kMostSearches) {
      help = search();
    }
  }
};

// Collects the diagnostics of a compile, in order.
class Diagnostics {
 public:
  // Each result is valid until the next diagnostic is added.
  Diagnostic& add(Diagnostic diagnostic) {
    diagnostic.settle_help(errors_);
    errors_ += diagnostic.severity == Severity::kError ? 1 : 0;
    return all_.emplace_back(std::move(diagnostic));
  }
  void add_all(std::span<const Diagnostic> found) {
    for (const Diagnostic& diagnostic : found) {
      add(diagnostic);
    }
  }
  Diagnostic& error(Fault fault, Span span, std::string message) {
    return add(Diagnostic::error(fault, span, std::move(message)));
  }
  Diagnostic& warning(Fault fault, Span span, std::string message) {
    return add(Diagnostic::warning(fault, span, std::move(message)));
  }
  Diagnostic& last() { return all_.back(); }

  [[nodiscard]] bool has_errors() const { return errors_ != 0; }
  [[nodiscard]] const std::vector<Diagnostic>& all() const { return all_; }

 private:
  std::vector<Diagnostic> all_;
  size_t errors_ = 0;
};

}  // namespace floe
