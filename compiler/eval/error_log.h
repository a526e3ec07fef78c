#pragma once

#include <absl/container/flat_hash_map.h>

#include <cstdint>
#include <tuple>
#include <vector>

#include "compiler/diagnostics/diagnostic.h"
#include "compiler/plan/program.h"
#include "model/instance.h"

namespace floe {

// The errors or warnings of one attempt. One statement often fails for thousands of instances, so
// repeats are only counted.
class ErrorLog {
 public:
  explicit ErrorLog(const Program& program) : program_(program) {}

  // `subject` is the instance that it is about, whose constructors it then shows. Diagnostics of
  // one kind and place are repeats, unless their `topic` differs.
  void add(Diagnostic diagnostic, const Instance* subject = nullptr, const void* topic = nullptr);

  [[nodiscard]] const std::vector<Diagnostic>& entries() const { return entries_; }
  [[nodiscard]] Diagnostic& last() { return entries_.back(); }
  [[nodiscard]] size_t size() const { return entries_.size(); }
  // With this many, a costly suggestion would only go unread.
  [[nodiscard]] bool is_long() const { return size() > 200; }

 private:
  void add_origin(Diagnostic& diagnostic, const Instance& subject) const;

  const Program& program_;
  std::vector<Diagnostic> entries_;
  absl::flat_hash_map<std::tuple<uint32_t, uint32_t, Fault, const void*>, size_t> positions_;
};

}  // namespace floe
