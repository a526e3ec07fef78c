#include "compiler/lsp/renaming.h"

#include <fmt/core.h>

#include <algorithm>
#include <array>

#include "compiler/check/words.h"

namespace floe::lsp {
namespace {

// Each takes instances, and then the name of an attribute.
constexpr auto kReadersOfAttributes =
    std::to_array<std::string_view>({"std::attr", "std::getattr", "std::key_sort", "std::select"});

bool is_text(Value value, std::string_view text) {
  return value.is(Value::Tag::kString) && value.as_string() == text;
}

// Whether it is or holds a string that is the name, or a dotted path through it.
bool spells(Value value, std::string_view name) {
  const auto does = [&](Value part) { return spells(part, name); };
  if (value.is(Value::Tag::kList)) return std::ranges::any_of(value.as_list(), does);
  if (value.is(Value::Tag::kDict)) {
    return std::ranges::any_of(value.as_dict().entries(), [&](const Dict::Entry& entry) {
      return does(entry.key) || does(entry.value);
    });
  }
  return value.is(Value::Tag::kString) &&
         fmt::format(".{}.", value.as_string()).find(fmt::format(".{}.", name)) !=
             std::string::npos;
}

bool spells(const TypedNode& node, std::string_view name) {
  if (node.op != Op::kList && node.op != Op::kDict) return spells(node.type.literal, name);
  return std::ranges::any_of(node.operands,
                             [&](const TypedNode& item) { return spells(item, name); });
}

const ast::Arguments* arguments_for_attributes(const TypedNode& node) {
  if (node.op == Op::kConstruct) return node.as<ConstructNode>().syntax->arguments;
  return LookupNode::describes(node.op) ? node.as<LookupNode>().arguments : nullptr;
}

}  // namespace

size_t find_in_format_field(std::string_view text, std::string_view attribute, size_t from) {
  const std::string dotted = fmt::format(".{}", attribute);
  for (size_t at = text.find(dotted, from); at != text.npos; at = text.find(dotted, at + 1)) {
    const size_t opening = text.find_last_of("{} \t\n\"'", at);
    const size_t end = at + dotted.size();
    if (opening != text.npos && text[opening] == '{' &&
        (opening == 0 || text[opening - 1] != '{') && text.find_first_of(".[!:}", end) == end) {
      return at + 1;
    }
  }
  return text.npos;
}

void Renaming::refuse(std::string_view place, std::string_view reason) const {
  throw RequestError(RequestError::kRequestFailed,
                     fmt::format("cannot rename `{}`: {}{}", old_name, reason,
                                 place.empty() ? "" : fmt::format(" ({})", place)));
}

Renamer::Renamer(Analysis& analysis, const Declaration& declaration, Renaming& renaming)
    : analysis_(analysis),
      declaration_(declaration),
      renaming_(renaming),
      occurrences_(occurrences_of(name_, analysis)),
      namesakes_(declaration, occurrences_, analysis) {
  if (const auto* entity = as<Entity>(declaration)) full_name_ = entity->name;
  if (const auto* type = as<Typedef>(declaration)) full_name_ = type->name;
  const std::array quoted = {'"' + name_ + '"', '\'' + name_ + '\''};
  is_quoted_ = is_attribute() &&
               std::ranges::any_of(analysis.program().namespaces, [&](const Namespace& space) {
                 const std::string& text = source_of(space).text;
                 return (text.find(quoted[0]) != text.npos || text.find(quoted[1]) != text.npos) &&
                        analysis.is_own(space);
               });
}

void Renamer::run() {
  check_definitions();
  add_uses();
  for (const Namespace& space : analysis_.program().namespaces) {
    const std::string& text = source_of(space).text;
    const bool has_name = text.find(name_) != std::string::npos;
    if (has_name) check_broken_text(space);
    // A string may name it, or a dict may give it.
    if (is_quoted_ || (has_name && !full_name_.empty()) ||
        (is_attribute() && (has_name || text.find("**") != std::string::npos ||
                            text.find(renaming_.new_name) != std::string::npos))) {
      add_strings(space);
    }
  }
  if (is_attribute() || !full_name_.empty()) {
    add_policy();
    for (const Module& module : analysis_.project().modules) add_python(module);
  }
  if (as<Body>(declaration_) == nullptr) add_templates();
}

void Renamer::check_definitions() {
  const Program& program = analysis_.program();
  for (const Declaration& namesake : namesakes_.all()) {
    const Span span = span_of(namesake, program);
    if (analysis_.space_of(span) == nullptr) refuse(span, "it is built in, or overrides what is");
    const auto* attribute = as<Attribute>(namesake);
    if (attribute == nullptr) continue;
    for (const Attribute* rival : attributes_named(renaming_.new_name, program)) {
      if (analysis_.types().hierarchy().overlap(*attribute->owner, *rival->owner)) {
        refuse(program.span(rival->site),
               fmt::format("it would clash with `{}`", rival->full_name()));
      }
    }
  }
}

void Renamer::add_uses() {
  for (const Occurrence& occurrence : occurrences_) {
    const Use& use = *occurrence.use;
    const TypedNode* node = use.node;
    if (node != nullptr && node->op == Op::kSelfOr && node->variable != nullptr &&
        (namesakes_.contains(node->attribute) ||
         namesakes_.contains(node->variable->declaration))) {
      refuse(use.span, "this name is an attribute of some instances, and a variable for others");
    }
    if (namesakes_.contains(use.declaration)) {
      add(use.span);
    } else if (is_attribute() && std::holds_alternative<std::monostate>(use.declaration)) {
      add_doubtful_use(occurrence);
    }
  }
}

// After a dot or as a keyword, where the entity is not known.
void Renamer::add_doubtful_use(const Occurrence& occurrence) {
  const Use& use = *occurrence.use;
  if (use.node == nullptr) return;
  const TypedNode& node = *use.node;
  const bool is_path = node.op == Op::kAttribute || node.op == Op::kAssignAttribute ||
                       node.op == Op::kExtend || node.op == Op::kRelationLookup;
  if (!is_path || !node.operand(0).type.may_be(kind::kInstance)) return;
  const bool is_key =
      node.op == Op::kRelationLookup && node.as<LookupNode>().relation->name_span != use.span;
  if ((is_key ? node.type : node.operand(0).type).entity != nullptr) return;
  if (!namesakes_.is_only_attribute()) {
    refuse(use.span, "this may be the attribute, but the entity before it is not known");
  }
  add(use.span);
}

void Renamer::check_broken_text(const Namespace& space) {
  const SourceFile& source = source_of(space);
  const ast::File& file = space.unit.syntax();
  if (file.is_unreadable) refuse(Span{source.base, source.base}, "this file cannot be parsed");
  for (const Span span : file.broken) {
    if (has_word(source.text_of(span), name_)) refuse(span, "a syntax error hides a use of it");
  }
  for (const ast::ExpressionPtr expression : file.expressions) {
    if (std::holds_alternative<ast::Malformed>(expression->node) &&
        has_word(source.text_of(expression->span), name_)) {
      refuse(expression->span, "an invalid f-string hides a use of it");
    }
  }
}

void Renamer::add_strings(const Namespace& space) {
  for (const TypedNode* node : analysis_.types().file(space)) {
    if (!is_attribute()) {
      if (node->op != Op::kConstant || !spells(*node, full_name_)) continue;
      const bool is_argument = node->parent != nullptr && node->parent->op == Op::kCall &&
                               is_text(node->type.literal, full_name_);
      const Span span = analysis_.types().span(*node);
      const bool is_tested = is_argument && analysis_.types().callee(
                                                node->parent->as<CallNode>()) == "std::is_instance";
      is_tested ? add(span) : refuse(span, "this string may be its name");
    } else if (node->op == Op::kCall) {
      add_arguments(*node);
    } else if (node->op == Op::kConstant || node->op == Op::kInterpolate) {
      // The fields of an f-string are uses like any other.
      const Span span = analysis_.types().span(*node);
      const std::string_view text = span.is_located() ? analysis_.file_of(span).text_of(span) : "";
      if (!text.starts_with('f') && find_in_format_field(text, name_) != text.npos) {
        refuse(span, "this string may read it as a format");
      }
    }
    const ast::Arguments* arguments = is_attribute() ? arguments_for_attributes(*node) : nullptr;
    if (arguments != nullptr) add_spreads(*node, *arguments);
  }
}

// A plugin that gets an instance and a string may read the attribute of that name.
void Renamer::add_arguments(const TypedNode& call) {
  const std::string_view plugin = analysis_.types().callee(call.as<CallNode>());
  const bool is_reader = std::ranges::count(kReadersOfAttributes, plugin) != 0;
  if (!is_reader && qualifier(plugin) == "std") return;
  const auto owner = std::ranges::find_if(
      call.operands, [&](const TypedNode& other) { return may_have_attribute(other.type); });
  if (owner == call.operands.end()) return;
  const bool is_known = owner->type.entity != nullptr;
  for (const TypedNode& argument : call.operands) {
    const bool is_name = is_reader && &argument - call.operands.data() == 1;
    const Span span = analysis_.types().span(argument);
    if (is_name && argument.op == Op::kConstant && is_text(argument.type.literal, name_) &&
        (is_known || namesakes_.is_only_attribute())) {
      add(span);
    } else if (is_name && plugin == "std::getattr" &&
               is_text(argument.type.literal, renaming_.new_name)) {
      refuse(span, "`std::getattr` would find it here by the new name");
    } else if (spells(argument, name_)) {
      refuse(span, fmt::format("`{}` may take this string for its name", plugin));
    } else if (is_name && is_quoted_ && !argument.type.literal.is(Value::Tag::kString) &&
               (is_known || analysis_.is_own(*call.scope->space))) {
      refuse(span, fmt::format("`{}` may get its name from a string here", plugin));
    }
  }
}

void Renamer::add_spreads(const TypedNode& node, const ast::Arguments& arguments) {
  const auto is_name = [&](const auto& keyword) { return keyword.name.text == name_; };
  if (arguments.spreads.empty() || std::ranges::any_of(arguments.keywords, is_name)) return;
  const Entity* entity = node.type.entity;
  if (entity != nullptr &&
      !namesakes_.contains(analysis_.types().hierarchy().find_exactly(*entity, name_))) {
    return;
  }
  for (const ast::ExpressionPtr spread : arguments.spreads) {
    const auto* written = std::get_if<ast::Dict>(&spread->node);
    if (written != nullptr && entity != nullptr) {
      for (const ast::Dict::Entry& entry : written->entries) {
        if (entry.key.text == name_) add(entry.key.span);
      }
      continue;
    }
    const TypedNode* value = analysis_.uses().node_of(*node.scope->space, *spread);
    const Value literal = value == nullptr ? Value() : value->type.literal;
    if (!literal.is(Value::Tag::kDict) || literal.as_dict().find(name_) != nullptr) {
      refuse(spread->span, "this dict may have it as a key");
    }
  }
}

bool Renamer::may_have_attribute(const ValueType& type) {
  if (!type.may_hold_instance()) return false;
  return type.entity == nullptr ||
         namesakes_.contains(analysis_.types().hierarchy().find(*type.entity, name_).attribute);
}

void Renamer::add(Span span) {
  const Namespace* space = analysis_.space_of(span);
  const SourceFile& source = analysis_.file_of(span);
  const size_t at = source.text_of(span).rfind(name_);
  if (space == nullptr || at == std::string_view::npos) {
    refuse(span, "this use cannot be rewritten");
  }
  Renaming::File& file = renaming_.files[analysis_.path_of(source)];
  file.source = space->unit.file->source;
  file.offsets.insert(span.begin - source.base + at);
  file.is_own = file.is_own || analysis_.is_own(*space);
}

void Renamer::refuse(Span span, std::string_view reason) const {
  renaming_.refuse(span.is_located() ? analysis_.sources().location(span) : "", reason);
}

}  // namespace floe::lsp
