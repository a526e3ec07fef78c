#include "compiler/module_code/code_reader.h"

#include <absl/strings/ascii.h>
#include <fmt/core.h>

#include <algorithm>
#include <utility>

#include "compiler/module_code/answers.h"

namespace floe {
namespace {

namespace fs = std::filesystem;
using enum ParserProcess::Language;

// The minor versions of the oldest and of the newest Python that floe supports.
constexpr int kOldestPython = 13;
constexpr int kNewestPython = 14;

// A syntax tree takes about a hundred times the memory of its text.
constexpr size_t kMostBytes = size_t{8} << 20;

// A file's name can hold anything, but an argument of a request is one word.
std::string as_word(std::string_view text) {
  std::string word(text);
  std::ranges::replace_if(word, [](char byte) { return !absl::ascii_isgraph(byte); }, '_');
  return word;
}

}  // namespace

void CodeReader::prepare_for(const Module& module) {
  if (module.has_python) parser_.start(kPython);
  // The templates of an installed module are not checked.
  if (module.root != module.package && is_folder(module.root / "templates")) parser_.start(kJinja);
}

template <typename File, typename Parse>
std::shared_ptr<const File> CodeReader::read(Cache<File>& cache, const std::string& key,
                                             const Files& files, const fs::path& path,
                                             Parse parse) {
  absl::StatusOr<std::string> bytes = files.read(path);
  if (!bytes.ok()) {
    cache.erase(key);
    return nullptr;
  }
  std::shared_ptr<const File>& kept = cache[key];
  if (kept && kept->bytes == *bytes) return kept;
  auto file = std::make_shared<File>();
  file->path = path;
  file->bytes = *std::move(bytes);
  ++parses_;
  if (file->bytes.size() <= kMostBytes) read_answer(parse(file->bytes).value_or(""), *file);
  return kept = std::move(file);
}

std::shared_ptr<const PythonFile> CodeReader::read_python(const Files& files, const fs::path& path,
                                                          std::string_view name) {
  // Another interpreter than the compile's may be too old for the file's syntax.
  const std::string arguments =
      fmt::format("{}{} {}", as_word(name), path.stem() == "__init__" ? ".__init__" : "",
                  parser_.is_of_environment() ? kOldestPython : kNewestPython);
  return read(python_files_, arguments + path.native(), files, path, [&](std::string_view bytes) {
    return parser_.call(kPython, "read_python", bytes, arguments);
  });
}

std::shared_ptr<const TemplateFile> CodeReader::read_template(const Files& files,
                                                              const fs::path& path) {
  return read(templates_, path, files, path,
              [&](std::string_view bytes) { return parser_.call(kJinja, "read_template", bytes); });
}

std::optional<std::vector<Mention>> CodeReader::find_mentions(const PythonFile& file,
                                                              std::string_view name) {
  if (name.empty() || file.bytes.find(name) == std::string::npos) return std::vector<Mention>();
  if (!file.is_parsed) return std::nullopt;
  return read_mentions(
      parser_.call(kPython, "find_mentions", file.bytes, as_word(name)).value_or(""), file);
}

}  // namespace floe
