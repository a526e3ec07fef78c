#include "compiler/project/python_code.h"

#include <algorithm>
#include <string>
#include <system_error>

namespace floe {
namespace {

namespace fs = std::filesystem;

constexpr size_t kNone = std::string_view::npos;

// The size of the string literal at the start of `text`, or npos if there is none.
size_t string_size(std::string_view text) {
  const size_t start = text.starts_with('r') || text.starts_with('u') ? 1 : 0;
  for (const std::string_view quote : {R"(""")", "'''", "\"", "'"}) {
    if (!text.substr(start).starts_with(quote)) continue;
    for (size_t i = start + quote.size(); i < text.size(); i += text[i] == '\\' ? 2 : 1) {
      if (text.substr(i).starts_with(quote)) return i + quote.size();
    }
    break;
  }
  return kNone;
}

// An installed module keeps these beside its code. A script in them is data.
bool is_data_folder(const fs::path& name) {
  return name == "model" || name == "files" || name == "templates";
}

}  // namespace

bool has_python_code(std::string_view source) {
  if (source.starts_with("\xEF\xBB\xBF")) source.remove_prefix(3);
  while (true) {
    const size_t start = source.find_first_not_of(" \t\f\r\n");
    if (start == kNone) return false;
    source.remove_prefix(start);
    const size_t size = source.starts_with('#')
                            ? std::min(source.find_first_of("\r\n"), source.size())
                            : string_size(source);
    if (size == kNone) return true;
    source.remove_prefix(size);
  }
}

std::vector<fs::path> python_files(const fs::path& package) {
  std::vector<fs::path> files;
  std::error_code error;
  for (fs::recursive_directory_iterator entry(package, error);
       entry != fs::recursive_directory_iterator(); entry.increment(error)) {
    const fs::path& path = entry->path();
    if (path.filename() == "__pycache__" ||
        (entry.depth() == 0 && is_data_folder(path.filename()))) {
      entry.disable_recursion_pending();
    } else if (path.extension() == ".py" || path.extension() == ".pyc" ||
               (entry->is_symlink(error) && is_folder(path))) {
      files.push_back(path);
    }
  }
  std::ranges::sort(files);
  return files;
}

bool package_has_python_code(const fs::path& package, const Files& files) {
  return std::ranges::any_of(python_files(package), [&](const fs::path& file) {
    return file.extension() != ".py" || has_python_code(files.read(file).value_or("unreadable"));
  });
}

}  // namespace floe
