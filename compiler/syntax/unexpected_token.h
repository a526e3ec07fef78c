#pragma once

#include <string_view>

#include "compiler/diagnostics/diagnostic.h"
#include "compiler/source/source_map.h"
#include "compiler/syntax/token.h"

namespace floe {

// A token that the grammar has no place for, with its neighbours.
struct UnexpectedToken {
  const SourceFile& source;
  Token previous;  // Not located at the start of the file.
  Token found;
  Token next;
};

// Words the error, and recognises the habits that people bring from other languages. `opening` is
// the bracket or keyword that is still to be closed, if any.
Diagnostic explain_unexpected(const UnexpectedToken& place, std::string_view expected,
                              Span opening);

// For the path at `name`, which ends in lower case just before the token that was found.
Diagnostic explain_lower_case_entity(const UnexpectedToken& place, Span name);

}  // namespace floe
