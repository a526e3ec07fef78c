#pragma once

#include <filesystem>
#include <memory>
#include <string>

#include "compiler/diff/wording.h"
#include "model/dump/readers.h"
#include "model/limits.h"

namespace floe {

// The document in a JSON file. Throws CommandError, with the line, if there is none.
Value read_json_file(const std::filesystem::path& path, ValueArena& values);

// A dump or an export.
struct ModelFile {
  Subject subject;
  std::unique_ptr<StoredModel> model;
};

// Throws CommandError if it is neither.
ModelFile read_model_file(const std::filesystem::path& path, const Limits& limits,
                          ExportDetail detail);

}  // namespace floe
