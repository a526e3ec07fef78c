#pragma once

#include <cstddef>
#include <string_view>

#include "compiler/driver/compilation.h"
#include "compiler/why/history.h"
#include "compiler/why/question.h"
#include "model/dump/sink.h"

namespace floe {

// Tells the value of what was asked, and how it came about. `history` has watched the compilation.
// Of a longer chain of creators, the middle is left out.
void write_answer(std::string_view asked, const Topic& topic, const Compilation& compilation,
                  const History& history, size_t most_creators, const Sink& sink);

}  // namespace floe
