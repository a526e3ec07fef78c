#pragma once

#include "model/dump/sink.h"
#include "model/snapshot.h"

namespace floe {

// Streams the model as JSON, with an instance a line, in the format of docs/command-line.md. The
// memory it takes does not grow with the model.
void write_dump(const Snapshot& model, const Sink& sink);

}  // namespace floe
