#pragma once

#include <absl/container/flat_hash_map.h>

#include <cstdint>
#include <filesystem>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "compiler/module_code/parser_process.h"
#include "compiler/module_code/python_file.h"
#include "compiler/module_code/template_file.h"
#include "compiler/project/project.h"
#include "compiler/project/python_environment.h"
#include "compiler/system/files.h"

namespace floe {

// Reads the Python and the templates of modules with Python's and Jinja's own parsers, and runs
// none of it. It serves any number of checks, and parses a file again only if its bytes have
// changed. For one thread at a time.
class CodeReader {
 public:
  // It runs the environment's interpreter, or else `python3` from PATH, and imports the
  // environment's Jinja. So the user must have chosen the environment, and not a project's files.
  explicit CodeReader(const PythonEnvironment& environment) : parser_(environment) {}

  // Starts the parsers that the module will need, and does not wait for them.
  void prepare_for(const Module& module);

  // These give null if the file cannot be read. `name` is that by which Python imports it.
  std::shared_ptr<const PythonFile> read_python(const Files& files,
                                                const std::filesystem::path& path,
                                                std::string_view name);
  std::shared_ptr<const TemplateFile> read_template(const Files& files,
                                                    const std::filesystem::path& path);

  // Where the file may mean this entity, typedef or attribute. Empty if it cannot be parsed.
  std::optional<std::vector<Mention>> find_mentions(const PythonFile& file, std::string_view name);

  [[nodiscard]] uint64_t parses() const { return parses_; }

 private:
  template <typename File>
  using Cache = absl::flat_hash_map<std::string, std::shared_ptr<const File>>;

  template <typename File, typename Parse>
  std::shared_ptr<const File> read(Cache<File>& cache, const std::string& key, const Files& files,
                                   const std::filesystem::path& path, Parse parse);

  ParserProcess parser_;
  Cache<PythonFile> python_files_;
  Cache<TemplateFile> templates_;
  uint64_t parses_ = 0;
};

}  // namespace floe
