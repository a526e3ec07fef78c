#include "compiler/report/compile_data.h"

#include <filesystem>
#include <string_view>

#include "model/dump/json_writer.h"

namespace floe {
namespace {

DiagnosticDetails::Raised as_raised(const Diagnostic& error) {
  if (error.shared_details != nullptr && error.shared_details->raised) {
    return *error.shared_details->raised;
  }
  std::string_view type = core_class(error.fault);
  if (error.shared_details != nullptr && error.shared_details->ends_call) {
    type = "inmanta.ast.WrappingRuntimeException";
  } else if (error.shared_details != nullptr && !error.shared_details->writes.empty()) {
    type = "inmanta.ast.AttributeException";
  } else if (is_module_fault(error.fault)) {
    type = "inmanta.module.ModuleLoadingException";
  }
  return {0, type.starts_with("inmanta.parser.") ? "parse_error" : "runtime_error",
          std::string(type), error.message};
}

// As in the Language Server Protocol, both numbers count from 0.
void write_position(const Position& position, JsonWriter& json) {
  json.begin_object();
  json.key("line").count(position.line - 1);
  json.key("character").count(position.column - 1);
  json.end_object();
}

void write_location(Span span, const SourceMap& sources, const std::filesystem::path& folder,
                    JsonWriter& json) {
  if (!span.is_located()) {
    return json.null();
  }
  const Position start = sources.position(span.begin);
  json.begin_object();
  json.key("uri").string((folder / start.file->path).native());
  json.key("range").begin_object();
  write_position(start, json.key("start"));
  write_position(sources.position(span.end), json.key("end"));
  json.end_object();
  json.end_object();
}

}  // namespace

void write_compile_data(std::span<const Diagnostic> diagnostics, const SourceMap& sources,
                        const std::filesystem::path& folder, const Sink& sink) {
  JsonWriter json(sink);
  json.begin_object();
  json.key("errors").begin_array();
  for (const Diagnostic& diagnostic : diagnostics) {
    if (diagnostic.severity != Severity::kError) {
      continue;
    }
    json.begin_object();
    const DiagnosticDetails::Raised raised = as_raised(diagnostic);
    json.key("category").string(raised.category);
    json.key("type").string(raised.type);
    json.key("message").string(raised.message);
    write_location(diagnostic.span, sources, folder, json.key("location"));
    json.end_object();
  }
  json.end_array();
  json.end_object();
  json.verbatim("\n");
  json.flush();
}

}  // namespace floe
