#pragma once

#include <cstdint>
#include <map>
#include <string>
#include <string_view>
#include <vector>

#include "compiler/lsp/json.h"
#include "compiler/lsp/positions.h"
#include "compiler/system/files.h"

namespace floe::lsp {

// The path by which the server knows a document: see real_file(). For one that is no file, such as
// `untitled:1`, that is its URI.
std::string document_path(std::string_view uri);
inline bool is_file(std::string_view path) { return path.starts_with('/'); }
inline bool is_model(std::string_view path) { return !is_file(path) || path.ends_with(".cf"); }

// Under which Files has the document. For one that is no file, that is a path with nothing on disk.
std::string buffer_path(const std::string& path);

struct Document {
  std::string uri;  // As the editor spells it.
  int64_t version = 0;
  std::string text;
  uint64_t last_touch = 0;  // Higher for one that was opened or changed later.
};

// The folders and the documents that the editor has open.
class Documents {
 public:
  // Each takes the parameters of its notification, and gives the document's path. If it throws
  // RequestError, it has changed nothing.
  std::string open(const JsonView& params);
  std::string change(const JsonView& params, Encoding encoding);
  std::string close(const JsonView& params);

  void add_folder(std::string_view uri);
  void remove_folder(std::string_view uri);

  // Null if it is not open.
  [[nodiscard]] const Document* find(const std::string& path) const;
  // The paths of the open documents, the last touched first.
  [[nodiscard]] std::vector<std::string> paths() const;
  // Their real paths.
  [[nodiscard]] std::vector<std::string> folders() const;
  // The disk, with the documents over it.
  [[nodiscard]] const Files& files() const { return files_; }
  // As the editor would spell it, which may be through a link.
  [[nodiscard]] std::string uri_of(const std::string& path) const;

 private:
  void store(const std::string& path, Document document);

  std::map<std::string, Document> documents_;   // By path.
  std::map<std::string, std::string> folders_;  // The editor's spelling, by real path.
  Files files_;
  uint64_t touches_ = 0;
};

}  // namespace floe::lsp
