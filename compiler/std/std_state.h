#pragma once

#include <absl/container/flat_hash_map.h>
#include <absl/container/flat_hash_set.h>

#include <cstdint>
#include <functional>
#include <map>
#include <memory>
#include <optional>
#include <string>
#include <string_view>

#include "compiler/std/password_file.h"
#include "compiler/std/project_files.h"
#include "compiler/std/std_host.h"
#include "model/operations/regex.h"
#include "model/schema.h"

namespace floe::stdlib {

// What the plugins share during one compile, over all its attempts. It holds no values.
struct StdState {
  StdOptions options;
  bool declines_doubts = false;
  std::filesystem::path working_folder;
  ProjectFiles files;
  PasswordFile passwords;
  std::optional<int64_t> timestamp;
  std::map<std::string, std::unique_ptr<Regex>, std::less<>> regexes;  // By pattern.
  absl::flat_hash_map<std::string, const Entity*> entities;            // A cache, by name.
  // Where the deprecated calls begin that this attempt has warned of.
  absl::flat_hash_set<uint32_t> warned_calls;
};

}  // namespace floe::stdlib
