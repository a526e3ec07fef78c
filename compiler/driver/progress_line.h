#pragma once

#include <chrono>
#include <cstdint>
#include <optional>
#include <string>

#include "compiler/eval/monitor.h"
#include "compiler/system/signal_cleanup.h"

namespace floe {

// Shows how far a compile is once it has run for a second, if standard error is a terminal. The
// line is gone afterwards. With `logs_restarts`, each restart leaves a line of its own, on any
// standard error.
class ProgressLine {
 public:
  ProgressLine(bool is_wanted, bool logs_restarts);
  ProgressLine(const ProgressLine&) = delete;
  ProgressLine& operator=(const ProgressLine&) = delete;
  ~ProgressLine();

  void update(const Progress& progress);

 private:
  using Clock = std::chrono::steady_clock;

  bool is_enabled_;
  bool logs_restarts_;
  uint64_t logged_restarts_ = 0;
  Clock::time_point start_ = Clock::now();
  Clock::time_point next_draw_ = start_ + std::chrono::seconds(1);
  std::optional<SignalCleanup> erase_on_signal_;  // Set once the line is drawn.
};

}  // namespace floe
