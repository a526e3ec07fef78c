#pragma once

#include <functional>
#include <string_view>

namespace floe {

// Takes a stream of text, a piece at a time. It throws if it cannot.
using Sink = std::function<void(std::string_view)>;

}  // namespace floe
