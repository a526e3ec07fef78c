#pragma once

#include <cstdint>
#include <string>

#include "compiler/source/span.h"
#include "model/instance.h"
#include "model/value.h"

namespace floe {

// One reason why something ran, or one stop on the way of a value.
struct TrailStep {
  std::string lead;  // Such as "chosen by".
  Span span{};
  bool shows_span_alone = false;  // Rather than its whole line.
  // Without a span, it has a text or an instance, and perhaps a field of that.
  std::string text{};
  const Instance* instance = nullptr;
  const Field* field = nullptr;
  Value value{};       // The value of the expression at the span, if that is to be shown.
  uint32_t depth = 0;  // How many computations lie between it and what was asked.
};

}  // namespace floe
