// The part of a rename that lies outside the model: in project.yml, Python code and templates.

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <system_error>

#include "compiler/check/words.h"
#include "compiler/lsp/locator.h"
#include "compiler/lsp/paths.h"
#include "compiler/lsp/renaming.h"

namespace floe::lsp {
namespace {

namespace fs = std::filesystem;

// In some part of a template, each of these is Jinja's own, whatever the model has of that name.
constexpr auto kJinjaWords = std::to_array<std::string_view>(
    {"False", "None", "True", "caller", "is", "kwargs", "loop", "none", "super", "varargs"});

FilePlace place_in(const fs::path& path, std::string_view text, size_t index) {
  const std::string_view before = text.substr(0, index);
  return {path, static_cast<uint32_t>(std::ranges::count(before, '\n') + 1),
          static_cast<uint32_t>(index - (before.rfind('\n') + 1))};
}

// Whether this start of a template ends inside `{{ }}` or `{% %}`.
bool is_in_tag(std::string_view before) {
  // One more than `npos` is zero.
  return std::max(before.rfind("{{") + 1, before.rfind("{%") + 1) >
         std::max(before.rfind("}}") + 1, before.rfind("%}") + 1);
}

bool imports(std::string_view module, std::string_view other, const Program& program) {
  return std::ranges::any_of(program.namespaces, [&](const Namespace& space) {
    return module_name(space.name()) == module &&
           std::ranges::any_of(space.unit.syntax().imports, [&](const ast::Import& import) {
             return module_name(import.module.text) == other;
           });
  });
}

}  // namespace

void Renamer::add_policy() {
  const Program& program = analysis_.program();
  for (const PolicyRule& rule : analysis_.project().policy) {
    const SourceFile& file = analysis_.file_of(rule.span);
    size_t next = rule.span.begin - file.base;
    for (const auto& [entity, relation] : {std::pair(rule.first_entity, rule.first_relation),
                                           std::pair(rule.then_entity, rule.then_relation)}) {
      const size_t at = file.text.find(fmt::format("{}.{}", entity, relation), next);
      const size_t dot = at + entity.size();
      if (at != std::string::npos) next = dot;
      const Symbol* symbol = program.find_symbol(entity);
      const auto* owner = symbol == nullptr ? nullptr : std::get_if<Entity*>(&symbol->meaning);
      if (is_attribute()
              ? owner == nullptr || !namesakes_.contains(program.schema.find(**owner, relation))
              : entity != full_name_) {
        continue;
      }
      if (at == std::string::npos) refuse(rule.span, "this rule cannot be rewritten");
      const size_t index = is_attribute() ? dot + 1 : dot - name_.size();
      add(place_in(analysis_.path_of(file), file.text, index), file.text, /*is_own=*/true);
    }
  }
}

void Renamer::add_python(const Module& module) {
  const Namespace& home = *analysis_.space_of(span_of(declaration_, analysis_.program()));
  const bool own = is_own(module.name);
  // Another's module knows only what it imports.
  if (!module.has_python ||
      (!own && !imports(module.name, module_name(home.name()), analysis_.program()))) {
    return;
  }
  for (const PythonFile* file : analysis_.code().python_of(module)) {
    if (is_attribute()) check_probes_in_python(*file);
    if (!has_word(file->bytes, name_) && !has_word(file->bytes, "get_" + name_)) continue;
    for (const Mention& mention : mentions_in(*file, name_)) {
      if (mention.kind != Mention::Kind::kQualified) {
        refuse(mention.place, "this Python code may use it");
      }
      if (is_meant_by(mention.full_name, module)) add(mention.place, file->bytes, own);
    }
  }
}

// `hasattr(host, "size")` changes its answer once an attribute gets that name.
void Renamer::check_probes_in_python(const PythonFile& file) {
  const std::string& name = renaming_.new_name;
  // Not as words, since a wrapper such as `safe_getattr` counts too.
  const std::string_view text = file.bytes;
  const bool has_probe = text.find("getattr") != text.npos || text.find("hasattr") != text.npos;
  if (!has_probe || !has_word(text, name)) return;
  for (const Mention& mention : mentions_in(file, name)) {
    if (mention.kind == Mention::Kind::kProbe) {
      refuse(mention.place, "this Python code may find it by the new name");
    }
  }
}

std::vector<Mention> Renamer::mentions_in(const PythonFile& file, const std::string& name) {
  auto mentions = analysis_.reader().find_mentions(file, name);
  if (!mentions) {
    refuse(place_in(file.path, file.bytes, file.bytes.find(name)),
           "this Python code has the word, and cannot be parsed");
  }
  return *std::move(mentions);
}

void Renamer::add_templates() {
  bool has_unknown_call = false;
  for (const TemplateCall& call : template_calls(analysis_)) {
    const bool sees_name = analysis_.types().type_of_name(*call.call->scope, name_).has_value();
    const bool is_read = call.file != nullptr && call.file->is_parsed;
    has_unknown_call = has_unknown_call || (!is_read && sees_name);
    for (const TemplateName& name : full_name_.empty() ? call.names : std::vector<TemplateName>()) {
      add_template_name(call, name);
      // What it loads is not known.
      has_unknown_call = has_unknown_call || (sees_name && name.step->name.text.empty());
    }
  }
  check_untraced_templates(analysis_.project().root, has_unknown_call);
  for (const Module& module : analysis_.project().modules) {
    if (is_own(module.name)) check_untraced_templates(module.root, has_unknown_call);
  }
}

void Renamer::add_template_name(const TemplateCall& call, const TemplateName& name) {
  using Kind = TemplateStep::Kind;
  const CodeName& word = name.step->name;
  const FilePlace place = name.file->place_of(word);
  const Kind kind = name.step->kind;
  const bool is_bare = kind == Kind::kVariable || kind == Kind::kGlobal;
  const auto sees = [&](std::string_view text) {
    return analysis_.types().type_of_name(*call.call->scope, text).has_value();
  };
  if (is_bare && word.text == renaming_.new_name && sees(name_)) {
    refuse(place, "this template may take it for something else by the new name");
  }
  if (kind == Kind::kAttribute && word.text == renaming_.new_name && is_attribute() &&
      name.attribute == nullptr && name.owner.entity != nullptr && may_have_attribute(name.owner)) {
    refuse(place, "this template would find it by the new name");
  }
  if (word.text != name_ || (!is_bare && kind != Kind::kAttribute)) return;
  if (!is_bare && is_attribute() && name.attribute == nullptr && name.owner.entity == nullptr &&
      name.owner.may_be(kind::kInstance)) {
    refuse(place, "this template may use it");
  }
  const bool is_meant = namesakes_.contains(name);
  if (is_renamed_.emplace(name.step, is_meant).first->second != is_meant) {
    refuse(place, "this template means it for some calls, and something else for others");
  }
  if (!is_meant) return;
  // The template may have a local variable or a macro of that name.
  if (is_bare && (sees(renaming_.new_name) || has_word(name.file->bytes, renaming_.new_name) ||
                  std::ranges::count(kJinjaWords, renaming_.new_name) != 0)) {
    refuse(place, "the new name may mean something else in this template");
  }
  add(place, name.file->bytes, is_own_file(name.file->path));
}

// Python code or a call with a computed path may render any template.
void Renamer::check_untraced_templates(const fs::path& root, bool has_unknown_call) {
  if (root.empty() || (is_variable() && !has_unknown_call)) return;
  std::error_code error;
  for (fs::recursive_directory_iterator entry(root / "templates", error);
       entry != fs::recursive_directory_iterator(); entry.increment(error)) {
    const TemplateFile* file =
        entry->is_regular_file(error) ? analysis_.code().template_at(entry->path()) : nullptr;
    if (file == nullptr || !has_word(file->bytes, name_)) continue;
    const size_t at = file->bytes.find(full_name_.empty() ? name_ : full_name_);
    if (at != std::string::npos && (!full_name_.empty() || !file->is_parsed)) {
      refuse(place_in(file->path, file->bytes, at), "this template may use it");
    }
    const auto check = [&](const std::vector<TemplateStep>& steps) {
      for (const TemplateStep& step : steps) {
        const bool may_mean_it = step.kind == TemplateStep::Kind::kAttribute
                                     ? is_attribute()
                                     : step.kind <= TemplateStep::Kind::kGlobal && has_unknown_call;
        if (may_mean_it && step.name.text == name_ && !is_renamed_.contains(&step)) {
          refuse(file->place_of(step.name), "this template may use it");
        }
      }
    };
    if (!full_name_.empty()) continue;
    check(file->steps);
    for (const auto& [name, macro] : file->macros) check(macro.steps);
    if (is_attribute()) check_strings_in_tags(*file);
  }
}

// As in `host | attr("name")`. Those that a call's trace has reached are settled.
void Renamer::check_strings_in_tags(const TemplateFile& file) {
  const std::string& text = file.bytes;
  for (size_t at = find_in_format_field(text, name_); at != text.npos;
       at = find_in_format_field(text, name_, at)) {
    if (is_in_tag(std::string_view(text).substr(0, at))) {
      refuse(place_in(file.path, text, at), "this string may read it as a format");
    }
  }
  for (size_t at = text.find(name_, 1); at != std::string::npos; at = text.find(name_, at + 1)) {
    const char quote = text[at - 1];
    if ((quote != '"' && quote != '\'') || text[at + name_.size()] != quote) continue;
    if (!is_in_tag(std::string_view(text).substr(0, at))) continue;
    const FilePlace place = place_in(file.path, text, at);
    const auto is_settled = [&](const TemplateStep& step) {
      return step.name.line == place.line && step.name.column == place.column &&
             is_renamed_.contains(&step);
    };
    const auto has_it = [&](const auto& macro) {
      return std::ranges::any_of(macro.second.steps, is_settled);
    };
    if (std::ranges::none_of(file.steps, is_settled) && std::ranges::none_of(file.macros, has_it)) {
      refuse(place, "this string may be its name");
    }
  }
}

// A plugin's annotation is read in a namespace of its module, so it may start with an alias.
bool Renamer::is_meant_by(std::string_view path, const Module& module) const {
  const Program& program = analysis_.program();
  if (full_name_.empty()) return false;
  if (program.find_symbol(path) != nullptr) return path == full_name_;
  return std::ranges::any_of(program.namespaces, [&](const Namespace& space) {
    return module_name(space.name()) == module.name &&
           find_definition(space, path) == program.find_symbol(full_name_);
  });
}

bool Renamer::is_own(std::string_view module) {
  const auto& by_name = analysis_.program().namespace_by_name;
  const auto found = by_name.find(module);
  return found != by_name.end() && analysis_.is_own(*found->second);
}

bool Renamer::is_own_file(const fs::path& path) {
  const fs::path file = path.lexically_normal();
  return std::ranges::none_of(analysis_.project().modules, [&](const Module& module) {
    return !module.root.empty() && part_inside(module.root.native(), file.native()) &&
           !is_own(module.name);
  });
}

void Renamer::add(const FilePlace& place, const std::string& bytes, bool is_own) {
  const std::string path = real_file(place.file);
  Renaming::File& file = renaming_.files[path];
  if (file.source == nullptr) file.source = std::make_shared<SourceFile>(path, bytes, 1);
  const uint32_t offset = offset_of(place, *file.source);
  if (!file.source->text_from(offset).starts_with(name_)) {
    refuse(place, "this use cannot be rewritten");
  }
  file.offsets.insert(offset - file.source->base);
  file.is_own = file.is_own || is_own;
}

void Renamer::refuse(const FilePlace& place, std::string_view reason) const {
  const fs::path shown = place.file.lexically_proximate(analysis_.project().root);
  renaming_.refuse(fmt::format("{}:{}:{}", shown.native(), place.line, place.column + 1), reason);
}

}  // namespace floe::lsp
