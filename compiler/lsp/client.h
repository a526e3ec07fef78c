#pragma once

#include "compiler/lsp/positions.h"

namespace floe::lsp {

// What the editor has said that it understands.
struct Client {
  Encoding encoding = Encoding::kUtf16;
  bool has_markdown_hover = false;
  bool has_related_information = false;
  bool has_label_offsets = false;
  bool has_nested_symbols = false;
  bool has_code_action_literals = false;
  bool has_versioned_edits = false;
  bool has_prepare_rename = false;
  bool can_watch_files = false;
};

}  // namespace floe::lsp
