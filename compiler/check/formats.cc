#include "compiler/check/formats.h"

#include <absl/strings/str_replace.h>
#include <fmt/core.h>

#include <string>

#include "model/dump/json_writer.h"

namespace floe {
namespace {

namespace fs = std::filesystem;

const char* severity_of(const Diagnostic& diagnostic) {
  return diagnostic.severity == Severity::kError ? "error" : "warning";
}

std::string path_of(const Position& place, const fs::path& root) {
  return (root / place.file->path).lexically_normal().lexically_proximate(fs::current_path());
}

void write_place(Span span, const SourceMap& sources, const fs::path& root, JsonWriter& json) {
  if (!span.is_located()) return json.key("file").null();
  const Position begin = sources.position(span.begin);
  const Position end = sources.position(span.end);
  json.key("file").string(path_of(begin, root));
  json.key("line").count(begin.line);
  json.key("column").count(begin.column);
  json.key("end_line").count(end.line);
  json.key("end_column").count(end.column);
}

std::string escape_message(const std::string& text) {
  return absl::StrReplaceAll(text, {{"%", "%25"}, {"\r", "%0D"}, {"\n", "%0A"}});
}

std::string escape_property(const std::string& text) {
  return absl::StrReplaceAll(escape_message(text), {{":", "%3A"}, {",", "%2C"}});
}

void write_finding(const Finding& finding, const CheckResult& result, JsonWriter& json) {
  const Diagnostic& diagnostic = finding.diagnostic;
  json.begin_object();
  json.key("severity").string(severity_of(diagnostic));
  finding.lint ? json.key("name").string(finding.name()) : json.key("name").null();
  json.key("message").string(diagnostic.message);
  write_place(diagnostic.span, result.sources, result.root, json);
  json.key("help").string(diagnostic.help);
  json.key("notes").begin_array();
  for (const Note& note : diagnostic.notes) {
    json.begin_object();
    json.key("message").string(note.message);
    write_place(note.span, result.sources, result.root, json);
    json.end_object();
  }
  json.end_array();
  json.end_object();
}

}  // namespace

void write_findings_json(std::span<const CheckResult> results, const Sink& sink) {
  JsonWriter json(sink);
  json.begin_object();
  json.key("format").count(1);
  json.key("findings").begin_array();
  for (const CheckResult& result : results) {
    for (const Finding& finding : result.findings) write_finding(finding, result, json);
  }
  json.end_array();
  json.end_object();
  json.verbatim("\n");
  json.flush();
}

void write_findings_for_github(const CheckResult& result, const Sink& sink) {
  const auto& [findings, sources, root] = result;
  for (const Finding& finding : findings) {
    const Diagnostic& diagnostic = finding.diagnostic;
    std::string properties = fmt::format("title=floe{}{}", finding.lint ? " " : "", finding.name());
    if (diagnostic.span.is_located()) {
      const Position begin = sources.position(diagnostic.span.begin);
      const Position end = sources.position(diagnostic.span.end);
      properties += fmt::format(",file={},line={},endLine={}",
                                escape_property(path_of(begin, root)), begin.line, end.line);
      // GitHub takes columns only within one line.
      if (begin.line == end.line) {
        properties += fmt::format(",col={},endColumn={}", begin.column, end.column);
      }
    }
    const std::string help = diagnostic.help.empty() ? "" : "\nhelp: " + diagnostic.help;
    sink(fmt::format("::{} {}::{}\n", severity_of(diagnostic), properties,
                     escape_message(diagnostic.message + help)));
  }
}

}  // namespace floe
