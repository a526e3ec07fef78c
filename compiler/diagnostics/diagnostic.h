#pragma once

#include <cstdint>
#include <string>
#include <utility>
#include <vector>

#include "compiler/source/span.h"

namespace floe {

enum class Severity : uint8_t { kError, kWarning };

// What kind of fault a diagnostic tells. Tools sort by it; people read the message.
enum class Fault : uint8_t {
  kProject,  // Files, modules and project.yml.
  kSyntax,
  kNotFound,   // A name, type, attribute, key or index entry.
  kDuplicate,  // Two definitions or instances that clash.
  kType,
  kValue,  // An operation that has no result for these values.
  kSetTwice,
  kEmpty,       // A read of an optional relation that has no member.
  kIncomplete,  // An attribute that nothing set, or a relation below its lower bound.
  kCycle,
  kFreezeOrder,
  kPlugin,
  kPluginException,  // A Python plugin refused its call.
  kLimit,
  kDeprecated,
  kShadowing,
};

struct Note {
  std::string message;
  Span span;          // Shown as an excerpt if it is located.
  std::string label;  // Under the excerpt.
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
};

// Collects the diagnostics of a compile, in order.
class Diagnostics {
 public:
  // Each result is valid until the next diagnostic is added.
  Diagnostic& add(Diagnostic diagnostic) {
    has_errors_ = has_errors_ || diagnostic.severity == Severity::kError;
    return all_.emplace_back(std::move(diagnostic));
  }
  Diagnostic& error(Fault fault, Span span, std::string message) {
    return add(Diagnostic::error(fault, span, std::move(message)));
  }
  Diagnostic& warning(Fault fault, Span span, std::string message) {
    return add(Diagnostic::warning(fault, span, std::move(message)));
  }
  Diagnostic& last() { return all_.back(); }

  [[nodiscard]] bool has_errors() const { return has_errors_; }
  [[nodiscard]] const std::vector<Diagnostic>& all() const { return all_; }

 private:
  std::vector<Diagnostic> all_;
  bool has_errors_ = false;
};

}  // namespace floe
