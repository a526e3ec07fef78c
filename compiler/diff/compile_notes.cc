#include "compiler/diff/compile_notes.h"

#include <string>
#include <vector>

#include "compiler/diff/requirements.h"
#include "compiler/driver/secrets.h"
#include "compiler/scratch_copy/records.h"
#include "compiler/system/files.h"

namespace floe {

namespace fs = std::filesystem;

Imports find_imports(const Compilation& compilation) {
  Imports imports;
  if (compilation.project() == nullptr) return imports;
  for (const Module& module : compilation.project()->modules) {
    if (!module.root.empty()) imports[package_of_module(module.name)] = module.root;
  }
  return imports;
}

void write_compile_notes(const Compilation& compilation, const fs::path& folder) {
  std::vector<std::string> modules;
  for (const auto& [package, place] : find_imports(compilation)) {
    modules.insert(modules.end(), {package, place});
  }
  write_records(folder / "modules", modules);
  const Secrets secrets = find_secrets(compilation);
  write_records(folder / "secrets", {secrets.texts().begin(), secrets.texts().end()});
}

void read_compile_notes(const fs::path& folder, SideResult& result) {
  for (const char* file : {"modules", "libraries"}) {
    const std::vector<std::string> records = read_records(folder / file);
    for (size_t i = 0; i + 1 < records.size(); i += 2) result.imports[records[i]] = records[i + 1];
  }
  result.secrets = read_records(folder / "secrets");
  if (const fs::path file = folder / "uploads.json"; is_present(file)) {
    ValueArena values(without_limits());
    for (const auto& [hash, text] : read_json_file(file, values).as_dict().entries()) {
      result.uploads[std::string(hash.as_string())] = text.as_string();
    }
  }
}

}  // namespace floe
