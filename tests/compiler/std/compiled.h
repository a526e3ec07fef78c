#pragma once

#include <memory>
#include <string>
#include <utility>

#include "compiler/driver/compilation.h"
#include "compiler/std/std_host.h"
#include "model/operations/text.h"

namespace floe {

// A finished compile, with the native `std` as its only host.
class Compiled : public Compilation {
 public:
  explicit Compiled(CompilationOptions options, StdOptions std_options = {})
      : Compiled(std::move(options), make_std_host(std::move(std_options))) {}
  Compiled(CompilationOptions options, std::unique_ptr<PluginHost> host) : host_(std::move(host)) {
    options.hosts = {host_.get()};
    run(options);
  }

  // The repr() of the main file's variable `result`, or else why there is none.
  [[nodiscard]] std::string result() const {
    if (python_required()) {
      return "needs Python";
    }
    for (const Diagnostic& diagnostic : diagnostics().all()) {
      if (diagnostic.severity == Severity::kError) {
        return "error: " + diagnostic.message;
      }
    }
    std::string text;
    for (const auto& [name, value] : model()->namespaces.front().variables) {
      if (name == "result") {
        append_repr(text, value);
      }
    }
    return text;
  }

 private:
  std::unique_ptr<PluginHost> host_;
};

inline CompilationOptions with_main(std::string text) {
  CompilationOptions options;
  options.project.sources = {{"__config__", std::move(text)}};
  return options;
}

}  // namespace floe
