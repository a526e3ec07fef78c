#include "compiler/project/dialect.h"

#include <absl/strings/match.h>
#include <absl/strings/str_cat.h>

#include <algorithm>
#include <boost/crc.hpp>
#include <charconv>
#include <optional>
#include <string>

#include "compiler/project/file_reader.h"
#include "compiler/project/known_releases.h"
#include "compiler/project/python_code.h"

namespace floe {
namespace {

namespace fs = std::filesystem;

std::optional<std::string> core_release(std::span<const fs::path> python_path) {
  const auto is_record = [](std::string_view name) {
    return name.starts_with("inmanta_core-") && name.ends_with(".dist-info");
  };
  for (const fs::path& folder : python_path) {
    constexpr std::string_view kStart = "__version__ = ";
    const std::string code = read_bytes(folder / "inmanta/__init__.py").value_or("");
    if (const size_t found = code.find(kStart); found != std::string::npos) {
      const size_t first = std::min(found + kStart.size() + 1, code.size());
      return code.substr(first, code.find_first_of("\"'", first) - first);
    }
    // An editable install has its code elsewhere.
    if (const std::vector<std::string> records = names_in(folder, is_record); !records.empty()) {
      return fs::path(records.front().substr(records.front().find('-') + 1)).stem();
    }
  }
  return std::nullopt;
}

int series_of(std::string_view release) {
  int major = 0;
  std::from_chars(release.data(), release.data() + release.size(), major);
  return major;
}

}  // namespace

absl::Status check_release(std::span<const fs::path> python_path) {
  const std::optional<std::string> release = core_release(python_path);
  if (!release || (series_of(*release) >= kOldestCore && series_of(*release) <= kNewestCore)) {
    return absl::OkStatus();
  }
  return absl::FailedPreconditionError(absl::StrCat(
      "floe works with inmanta-core ", kOldestCore, ".0 to ", kNewestCore, ".x, but here it is at ",
      *release, "\nrun `pip install 'inmanta-core>=", kOldestCore, ",<", kNewestCore + 1, "'`"));
}

Inheritance find_inheritance(std::span<const fs::path> python_path) {
  // The new rule came with this method, also to older series.
  for (const fs::path& folder : python_path) {
    if (const absl::StatusOr<std::string> code = read_bytes(folder / "inmanta/ast/entity.py");
        code.ok()) {
      return absl::StrContains(*code, "get_all_parent_entities_sorted") ? Inheritance::kAncestry
                                                                        : Inheritance::kFirstParent;
    }
  }
  // Installed without its source. Every release from this series on has the rule.
  constexpr int kFirstWithAncestry = 20;
  return series_of(core_release(python_path).value_or("")) >= kFirstWithAncestry
             ? Inheritance::kAncestry
             : Inheritance::kFirstParent;
}

Dialect::Std identify_std(const fs::path& root, const fs::path& package) {
  boost::crc_32_type checksum;
  const auto add = [&](const fs::path& file) {
    const std::string bytes = read_bytes(file).value_or("");
    checksum.process_bytes(bytes.data(), bytes.size());
  };
  for (const fs::path& file : python_files(package)) add(file);
  add(root / "model/_init.cf");
  return std::ranges::count(kKnownStds, checksum.checksum()) != 0 ? Dialect::Std::kKnown
                                                                  : Dialect::Std::kOther;
}

}  // namespace floe
