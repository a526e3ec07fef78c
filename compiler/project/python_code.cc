#include "compiler/project/python_code.h"

#include <algorithm>
#include <string>
#include <system_error>
#include <utility>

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

std::vector<fs::path> python_files(const fs::path& package, const Files& files) {
  std::vector<fs::path> found;
  for (std::vector<fs::path> folders = {package}; !folders.empty();) {
    const fs::path folder = std::move(folders.back());
    folders.pop_back();
    for (fs::path& path : files.sorted_entries(folder)) {
      if (path.filename() == "__pycache__" ||
          (folder == package && is_data_folder(path.filename()))) {
        continue;
      }
      if (files.is_folder(path)) {
        std::error_code error;
        (fs::is_symlink(path, error) ? found : folders).push_back(std::move(path));
      } else if (path.extension() == ".py" || path.extension() == ".pyc") {
        found.push_back(std::move(path));
      }
    }
  }
  std::ranges::sort(found);
  return found;
}

bool package_has_python_code(const fs::path& package, const Files& files) {
  return std::ranges::any_of(python_files(package, files), [&](const fs::path& file) {
    return file.extension() != ".py" || has_python_code(files.read(file).value_or("unreadable"));
  });
}

}  // namespace floe
