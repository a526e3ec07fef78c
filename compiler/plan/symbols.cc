#include "compiler/plan/symbols.h"

#include <fmt/core.h>

#include <array>
#include <vector>

#include "compiler/diagnostics/suggest.h"

namespace floe {
namespace {

std::string_view kind_of(const Symbol& symbol) {
  static constexpr std::array kKinds = {"a built-in type", "a typedef", "an entity",
                                        "an implementation", "a plugin"};
  return kKinds[symbol.meaning.index()];
}

std::string_view without_article(std::string_view noun) { return noun.substr(noun.find(' ') + 1); }

}  // namespace

void Symbols::define_built_in_types() {
  using enum Type::Base;
  for (const Symbol& built_in : std::array<Symbol, 7>{{{"string", {}, kString},
                                                       {"int", {}, kInt},
                                                       {"float", {}, kFloat},
                                                       {"number", {}, kNumber},
                                                       {"bool", {}, kBool},
                                                       {"list", {}, kList},
                                                       {"dict", {}, kDict}}}) {
    define(built_in);
  }
}

void Symbols::define(const Symbol& symbol) {
  const Symbol* first = earlier_ == nullptr ? nullptr : find_by_full_name(symbol.full_name);
  if (first == nullptr) {
    const auto [entry, is_new] = own_.emplace(symbol.full_name, symbol);
    if (is_new) {
      return;
    }
    first = &entry->second;
  }
  // A plugin has no place of its own.
  const Symbol& second = symbol.span.is_located() ? symbol : *std::exchange(first, &symbol);
  diagnostics_
      .error(Fault::kDuplicate, second.span, fmt::format("`{}` is defined twice", symbol.full_name))
      .about(symbol.full_name)
      .with_note(fmt::format("it is already {}", kind_of(*first)), first->span);
}

const Symbol* Symbols::find_by_full_name(std::string_view full_name) const {
  if (const auto found = own_.find(full_name); found != own_.end()) {
    return &found->second;
  }
  if (earlier_ == nullptr) {
    return nullptr;
  }
  const auto found = earlier_->find(full_name);
  return found == earlier_->end() ? nullptr : &found->second;
}

const Symbol* Symbols::find(const Namespace& space, std::string_view path) const {
  const auto find_in = [&](std::string_view space_name) {
    return find_by_full_name(
        full_name_.assign(space_name).append("::").append(without_qualifier(path)));
  };
  if (is_qualified(path)) {
    const Namespace* named = space.qualifier_of(path);
    return named == nullptr ? nullptr : find_in(named->name());
  }
  const Symbol* symbol = find_by_full_name(path);
  for (std::string_view around = space.name(); symbol == nullptr && !around.empty();
       around = qualifier(around)) {
    symbol = find_in(around);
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
  const auto search = [&](const SymbolTable& table) {
    for (const auto& [full_name, symbol] : table) {
      if (without_qualifier(full_name) == typed) {
        elsewhere = elsewhere.empty() ? full_name : std::min(elsewhere, full_name);
      } else if (qualifier(full_name) == home.name() || !is_qualified(full_name)) {
        near.push_back(without_qualifier(full_name));
      }
    }
  };
  search(own_);
  if (earlier_ != nullptr) {
    search(*earlier_);
  }
  return elsewhere.empty() ? did_you_mean(typed, near)
                           : fmt::format("did you mean `{}`?", elsewhere);
}

void Symbols::report_not_imported(const Namespace& space, const ast::Name& name, Fault fault) {
  const std::string_view typed = qualifier(name.text);
  std::vector<std::string_view> imported;
  imported.reserve(space.visible.size());
  for (const auto& [alias, target] : space.visible) {
    imported.push_back(alias);
  }
  const std::string near = did_you_mean(typed, imported);
  diagnostics_.error(fault, name.span, fmt::format("`{}` is not imported in this file", typed))
      .about(fault == Fault::kNotFound ? typed : name.text)
      .with_help(fmt::format("add `import {}`{}{}", typed, near.empty() ? "" : ", or ", near))
      .details()
      .space = space.name();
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
