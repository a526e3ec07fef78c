#pragma once

#include <vector>

#include "scheduler/freeze_order.h"
#include "scheduler/internal/attempt.h"
#include "scheduler/precedence.h"

namespace floe::scheduling {

// Rules under which a scheduler that does not learn freezes relations in the order of `valid`.
// `written_late` marks the nodes that earlier attempts froze too soon.
PolicySuggestion suggest_policy(const Attempt& valid, const std::vector<bool>& written_late,
                                const Precedence& given);

}  // namespace floe::scheduling
