#include "compiler/lsp/documents.h"

#include <absl/strings/str_replace.h>
#include <fmt/core.h>

#include <algorithm>
#include <functional>
#include <utility>

#include "compiler/lsp/paths.h"

namespace floe::lsp {

std::string document_path(std::string_view uri) {
  if (const auto path = path_of_uri(uri)) return real_file(*path);
  if (is_file(uri) || uri.find(':') == std::string_view::npos) {
    throw RequestError(RequestError::kInvalidParams, fmt::format("`{}` is no URI", uri));
  }
  return std::string(uri);
}

std::string buffer_path(const std::string& path) {
  return is_file(path) ? path : "/dev/null/" + absl::StrReplaceAll(path, {{"/", "%2F"}});
}

std::string Documents::open(const JsonView& params) {
  const JsonView item = params["textDocument"];
  std::string path = document_path(item["uri"].string());
  store(path, {std::string(item["uri"].string()), item["version"].integer(),
               std::string(item["text"].string())});
  return path;
}

std::string Documents::change(const JsonView& params, Encoding encoding) {
  const JsonView item = params["textDocument"];
  std::string path = document_path(item["uri"].string());
  const Document* known = find(path);
  if (known == nullptr) {
    throw RequestError(RequestError::kInvalidParams, fmt::format("`{}` is not open", path));
  }
  Document document = *known;
  document.version = item["version"].integer();
  for (const JsonView& change : params["contentChanges"].items()) {
    const JsonView range = change["range"];
    const auto offset = [&](std::string_view side) {
      return offset_at(document.text, LinePosition::from(range[side]), encoding);
    };
    const size_t start = range.is_null() ? 0 : offset("start");
    const size_t end = range.is_null() ? document.text.size() : std::max(start, offset("end"));
    document.text.replace(start, end - start, change["text"].string());
  }
  store(path, std::move(document));
  return path;
}

std::string Documents::close(const JsonView& params) {
  std::string path = document_path(params["textDocument"]["uri"].string());
  documents_.erase(path);
  files_.drop_buffer(buffer_path(path));
  return path;
}

void Documents::store(const std::string& path, Document document) {
  files_.set_buffer(buffer_path(path), document.text);
  document.last_touch = ++touches_;
  documents_[path] = std::move(document);
}

void Documents::add_folder(std::string_view uri) {
  if (const auto path = path_of_uri(uri)) {
    folders_[real_folder(*path)] = path->has_filename() ? *path : path->parent_path();
  }
}

void Documents::remove_folder(std::string_view uri) {
  if (const auto path = path_of_uri(uri)) folders_.erase(real_folder(*path));
}

const Document* Documents::find(const std::string& path) const {
  const auto found = documents_.find(path);
  return found == documents_.end() ? nullptr : &found->second;
}

std::vector<std::string> Documents::paths() const {
  std::vector<std::string> paths;
  paths.reserve(documents_.size());
  for (const auto& [path, document] : documents_) paths.push_back(path);
  std::ranges::sort(paths, std::greater(),
                    [&](const std::string& path) { return find(path)->last_touch; });
  return paths;
}

std::vector<std::string> Documents::folders() const {
  std::vector<std::string> folders;
  folders.reserve(folders_.size());
  for (const auto& [real, spelling] : folders_) folders.push_back(real);
  return folders;
}

std::string Documents::uri_of(const std::string& path) const {
  if (const Document* document = find(path)) return document->uri;
  if (!is_file(path)) return path;
  for (const auto& [real, spelling] : folders_) {
    if (const auto rest = part_inside(real, path); rest && real != spelling) {
      return uri_of_path(spelling + std::string(*rest));
    }
  }
  return uri_of_path(path);
}

}  // namespace floe::lsp
