#include "compiler/project/module_finder.h"

#include <algorithm>
#include <string_view>
#include <system_error>
#include <utility>

#include "compiler/diagnostics/suggest.h"
#include "compiler/project/python_code.h"

namespace floe {
namespace {

namespace fs = std::filesystem;

constexpr const char* kPluginsPackage = "inmanta_plugins";

std::string install_command(std::string module) {
  std::ranges::replace(module, '_', '-');
  return "`pip install inmanta-module-" + module + "`";
}

// The file that makes a folder a Python package, with links followed, if there is one.
std::optional<fs::path> find_init(const Files& files, const fs::path& package) {
  for (const char* name : {"__init__.py", "__init__.pyc"}) {
    std::error_code error;
    if (files.is_present(package / name)) return fs::weakly_canonical(package / name, error);
  }
  return std::nullopt;
}

}  // namespace

ModuleFinder::ModuleFinder(ModuleSearchPath path, FileReader& reader, Diagnostics& diagnostics)
    : path_(std::move(path)), reader_(reader), diagnostics_(diagnostics) {}

std::optional<Module> ModuleFinder::find(const std::string& name, Span import) {
  if (const auto found = path_.given.find(name); found != path_.given.end()) {
    const ModuleFolder& given = found->second;
    return given.package.empty() ? open_v1(name, given.root, import)
                                 : open_v2(name, given.package, import);
  }
  const auto v1 = std::ranges::find_if(
      path_.v1, [&](const fs::path& folder) { return reader_.files().is_present(folder / name); });
  for (const fs::path& folder : path_.python) {
    const std::optional<fs::path> init =
        find_init(reader_.files(), folder / kPluginsPackage / name);
    if (!init) continue;
    if (v1 != path_.v1.end()) {
      diagnostics_.warning(Fault::kRemark, import,
                           "`" + reader_.display(*v1 / name) + "` is ignored, because `" + name +
                               "` is also installed as a v2 module");
    }
    return open_v2(name, init->parent_path(), import);
  }
  if (v1 != path_.v1.end()) return open_v1(name, *v1 / name, import);
  if (name == "std") {
    Module built_in;
    built_in.name = name;
    return built_in;
  }
  report_missing(name, import);
  return std::nullopt;
}

std::optional<Module> ModuleFinder::open_v1(const std::string& name, const fs::path& root,
                                            Span import) {
  const std::string shown = reader_.display(root);
  if (!reader_.files().is_present(root / "module.yml")) {
    Diagnostic& error =
        diagnostics_.error(Fault::kInvalidModule, import,
                           "`" + shown + "` is not a v1 module: it has no `module.yml`");
    if (error.about(name); reader_.files().is_present(root / "setup.cfg")) {
      error.fault = Fault::kV2ModuleInV1Path;
      error.with_help("it looks like a v2 module; install it with `pip install -e " +
                      root.string() + "`");
    }
    return std::nullopt;
  }
  const SourceFile* file = reader_.read(root / "module.yml", import);
  if (file == nullptr) return std::nullopt;
  const std::optional<ModuleManifest> manifest = parse_module_yml(*file, diagnostics_);
  if (!manifest) {
    diagnostics_.last().about(name).with_note("the module is imported here", import);
    return std::nullopt;
  }
  if (manifest->name != name) {
    diagnostics_
        .warning(Fault::kRemark, manifest->name_span,
                 "the module in `" + shown + "` calls itself `" + manifest->name + "`")
        .with_note("it is imported as `" + name + "`", import)
        .with_help("give the module and its folder the same name");
  }
  const fs::path plugins = root / "plugins";
  if (reader_.files().is_present(plugins) && !find_init(reader_.files(), plugins)) {
    diagnostics_
        .error(Fault::kPluginsFolder, import,
               "`" + reader_.display(plugins) + "` has no `__init__.py`")
        .with_help("add an empty one, or remove the folder");
    return std::nullopt;
  }
  diagnostics_
      .warning(Fault::kV1Module, import, "`" + name + "` is a v1 module, and those are deprecated")
      .with_help("`inmanta module v1tov2` converts it");
  return describe(name, Module::Layout::kV1, root, plugins, *manifest, import);
}

std::optional<Module> ModuleFinder::open_v2(const std::string& name, const fs::path& package,
                                            Span import) {
  // A wheel has all in its package. An editable install points into the module's source tree.
  const fs::path root = reader_.files().is_present(package / "setup.cfg")
                            ? package
                            : package.parent_path().parent_path();
  if (!reader_.files().is_present(root / "setup.cfg")) {
    diagnostics_
        .error(Fault::kInvalidModule, import,
               "`" + reader_.display(package) + "` is not a whole module: it has no `setup.cfg`")
        .with_help("build it with `inmanta module build`, and install that wheel");
    return std::nullopt;
  }
  const SourceFile* file = reader_.read(root / "setup.cfg", import);
  if (file == nullptr) return std::nullopt;
  return describe(name, Module::Layout::kV2, root, package, parse_setup_cfg(*file), import);
}

Module ModuleFinder::describe(const std::string& name, Module::Layout layout, const fs::path& root,
                              const fs::path& package, const ModuleManifest& manifest,
                              Span import) {
  if (manifest.is_deprecated) {
    diagnostics_.warning(Fault::kDeprecatedModule, import,
                         "the module `" + name + "` is deprecated");
  }
  return {.name = name,
          .layout = layout,
          .root = root,
          .package = package,
          .has_python = package_has_python_code(package, reader_.files())};
}

void ModuleFinder::report_missing(const std::string& name, Span import) {
  if (!path_.is_known) return;
  if (present_.empty()) {
    present_.emplace_back("std");
    std::vector<fs::path> searched = path_.v1;
    for (const fs::path& folder : path_.python) searched.push_back(folder / kPluginsPackage);
    for (const fs::path& folder : searched) {
      places_ += (places_.empty() ? "`" : ", `") + reader_.display(folder) + "`";
      for (const fs::path& entry : reader_.files().sorted_entries(folder)) {
        present_.push_back(entry.filename());
      }
    }
  }

  Diagnostic error =
      Diagnostic::error(Fault::kModuleNotFound, import, "cannot find the module `" + name + "`");
  error.about(name);
  if (!places_.empty()) error.with_note("it is not in " + places_);
  if (path_.python.empty()) error.with_note("no Python environment is active");
  const std::string advice = "install it with " + install_command(name);
  diagnostics_.add(error.with_help(advice).with_search_for_help([&] {
    const std::string guess =
        did_you_mean(name, std::vector<std::string_view>(present_.begin(), present_.end()));
    return guess.empty() ? advice : guess + " If not, " + advice;
  }));
}

}  // namespace floe
