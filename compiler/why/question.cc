#include "compiler/why/question.h"

#include <fmt/core.h>

#include <algorithm>
#include <iterator>
#include <span>
#include <utility>
#include <variant>
#include <vector>

#include "compiler/diagnostics/suggest.h"
#include "compiler/plan/constant.h"
#include "compiler/plan/errors.h"
#include "compiler/plan/program.h"
#include "compiler/why/path_syntax.h"
#include "model/operations/equality.h"
#include "model/operations/text.h"
#include "model/secret_name.h"

namespace floe {
namespace {

using Tag = Value::Tag;

struct Unanswerable {
  Diagnostic error;
};

[[noreturn]] void fail(Span span, std::string message, std::string help = {}) {
  throw Unanswerable{
      Diagnostic::error(Fault::kNotFound, span, std::move(message)).with_help(std::move(help))};
}

Value value_of(const Instance& instance, const Field& field) {
  if (!field.attribute->is_relation()) return instance.slot(field.slot);
  const std::span<const Value> members = instance.members(field.slot);
  if (field.attribute->shape == Attribute::Shape::kMany) return {};
  return members.empty() ? Value() : members.front();
}

class Finder {
 public:
  // The parts of a question that begins with the id of a resource.
  struct Resource {
    ResourceId id;
    Span span;
    const ResourceIds& ids;
  };

  Finder(const Compilation& compilation, const Resource* resource, size_t most_candidates,
         ValueArena& literals, Diagnostics& diagnostics)
      : program_(compilation.program()),
        sources_(compilation.sources()),
        attempt_(*compilation.last_attempt()),
        resource_(resource),
        most_candidates_(most_candidates),
        literals_(literals),
        diagnostics_(diagnostics) {}

  Topic find(const ast::Expression& expression) {
    if (const auto literal = fold_constant(expression, literals_, diagnostics_)) return {*literal};
    return std::visit([&](const auto& node) { return find(node, expression.span); },
                      expression.node);
  }

 private:
  [[noreturn]] static Topic find(const auto& /*other*/, Span span) {
    fail(span, "this is no plain literal");
  }

  Topic find(const ast::Variable& variable, Span span) {
    if (resource_ != nullptr && span.begin == resource_->span.begin) return {find_resource()};
    const std::string_view path = variable.name.text;
    const Namespace* space = is_qualified(path) ? namespace_of(path) : &program_.namespaces.front();
    if (space == nullptr) fail(span, fmt::format("there is no namespace `{}`", qualifier(path)));
    const std::string_view name = without_qualifier(path);
    const Scope::Variable* found = space->scope.find_here(name);
    if (found == nullptr) {
      fail(span, fmt::format("there is no variable `{}` at the top level", path),
           did_you_mean(name, visible_names(space->scope, name)));
    }
    const auto assigns = [&](const Node* next) {
      return next->op == Op::kAssignVariable && next->as<AssignNode>().target->slot == found->slot;
    };
    const Node* statement =
        *std::ranges::find_if(program_.files[space->number]->root->operands, assigns);
    return {.value = *attempt_.global(space->name(), name),
            .assignment = statement->operand(0).site,
            .slot = found->slot,
            .has_secret_name = is_secret_name(name)};
  }

  Topic find(const ast::Attribute& attribute, Span /*span*/) {
    Instance& owner = instance(*attribute.object);
    const Field& found = field(*owner.entity, attribute.name);
    return {.value = value_of(owner, found),
            .owner = &owner,
            .field = &found,
            .has_secret_name = is_secret_name(attribute.name.text)};
  }

  Topic find(const ast::Subscript& subscript, Span span) {
    Topic topic = find(*subscript.dict);
    const bool is_relation = topic.field != nullptr && topic.field->attribute->is_relation();
    if (!topic.value.is_ready() && !is_relation) return topic;
    const Value key = value(*subscript.key);
    if (!topic.value.is(Tag::kDict) || !key.is(Tag::kString)) {
      fail(span, "only a dict has keys, and those are strings");
    }
    const Dict& dict = topic.value.as_dict();
    const Value* item = dict.find(key.as_string());
    if (item == nullptr) {
      fail(span, fmt::format("the dict has no key {}", describe(key)),
           did_you_mean(key.as_string(), dict.keys()));
    }
    topic.value = *item;
    topic.keys.push_back(key);
    topic.has_secret_name = topic.has_secret_name || is_secret_name(key.as_string());
    return topic;
  }

  Topic find(const ast::Lookup& lookup, Span span) {
    const Entity& wanted = entity(lookup.entity);
    return {pick(instances_of(wanted), wanted, *lookup.arguments, span)};
  }

  Value find_resource() {
    const auto& [id, span, ids] = *resource_;
    const Entity& type = entity({id.type, span});
    std::vector<Instance*> matches;
    std::vector<std::string> others;
    for (Instance* next : instances_of(type)) {
      if (std::optional<std::string> own = ids(type, *next); own == id.text) {
        matches.push_back(next);
      } else if (own) {
        others.push_back(*std::move(own));
      }
    }
    if (matches.empty()) {
      const std::string near =
          did_you_mean(id.text, std::vector<std::string_view>(others.begin(), others.end()));
      fail(span, "the model has no resource with this id",
           !near.empty()    ? near
           : others.empty() ? fmt::format("it exports no `{}`", type.name)
                            : fmt::format("one of that type is `{}`", others.front()));
    }
    return only(matches, span, "ask for one of them by its attributes");
  }

  [[nodiscard]] std::vector<Instance*> instances_of(const Entity& wanted) const {
    std::vector<Instance*> found;
    std::ranges::copy_if(attempt_.instances(), std::back_inserter(found),
                         [&](const Instance* next) { return next->entity->is_a(wanted); });
    return found;
  }

  Topic find(const ast::RelationLookup& lookup, Span span) {
    const Instance& owner = instance(*lookup.object);
    const Field& relation = field(*owner.entity, *lookup.relation);
    if (!relation.attribute->is_relation()) {
      fail(lookup.relation->span, fmt::format("`{}` is no relation", lookup.relation->text));
    }
    std::vector<Instance*> candidates;
    for (const Value member : owner.members(relation.slot)) {
      if (member.is(Tag::kInstance)) candidates.push_back(&member.as_instance());
    }
    return {pick(std::move(candidates), *relation.attribute->type.entity, *lookup.arguments, span)};
  }

  Value pick(std::vector<Instance*> candidates, const Entity& entity,
             const ast::Arguments& arguments, Span span) {
    for (const ast::Arguments::Keyword& key : arguments.keywords) {
      const Value wanted = value(*key.value);
      const auto has_field = [&](const Instance* next) {
        return next->entity->find(key.name.text);
      };
      if (program_.schema.find(entity, key.name.text) == nullptr &&
          std::ranges::none_of(candidates, has_field)) {
        throw Unanswerable{no_attribute_error(entity, key.name.text, key.name.span)};
      }
      std::erase_if(candidates, [&](const Instance* next) {
        const Value held = has_field(next) == nullptr ? Value() : value_of(*next, *has_field(next));
        return !held.is_ready() || !equal(held, wanted);
      });
    }
    if (candidates.empty()) fail(span, fmt::format("the model has no such `{}`", entity.name));
    return only(candidates, span, "give more attributes");
  }

  [[nodiscard]] Value only(std::span<Instance* const> candidates, Span span,
                           std::string help) const {
    if (candidates.size() == 1) return Value::of(candidates.front());
    Diagnostic error = Diagnostic::error(Fault::kNotFound, span,
                                         fmt::format("{} instances match", candidates.size()));
    for (Instance* next : candidates.first(std::min(candidates.size(), most_candidates_))) {
      const Position made = sources_.position(program_.span(next->site).begin);
      error.with_note(
          fmt::format("{}, made at {}:{}", spell(Value::of(next)), made.file->path, made.line));
    }
    if (candidates.size() > most_candidates_) help += "; -X lists them all";
    throw Unanswerable{error.with_help(std::move(help))};
  }

  Value value(const ast::Expression& expression) {
    const Topic topic = find(expression);
    if (topic.value.is_ready()) return topic.value;
    const bool is_list =
        topic.field != nullptr && topic.field->attribute->shape == Attribute::Shape::kMany;
    fail(expression.span, is_list ? "this is a list" : "this has no value",
         is_list ? "pick a member, as in `host.files[path=\"/a\"]`" : "");
  }

  Instance& instance(const ast::Expression& expression) {
    const Value found = value(expression);
    if (!found.is(Tag::kInstance)) {
      fail(expression.span, fmt::format("{} has no attributes", describe_type(found)));
    }
    return found.as_instance();
  }

  static const Field& field(const Entity& entity, const ast::Name& name) {
    const Field* found = entity.find(name.text);
    if (found == nullptr) throw Unanswerable{no_attribute_error(entity, name.text, name.span)};
    return *found;
  }

  // As the main file knows it, or by its full name.
  [[nodiscard]] const Namespace* namespace_of(std::string_view path) const {
    if (const Namespace* imported = program_.namespaces.front().qualifier_of(path)) return imported;
    const auto found = program_.namespace_by_name.find(qualifier(path));
    return found == program_.namespace_by_name.end() ? nullptr : found->second;
  }

  [[nodiscard]] const Entity& entity(const ast::Name& name) const {
    const std::string_view bare = without_qualifier(name.text);
    const Namespace* space =
        is_qualified(name.text) ? namespace_of(name.text) : &program_.namespaces.front();
    std::vector<const Entity*> elsewhere;
    std::vector<std::string_view> others;
    for (const Entity& next : program_.schema.entities) {
      if (without_qualifier(next.name) != bare) {
        others.push_back(without_qualifier(next.name));
      } else if (space != nullptr && qualifier(next.name) == space->name()) {
        return next;
      } else {
        elsewhere.push_back(&next);
      }
    }
    if (elsewhere.size() == 1 && !is_qualified(name.text)) return *elsewhere.front();
    if (elsewhere.size() > 1 && !is_qualified(name.text)) {
      Diagnostic error = Diagnostic::error(
          Fault::kNotFound, name.span, fmt::format("{} entities have this name", elsewhere.size()));
      for (const Entity* next : elsewhere) error.with_note(std::string(next->name));
      throw Unanswerable{error.with_help("write its full name")};
    }
    fail(name.span, fmt::format("there is no entity `{}` here", name.text),
         elsewhere.empty()
             ? did_you_mean(bare, others)
             : fmt::format("write its full name, such as `{}`", elsewhere.front()->name));
  }

  const Program& program_;
  const SourceMap& sources_;
  Attempt& attempt_;
  const Resource* resource_;
  size_t most_candidates_;
  ValueArena& literals_;
  Diagnostics& diagnostics_;
};

std::string with_name_for(const std::optional<ResourceId>& resource, std::string text) {
  if (resource) text.replace(0, resource->size, resource->size, 'x');
  return text;
}

}  // namespace

Question::Question(const std::string& text, const Limits& limits)
    : source_(sources_.add("<expression>", text)),
      resource_(parse_resource_id(source_->text)),
      parsed_(source_->path, with_name_for(resource_, source_->text), source_->base),
      path_(parse_path(parsed_, limits.nesting, syntax_, diagnostics_)),
      literals_(limits) {}

std::optional<Topic> Question::find_in(const Compilation& compilation,
                                       const ResourceIds& resource_ids,
                                       size_t most_candidates) try {
  std::optional<Finder::Resource> resource;
  if (resource_) {
    const Span span{source_->base, static_cast<uint32_t>(source_->base + resource_->size)};
    resource.emplace(Finder::Resource{*resource_, span, resource_ids});
  }
  Topic topic =
      Finder(compilation, resource ? &*resource : nullptr, most_candidates, literals_, diagnostics_)
          .find(*path_);
  if (topic.field == nullptr && !topic.assignment && !topic.value.is(Tag::kInstance)) {
    fail(path_->span, "a literal is no part of the model");
  }
  return topic;
} catch (Unanswerable& unanswerable) {
  diagnostics_.add(std::move(unanswerable.error));
  return std::nullopt;
}

}  // namespace floe
