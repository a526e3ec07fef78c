#pragma once

#include <optional>
#include <string_view>

#include "compiler/eval/frame.h"
#include "compiler/plan/node.h"
#include "compiler/plugins/plugin.h"

namespace floe::eval {

struct Machine;

// A plugin's read of an attribute. `site` is its call, if it has one.
Value read_for_plugin(Machine& machine, Instance& instance, const Field& field, Site site);

// The scope of one call. A plugin may keep it, so its frame is never used again.
class FrameScope final : public CallScope {
 public:
  FrameScope(Machine& machine, const CallNode& node, Frame& frame)
      : machine_(machine), node_(node), frame_(frame) {
    frame.retain();
  }

  std::optional<Value> lookup(std::string_view name) override;
  [[nodiscard]] Instance* owner_of(std::string_view name) const override;

 private:
  std::optional<Value> read_variable(const Place& place);

  Machine& machine_;
  const CallNode& node_;
  Frame& frame_;
};

}  // namespace floe::eval
