#pragma once

#include "compiler/diagnostics/render.h"
#include "compiler/diff/change_list.h"
#include "compiler/diff/entries.h"
#include "model/dump/sink.h"

// The outputs of `floe diff`. The left model is the old one. docs/diff.md has the formats.
namespace floe {

// The entries, then the counts by type and in all.
void write_text(Wording& wording, const ChangeList& list, Grouping grouping, Colour colour,
                const Sink& sink);

// The counts, then as many entries as fit in a comment on a pull request.
void write_markdown(Wording& wording, const ChangeList& list, Grouping grouping, const Sink& sink);

void write_json(Wording& wording, const ChangeList& list, const Sink& sink);

}  // namespace floe
