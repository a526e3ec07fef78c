#pragma once

#include <cstdint>
#include <map>
#include <string>
#include <vector>

#include "compiler/lsp/client.h"
#include "compiler/lsp/documents.h"
#include "compiler/source/source_map.h"

namespace floe {
struct FilePlace;
}

namespace floe::lsp {

class Analysis;

// Converts between the spans of an analysis and the positions of the protocol.
class Locator {
 public:
  Locator(const Analysis& analysis, const Documents& documents, const Client& client)
      : analysis_(analysis), documents_(documents), client_(client) {}

  [[nodiscard]] uint32_t offset(const SourceFile& file, const JsonView& position) const;
  [[nodiscard]] LinePosition position(const SourceFile& file, uint32_t offset) const;
  [[nodiscard]] Json range(const SourceFile& file, Span span) const;
  [[nodiscard]] Json range(Span span) const;
  // Null for what is built in.
  [[nodiscard]] Json location(Span span) const;
  [[nodiscard]] Json location(const FilePlace& place, uint32_t bytes = 0) const;

  // A WorkspaceEdit, from the TextEdits of each path.
  [[nodiscard]] Json workspace_edit(const std::map<std::string, std::vector<Json>>& edits) const;

 private:
  // A source file has no byte order mark, but an editor's buffer may count one.
  [[nodiscard]] uint32_t width_of_mark(const SourceFile& file) const;

  const Analysis& analysis_;
  const Documents& documents_;
  const Client& client_;
};

// The offset of a place in Python code or in a template, of which `file` has the text.
uint32_t offset_of(const FilePlace& place, const SourceFile& file);

}  // namespace floe::lsp
