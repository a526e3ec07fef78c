#include "compiler/driver/progress_line.h"

#include <fmt/core.h>
#include <sys/ioctl.h>
#include <unistd.h>

#include <string>
#include <utility>

#include "compiler/diagnostics/counted.h"
#include "compiler/diagnostics/terminal.h"
#include "compiler/diagnostics/terminal_text.h"
#include "compiler/system/output_file.h"

namespace floe {
namespace {

constexpr const char* kEraseLine = "\r\033[K";
constexpr std::chrono::milliseconds kDrawInterval(100);

// A line that wraps cannot be erased.
size_t usable_columns() {
  winsize size{};
  ioctl(STDERR_FILENO, TIOCGWINSZ, &size);
  return size.ws_col == 0 ? std::string::npos : size.ws_col - 1;
}

}  // namespace

ProgressLine::ProgressLine(bool is_wanted, bool logs_restarts)
    : is_enabled_(is_wanted && is_terminal(STDERR_FILENO)), logs_restarts_(logs_restarts) {}

ProgressLine::~ProgressLine() {
  if (erase_on_signal_) {
    print_message(kEraseLine);
  }
}

void ProgressLine::update(const Progress& progress) {
  const std::string cause = for_terminal(progress.restart_cause).text;
  if (logs_restarts_ && std::exchange(logged_restarts_, progress.restarts) != progress.restarts) {
    print_message(fmt::format("{}info: restart {}: {}\n", erase_on_signal_ ? kEraseLine : "",
                              progress.restarts, cause));
  }
  if (!is_enabled_ || Clock::now() < next_draw_) {
    return;
  }
  next_draw_ = Clock::now() + kDrawInterval;
  if (!erase_on_signal_) {
    erase_on_signal_.emplace(SignalCleanup::Action::kWriteToTerminal, kEraseLine);
  }
  const std::string line = fmt::format(
      "compiling for {:.1f} s: {}, {}, {}, {}{}{}",
      std::chrono::duration<double>(Clock::now() - start_).count(),
      counted(progress.statements, "statement"), counted(progress.instances, "instance"),
      counted(progress.freezes, "freeze"), counted(progress.restarts, "restart"),
      progress.restarts == 0 ? "" : ", as ", cause);
  // What a plugin logs meanwhile starts at the margin.
  print_message(kEraseLine + line.substr(0, usable_columns()) + "\r");
}

}  // namespace floe
