#pragma once

#include <optional>
#include <string_view>

#include "compiler/eval/reads.h"
#include "compiler/plan/node.h"
#include "compiler/plugins/plugin.h"
#include "compiler/runtime/frame.h"

namespace floe::eval {

// The scope of one call. A plugin may keep it, so its frame is never used again.
class FrameScope final : public CallScope {
 public:
  FrameScope(Reads& reads, Frames& frames, const CallNode& node, Frame& frame)
      : reads_(reads), globals_(frames.globals()), node_(node), frame_(frame) {
    frame.retain();
  }

  std::optional<Value> lookup(std::string_view name) override;
  [[nodiscard]] Instance* owner_of(std::string_view name) const override;

 private:
  std::optional<Value> read_variable(const Place& place);

  Reads& reads_;
  Frame& globals_;
  const CallNode& node_;
  Frame& frame_;
};

}  // namespace floe::eval
