#include "compiler/api/compiler.h"

#include <memory>
#include <utility>

#include "compiler/api/bridge.h"
#include "compiler/api/embedded_host.h"
#include "compiler/diagnostics/masking.h"
#include "compiler/diagnostics/render.h"
#include "compiler/driver/secrets.h"
#include "compiler/std/std_host.h"

namespace floe::compiler {
namespace {

CompilationOptions options_for(const Request& request) {
  CompilationOptions options;
  options.project.sources = request.sources;
  options.project.path = request.project;
  options.project.python_path = request.python_path;
  if (request.dialect) {
    options.project.inheritance = request.dialect->inheritance == Dialect::Inheritance::kAncestry
                                      ? Inheritance::kAncestry
                                      : Inheritance::kFirstParent;
  }

  const auto apply = [](const auto& given, auto& limit) {
    if (given) {
      limit = *given;
    }
  };
  apply(request.limits.max_restarts, options.max_restarts);
  apply(request.limits.max_memory, options.limits.memory_mib);
  apply(request.limits.max_steps, options.limits.steps);
  apply(request.limits.max_depth, options.limits.depth);
  apply(request.limits.max_nesting, options.limits.nesting);
  apply(request.limits.max_integer_bits, options.limits.integer_bits);
  apply(request.limits.max_regex_steps, options.limits.regex_steps);
  return options;
}

Diagnostic publish(floe::Diagnostic inner, const SourceMap& sources, const Secrets& secrets) {
  mask_secrets(inner, secrets);
  Diagnostic diagnostic;
  diagnostic.is_error = inner.severity == Severity::kError;
  diagnostic.message = inner.message;
  diagnostic.rendered = render(inner, sources, Colour::kOff, secrets);
  if (inner.span.is_located()) {
    const Position position = sources.position(inner.span.begin);
    diagnostic.file = position.file->path;
    diagnostic.line = position.line;
    diagnostic.column = position.column;
  }
  return diagnostic;
}

}  // namespace

Result compile(const Request& request) {
  auto state = std::make_shared<Bridge::ModelState>();
  state->hosts.push_back(make_std_host({.environment = request.environment}));
  state->hosts.push_back(make_embedded_host(request.plugins));
  CompilationOptions options = options_for(request);
  for (const std::unique_ptr<PluginHost>& host : state->hosts) {
    options.hosts.push_back(host.get());
  }
  state->memory_mib = options.limits.memory_mib;
  Compilation& compilation = state->compilation;
  compilation.run(options);

  Result result;
  result.output = compilation.output();
  const std::vector<floe::Diagnostic>& found = compilation.diagnostics().all();
  const Secrets secrets = found.empty() ? Secrets() : find_secrets(compilation);
  for (const floe::Diagnostic& diagnostic : found) {
    result.diagnostics.push_back(publish(diagnostic, compilation.sources(), secrets));
  }
  if (compilation.model() != nullptr) {
    result.model = Bridge::wrap(std::move(state));
  }
  return result;
}

}  // namespace floe::compiler
