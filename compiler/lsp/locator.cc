#include "compiler/lsp/locator.h"

#include <algorithm>

#include "compiler/lsp/analysis.h"
#include "compiler/lsp/paths.h"

namespace floe::lsp {

uint32_t Locator::width_of_mark(const SourceFile& file) const {
  const Document* document = documents_.find(analysis_.path_of(file));
  return document != nullptr && document->text.starts_with(kByteOrderMark)
             ? width_of(kByteOrderMark, client_.encoding)
             : 0;
}

uint32_t Locator::offset(const SourceFile& file, const JsonView& position) const {
  LinePosition place = LinePosition::from(position);
  if (place.line == 0) place.character -= std::min(place.character, width_of_mark(file));
  return file.base + offset_at(file.text, place, client_.encoding);
}

LinePosition Locator::position(const SourceFile& file, uint32_t offset) const {
  const Position place = file.position(offset);
  const std::string_view before(place.line_text.begin(), file.text_from(offset).begin());
  // A line of ASCII needs no count, however long it is.
  const uint32_t width =
      before.size() == place.column - 1 ? before.size() : width_of(before, client_.encoding);
  return {place.line - 1, width + (place.line == 1 ? width_of_mark(file) : 0)};
}

Json Locator::range(const SourceFile& file, Span span) const {
  const uint32_t end = std::clamp<size_t>(span.end, span.begin, file.base + file.text.size());
  return range_json(position(file, span.begin), position(file, end));
}

Json Locator::range(Span span) const { return range(analysis_.file_of(span), span); }

Json Locator::location(Span span) const {
  const std::string path = span.is_located() ? analysis_.path_of(analysis_.file_of(span)) : "";
  if (path.empty()) return {};
  return Json::object({{"uri", documents_.uri_of(path)}, {"range", range(span)}});
}

Json Locator::location(const FilePlace& place, uint32_t bytes) const {
  if (place.file.empty()) return {};
  const std::string path = real_file(place.file);
  const SourceFile file(path, documents_.files().read(path).value_or(""), 1);
  const uint32_t begin = offset_of(place, file);
  return Json::object(
      {{"uri", documents_.uri_of(path)}, {"range", range(file, {begin, begin + bytes})}});
}

Json Locator::workspace_edit(const std::map<std::string, std::vector<Json>>& edits) const {
  Json by_uri = Json::object({});
  std::vector<Json> versioned;
  for (const auto& [path, in_file] : edits) {
    const std::string uri = documents_.uri_of(path);
    const Document* open = documents_.find(path);
    const Json document =
        Json::object({{"uri", uri}, {"version", open == nullptr ? Json() : open->version}});
    if (client_.has_versioned_edits) {
      versioned.push_back(Json::object({{"textDocument", document}, {"edits", in_file}}));
    } else {
      by_uri.add(uri, in_file);
    }
  }
  return client_.has_versioned_edits ? Json::object({{"documentChanges", versioned}})
                                     : Json::object({{"changes", by_uri}});
}

uint32_t offset_of(const FilePlace& place, const SourceFile& file) {
  const LinePosition position{std::max(place.line, 1U) - 1, place.column};
  return file.base + offset_at(file.text, position, Encoding::kUtf8);
}

}  // namespace floe::lsp
