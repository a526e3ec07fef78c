#include "compiler/syntax/parser.h"

#include <charconv>
#include <string>
#include <type_traits>
#include <utility>
#include <variant>
#include <vector>

#include "absl/container/inlined_vector.h"
#include "absl/strings/ascii.h"
#include "compiler/diagnostics/encoding.h"
#include "compiler/syntax/constants.h"
#include "compiler/syntax/expressions.h"
#include "compiler/syntax/parse_state.h"
#include "compiler/syntax/recovery.h"
#include "compiler/syntax/salvage.h"
#include "compiler/syntax/statements.h"

namespace floe {
namespace {

using enum TokenKind;

// A list that is being parsed. Most are short, and then cost no allocation.
template <typename T>
using Growing = absl::InlinedVector<T, 16>;

bool starts_attribute(TokenKind kind) {
  return kind == kName || kind == kDict || kind == kEntityName;
}

// The top level of a file: its definitions, and the statements between them.
class FileParser {
 public:
  explicit FileParser(ParseState& state) : state_(state) {}

  ast::File parse() {
    take_docstring(state_);
    state_.salvage() == nullptr ? parse_items() : salvage_items();
    return {.imports = state_.keep(imports_),
            .typedefs = state_.keep(typedefs_),
            .entities = state_.keep(entities_),
            .relations = state_.keep(relations_),
            .indexes = state_.keep(indexes_),
            .implementations = state_.keep(implementations_),
            .implements = state_.keep(implements_),
            .statements = state_.keep(statements_),
            .expressions = state_.keep(state_.expressions()),
            .broken = {},
            .lost_names = {}};
  }

 private:
  void salvage_items() {
    while (!state_.at(kEndOfFile)) {
      const Token& token = state_.token();
      token.starts_definition() || starts_statement(token.kind) ? top_level()
                                                                : state_.salvage()->skip_item();
    }
  }

  // Gives what `parse` makes of a definition, or of its first line.
  template <typename Parse>
  std::invoke_result_t<Parse, FileParser> read(Extent extent, Parse parse) {
    std::invoke_result_t<Parse, FileParser> definition;
    if (!read_item(state_, extent, [&] { definition = (this->*parse)(); })) {
      state_.salvage()->lose_skipped_names();
    }
    return definition;
  }

  // For a definition that may have a docstring.
  template <typename Definition>
  Definition documented(Definition definition) {
    definition.docstring = take_docstring(state_);
    return definition;
  }

  void lose_name(const ast::Name& name) {
    if (state_.salvage() != nullptr) state_.salvage()->lose_names_in(name.span);
  }

  void parse_items() {
    Recovery recovery(state_);
    while (true) {
      try {
        recovery.find_next_item();
        if (state_.at(kEndOfFile)) return;
        state_.begin_item();
        if (!recovery.may_be_in_block() || !part_of_block()) top_level();
      } catch (ParseState::Abandoned& abandoned) {
        if (!recovery.report(std::move(abandoned.error))) return;
      }
    }
  }

  // Takes what has a place only in a block, if that comes next.
  bool part_of_block() {
    if (state_.take_if(kElif)) {
      parse_expression(state_);
      state_.expect(kColon, "`:`");
    } else if (state_.take_if(kElse)) {
      state_.expect(kColon, "`:`");
    } else if (at_attribute()) {
      attribute();
    } else {
      return state_.take_if(kEnd);
    }
    return true;
  }

  // Whether a type comes next, and after it on the same line what no statement would have.
  [[nodiscard]] bool at_attribute() const {
    if (!state_.at(kName)) return state_.at(kDict);
    Lexer ahead = state_.lookahead();
    Token type = state_.token();
    Token next = ahead.next();
    for (; type.kind == kName && next.kind == kScope; next = ahead.next()) type = ahead.next();
    if (type.kind != kName || state_.starts_line(type, next)) return false;
    if (next.kind == kOpenBracket) return ahead.next().kind == kCloseBracket;
    const bool is_reserved_name = next.kind == kEnd || next.starts_definition();
    return next.kind == kName || next.kind == kQuestion || is_reserved_name;
  }

  void top_level() {
    if (state_.at(kImport)) return add_import();
    if (state_.at(kEntity)) return add_entity();
    if (state_.at(kImplementation)) return add_implementation();
    if (state_.at(kTypedef)) {
      return typedefs_.push_back(documented(read(Extent::kIndented, &FileParser::type_definition)));
    }
    if (state_.at(kIndex)) return indexes_.push_back(read(Extent::kIndented, &FileParser::index));
    if (state_.at(kImplement)) {
      return implements_.push_back(documented(read(Extent::kIndented, &FileParser::implement)));
    }
    if (at_relation()) {
      return relations_.push_back(documented(read(Extent::kIndented, &FileParser::relation)));
    }
    if (!starts_statement(state_.token().kind)) {
      state_.fail_expecting("a statement or a definition");
    }
    parse_statement(state_, statements_);
  }

  // One item or more.
  template <typename ParseItem>
  ast::Items<std::invoke_result_t<ParseItem>> comma_separated(ParseItem parse_item) {
    Growing<std::invoke_result_t<ParseItem>> items;
    do items.push_back(parse_item());
    while (state_.take_if(kComma));
    return state_.keep(items);
  }

  ast::Name new_name(const char* expected) {
    ast::Name name = state_.expect_name(expected);
    reject_hyphen(state_, name);
    return name;
  }

  // A name in the wrong case is reported, and the parse goes on.
  ast::Name new_name_in_case(TokenKind wanted, const char* owner) {
    if (!state_.at(kName) && !state_.at(kEntityName)) {
      state_.fail_expecting((std::string("the name of ") + owner).c_str());
      return {{}, state_.gap()};
    }
    const Token& token = state_.take();
    const ast::Name name{token.text, token.span};
    reject_hyphen(state_, name);
    if (token.kind == wanted) return name;
    lose_name(name);
    const bool needs_capital = wanted == kEntityName;
    std::string fixed(name.text);
    fixed[0] = needs_capital ? absl::ascii_toupper(fixed[0]) : absl::ascii_tolower(fixed[0]);
    state_
        .error(name.span, std::string("the name of ") + owner + " must start with a " +
                              (needs_capital ? "capital" : "lower-case letter"))
        .with_help(fixed == name.text ? "" : "write `" + fixed + "`");
    return name;
  }

  void add_import() {
    ast::Import found;
    const bool is_whole = read_item(state_, Extent::kLine, [&] { found = import(); });
    if (!is_whole) state_.salvage()->lose_skipped_names();
    if (found.module.is_whole() && found.module.text.find('-') == std::string::npos) {
      imports_.push_back(found);
    } else if (state_.salvage() != nullptr) {
      state_.salvage()->lose_names_in(found.span);
    }
  }

  ast::Import import() {
    const uint32_t begin = state_.take().span.begin;
    const ast::Name module = state_.lower_case_path("the name of a module");
    if (state_.at(kDot)) {
      while (state_.take_if(kDot)) state_.path("the name of a module");
      state_.fail_dotted_namespace(module.span.begin);
      return {state_.span_from(begin), {}, {}};
    }
    reject_hyphen(state_, module, Fault::kProject);
    const ast::Name alias = state_.take_if(kAs) ? new_name("a name for the module") : module;
    return {state_.span_from(begin), module, alias.is_whole() ? alias : module};
  }

  void add_entity() {
    const Token keyword = state_.token();
    ast::EntityDefinition entity = documented(read(Extent::kLine, &FileParser::entity_heading));
    Growing<ast::AttributeDefinition> attributes;
    while (at_item_in_block(state_, keyword, starts_attribute)) {
      const ast::AttributeDefinition found = read(Extent::kIndented, &FileParser::attribute);
      // A lone word may be the name, without its type.
      found.name.is_whole() ? attributes.push_back(found) : lose_name(found.type);
    }
    entity.attributes = state_.keep(attributes);
    close_block(state_, keyword, "an attribute or `end`");
    entities_.push_back(entity);
  }

  ast::EntityDefinition entity_heading() {
    state_.take();
    ast::EntityDefinition entity;
    entity.name = new_name_in_case(kEntityName, "an entity");
    if (state_.take_if(kExtends)) {
      entity.parents = comma_separated([&] { return state_.entity_path(); });
    }
    state_.expect(kColon, entity.parents.empty() ? "`:` or `extends`" : "`:` or `,`");
    return entity;
  }

  ast::AttributeDefinition attribute() {
    state_.begin_item();
    ast::AttributeDefinition attribute;
    const bool is_dict = state_.take_if(kDict);
    if (is_dict) {
      attribute.type = {"dict", state_.previous().span};
    } else {
      attribute.type = attribute_type();
      attribute.is_list = state_.take_if(kOpenBracket);
      if (attribute.is_list) state_.expect(kCloseBracket, "`]`");
    }
    attribute.is_nullable = state_.take_if(kQuestion);
    attribute.name = new_name_in_case(kName, "an attribute");
    if (state_.take_if(kAssign)) {
      attribute.default_value = is_dict ? dict_default(attribute) : plain_default();
    }
    return attribute;
  }

  ast::Name attribute_type() {
    ast::Name type = state_.path("the name of a type");
    if (state_.previous().kind == kEntityName) {
      state_.fail(
          type.span,
          "an attribute cannot have the entity `" + std::string(type.text) + "` as its type",
          "entities are linked by a relation, after the `end`: `A.b [1] -- B`");
    }
    return type;
  }

  ast::ExpressionPtr dict_default(const ast::AttributeDefinition& attribute) {
    if (state_.at(kOpenBrace)) return parse_dict(state_);
    if (!state_.at(kNull)) return missing_expression(state_, "a dict as the default");
    if (!attribute.is_nullable) {
      const std::string name(attribute.name.text);
      state_.error(attribute.name.span, "`" + name + "` cannot default to `null`")
          .with_help("make it nullable: `dict? " + name + " = null`");
    }
    return parse_constant(state_);
  }

  ast::ExpressionPtr plain_default() {
    if (state_.take_if(kUndef)) return nullptr;
    if (is_constant(state_.token().kind)) return parse_constant(state_);
    if (!state_.at(kOpenBracket)) {
      return missing_expression(state_, "a literal or a list of literals as the default");
    }
    const Span opening = state_.take().span;
    Growing<ast::ExpressionPtr> items;
    while (!state_.at(kCloseBracket)) {
      if (!is_constant(state_.token().kind)) {
        return missing_expression(state_, "a literal or `]`", opening);
      }
      items.push_back(parse_constant(state_));
      if (!state_.take_if(kComma)) break;
    }
    state_.expect_closing(kCloseBracket, "`,` or `]`", opening);
    return state_.add(state_.span_from(opening.begin), ast::List{state_.keep(items)});
  }

  ast::TypeDefinition type_definition() {
    const uint32_t begin = state_.take().span.begin;
    if (state_.at(kEntityName)) {
      state_.fail(state_.token().span, "the name of a type must start with a lower-case letter",
                  "to give an entity other defaults, define one that extends it");
    }
    ast::TypeDefinition type{};
    type.name = new_name("the name of a type");
    state_.expect(kAs, "`as`");
    type.base = state_.lower_case_path("the name of a base type");
    if (state_.at(kRegex)) {
      type.constraint = parse_constant(state_);
    } else {
      state_.expect(kMatching, "`matching`");
      type.constraint = parse_expression(state_);
    }
    type.span = state_.span_from(begin);
    return type;
  }

  ast::IndexDefinition index() {
    const uint32_t begin = state_.take().span.begin;
    ast::IndexDefinition index;
    index.entity = state_.entity_path();
    const Span opening = state_.expect(kOpenParenthesis, "`(`").span;
    index.attributes =
        comma_separated([&] { return state_.expect_name("the name of an attribute"); });
    state_.expect_closing(kCloseParenthesis, "`,` or `)`", opening);
    index.span = state_.span_from(begin);
    return index;
  }

  void add_implementation() {
    const Token keyword = state_.token();
    ast::Implementation implementation =
        documented(read(Extent::kLine, &FileParser::implementation_heading));
    implementation.body = parse_body(state_, keyword);
    implementations_.push_back(implementation);
  }

  ast::Implementation implementation_heading() {
    state_.take();
    ast::Implementation implementation;
    implementation.name = new_name("a lower-case name for the implementation");
    state_.expect(kFor, "`for`");
    implementation.entity = state_.entity_path();
    state_.expect(kColon, "`:`");
    return implementation;
  }

  ast::Implement implement() {
    const uint32_t begin = state_.take().span.begin;
    ast::Implement implement;
    implement.entity = state_.entity_path();
    state_.expect(kUsing, "`using`");
    Growing<ast::Name> implementations;
    do {
      if (state_.take_if(kParents)) {
        implement.uses_parents = true;
      } else {
        implementations.push_back(state_.lower_case_path("the name of an implementation"));
      }
    } while (state_.take_if(kComma));
    implement.implementations = state_.keep(implementations);
    if (state_.take_if(kWhen)) implement.condition = parse_expression(state_);
    implement.span = state_.span_from(begin);
    if (implement.uses_parents && implement.condition != nullptr) {
      const auto* constant = std::get_if<ast::Boolean>(&implement.condition->node);
      if (constant == nullptr || !constant->value) {
        state_.diagnostics()
            .error(Fault::kValue, implement.span, "`using parents` cannot have a condition")
            .with_help("name the parents' implementations, or drop the `when`");
      }
    }
    return implement;
  }

  // Whether the name of an entity and a dot come next.
  [[nodiscard]] bool at_relation() const {
    Lexer ahead = state_.lookahead();
    TokenKind kind = state_.token().kind;
    while (kind == kName && ahead.next().kind == kScope) kind = ahead.next().kind;
    return kind == kEntityName && ahead.next().kind == kDot;
  }

  ast::RelationDefinition relation() {
    ast::RelationDefinition relation;
    relation.left = state_.entity_path();
    state_.expect(kDot, "`.`");
    relation.left_end = relation_end();
    if (!state_.take_if(kRelation)) {
      if (!starts_expression(state_.token().kind)) state_.fail_expecting("`--`");
      relation.annotations = comma_separated([&] { return parse_expression(state_); });
    }
    relation.right = state_.entity_path();
    if (state_.take_if(kDot)) relation.right_end = relation_end();
    relation.span = state_.span_from(relation.left.span.begin);
    return relation;
  }

  ast::RelationDefinition::End relation_end() {
    ast::RelationDefinition::End end;
    end.name = new_name("a lower-case name for the relation");
    state_.expect(kOpenBracket, "an arity such as `[1]` or `[0:]`");
    if (state_.take_if(kColon)) {
      end.upper = bound();
    } else {
      end.lower = bound();
      if (!state_.take_if(kColon)) {
        end.upper = end.lower;
      } else if (state_.at(kInteger)) {
        end.upper = bound();
      }
    }
    state_.expect(kCloseBracket, "`]`");
    return end;
  }

  // No model can tell a bound past 64 bits from the greatest that fits.
  int64_t bound() {
    const std::string_view digits = state_.expect(kInteger, "an integer").text;
    int64_t value = digits.starts_with('-') ? INT64_MIN : INT64_MAX;
    std::from_chars(digits.begin(), digits.end(), value);
    return value;
  }

  ParseState& state_;
  std::vector<ast::Import> imports_;
  std::vector<ast::TypeDefinition> typedefs_;
  std::vector<ast::EntityDefinition> entities_;
  std::vector<ast::RelationDefinition> relations_;
  std::vector<ast::IndexDefinition> indexes_;
  std::vector<ast::Implementation> implementations_;
  std::vector<ast::Implement> implements_;
  std::vector<ast::Statement> statements_;
};

ast::File unreadable_file() {
  ast::File file;
  file.is_unreadable = true;
  return file;
}

}  // namespace

ast::File parse(const SourceFile& source, uint32_t max_nesting, Arena& arena,
                Diagnostics& diagnostics) {
  if (!check_utf8(source, Fault::kSyntax, diagnostics)) return {};
  ParseState state(source, max_nesting, arena, diagnostics);
  return FileParser(state).parse();
}

ast::File salvage(const SourceFile& source, uint32_t max_nesting, Arena& arena) try {
  Diagnostics told_already;
  if (!check_utf8(source, Fault::kSyntax, told_already)) return unreadable_file();
  ast::File file;
  for (const auto blocks : {Salvage::Blocks::kByEnd, Salvage::Blocks::kByIndentation}) {
    ParseState state(source, max_nesting, arena, told_already);
    Salvage guide(state, blocks);
    file = FileParser(state).parse();
    if (has_odd_triple_quotes(source.text)) {
      guide.lose_names_in({source.base, static_cast<uint32_t>(source.base + source.text.size())});
    }
    guide.describe(file);
    if (!guide.has_unpaired_end()) break;
  }
  return file;
} catch (const ParseState::Abandoned& /*too_deep*/) {
  return unreadable_file();
}

}  // namespace floe
