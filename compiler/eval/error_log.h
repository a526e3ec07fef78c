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

  // The instances whose constructors a diagnostic shows.
  struct Origin {
    const Instance* subject = nullptr;  // What it is about.
    const Instance* context = nullptr;  // Whose implementation led to it, and so on upwards.
  };

  // Diagnostics of one kind and place are repeats, unless their `topic` differs. False for one.
  bool add(Diagnostic diagnostic, const Origin& origin, const void* topic);
  void add(Diagnostic diagnostic, const Instance* subject = nullptr, const void* topic = nullptr) {
    add(std::move(diagnostic), {subject, subject == nullptr ? nullptr : subject->creator}, topic);
  }

  [[nodiscard]] const std::vector<Diagnostic>& entries() const { return entries_; }
  [[nodiscard]] Diagnostic& last() { return entries_.back(); }
  [[nodiscard]] size_t size() const { return entries_.size(); }

 private:
  void add_origin(Diagnostic& diagnostic, const Origin& origin) const;

  const Program& program_;
  std::vector<Diagnostic> entries_;
  absl::flat_hash_map<std::tuple<uint32_t, uint32_t, Fault, const void*>, size_t> positions_;
};

}  // namespace floe
