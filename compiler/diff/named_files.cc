#include "compiler/diff/named_files.h"

#include <absl/strings/str_replace.h>
#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <fstream>
#include <string_view>
#include <system_error>

#include "compiler/system/files.h"
#include "model/compare/fingerprint.h"
#include "model/operations/unicode.h"

namespace floe {
namespace {

namespace fs = std::filesystem;
using Tag = Value::Tag;

constexpr std::string_view kFileMarker = "imp-module-source:file://";
constexpr size_t kShortestPath = sizeof("/floe-XXXXXX/");
constexpr uintmax_t kLargestText = 4 << 20;

bool is_file(const std::string& path) {
  std::error_code ignored;
  return fs::is_regular_file(path, ignored);
}

std::string describe_file(const std::string& path) {
  std::ifstream file(path);
  std::array<char, 1 << 16> block{};
  uint64_t hash = 0;
  uint64_t size = 0;
  while (file.read(block.data(), block.size()).gcount() > 0) {
    hash = derive_identity(hash, fingerprint({block.data(), static_cast<size_t>(file.gcount())}));
    size += file.gcount();
  }
  return fmt::format("(a file of {} bytes with the hash {:016x})", size, hash);
}

class Resolver {
 public:
  Resolver(const FilePlaces& places, ValueArena& values) : places_(places), values_(values) {}

  // A text that holds a path of the scratch copy has another hash on each side.
  void resolve(Uploads& uploads) {
    for (const auto& [hash, text] : std::exchange(uploads, {})) {
      std::string resolved = names_file(text) ? resolve(text) : text;
      const std::string name =
          resolved == text ? hash : fmt::format("{:016x}", fingerprint(resolved));
      if (name != hash) new_hashes_[hash] = name;
      uploads[name] = std::move(resolved);
    }
  }

  Value resolve(Value value) {
    if (value.weight() < kShortestPath) return value;
    if (value.weight() < kLightestCached) return resolve_anew(value);
    if (const auto known = resolved_.find(value.bits()); known != resolved_.end())
      return known->second;
    const Value resolved = resolve_anew(value);
    return resolved_[value.bits()] = resolved;
  }

  [[nodiscard]] bool has_found_file() const { return !texts_.empty(); }

 private:
  [[nodiscard]] bool names_file(std::string_view text) const {
    return text.find(kFileMarker) != std::string_view::npos ||
           (!places_.prefix.empty() && text.find(places_.prefix) != std::string_view::npos);
  }

  Value resolve_anew(Value value) {
    if (value.is(Tag::kList)) {
      std::vector<Value> items;
      for (const Value item : value.as_list()) items.push_back(resolve(item));
      return std::ranges::equal(items, value.as_list(), &Value::is_same) ? value
                                                                         : values_.list(items);
    }
    if (value.is(Tag::kDict)) return resolve_dict(value);
    const std::string_view text = value.as_string();
    if (!new_hashes_.empty()) {
      const auto hash = new_hashes_.find(absl::string_view(text.data(), text.size()));
      if (hash != new_hashes_.end()) return values_.string(hash->second);
    }
    if (!names_file(text)) return value;
    const auto [known, is_new] = texts_.try_emplace(std::string(text));
    if (is_new) known->second = values_.string(resolve(known->first));
    return known->second;
  }

  Value resolve_dict(Value dict) {
    std::vector<Dict::Entry> entries;
    bool is_same = true;
    for (const auto& [key, item] : dict.as_dict().entries()) {
      Value name = key;
      if (names_file(key.as_string())) {
        const std::string spelled = respell(key.as_string());
        if (dict.as_dict().find(spelled) == nullptr) name = values_.string(spelled);
      }
      entries.push_back({name, resolve(item)});
      is_same &= name.is_same(key) && entries.back().value.is_same(item);
    }
    return is_same ? dict : values_.dict(entries);
  }

  [[nodiscard]] std::string respell(std::string_view text) const {
    return absl::StrReplaceAll({text.data(), text.size()}, places_.respellings);
  }

  [[nodiscard]] std::string resolve(const std::string& text) const {
    if (places_.hashes_files && text.starts_with(places_.prefix) && is_file(text)) {
      return respell(text) + " " + describe_file(text);
    }
    std::string resolved;
    size_t done = 0;
    for (size_t at = 0; (at = text.find(kFileMarker, done)) != std::string::npos;) {
      const size_t begin = at + kFileMarker.size();
      const size_t end = end_of_path(text, begin);
      resolved += text.substr(done, at - done) + content(text.substr(begin, end - begin));
      done = end;
    }
    return respell(resolved + text.substr(done));
  }

  // A longer text may go on after the path, so the longest one that names a file counts.
  static size_t end_of_path(const std::string& text, size_t begin) {
    constexpr size_t kLongestPath = 4096;
    const size_t last = std::min({text.find('\n', begin), begin + kLongestPath, text.size()});
    for (size_t end = last; end > begin; --end) {
      if (is_file(text.substr(begin, end - begin))) return end;
    }
    return last;
  }

  [[nodiscard]] std::string content(const std::string& path) const {
    if (!is_file(path) || (places_.stored_at && fs::last_write_time(path) > *places_.stored_at)) {
      return std::string(kFileMarker) + path;
    }
    if (fs::file_size(path) <= kLargestText) {
      const absl::StatusOr<std::string> text = read_bytes(path.c_str());
      if (text.ok() && is_utf8(*text) && text->find('\0') == std::string::npos) return *text;
    }
    return describe_file(path);
  }

  const FilePlaces& places_;
  ValueArena& values_;
  absl::flat_hash_map<std::string, std::string> new_hashes_;
  absl::flat_hash_map<std::string, Value> texts_;  // Many values may name one file.
  absl::flat_hash_map<uint64_t, Value> resolved_;
};

}  // namespace

bool resolve_named_files(Snapshot& model, StoredModel* stored, Uploads& uploads,
                         const FilePlaces& places, ValueArena& values) {
  Resolver resolver(places, values);
  resolver.resolve(uploads);
  if (stored != nullptr) {
    stored->rewrite_objects(
        [&](std::string_view text) { return resolver.resolve(values.string(text)).as_string(); });
  }
  for (Instance* instance : model.instances) {
    for (const Field& field : instance->entity->fields) {
      Value& slot = instance->slot(field.slot);
      slot = resolver.resolve(slot);
    }
  }
  for (Snapshot::Variable& variable : model.namespaces.front().variables) {
    variable.value = resolver.resolve(variable.value);
  }
  return resolver.has_found_file();
}

void resolve_named_secrets(std::vector<std::string>& secrets, const FilePlaces& places,
                           ValueArena& values) {
  Resolver resolver(places, values);
  for (const std::string& secret : std::vector(secrets)) {
    if (secret.find(kFileMarker) == std::string::npos) continue;
    secrets.emplace_back(resolver.resolve(values.string(secret)).as_string());
  }
}

}  // namespace floe
