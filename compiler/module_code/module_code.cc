#include "compiler/module_code/module_code.h"

#include <absl/strings/str_replace.h>

#include <algorithm>
#include <utility>

#include "compiler/project/file_reader.h"
#include "compiler/project/python_code.h"
#include "compiler/std/signatures.h"

namespace floe {
namespace {

namespace fs = std::filesystem;
using Kind = Annotation::Kind;

constexpr std::string_view kPackage = "inmanta_plugins.";
constexpr std::string_view kContext = "inmanta.plugins.Context";

// Aliases can be circular, or double in size with each one.
constexpr int kMostAliases = 64;

// As Python chooses: a package comes before a file, and a folder of data is neither.
std::optional<fs::path> find_python_file(const Module& module, std::string_view space,
                                         const Files& files) {
  const std::string stem = module.python_stem(space);
  for (const char* ending : {"/__init__.py", "/__init__.pyc", ".py", ".pyc"}) {
    const bool is_in_module = space != module.name || ending[0] == '/';
    if (is_in_module && files.is_present(stem + ending)) return stem + ending;
  }
  return std::nullopt;
}

bool contains(std::string_view text, std::string_view part) { return text.find(part) != text.npos; }

// Whether the text names the class of unknowns, or may use code of another module that does.
bool seems_to_make_unknowns(std::string_view text, const Module& module) {
  const std::string own_package = std::string(kPackage) + module.name;
  const std::string others = absl::StrReplaceAll(
      std::string(text),
      {{own_package + ".", ""}, {own_package + " ", ""}, {own_package + "\n", ""}});
  return contains(others, "Unknown") || contains(others, "inmanta_plugins") ||
         contains(others, "from ..") || contains(others, "get_plugins");
}

// For a file that is not parsed: whether `plugin` is called, other than as the decorator of a
// plugin with a literal name.
bool seems_to_make_plugins(std::string_view text) {
  constexpr std::string_view kCall = "plugin(";
  for (size_t at = text.find(kCall); at != text.npos; at = text.find(kCall, at + 1)) {
    const size_t start = text.find_last_of(" \t\n@(=", at);
    const std::string_view rest = text.substr(at + kCall.size());
    const bool is_plain = rest.starts_with('"') || rest.starts_with('\'') ||
                          rest.starts_with(')') || rest.starts_with("allow_unknown");
    if (start == text.npos || text[start] != '@' || !is_plain) return true;
  }
  return false;
}

}  // namespace

std::string python_namespace(const Module& module, const fs::path& file) {
  fs::path inside = file.lexically_relative(module.package).replace_extension();
  if (inside.filename() == "__init__") inside = inside.parent_path();
  std::string space = module.name;
  for (const fs::path& part : inside) space += "::" + part.native();
  return space;
}

ModuleCode::ModuleCode(CodeReader& reader, const Project& project, SourceMap& sources)
    : reader_(reader), project_(project), sources_(sources) {
  for (const Module& module : project.modules) modules_.emplace(module.name, &module);
  if (project.dialect.std != Dialect::Std::kOther) signatures_ = std_signatures();
}

const Module* ModuleCode::module_of(std::string_view space) const {
  const auto found = modules_.find(module_name(space));
  return found == modules_.end() ? nullptr : found->second;
}

const PythonFile* ModuleCode::python_of(std::string_view space) {
  const auto [entry, is_new] = python_.try_emplace(std::string(space));
  const Module* module = is_new ? module_of(space) : nullptr;
  if (module != nullptr && !module->package.empty()) {
    if (const std::optional<fs::path> path = find_python_file(*module, space, project_.files)) {
      const std::string name = absl::StrReplaceAll(entry->first, {{"::", "."}});
      entry->second = reader_.read_python(project_.files, *path, std::string(kPackage) + name);
    }
  }
  return entry->second.get();
}

std::vector<const PythonFile*> ModuleCode::python_of(const Module& module) {
  std::vector<const PythonFile*> files;
  if (module.package.empty()) return files;
  for (const fs::path& path : python_files(module.package, project_.files)) {
    const PythonFile* file = python_of(python_namespace(module, path));
    if (file != nullptr && file->path == path) files.push_back(file);
  }
  return files;
}

const std::vector<std::string>& ModuleCode::read_plugins(std::string_view space) {
  const auto [entry, is_new] = plugin_names_.try_emplace(std::string(space));
  const Module* module = is_new ? module_of(space) : nullptr;
  const PythonFile* file = module != nullptr && module->has_python ? python_of(space) : nullptr;
  if (file == nullptr) return entry->second;
  for (const auto& [name, signature] : file->plugins) {
    entry->second.push_back(name);
    if (!signature) continue;
    PluginSignature& resolved = signatures_[entry->first + "::" + name] = resolve(*signature);
    resolved.may_give_unknown = may_make_unknowns(*module);
  }
  return entry->second;
}

bool ModuleCode::may_make_plugin(std::string_view space, std::string_view name) {
  const Module* module = module_of(space);
  const PythonFile* home = module != nullptr && module->has_python ? python_of(space) : nullptr;
  if (home == nullptr) return false;
  if (home->syntax_error || (!home->is_parsed && contains(home->bytes, name))) return true;
  const auto [entry, is_new] = makes_plugins_.try_emplace(module);
  if (is_new) {
    entry->second = std::ranges::any_of(python_of(*module), [](const PythonFile* file) {
      if (file->is_parsed) return file->may_make_plugins;
      return file->path.extension() == ".pyc" || seems_to_make_plugins(file->bytes);
    });
  }
  return entry->second;
}

bool ModuleCode::may_make_unknowns(const Module& module) {
  const auto [entry, is_new] = makes_unknowns_.try_emplace(&module);
  if (is_new) {
    entry->second = std::ranges::any_of(
        python_files(module.package, project_.files), [&](const fs::path& file) {
          const absl::StatusOr<std::string> text = project_.files.read(file);
          return !text.ok() || seems_to_make_unknowns(*text, module);
        });
  }
  return entry->second;
}

std::pair<const PythonFile*, std::string> ModuleCode::split_import(std::string_view name) {
  const size_t dot = name.rfind('.');
  if (!name.starts_with(kPackage) || dot < kPackage.size()) return {};
  const std::string module(name.substr(kPackage.size(), dot - kPackage.size()));
  return {python_of(absl::StrReplaceAll(module, {{".", "::"}})), std::string(name.substr(dot + 1))};
}

std::pair<const PythonFile*, const PythonClass*> ModuleCode::find_class(std::string_view name) {
  for (int budget = kMostAliases; budget > 0; --budget) {
    const auto [file, last] = split_import(name);
    if (file == nullptr) break;
    if (const auto found = file->classes.find(last); found != file->classes.end()) {
      return {file, &found->second};
    }
    const auto imported = file->types.find(last);
    if (imported == file->types.end()) break;
    name = imported->second.name;
  }
  return {};
}

const std::vector<ResourceClass>& ModuleCode::resource_classes(std::string_view space) {
  const Module* module = module_of(space);
  if (module != nullptr && module->has_python &&
      modules_with_resources_read_.insert(module).second) {
    for (const PythonFile* file : python_of(*module)) {
      for (ResourceClass& found : find_resource_classes(*this, *file)) {
        if (module_name(found.entity) != module->name) continue;
        resources_[found.entity.substr(0, found.entity.rfind("::"))].push_back(std::move(found));
      }
    }
  }
  return resources_[std::string(space)];
}

Annotation ModuleCode::resolve(const Annotation& annotation, Aliases& aliases) {
  if (annotation.name.starts_with(kPackage)) {
    const auto [file, last] = split_import(annotation.name);
    if (last == "Context" && (file == nullptr || !file->is_parsed)) {
      return {Kind::kNamed, std::string(kContext)};
    }
    if (file == nullptr || !file->types.contains(last)) return {};
    if (++aliases.count > kMostAliases || std::ranges::count(aliases.open, annotation.name) != 0)
      return {};
    aliases.open.emplace_back(annotation.name);
    Annotation meaning = resolve(file->types.at(last), aliases);
    aliases.open.pop_back();
    return meaning;
  }
  Annotation whole{annotation.kind, annotation.name};
  for (const Annotation& written : annotation.parts) {
    Annotation part = resolve(written, aliases);
    if (whole.kind == Kind::kOneOf && part.kind == Kind::kAny) return {};
    if (whole.kind == Kind::kOneOf && part.kind == Kind::kOneOf) {
      whole.parts.insert(whole.parts.end(), part.parts.begin(), part.parts.end());
    } else {
      whole.parts.push_back(std::move(part));
    }
  }
  return whole;
}

PluginSignature ModuleCode::resolve(PluginSignature signature) {
  const auto resolve_in_place = [&](Annotation& annotation) {
    Aliases aliases;
    annotation = resolve(annotation, aliases);
  };
  for (auto& parameter : signature.positional) resolve_in_place(parameter.type);
  for (auto& parameter : signature.keyword_only) resolve_in_place(parameter.type);
  if (signature.more_positional) resolve_in_place(signature.more_positional->type);
  if (signature.more_keywords) resolve_in_place(signature.more_keywords->type);
  resolve_in_place(signature.result);
  signature.takes_context = 0 != std::erase_if(signature.positional, [](const auto& parameter) {
                              return parameter.type.name == kContext;
                            });
  return signature;
}

std::optional<fs::path> ModuleCode::locate(std::string_view folder, std::string_view path,
                                           std::string_view caller) const {
  const size_t slash = std::min(path.find('/'), path.size());
  const std::string_view rest = path.substr(std::min(slash + 1, path.size()));
  if (slash == 0) return project_.root / folder += "/" + std::string(rest);
  const auto found =
      modules_.find(path.starts_with("./") ? module_name(caller) : path.substr(0, slash));
  if (found == modules_.end()) return std::nullopt;
  if (found->second->root.empty()) return fs::path();
  return found->second->root / folder += "/" + std::string(rest);
}

const TemplateFile* ModuleCode::template_at(const fs::path& path) {
  const auto [entry, is_new] = templates_.try_emplace(path.lexically_normal().native());
  if (is_new) entry->second = reader_.read_template(project_.files, entry->first);
  return entry->second.get();
}

Span ModuleCode::span_of(const CodeFile& file, const CodeName& name) {
  ShownFile& shown = shown_[&file];
  if (!shown.source) {
    if (!sources_.has_room(file.bytes.size())) return {};
    shown = {sources_.add(display_path(file.path, project_.root), file.bytes), {0}};
    for (uint32_t i = 0; i < shown.source->text.size(); ++i) {
      if (shown.source->text[i] == '\n') shown.line_starts.push_back(i + 1);
    }
  }
  const size_t line = std::clamp<size_t>(name.line, 1, shown.line_starts.size()) - 1;
  const auto offset = [&](size_t column) {
    const size_t inside = std::min(shown.line_starts[line] + column, shown.source->text.size());
    return static_cast<uint32_t>(shown.source->base + inside);
  };
  return {offset(name.column), offset(name.column + name.text.size())};
}

}  // namespace floe
