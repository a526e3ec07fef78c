#include "python/extension/reports.h"

#include <pybind11/stl.h>

#include <string>
#include <utility>

#include "compiler/project/file_reader.h"

namespace floe::python {
namespace {

// The span of a line in a file that is no model, such as a plugin's or a template. Not located if
// there is no such line.
Span span_of_line(const std::string& path, uint32_t line, Compilation& compilation) {
  Diagnostics unreadable;
  const SourceFile* file =
      FileReader(compilation.project()->root, compilation.sources(), unreadable).read(path);
  size_t begin = file == nullptr || line == 0 ? std::string::npos : 0;
  for (; line > 1 && begin != std::string::npos; --line) {
    begin = file->text.find('\n', begin);
    begin += begin == std::string::npos ? 0 : 1;
  }
  if (begin == std::string::npos) {
    return {};
  }
  const size_t end = std::min(file->text.find('\n', begin), file->text.size());
  begin = std::min(file->text.find_first_not_of(" \t", begin), end);
  return {static_cast<uint32_t>(file->base + begin), static_cast<uint32_t>(file->base + end)};
}

Span span_of(const py::object& place, Compilation& compilation) {
  if (place.is_none()) {
    return {};
  }
  const py::tuple pair = place;
  const auto second = pair[1].cast<uint32_t>();
  return py::isinstance<py::bytes>(pair[0])
             ? span_of_line(pair[0].cast<std::string>(), second, compilation)
             : Span{pair[0].cast<uint32_t>(), second};
}

}  // namespace

std::vector<Note> to_notes(const py::object& notes, Compilation& compilation) {
  std::vector<Note> result;
  for (const py::handle note : notes) {
    const auto [message, where] = note.cast<std::pair<py::str, py::object>>();
    result.push_back({to_utf8(message), span_of(where, compilation), {}});
  }
  return result;
}

void report_error(Session& session, const py::object& failure) {
  const auto text = [&](const char* name) { return to_utf8(failure.attr(name)); };
  Compilation& compilation = session.compilation();
  Diagnostic error = Diagnostic::error(Fault::kPlugin, span_of(failure.attr("where"), compilation),
                                       text("message"));
  error.notes = to_notes(failure.attr("notes"), compilation);
  error.details().raised = {failure.attr("number").cast<uint32_t>(), text("category"), text("type"),
                            text("exported_message")};
  session.report(error.with_help(text("help")));
}

void report_warning(Session& session, const py::str& message) {
  session.report(Diagnostic::warning(Fault::kRemark, {}, to_utf8(message)));
}

}  // namespace floe::python
