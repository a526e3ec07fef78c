#include "compiler/plan/outline.h"

#include <fmt/format.h>

#include <iterator>

namespace floe {
namespace {

class Writer {
 public:
  Writer(const ParsedFile& file, Outline& outline) : file_(file), outline_(outline) {}

  template <typename... Parts>
  void write(const Parts&... parts) {
    (part(parts), ...);
    outline_.text += '\0';
  }

 private:
  template <typename T>
  void part(ast::Items<T> items) {
    part(std::ssize(items));
    for (const T& item : items) part(item);
  }
  void part(int64_t number) { fmt::format_to(std::back_inserter(outline_.text), "{} ", number); }
  void part(bool flag) { outline_.text += flag ? '+' : '-'; }
  void part(Span span) {
    outline_.spans.push_back(span);
    part(file_.is_broken_at(span));
  }
  void part(std::string_view text) {
    part(std::ssize(text));
    outline_.text += text;
  }
  void part(const ast::Name& name) { write(name.text, name.span); }

  void part(const ast::Import& import) { write(import.span, import.module, import.alias); }
  void part(const ast::TypeDefinition& type) { write(type.name, type.base); }
  void part(const ast::EntityDefinition& entity) {
    write(entity.name, entity.parents, entity.attributes);
  }
  void part(const ast::AttributeDefinition& attribute) {
    write(attribute.type, attribute.is_list, attribute.is_nullable, attribute.name);
    if (const ast::ExpressionPtr value = attribute.default_value) {
      write(value->span, file_.source->text_of(value->span));
    }
  }
  void part(const ast::RelationDefinition::End& end) {
    write(end.name, end.lower, end.upper.has_value(), end.upper.value_or(0));
  }
  void part(const ast::RelationDefinition& relation) {
    write(relation.left, relation.left_end, relation.right);
    if (relation.right_end) write(*relation.right_end);
  }
  void part(const ast::IndexDefinition& index) {
    write(index.span, index.entity, index.attributes);
  }
  void part(const ast::Implementation& implementation) {
    write(implementation.name, implementation.entity, implementation.body.empty());
  }
  void part(const ast::Implement& implement) {
    write(implement.span, implement.entity, implement.implementations, implement.uses_parents,
          implement.condition != nullptr);
  }

  const ParsedFile& file_;
  Outline& outline_;
};

}  // namespace

Outline::Outline(const ParsedFile& file) {
  const ast::File& syntax = file.syntax;
  Writer writer(file, *this);
  writer.write(syntax.imports, syntax.typedefs, syntax.entities, syntax.relations, syntax.indexes,
               syntax.implementations, syntax.implements, syntax.lost_names, syntax.is_unreadable);
  for (const ast::Statement& statement : syntax.statements) {
    const auto* assign = std::get_if<ast::Assign>(&statement.node);
    if (const auto* variable =
            assign ? std::get_if<ast::Variable>(&assign->target->node) : nullptr) {
      variables.append(variable->name.text).push_back(' ');
    }
  }
}

}  // namespace floe
