#pragma once

#include <filesystem>
#include <memory>
#include <string>

#include "compiler/report/change_names.h"
#include "model/dump/readers.h"
#include "model/limits.h"

namespace floe {

// The document in a JSON file. Throws WrongCall, with the line, if there is none.
Value read_json_file(const std::filesystem::path& path, ValueArena& values);

// A dump or an export.
struct ModelFile {
  Subject subject;
  std::unique_ptr<StoredModel> model;
};

// Throws WrongCall if it is neither.
ModelFile read_model_file(const std::filesystem::path& path, const Limits& limits,
                          ExportDetail detail);

}  // namespace floe
