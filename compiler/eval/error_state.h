#pragma once

#include <absl/container/flat_hash_set.h>

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "compiler/diagnostics/diagnostic.h"
#include "compiler/eval/error_log.h"
#include "compiler/plan/program.h"
#include "compiler/runtime/frame.h"
#include "model/instance.h"
#include "model/limits.h"
#include "model/value_arena.h"
#include "scheduler/controls.h"

namespace floe {

// What went wrong in an attempt. An error is logged and gives a failed value, which stops only what
// depends on it.
class ErrorState {
 public:
  // All must outlive it.
  ErrorState(const Program& program, ValueArena& values, Controls scheduler);

  [[nodiscard]] Span span_of(const Node& node) const { return program_.span(node.site); }
  [[nodiscard]] Diagnostic error_at(const Node& node, Fault fault, std::string message) const;
  // As ErrorLog::add().
  void log(Diagnostic error, const Instance* subject);
  // For the value at `site`, which the running step could not write to `subject`.
  void log_rejection(Diagnostic error, Instance& subject, const Attribute& attribute, Site site);
  // Logs a warning or an error. One without a span is placed at the running step.
  void report(Diagnostic diagnostic);
  // Logs the error and abandons the node.
  Value fail(const Node& node, const eval::Frame& frame, Diagnostic error);
  // With the error at the node itself.
  Value fail(const Node& node, const eval::Frame& frame, Fault fault, std::string message) {
    return fail(node, frame, error_at(node, fault, std::move(message)));
  }
  // Notes that an error kept the node from acting. Gives the failed value.
  Value abandon(const Node& node);
  // The same for a write of the value at `site`. The running step's error is then that write's.
  void abandon(Instance& instance, const Field& written, Site site);
  // Keeps the running step's error from becoming that of a write.
  void close_error() { has_new_error_ = false; }
  void warn(Diagnostic warning) { warnings_.add(std::move(warning)); }
  void cut_short(const LimitExceeded& limit);

  // What is running, for when a limit strikes or a constraint fails.
  void enter(Site site, const Instance* self) {
    site_ = site;
    self_ = self;
    has_new_error_ = false;
  }
  void enter_constraint() { ++constraint_depth_; }
  void leave_constraint() { --constraint_depth_; }
  [[nodiscard]] uint32_t constraint_depth() const { return constraint_depth_; }

  // A list of this relation is being read as complete.
  void note_read(RelationId relation) {
    size_t& errors_then = errors_before_read_[static_cast<uint32_t>(relation)];
    errors_then = std::min(errors_then, errors_.size());
  }

  [[nodiscard]] ErrorLog& logged() { return errors_; }
  [[nodiscard]] const ErrorLog& logged() const { return errors_; }
  [[nodiscard]] const ErrorLog& warnings() const { return warnings_; }
  // No freeze order can mend the errors that came before the first freeze.
  [[nodiscard]] size_t errors_before_first_freeze() const { return errors_before_first_freeze_; }
  // How many errors there were when a list of the relation was first read as complete.
  [[nodiscard]] size_t errors_before_read(RelationId relation) const {
    return errors_before_read_[static_cast<uint32_t>(relation)];
  }
  // Set if a limit has cut the attempt short.
  [[nodiscard]] const std::optional<Diagnostic>& limit() const { return limit_; }
  // What an error kept from running, or from being written.
  [[nodiscard]] const absl::flat_hash_set<const Node*>& abandoned_nodes() const {
    return abandoned_nodes_;
  }
  [[nodiscard]] const absl::flat_hash_set<const Attribute*>& abandoned_writes() const {
    return abandoned_writes_;
  }

 private:
  void add(Diagnostic error, const ErrorLog::Origin& origin, const void* topic);

  const Program& program_;
  ValueArena& values_;
  Controls scheduler_;

  ErrorLog errors_;
  ErrorLog warnings_;
  size_t errors_before_first_freeze_ = 0;
  std::vector<size_t> errors_before_read_;
  std::optional<Diagnostic> limit_;
  absl::flat_hash_set<const Node*> abandoned_nodes_;
  absl::flat_hash_set<const Attribute*> abandoned_writes_;

  Site site_{};
  const Instance* self_ = nullptr;
  uint32_t constraint_depth_ = 0;
  bool has_new_error_ = false;  // The last error is the running step's.
};

}  // namespace floe
