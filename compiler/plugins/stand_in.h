#pragma once

#include <string>
#include <utility>

#include "compiler/plugins/plugin.h"

namespace floe {

// Makes a Python plugin's name known where Python does not run. It declines every call.
class StandIn final : public Plugin {
 public:
  explicit StandIn(std::string full_name) : full_name_(std::move(full_name)) {}

  Value call(PluginCall& call) override {
    return call.decline("`" + full_name_ + "` is a Python plugin");
  }
  [[nodiscard]] bool has_effects() const override { return true; }

 private:
  std::string full_name_;
};

}  // namespace floe
