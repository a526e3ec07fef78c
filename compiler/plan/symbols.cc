#include "compiler/plan/symbols.h"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <vector>

#include "compiler/diagnostics/suggest.h"

namespace floe {
namespace {

constexpr auto kBuiltInTypes = std::to_array<Symbol>({{"string", {}, Type::Base::kString},
                                                      {"int", {}, Type::Base::kInt},
                                                      {"float", {}, Type::Base::kFloat},
                                                      {"number", {}, Type::Base::kNumber},
                                                      {"bool", {}, Type::Base::kBool},
                                                      {"list", {}, Type::Base::kList},
                                                      {"dict", {}, Type::Base::kDict}});

std::string_view kind_of(const Symbol& symbol) {
  static constexpr std::array kKinds = {"a built-in type", "a typedef", "an entity",
                                        "an implementation", "a plugin"};
  return kKinds[symbol.meaning.index()];
}

std::string_view without_article(std::string_view noun) { return noun.substr(noun.find(' ') + 1); }

}  // namespace

void Symbols::define(Namespace& space, const Symbol& symbol) {
  if (symbol.full_name.ends_with(':')) {
    return;  // A syntax error has left it without a name.
  }
  const auto [entry, is_new] = space.symbols.emplace(without_qualifier(symbol.full_name), symbol);
  if (!is_new) {
    report_clash(entry->second, symbol);
  }
}

void Symbols::define_plugin(const Symbol& symbol) {
  const Symbol* earlier = is_qualified(symbol.full_name) ? program_.find_symbol(symbol.full_name)
                                                         : find_built_in(symbol.full_name);
  if (earlier == nullptr) {
    plugins_.emplace(symbol.full_name, symbol);
  } else {
    report_clash(*earlier, symbol);
  }
}

void Symbols::report_clash(const Symbol& earlier, const Symbol& later) {
  // A plugin has no place of its own.
  const Symbol& blamed = later.span.is_located() ? later : earlier;
  const Symbol& other = later.span.is_located() ? earlier : later;
  diagnostics_
      .error(Fault::kDuplicate, blamed.span, fmt::format("`{}` is defined twice", later.full_name))
      .about(later.full_name)
      .with_note(fmt::format("it is already {}", kind_of(other)), other.span);
}

const Symbol* Symbols::find_built_in(std::string_view name) {
  const auto* found = std::ranges::find(kBuiltInTypes, name, &Symbol::full_name);
  return found == kBuiltInTypes.end() ? nullptr : found;
}

const Symbol* Symbols::find_in(const Namespace& space, std::string_view bare_name) const {
  const Symbol* symbol = find_in_table(space.symbols, bare_name);
  return symbol != nullptr || plugins_.empty()
             ? symbol
             : find_in_table(plugins_, space.full_name(bare_name));
}

const Symbol* Symbols::find(const Namespace& space, std::string_view path) const {
  if (is_qualified(path)) {
    const Namespace* named = space.qualifier_of(path);
    return named == nullptr ? nullptr : find_in(*named, without_qualifier(path));
  }
  const Symbol* symbol = find_built_in(path);
  if (symbol == nullptr) {
    symbol = find_in_table(plugins_, path);
  }
  for (const Namespace* around = &space; symbol == nullptr && around != nullptr;
       around = around->parent) {
    symbol = find_in(*around, path);
  }
  return symbol;
}

const Symbol* Symbols::require(const Namespace& space, const ast::Name& name,
                               std::string_view wanted) {
  const Symbol* symbol = find(space, name.text);
  if (symbol == nullptr) {
    report_missing(space, name, wanted);
  } else if (name.text == "number") {
    diagnostics_.warning(Fault::kNumberType, name.span, "the type `number` is deprecated")
        .with_help("use `int` or `float`");
  }
  return symbol;
}

template <typename T>
T* Symbols::require_kind(const Namespace& space, const ast::Name& name, std::string_view wanted) {
  const Symbol* symbol = require(space, name, wanted);
  if (symbol == nullptr) {
    return nullptr;
  }
  if (T* const* meaning = std::get_if<T*>(&symbol->meaning)) {
    return *meaning;
  }
  report_wrong_kind(*symbol, name, wanted);
  return nullptr;
}

Entity* Symbols::require_entity(const Namespace& space, const ast::Name& name) {
  return require_kind<Entity>(space, name, "an entity");
}

Body* Symbols::require_implementation(const Namespace& space, const ast::Name& name) {
  return require_kind<Body>(space, name, "an implementation");
}

std::optional<Type> Symbols::require_value_type(const Namespace& space, const ast::Name& name) {
  const Symbol* symbol = require(space, name, "a type");
  if (symbol == nullptr) {
    return std::nullopt;
  }
  if (const auto* base = std::get_if<Type::Base>(&symbol->meaning)) {
    return Type{.base = *base};
  }
  if (const auto* named = std::get_if<Typedef*>(&symbol->meaning)) {
    return Type{.base = Type::Base::kTypedef, .named = *named};
  }
  report_wrong_kind(*symbol, name, "a type");
  return std::nullopt;
}

void Symbols::report_missing(const Namespace& space, const ast::Name& name,
                             std::string_view wanted) {
  if (is_hidden(space, name)) {
    return;
  }
  const Namespace* home = is_qualified(name.text) ? space.qualifier_of(name.text) : &space;
  if (home == nullptr) {
    report_not_imported(space, name, Fault::kMissingImport);
    return;
  }
  Diagnostic error =
      Diagnostic::error(Fault::kTypeNotFound, name.span,
                        fmt::format("there is no {} `{}`", without_article(wanted), name.text));
  error.about(name.text).details().space = home->name();
  diagnostics_.add(
      error.with_search_for_help([&] { return suggest(*home, without_qualifier(name.text)); }));
}

std::string Symbols::suggest(const Namespace& home, std::string_view typed) const {
  std::vector<std::string_view> near;
  std::string_view elsewhere;
  const auto consider = [&](const Symbol& symbol) {
    const std::string_view full_name = symbol.full_name;
    if (without_qualifier(full_name) == typed) {
      elsewhere = elsewhere.empty() ? full_name : std::min(elsewhere, full_name);
    } else if (qualifier(full_name) == home.name() || !is_qualified(full_name)) {
      near.push_back(without_qualifier(full_name));
    }
  };
  std::ranges::for_each(kBuiltInTypes, consider);
  std::ranges::for_each(plugins_, consider, &SymbolTable::value_type::second);
  std::ranges::for_each(home.symbols, consider, &SymbolTable::value_type::second);
  for (const Namespace& space : program_.namespaces) {
    if (const Symbol* namesake = find_in_table(space.symbols, typed)) {
      consider(*namesake);
    }
  }
  return elsewhere.empty() ? did_you_mean(typed, near)
                           : fmt::format("did you mean `{}`?", elsewhere);
}

void Symbols::report_not_imported(const Namespace& space, const ast::Name& name, Fault fault) {
  if (is_hidden(space, name)) {
    return;
  }
  const std::string_view typed = qualifier(name.text);
  Diagnostic error =
      Diagnostic::error(fault, name.span, fmt::format("`{}` is not imported in this file", typed));
  error.about(fault == Fault::kNotFound ? typed : name.text).details().space = space.name();
  const std::string advice = fmt::format("add `import {}`", typed);
  diagnostics_.add(error.with_help(advice).with_search_for_help([&] {
    std::vector<std::string_view> imported;
    imported.reserve(space.visible.size());
    for (const auto& [alias, target] : space.visible) {
      imported.push_back(alias);
    }
    const std::string near = did_you_mean(typed, imported);
    return near.empty() ? advice : advice + ", or " + near;
  }));
}

bool Symbols::is_hidden(const Namespace& space, const ast::Name& name) const {
  return space.unit.file->is_broken_at(name.span) || program_.may_hide(space, name.text);
}

void Symbols::report_wrong_kind(const Symbol& symbol, const ast::Name& name,
                                std::string_view wanted, Fault fault) {
  Diagnostic& error = diagnostics_.error(
      fault, name.span, fmt::format("`{}` is {}, not {}", name.text, kind_of(symbol), wanted));
  if (symbol.span.is_located()) {
    error.with_note("it is defined here", symbol.span);
  }
}

}  // namespace floe
