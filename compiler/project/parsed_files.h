#pragma once

#include <absl/container/flat_hash_map.h>
#include <absl/status/statusor.h>

#include <cstdint>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "compiler/diagnostics/diagnostic.h"
#include "compiler/project/cancellation.h"
#include "compiler/source/source_map.h"
#include "compiler/syntax/ast.h"
#include "compiler/system/files.h"
#include "model/arena.h"

namespace floe {

// `sorted` are spans that do not overlap. The end of each counts as inside it.
bool starts_in_any(Span span, std::span<const Span> sorted);

// Once parsed it never changes, so compiles can share it.
struct ParsedFile {
  std::shared_ptr<const SourceFile> source;
  std::shared_ptr<const Arena> arena;  // Holds the syntax. Files may share one.
  ast::File syntax;
  std::vector<Diagnostic> diagnostics;

  // Whether the span starts in a statement or a definition that has a syntax error. Nothing else is
  // worth reporting there.
  [[nodiscard]] bool is_broken_at(Span span) const {
    return !syntax.broken.empty() && starts_in_any(span, syntax.broken);
  }
};

// Parses model files, and each again only once it has changed. A file that open() or from_text()
// gives has only its source until parse_opened() is called. So files get their offsets in the order
// of opening, on whichever thread they are parsed.
class ParsedFiles {
 public:
  using File = absl::StatusOr<std::shared_ptr<const ParsedFile>>;

  // Call it before each compile. The result is empty, and can include any file from here. If it
  // `salvages`, a file with a syntax error gets a whole tree, and else only its imports.
  SourceMap begin_compile(const Files& files, uint32_t max_nesting, bool salvages);
  // `path` is absolute, and `shown` is how messages name it. An error is the cause alone.
  File open(const std::string& path, const std::string& shown);
  // Whether open() would give that file, as far as can be told without reading it.
  [[nodiscard]] bool is_unchanged(const std::string& path, const ParsedFile& file) const;
  File from_text(const std::string& shown, std::string text);
  // It uses several threads if there is enough text. What a cancelled call leaves, the next parses.
  void parse_opened(const Cancellation& cancellation);

  // Files of different generations may have the same offsets.
  [[nodiscard]] uint64_t generation() const { return generation_; }
  [[nodiscard]] uint64_t parses() const { return parses_; }

 private:
  struct Entry {
    std::shared_ptr<const ParsedFile> file;
    // The last version from the disk. An undo or a closed buffer comes back to it.
    std::shared_ptr<const ParsedFile> saved;
    std::optional<Files::Stamp> stamp;
  };
  struct Unparsed {
    std::shared_ptr<ParsedFile> file;
    bool replaces_another = false;
  };

  [[nodiscard]] bool has_same_stamp(const Entry& entry, const std::string& path) const {
    return entry.stamp && entry.stamp == files_.stamp(path);
  }
  File update(Entry& entry, const std::string& shown, std::string text);

  Files files_;
  SourceMap offsets_;
  uint32_t max_nesting_ = 0;
  bool salvages_ = false;
  absl::flat_hash_map<std::string, Entry> entries_;  // By path, or by name if there is none.
  std::vector<Unparsed> unparsed_;
  std::vector<std::shared_ptr<Arena>> arenas_;  // Of this compile, by thread.
  size_t entries_after_sweep_ = 0;
  uint64_t generation_ = 0;
  uint64_t parses_ = 0;
};

}  // namespace floe
