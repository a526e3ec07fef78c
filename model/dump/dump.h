#pragma once

#include <cstdint>

#include "model/dump/sink.h"
#include "model/snapshot.h"

namespace floe {

enum class Sharing : uint8_t {
  kWrittenOut,
  // A large value that is held twice is written once, in a list `shared`, and as `{"$shared": N}`
  // elsewhere. That is no stored format: it takes a model to another process of the same floe.
  kKept,
};

// Streams the model as JSON, with an instance a line, in the format of docs/command-line.md. The
// memory it takes does not grow with the model.
void write_dump(const Snapshot& model, const Sink& sink, Sharing sharing = Sharing::kWrittenOut);

}  // namespace floe
