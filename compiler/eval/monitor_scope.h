#pragma once

#include <string_view>

#include "compiler/eval/monitor.h"
#include "compiler/plan/program.h"

namespace floe {

// Tells a monitor, if there is one, of an activity that lasts as long as this object.
class MonitorScope {
 public:
  MonitorScope(Monitor* monitor, Monitor::Activity activity, const Program& program, Site site,
               std::string_view name = {})
      : monitor_(monitor), activity_(activity) {
    if (monitor_ != nullptr) [[unlikely]] {
      monitor_->enter(activity, name, program.span(site));
    }
  }
  MonitorScope(Monitor* monitor, Monitor::Activity activity, const Program& program,
               const Body* body)
      : monitor_(body == nullptr ? nullptr : monitor), activity_(activity) {
    if (monitor_ != nullptr) [[unlikely]] {
      monitor_->enter(activity, body->name, program.span(body->site));
    }
  }
  MonitorScope(const MonitorScope&) = delete;
  MonitorScope& operator=(const MonitorScope&) = delete;
  ~MonitorScope() {
    if (monitor_ != nullptr) [[unlikely]] {
      monitor_->leave(activity_);
    }
  }

 private:
  Monitor* monitor_;
  Monitor::Activity activity_;
};

}  // namespace floe
