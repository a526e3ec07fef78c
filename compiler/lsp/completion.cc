#include <absl/container/flat_hash_set.h>
#include <absl/strings/ascii.h>
#include <absl/strings/str_replace.h>
#include <fmt/core.h>

#include <algorithm>
#include <ranges>
#include <string>
#include <utility>
#include <vector>

#include "compiler/check/literal_checker.h"
#include "compiler/lsp/descriptions.h"
#include "compiler/lsp/matching.h"
#include "compiler/lsp/requests.h"
#include "compiler/lsp/surroundings.h"
#include "compiler/types/parameters.h"
#include "model/operations/text.h"

namespace floe::lsp {
namespace {

namespace fs = std::filesystem;
using enum TokenKind;

// Past this many, the list has only what fits the word, and says that it is incomplete.
constexpr size_t kMostItems = 500;

// The protocol's numbers. Every client knows those up to 18.
enum class ItemKind : uint8_t {
  kImplementation = 2,
  kPlugin = 3,
  kAttribute = 5,
  kVariable = 6,
  kEntity = 7,
  kType = 8,
  kModule = 9,
  kChoice = 12,
  kKeyword = 14,
};

struct Item {
  std::string label;
  ItemKind kind;
  std::string detail{};
  std::string text{};  // To insert, if that is not the label.
  std::string docstring{};
};

// What may stand at the cursor.
enum class Wanted : uint8_t { kValue, kEntity, kType, kImplementation };

std::string escaped(std::string_view text) {
  return absl::StrReplaceAll(std::string(text),
                             {{"\\", "\\\\"}, {"\"", "\\\""}, {"'", "\\'"}, {"\n", "\\n"}});
}

class Completer {
 public:
  explicit Completer(const Request& request)
      : request_(request), analysis_(request.analysis), around_(request) {}

  Json run() {
    add_items();
    const bool is_incomplete = items_.size() > kMostItems;
    if (is_incomplete) {
      const auto fit = [&](const Item& item) { return match(item.label, word_); };
      std::erase_if(items_, [&](const Item& item) { return fit(item) == Match::kNone; });
      std::ranges::stable_sort(items_, {}, fit);
      items_.resize(std::min(items_.size(), kMostItems));
    }
    const Json range = request_.locator.range(request_.source(), cursor_.word);
    std::vector<Json> items;
    for (const Item& item : items_) {
      const std::string& text = item.text.empty() ? item.label : item.text;
      Json& json = items.emplace_back(
          Json::object({{"label", item.label},
                        {"kind", static_cast<int>(item.kind)},
                        {"sortText", fmt::format("{:04}", items.size())},
                        {"textEdit", Json::object({{"range", range}, {"newText", text}})}}));
      if (!item.detail.empty()) json.add("detail", item.detail);
      if (!item.docstring.empty()) json.add("documentation", item.docstring);
    }
    return Json::object({{"isIncomplete", is_incomplete}, {"items", items}});
  }

 private:
  void add_items() {
    if (cursor_.text == Cursor::Text::kComment) return;
    if (cursor_.text == Cursor::Text::kString) return add_choices();
    const TokenKind first = cursor_.first();
    const TokenKind last = cursor_.last();
    if (const size_t dot = typed_.rfind('.'); dot != std::string_view::npos) {
      return add_members(around_.type_of(typed_.substr(0, dot)));
    }
    if (cursor_.text == Cursor::Text::kPlaceholder) return add_variables();
    // The colon is a trigger for the sake of `::`, and so is the quote that opens a string.
    const bool is_triggered = request_.params["context"].has("triggerCharacter");
    if (is_triggered && typed_.empty()) return;
    if (first == kImport) return last == kImport ? add_imports() : void();
    if (first == kEntity) {
      return cursor_.follows(kExtends) ? add_names(Wanted::kEntity) : add_word_after(2, "extends");
    }
    if (first == kImplementation) {
      return last == kFor ? add_names(Wanted::kEntity) : add_word_after(2, "for");
    }
    if (first == kImplement && !cursor_.follows(kWhen)) return add_in_implement();
    if (first == kTypedef && !cursor_.follows(kMatching)) {
      if (last == kAs) return add_names(Wanted::kType);
      return cursor_.follows(kAs) ? add_words({"matching"}) : add_word_after(2, "as");
    }
    if (last == kIndex || last == kRelation) return add_names(Wanted::kEntity);
    if (cursor_.is_in_entity()) return add_in_entity();
    if (last == kFor) return;  // A new name comes next.
    if (last == kIs) return add_words({"defined"});
    add_in_expression();
  }

  void add_in_implement() {
    if (cursor_.last() == kImplement) return add_names(Wanted::kEntity);
    if (!cursor_.follows(kUsing)) return add_words({"using"});
    if (cursor_.last() != kUsing && cursor_.last() != kComma) return add_words({"when"});
    const auto keyword = std::ranges::find(cursor_.statement, kUsing, &Token::kind);
    const size_t before = keyword - cursor_.statement.begin() - 1;
    implemented_ = around_.entity_named(around_.text_of(cursor_.path_ending_at(before)));
    add_names(Wanted::kImplementation);
    add_words({"parents"});
  }

  void add_in_entity() {
    if (cursor_.statement.empty()) {
      add_names(Wanted::kType);
      return add_words({"end"});
    }
    add_choices();
    if (!cursor_.follows(kAssign)) return;
    if (cursor_.statement.front().text == "bool") add_words({"true", "false"});
    if (cursor_.follows(kQuestion)) add_words({"null"});
  }

  void add_in_expression() {
    const TokenKind last = cursor_.last();
    const bool starts_argument = last == kComma || last == kOpenParenthesis || last == kOpenBracket;
    if (starts_argument && !cursor_.brackets.empty() && !is_qualified(typed_)) {
      const Surroundings::Callee callee = around_.callee_of(cursor_.brackets.back());
      if (callee.entity != nullptr) return add_keywords(*callee.entity);
      if (callee.signature != nullptr) add_keywords(*callee.signature);
    }
    if (!is_qualified(typed_)) add_choices();
    add_variables();
    add_names(Wanted::kValue);
    add_words({"true", "false", "null", "not"});
    if (!cursor_.statement.empty()) return add_words({"and", "or", "in", "is"});
    add_words({"for", "if"});
    if (!cursor_.blocks.empty()) return add_words({"elif", "else", "end"});
    add_words({"entity", "implement", "implementation", "import", "index", "typedef"});
  }

  void add(Item item) {
    if (labels_.insert(item.label).second) items_.push_back(std::move(item));
  }

  void add_words(std::initializer_list<const char*> words, ItemKind kind = ItemKind::kKeyword) {
    if (is_qualified(typed_)) return;
    for (const char* word : words) add({word, kind});
  }

  void add_word_after(size_t tokens, const char* word) {
    if (cursor_.statement.size() == tokens) add_words({word});
  }

  void add_member(const Member& member, std::string_view suffix = "") {
    const Attribute& attribute = *member.attribute;
    add({attribute.name, ItemKind::kAttribute, describe_type(member, analysis_),
         attribute.name + std::string(suffix), docstring_of(attribute, analysis_)});
  }

  void add_members(const ValueType& owner) {
    if (owner.entity == nullptr || !owner.may_be(kind::kInstance)) return;
    for (const Member& member : members_of(*owner.entity, analysis_)) add_member(member);
  }

  [[nodiscard]] bool is_given(std::string_view keyword) const {
    return std::ranges::count(cursor_.brackets.back().keywords, keyword) != 0 ||
           std::ranges::count(cursor_.later_keywords, keyword) != 0;
  }

  // The keyword that is being retyped has its `=` already.
  [[nodiscard]] std::string_view keyword_suffix() const {
    const bool has_sign = request_.source().text_from(cursor_.word.end).starts_with('=');
    return has_sign || cursor_.first() == kIndex ? "" : "=";
  }

  void add_keywords(const Entity& entity) {
    const bool is_lookup = cursor_.brackets.back().kind == kOpenBracket;
    for (const Member& member :
         is_lookup ? keys_of(entity, analysis_) : members_of(entity, analysis_)) {
      if (!is_given(member.attribute->name)) add_member(member, keyword_suffix());
    }
  }

  void add_keywords(const PluginSignature& signature) {
    const Cursor::Bracket& bracket = cursor_.brackets.back();
    const size_t positions =
        bracket.commas - std::min<size_t>(bracket.commas, bracket.keywords.size());
    const auto add_all = [&](const auto& parameters) {
      for (const PluginSignature::Parameter& parameter : parameters) {
        if (is_given(parameter.name)) continue;
        add({parameter.name + "=", ItemKind::kAttribute, spell(parameter.type),
             parameter.name + std::string(keyword_suffix())});
      }
    };
    add_all(signature.positional | std::views::drop(positions));
    add_all(signature.keyword_only);
  }

  // The declared type of what the value at the cursor goes to, or is compared with.
  [[nodiscard]] std::optional<Type> expected_type() const {
    const std::vector<Token>& statement = cursor_.statement;
    size_t end = statement.size();
    size_t brackets = cursor_.brackets.size();
    if (brackets != 0 && cursor_.brackets.back().kind == kOpenBracket &&
        !cursor_.brackets.back().callee.is_located()) {
      // An item of a list has the type of the whole.
      while (statement[--end].kind != kOpenBracket) {
      }
      --brackets;
    }
    if (end < 2) return std::nullopt;
    const TokenKind sign = statement[end - 1].kind;
    if (cursor_.is_in_entity()) return sign == kAssign ? type_of_attribute() : std::nullopt;
    if (sign == kEqual || sign == kNotEqual || sign == kIn || (sign == kAssign && brackets == 0)) {
      const Attribute* source =
          around_.type_of(around_.text_of(cursor_.path_ending_at(end - 2))).source;
      return source == nullptr ? std::nullopt : std::optional(source->type);
    }
    if (brackets == 0 || (sign != kAssign && sign != kComma && sign != kOpenParenthesis)) {
      return std::nullopt;
    }
    return type_of_argument(cursor_.brackets[brackets - 1]);
  }

  // The type of the attribute that the statement declares.
  [[nodiscard]] std::optional<Type> type_of_attribute() const {
    size_t last = 0;
    while (last + 2 < cursor_.statement.size() && cursor_.statement[last + 1].kind == kScope) {
      last += 2;
    }
    const Symbol* symbol =
        find_definition(request_.space, around_.text_of(cursor_.path_ending_at(last)));
    const auto* named = symbol == nullptr ? nullptr : std::get_if<Typedef*>(&symbol->meaning);
    if (named == nullptr) return std::nullopt;
    return Type{.base = Type::Base::kTypedef, .named = *named};
  }

  [[nodiscard]] std::optional<Type> type_of_argument(const Cursor::Bracket& bracket) const {
    const Surroundings::Callee callee = around_.callee_of(bracket);
    if (callee.entity != nullptr) {
      const auto* attribute =
          analysis_.types().hierarchy().find_exactly(*callee.entity, bracket.keyword);
      return attribute == nullptr ? std::nullopt : std::optional(attribute->type);
    }
    if (callee.signature == nullptr) return std::nullopt;
    const auto& positional = callee.signature->positional;
    const auto* parameter = !bracket.keyword.empty()
                                ? find_parameter(*callee.signature, bracket.keyword)
                            : bracket.commas < positional.size() ? &positional[bracket.commas]
                                                                 : nullptr;
    if (parameter == nullptr) return std::nullopt;
    const Annotation* named = &parameter->type;
    while (!named->parts.empty()) named = &named->parts.front();
    return analysis_.types().declared_type(*named, callee.plugin);
  }

  // The values of an enumeration.
  void add_choices() {
    const LiteralChecker literals(analysis_.types());
    const bool is_in_string = cursor_.text == Cursor::Text::kString;
    Type type = expected_type().value_or(Type{});
    for (; !type.is_unknown && type.named != nullptr && items_.empty(); type = type.named->base) {
      for (const Value choice : literals.choices(*type.named)) {
        if (choice.is(Value::Tag::kString)) {
          const std::string text = escaped(choice.as_string());
          if (text.empty() && is_in_string) continue;
          add({is_in_string ? text : '"' + text + '"', ItemKind::kChoice, type.named->name});
        } else if (!is_in_string) {
          add({spell(choice), ItemKind::kChoice, type.named->name});
        }
      }
    }
  }

  void add_variables() {
    const Scope& scope = around_.scope();
    const auto add_block = [&](const Scope& block, std::string_view prefix) {
      for (const Scope::Variable& variable : block.variables) {
        if (variable.name.empty()) continue;
        const ValueType type = around_.type_of(fmt::format("{}{}", prefix, variable.name));
        add({std::string(variable.name), ItemKind::kVariable, type.name()});
      }
    };
    if (is_qualified(typed_)) {
      const Namespace* home = request_.space.qualifier_of(typed_);
      if (home != nullptr) add_block(home->scope, typed_.substr(0, typed_.size() - word_.size()));
      return;
    }
    if (cursor_.first() == kTypedef) return add({"self", ItemKind::kVariable});
    for (const Cursor::Clause& clause : cursor_.later_clauses) {
      add({std::string(clause.name), ItemKind::kVariable, around_.type_of(clause.name).name()});
    }
    for (const Scope* block = &scope; block != nullptr; block = block->parent) {
      add_block(*block, "");
    }
    if (scope.entity != nullptr) {
      add({"self", ItemKind::kVariable, scope.entity->name});
      add_members(ValueType::of(*scope.entity));
    }
    add_block(request_.space.scope, "");
  }

  // Adds the names that the typed path can go on to.
  void add_names(Wanted wanted) {
    const size_t first = items_.size();
    const Namespace& space = request_.space;
    if (!is_qualified(typed_)) {
      for (const Namespace* home = &space; home != nullptr; home = home->parent) {
        add_definitions(*home, wanted, "");
      }
    } else if (const Namespace* home = space.qualifier_of(typed_)) {
      add_definitions(*home, wanted, "");
    }
    if (wanted == Wanted::kType) {
      add_words({"string", "int", "float", "bool", "list", "dict"}, ItemKind::kType);
    }
    const std::string_view prefix = typed_.substr(0, typed_.size() - word_.size());
    for (const auto& [alias, home] : space.visible) {
      if (home == &space || !alias.starts_with(prefix)) continue;
      const std::string rest(alias.substr(prefix.size()));
      add({rest, ItemKind::kModule});
      // Few fit an entity, so they are worth showing from all the imports.
      if (wanted == Wanted::kImplementation) add_definitions(*home, wanted, rest + "::");
    }
    std::ranges::sort(items_ | std::views::drop(first), {}, [](const Item& item) {
      return std::tuple(item.kind == ItemKind::kModule, is_qualified(item.label),
                        std::string_view(item.label));
    });
  }

  void add_definitions(const Namespace& home, Wanted wanted, const std::string& prefix) {
    for (const auto& [name, symbol] : home.symbols) {
      if (name.empty()) continue;
      const std::string label = prefix + std::string(name);
      if (const auto* entity = std::get_if<Entity*>(&symbol.meaning)) {
        if (wanted > Wanted::kEntity) continue;
        add({label, ItemKind::kEntity, (*entity)->name, "", docstring_of(**entity, analysis_)});
      } else if (const auto* type = std::get_if<Typedef*>(&symbol.meaning)) {
        if (wanted == Wanted::kType) add({label, ItemKind::kType, (*type)->name});
      } else if (const auto* body = std::get_if<Body*>(&symbol.meaning)) {
        const Entity* owner = (*body)->entity;
        if (wanted != Wanted::kImplementation || owner == nullptr) continue;
        if (implemented_ != nullptr && !implemented_->descends_from(*owner)) continue;
        add({label, ItemKind::kImplementation, "for " + owner->name});
      }
    }
    if (wanted == Wanted::kValue) add_plugins(home);
  }

  void add_plugins(const Namespace& home) {
    const std::vector<std::string>& names = analysis_.code().read_plugins(home.name());
    for (const auto& [plugin, signature] : analysis_.code().signatures()) {
      if (qualifier(plugin) != home.name()) continue;
      add({std::string(without_qualifier(plugin)), ItemKind::kPlugin, spell(signature), "",
           signature.docstring});
    }
    for (const std::string& name : names) add({name, ItemKind::kPlugin});
  }

  void add_imports() {
    const Project& project = analysis_.project();
    if (!is_qualified(typed_)) {
      add({"std", ItemKind::kModule});
      for (const Module& module : project.modules) add({module.name, ItemKind::kModule});
      for (const fs::path& folder : project.module_path) {
        for (const fs::path& entry : sorted_entries(folder)) {
          const bool is_installed = folder.filename() == "inmanta_plugins" && is_folder(entry);
          if (is_present(entry / "model/_init.cf") ||
              (is_installed && absl::ascii_islower(entry.filename().native().front()))) {
            add({entry.filename(), ItemKind::kModule});
          }
        }
      }
      return;
    }
    const std::string_view name = module_name(typed_);
    const std::string inside =
        absl::StrReplaceAll(std::string(qualifier(typed_).substr(name.size())), {{"::", "/"}});
    if (const Module* module = project.module_of(typed_)) {
      if (!module->root.empty()) return add_submodules((module->root / "model") += inside);
      if (inside.empty()) add({"testing", ItemKind::kModule});
      return;
    }
    for (const fs::path& folder : project.module_path) {
      add_submodules((folder / name / "model") += inside);
    }
  }

  void add_submodules(const fs::path& folder) {
    for (const fs::path& entry : analysis_.project().files.sorted_entries(folder)) {
      if (entry.extension() == ".cf" ? entry.stem() != "_init" : is_present(entry / "_init.cf")) {
        add({entry.stem(), ItemKind::kModule});
      }
    }
  }

  const Request& request_;
  Analysis& analysis_;
  const Surroundings around_;
  const Cursor& cursor_ = around_.cursor();
  const std::string_view typed_ = around_.text_of(cursor_.typed);
  const std::string_view word_ = around_.text_of(cursor_.word);
  const Entity* implemented_ = nullptr;  // After `using`.
  std::vector<Item> items_;              // The likeliest first.
  absl::flat_hash_set<std::string> labels_;
};

}  // namespace

Json completion(const Request& request) { return Completer(request).run(); }

}  // namespace floe::lsp
