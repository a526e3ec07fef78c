#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <string_view>

#include "compiler/diagnostics/diagnostic.h"
#include "compiler/syntax/parse_state.h"

namespace floe {

// Then the quotes pair up the wrong way round, and what is read as code is a docstring's text.
bool has_odd_triple_quotes(std::string_view text);

// Finds where the parse of a file can go on after an error, and keeps that error from causing
// others. The grammar ignores line ends and indentation, but people do not, so those are its guide.
class Recovery {
 public:
  explicit Recovery(ParseState& state) : state_(state) {}

  // Unless an earlier error has caused it. False if the rest of the file is given up.
  bool report(Diagnostic error);

  // Call it before each item at the top level. After an error, it skips to a line that looks like
  // the start of one, and may run into another error on the way.
  void find_next_item();

  // From an error to the next definition at the margin, nobody knows which blocks are open.
  [[nodiscard]] bool may_be_in_block() const { return lost_at_.has_value(); }

 private:
  [[nodiscard]] bool is_echo() const;
  void skip_rest_of_item();
  void parse_argument();
  void skip_to_definition_at_margin();

  ParseState& state_;
  size_t errors_ = 0;
  std::optional<uint32_t> lost_at_;  // The token that had no place.
  size_t items_since_error_ = 0;
};

}  // namespace floe
