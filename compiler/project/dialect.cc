#include "compiler/project/dialect.h"

#include <absl/strings/match.h>
#include <absl/strings/str_cat.h>

#include <algorithm>
#include <array>
#include <boost/crc.hpp>
#include <charconv>
#include <optional>
#include <string>

#include "compiler/project/file_reader.h"
#include "compiler/project/python_code.h"

namespace floe {
namespace {

namespace fs = std::filesystem;

constexpr int kOldestCore = 18;
constexpr int kNewestCore = 20;

// The CRC-32 of the Python files and the model of std 8.7.0 to 8.7.4, and of 8.7.5.
constexpr std::array<uint32_t, 2> kKnownStds = {0x37b43516, 0x6792154f};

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

}  // namespace

absl::StatusOr<Inheritance> find_inheritance(std::span<const fs::path> python_path) {
  const std::optional<std::string> release = core_release(python_path);
  int major = 0;
  if (release) {
    std::from_chars(release->data(), release->data() + release->size(), major);
    if (major < kOldestCore || major > kNewestCore) {
      return absl::FailedPreconditionError(absl::StrCat(
          "floe works with inmanta-core ", kOldestCore, ".0 to ", kNewestCore,
          ".x, but here it is at ", *release, "\nrun `pip install 'inmanta-core>=", kOldestCore,
          ",<", kNewestCore + 1, "'`"));
    }
  }
  // The new rule came with this method, also to older series.
  for (const fs::path& folder : python_path) {
    if (const absl::StatusOr<std::string> code = read_bytes(folder / "inmanta/ast/entity.py");
        code.ok()) {
      return absl::StrContains(*code, "get_all_parent_entities_sorted") ? Inheritance::kAncestry
                                                                        : Inheritance::kFirstParent;
    }
  }
  // Installed without its source. Every release of the newest series has the rule.
  return major == kNewestCore ? Inheritance::kAncestry : Inheritance::kFirstParent;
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
