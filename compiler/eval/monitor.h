#pragma once

#include <cstdint>
#include <string_view>

#include "compiler/source/span.h"
#include "model/instance.h"
#include "scheduler/observer.h"

namespace floe {

struct Body;
struct Node;
namespace eval {
struct Frame;
}

// Observes a compile in detail, for profiles, traces and `floe why`. Without one, a compile pays a
// null check. Names are valid only during the call, and instances until the next attempt.
class Monitor {
 public:
  enum class Activity : uint8_t {
    kPhase,           // "parse", "plan", "evaluate" (once an attempt) or "check".
    kImplementation,  // Running or resuming its statements. The name is full, or a namespace's.
    kStatement,       // Running or resuming one. It has a span but no name.
    kPlugin,
  };

  virtual ~Monitor() = default;

  // These nest, except that a limit ends an attempt without leaving what it had entered.
  virtual void enter(Activity activity, std::string_view name, Span span) = 0;
  virtual void leave(Activity activity) = 0;
  virtual void on_instance(const Instance& instance) = 0;
  // `read` is what needed the list complete, and `implementation` is where that stands. Both are
  // empty for a list that no read needed complete.
  virtual void on_freeze(const FreezeEvent& event, const Attribute& relation, Span read,
                         std::string_view implementation) = 0;
  // A frame that is given to these three is used again, unless the monitor retains it.
  // A write that was accepted. The value may be a list of members.
  virtual void on_write(Instance& /*instance*/, const Attribute& /*attribute*/, Value /*value*/,
                        Site /*site*/, eval::Frame& /*frame*/) {}
  // The first assignment to a variable.
  virtual void on_assign(const Node& /*assignment*/, Value /*value*/, eval::Frame& /*frame*/) {}
  // A loop or a comprehension has opened the frame for an item.
  virtual void on_item(const Node& /*loop*/, eval::Frame& /*frame*/) {}
  // The condition of an `implement` has started the implementation.
  virtual void on_selected(const Instance& /*instance*/, const Body& /*implementation*/,
                           const Body& /*selection*/) {}
};

// How far a compile is.
struct Progress {
  uint64_t statements = 0;  // Over all attempts.
  uint64_t instances = 0;   // In this attempt.
  uint64_t freezes = 0;
  uint64_t restarts = 0;           // With the search attempts.
  std::string_view restart_cause;  // The cause of the last restart.
  bool has_deferred_output = false;
};

}  // namespace floe
