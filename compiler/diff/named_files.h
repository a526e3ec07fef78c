#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "compiler/diff/wording.h"
#include "model/dump/stored_model.h"
#include "model/snapshot.h"
#include "model/value_arena.h"

namespace floe {

// Where the files lie that the values of a model name.
struct FilePlaces {
  // What stands before the path of each file in a scratch copy. Empty for a stored model.
  std::string prefix{};
  // How paths in the scratch copy are to be spelled, so that two equal copies have equal values.
  std::vector<std::pair<std::string, std::string>> respellings{};
  // Whether the path of a file gets the file's hash. A stored model would not have that.
  bool hashes_files = false;
  // When a stored model was written. What a file held then is unknown if it has been written since.
  std::optional<std::filesystem::file_time_type> stored_at{};
};

// Rewrites the model so that a file counts by its content, and not by where it lies. What
// `std::file` returns becomes the file's text. New values go into `values`. `stored` is the model's
// owner, if that is one.
// Returns whether the model names any file.
bool resolve_named_files(Snapshot& model, StoredModel* stored, Uploads& uploads,
                         const FilePlaces& places, ValueArena& values);

// Adds the content of each file that a secret names.
void resolve_named_secrets(std::vector<std::string>& secrets, const FilePlaces& places,
                           ValueArena& values);

}  // namespace floe
