#pragma once

#include <string_view>
#include <vector>

#include "compiler/eval/monitor.h"

namespace floe {

// Passes each event on to several monitors, which must outlive it.
class MonitorList final : public Monitor {
 public:
  void add(Monitor& monitor) { monitors_.push_back(&monitor); }
  [[nodiscard]] bool empty() const { return monitors_.empty(); }

  void enter(Activity activity, std::string_view name, Span span) override {
    for (Monitor* monitor : monitors_) {
      monitor->enter(activity, name, span);
    }
  }
  void leave(Activity activity) override {
    for (Monitor* monitor : monitors_) {
      monitor->leave(activity);
    }
  }
  void on_instance(const Instance& instance) override {
    for (Monitor* monitor : monitors_) {
      monitor->on_instance(instance);
    }
  }
  void on_freeze(const FreezeEvent& event, const Attribute& relation, Span read,
                 std::string_view implementation) override {
    for (Monitor* monitor : monitors_) {
      monitor->on_freeze(event, relation, read, implementation);
    }
  }

 private:
  std::vector<Monitor*> monitors_;
};

}  // namespace floe
