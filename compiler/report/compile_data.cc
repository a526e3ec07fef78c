#include "compiler/report/compile_data.h"

#include <filesystem>
#include <string_view>

#include "model/dump/json_writer.h"

namespace floe {
namespace {

std::string_view category(Fault fault) {
  switch (fault) {
    case Fault::kSyntax:
      return "parse_error";
    case Fault::kPluginException:
      return "plugin_exception";
    default:
      return "runtime_error";
  }
}

// The nearest of inmanta-core's exceptions, as tools that read this file know those names.
std::string_view exception_name(Fault fault) {
  switch (fault) {
    case Fault::kProject:
    case Fault::kLimit:
      return "inmanta.ast.CompilerException";
    case Fault::kSyntax:
      return "inmanta.parser.ParserException";
    case Fault::kNotFound:
      return "inmanta.ast.NotFoundException";
    case Fault::kDuplicate:
      return "inmanta.ast.DuplicateException";
    case Fault::kType:
      return "inmanta.ast.TypingException";
    case Fault::kSetTwice:
      return "inmanta.ast.DoubleSetException";
    case Fault::kEmpty:
      return "inmanta.ast.OptionalValueException";
    case Fault::kIncomplete:
      return "inmanta.ast.UnsetException";
    case Fault::kFreezeOrder:
      return "inmanta.ast.ModifiedAfterFreezeException";
    case Fault::kPlugin:
      return "inmanta.ast.ExternalException";
    case Fault::kPluginException:
      return "inmanta.ast.PluginException";
    case Fault::kDeprecated:
      return "inmanta.ast.CompilerDeprecationWarning";
    case Fault::kShadowing:
      return "inmanta.ast.VariableShadowWarning";
    default:
      return "inmanta.ast.RuntimeException";
  }
}

// As in the Language Server Protocol, both numbers count from 0.
void write_position(const Position& position, JsonWriter& json) {
  json.begin_object();
  json.key("line").count(position.line - 1);
  json.key("character").count(position.column - 1);
  json.end_object();
}

void write_location(Span span, const SourceMap& sources, JsonWriter& json) {
  if (!span.is_located()) {
    return json.null();
  }
  const Position start = sources.position(span.begin);
  json.begin_object();
  json.key("uri").string((std::filesystem::path(".") / start.file->path).native());
  json.key("range").begin_object();
  write_position(start, json.key("start"));
  write_position(sources.position(span.end), json.key("end"));
  json.end_object();
  json.end_object();
}

}  // namespace

void write_compile_data(std::span<const Diagnostic> diagnostics, const SourceMap& sources,
                        const Sink& sink) {
  JsonWriter json(sink);
  json.begin_object();
  json.key("errors").begin_array();
  for (const Diagnostic& diagnostic : diagnostics) {
    if (diagnostic.severity != Severity::kError) {
      continue;
    }
    json.begin_object();
    json.key("category").string(category(diagnostic.fault));
    json.key("type").string(exception_name(diagnostic.fault));
    json.key("message").string(diagnostic.message);
    write_location(diagnostic.span, sources, json.key("location"));
    json.end_object();
  }
  json.end_array();
  json.end_object();
  json.verbatim("\n");
  json.flush();
}

}  // namespace floe
