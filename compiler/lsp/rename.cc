#include <absl/strings/ascii.h>
#include <fmt/core.h>

#include <algorithm>
#include <map>
#include <set>
#include <string>
#include <system_error>
#include <utility>
#include <vector>

#include "compiler/check/words.h"
#include "compiler/lsp/paths.h"
#include "compiler/lsp/renaming.h"
#include "compiler/lsp/requests.h"
#include "compiler/syntax/lexer.h"

namespace floe::lsp {
namespace {

namespace fs = std::filesystem;

// Where the name at the cursor is defined.
struct Origin {
  std::string path;
  uint32_t offset = 0;  // From the start of the text.
  bool is_entity = false;
  bool is_symbol = false;      // Whether it shares its names with the types.
  bool is_importable = false;  // Whether other programs may have its file and use it.
};

const Use& use_to_rename(const Request& request) {
  const Use* use = request.use();
  if (use == nullptr || use->span.begin == use->span.end) {
    throw RequestError(RequestError::kRequestFailed, "there is no name here");
  }
  return *use;
}

Origin find_origin(const Request& request, const Renaming& renaming) {
  Analysis& analysis = request.analysis;
  const Declaration& declaration = use_to_rename(request).declaration;
  if (as<Namespace>(declaration) != nullptr) renaming.refuse("", "it names a module or a file");
  if (as<PluginSignature>(declaration) != nullptr ||
      as<PluginSignature::Parameter>(declaration) != nullptr) {
    renaming.refuse("", "it is defined in Python");
  }
  if (std::holds_alternative<std::monostate>(declaration)) {
    renaming.refuse("", "it has no known definition");
  }
  const Span span = span_of(declaration, analysis.program());
  const Namespace* home = analysis.space_of(span);
  if (home == nullptr) renaming.refuse("", "it is built in");
  const Module* module = analysis.project().module_of(home->name());
  if (!analysis.is_own(*home) || (module != nullptr && module->root == module->package)) {
    renaming.refuse(analysis.sources().location(span),
                    "it is defined outside the project's own files");
  }
  const auto* variable = as<Scope::Variable>(declaration);
  const bool is_local = variable != nullptr && home->scope.find_here(variable->name) != variable;
  return {analysis.path_of(source_of(*home)), span.begin - source_of(*home).base,
          as<Entity>(declaration) != nullptr,
          variable == nullptr && as<Attribute>(declaration) == nullptr,
          module != nullptr && !is_local};
}

void check_new_name(const Renaming& renaming, const Origin& origin) {
  const std::string& name = renaming.new_name;
  const SourceFile text("", name, 1);
  const Token token = Lexer(text).next();
  if (token.text == name && (token.is_keyword() || name == "self")) {
    renaming.refuse("", fmt::format("`{}` is a reserved word", name));
  }
  if (origin.is_symbol && is_built_in_type(name)) {
    renaming.refuse("", fmt::format("`{}` is a built-in type", name));
  }
  if (token.text != name || name.find('-') != std::string::npos ||
      token.kind != (origin.is_entity ? TokenKind::kEntityName : TokenKind::kName)) {
    renaming.refuse("", fmt::format("the new name must start with a {}, and have only letters, "
                                    "digits and underscores",
                                    origin.is_entity ? "capital" : "lower-case letter"));
  }
}

// Adds the model files below the folder that the request's program lacks, and that may lead to a
// use: those with the word, and each project's main file, as its templates or Python may have it.
void add_other_files(const fs::path& folder, const Request& request, std::string_view word,
                     std::set<std::string>& found) {
  const auto consider = [&](const fs::path& path) {
    if (request.analysis.space_of(path) != nullptr) return;
    if ((path.filename() == "main.cf" && is_present(path.parent_path() / kProjectFile)) ||
        has_word(request.session.documents.files().read(path).value_or(""), word)) {
      found.insert(path);
    }
  };
  std::error_code error;
  for (fs::recursive_directory_iterator entry(folder, fs::directory_options::skip_permission_denied,
                                              error);
       entry != fs::recursive_directory_iterator(); entry.increment(error)) {
    const fs::path& path = entry->path();
    if (!entry->is_directory(error)) {
      if (path.extension() == ".cf" && entry->is_regular_file(error)) consider(path);
    } else if (path.filename().native().starts_with('.') || is_present(path / "pyvenv.cfg") ||
               (is_present(path / ".git") && !is_present(path / kProjectFile))) {
      entry.disable_recursion_pending();
    }
  }
}

// In the project's folder and in the editor's.
std::set<std::string> other_files(const Request& request, std::string_view word) {
  const std::vector<std::string> open = request.session.documents.folders();
  std::set<std::string> folders(open.begin(), open.end());
  if (request.analysis.target().kind <= Target::Kind::kMainFile) {
    folders.insert(request.analysis.project().root);
  }
  std::set<std::string> found;
  for (const std::string& folder : folders) add_other_files(folder, request, word, found);
  return found;
}

// The analyses that have the definition, with the request's own first.
std::vector<Analysis*> analyses_with(const Origin& origin, const Request& request,
                                     std::string_view name) {
  std::vector<Analysis*> all = {&request.analysis};
  if (!origin.is_importable) return all;
  const auto add = [&](Analysis& analysis) {
    if (analysis.space_of(origin.path) != nullptr && std::ranges::count(all, &analysis) == 0) {
      all.push_back(&analysis);
    }
  };
  for (Analysis* analysis : request.session.analyses.all()) add(*analysis);
  for (const std::string& path : other_files(request, name)) add(request.session.analyses.of(path));
  return all;
}

std::string renamed_text(const Renaming::File& file, const Renaming& renaming) {
  const std::string_view old = file.source->text;
  std::string text;
  size_t done = 0;
  for (const uint32_t offset : file.offsets) {
    text.append(old.substr(done, offset - done)).append(renaming.new_name);
    done = offset + renaming.old_name.size();
  }
  return text.append(old.substr(done));
}

// What the old and the new name mean throughout a program. A rename moves the text, so each name is
// known by its file and by its rank among the names there.
class Meanings {
 public:
  Meanings(Analysis& analysis, const Renaming& renaming) : analysis_(analysis) {
    for (const std::string& name : {renaming.old_name, renaming.new_name}) {
      for (const auto& [space, use] : occurrences_of(name, analysis)) {
        const Span definition = span_of(use->declaration, analysis.program());
        const Namespace* home = analysis.space_of(definition);
        const Use* defining =
            home == nullptr ? nullptr : analysis.uses().at(*home, definition.begin);
        uses_[identify(*space, *use)] = {
            use->declaration.index(), defining == nullptr ? Identity() : identify(*home, *defining),
            analysis.sources().location(use->span)};
      }
    }
    for (const Diagnostic& found : analysis.diagnostics()) {
      if (found.severity != Severity::kError) continue;
      errors_[found.fault].emplace_back(analysis.sources().location(found.span), found.message);
    }
  }

  void require_same_as(const Meanings& before, const Renaming& renaming) const {
    for (const auto& [fault, errors] : errors_) {
      const auto old = before.errors_.find(fault);
      if (old == before.errors_.end() || old->second.size() < errors.size()) {
        renaming.refuse(errors.back().first, "it would cause the error: " + errors.back().second);
      }
    }
    for (const auto& [identity, meaning] : before.uses_) {
      const auto now = uses_.find(identity);
      if (now == uses_.end() || now->second.kind != meaning.kind ||
          now->second.definition != meaning.definition) {
        renaming.refuse(meaning.place, "a name would mean something else");
      }
    }
  }

 private:
  using Identity = std::pair<std::string, size_t>;
  struct Meaning {
    size_t kind = 0;
    Identity definition;
    std::string place;  // Where the use is.
  };

  Identity identify(const Namespace& space, const Use& use) {
    return {space.name(), &use - analysis_.uses().in(space).data()};
  }

  Analysis& analysis_;
  std::map<Identity, Meaning> uses_;
  std::map<Fault, std::vector<std::pair<std::string, std::string>>> errors_;  // Places and texts.
};

// The front end itself judges whether the new name clashes with another, or captures its uses.
void try_out(const Renaming& renaming, const std::vector<Analysis*>& analyses, Files files) {
  for (const auto& [path, file] : renaming.files) {
    files.set_buffer(buffer_path(path), renamed_text(file, renaming));
  }
  for (Analysis* analysis : analyses) {
    const Meanings before(*analysis, renaming);
    analysis->suppose(files);
    Meanings(*analysis, renaming).require_same_as(before, renaming);
  }
}

Json workspace_edit(const Renaming& renaming, const Request& request) {
  std::map<std::string, std::vector<Json>> edits;
  for (const auto& [path, file] : renaming.files) {
    const SourceFile& old = *file.source;
    if (!file.is_own) {
      const Position first = old.position(old.base + *file.offsets.begin());
      renaming.refuse(fmt::format("{}:{}:{}", old.path, first.line, first.column),
                      "it is used outside the project's own files");
    }
    const Document* open = request.session.documents.find(path);
    if (open != nullptr && SourceFile("", open->text, 1).text != old.text) {
      renaming.refuse(old.path, "a file that uses it must be saved first");
    }
    const SourceFile source(path, old.text, 1);
    for (const uint32_t offset : file.offsets) {
      const Span span{offset + 1, static_cast<uint32_t>(offset + 1 + renaming.old_name.size())};
      edits[path].push_back(Json::object(
          {{"range", request.locator.range(source, span)}, {"newText", renaming.new_name}}));
    }
  }
  return request.locator.workspace_edit(edits);
}

Renaming begin_renaming(const Request& request) {
  return {std::string(request.source().text_of(use_to_rename(request).span)), "", {}};
}

}  // namespace

Json prepare_rename(const Request& request) {
  find_origin(request, begin_renaming(request));
  return request.locator.range(use_to_rename(request).span);
}

Json rename(const Request& request) {
  Renaming renaming = begin_renaming(request);
  renaming.new_name = request.params["newName"].string();
  const Origin origin = find_origin(request, renaming);
  if (renaming.new_name == renaming.old_name) return {};
  check_new_name(renaming, origin);
  const std::vector<Analysis*> analyses = analyses_with(origin, request, renaming.old_name);
  for (Analysis* analysis : analyses) {
    const Namespace& home = *analysis->space_of(origin.path);
    const Use* use = analysis->uses().at(home, source_of(home).base + origin.offset);
    if (use == nullptr || !span_of(use->declaration, analysis->program()).is_located()) {
      renaming.refuse("", "an error hides its definition");
    }
    Renamer(*analysis, use->declaration, renaming).run();
  }
  Json edit = workspace_edit(renaming, request);
  try_out(renaming, analyses, request.session.documents.files());
  return edit;
}

}  // namespace floe::lsp
