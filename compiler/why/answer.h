#pragma once

#include <string_view>

#include "compiler/driver/compilation.h"
#include "compiler/why/answer_format.h"
#include "compiler/why/history.h"
#include "compiler/why/masker.h"
#include "compiler/why/question.h"

namespace floe {

// Tells the value of what was asked, and how it came about. `history` has observed the compilation.
// Unless `is_whole`, a long chain of creators and a long flow are cut short.
void write_answer(std::string_view asked, const Topic& topic, const Compilation& compilation,
                  const History& history, bool is_whole, Masker& masker, AnswerFormat& format);

}  // namespace floe
