#pragma once

#include <span>
#include <string_view>

#include "compiler/diagnostics/diagnostic.h"
#include "compiler/plan/node.h"
#include "compiler/plan/program.h"
#include "model/limits.h"
#include "model/schema.h"

// The errors that can show both while a plan is made and while it runs.
namespace floe {

Diagnostic limit_error(const LimitExceeded& limit, Span span);
Diagnostic undefined_error(const UndefinedNode& node, Span span);
Diagnostic no_attribute_error(const Entity& entity, std::string_view name, Span span,
                              Fault fault = Fault::kNotFound);
Diagnostic no_index_error(const Entity& entity, std::span<const std::string_view> keys,
                          const Program& program, Site site);
Diagnostic missing_keys_error(const Entity& entity, std::span<const Field* const> keys, Span span);

}  // namespace floe
