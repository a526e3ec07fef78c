#include <fmt/core.h>

#include <string>

#include "compiler/lsp/descriptions.h"
#include "compiler/lsp/requests.h"

namespace floe::lsp {
namespace {

constexpr size_t kMostMembers = 30;

struct Hover {
  std::string code;  // Empty if there is nothing to say.
  std::string docstring{};
};

class Describer {
 public:
  Describer(const Request& request, const Use& use)
      : analysis_(request.analysis), name_(request.source().text_of(use.span)), node_(use.node) {}

  // `self`, an attribute of a value of any type, or a name that means nothing.
  Hover operator()(std::monostate /*nothing*/) const {
    if (node_ == nullptr || (node_->op != Op::kSelf && node_->op != Op::kItself)) return {};
    return {fmt::format("{}: {}", name_, node_->type.name())};
  }

  Hover operator()(const Namespace* space) const {
    return {fmt::format("import {}", space->name())};
  }

  Hover operator()(const Entity* entity) const {
    std::string code = "entity " + entity->name;
    for (const Entity* parent : entity->parents) {
      if (parent->id != 0)
        code += (parent == entity->parents[0] ? " extends " : ", ") + parent->name;
    }
    size_t count = 0;
    for (const Member& member : members_of(*entity, analysis_)) {
      if (member.attribute->owner->id == 0 || ++count > kMostMembers) continue;
      code += fmt::format("\n    {}: {}", member.attribute->name, describe_type(member, analysis_));
    }
    if (count > kMostMembers) code += fmt::format("\n    ... and {} more", count - kMostMembers);
    return {code, docstring_of(*entity, analysis_)};
  }

  Hover operator()(const Typedef* type) const {
    const ast::TypeDefinition& written = *analysis_.program().definitions.typedefs[type->id];
    return {std::string(analysis_.sources().text(written.span)),
            docstring_at(written.docstring, analysis_)};
  }

  Hover operator()(const Attribute* attribute) const {
    const bool is_keyword = node_ != nullptr && node_->op == Op::kConstruct;
    const Member member =
        member_of(is_keyword ? *node_->type.entity : *attribute->owner, *attribute);
    std::string code = attribute->full_name() + ": " + describe_type(member, analysis_);
    if (attribute->inverse != nullptr) code += "\n-- " + attribute->inverse->full_name();
    return {code, docstring_of(*attribute, analysis_)};
  }

  Hover operator()(const Body* body) const {
    const ast::Implementation& written = *analysis_.program().definitions.implementations[body->id];
    return {fmt::format("implementation {} for {}", body->name,
                        body->entity == nullptr ? written.entity.text : body->entity->name),
            docstring_at(written.docstring, analysis_)};
  }

  Hover operator()(const Scope::Variable* /*variable*/) const {
    Types& types = analysis_.types();
    ValueType type;
    if (node_ != nullptr && node_->variable != nullptr) {
      type = types.type_of(*node_->variable);
    } else if (node_ != nullptr && LoopNode::describes(node_->op)) {
      type = node_->operand(0).type.item();
    }
    return {fmt::format("{}: {}", name_, type.name())};
  }

  Hover operator()(const PluginSignature* signature) const {
    return {fmt::format("{}{}", plugin(), spell(*signature)),
            documented(*signature, plugin(), analysis_).docstring};
  }

  Hover operator()(const PluginSignature::Parameter* parameter) const {
    return {spell(*parameter),
            field_of(documented(*node_->signature, plugin(), analysis_).docstring, name_)};
  }

 private:
  [[nodiscard]] std::string_view plugin() const {
    return analysis_.types().callee(node_->as<CallNode>());
  }

  Analysis& analysis_;
  std::string_view name_;
  const TypedNode* node_;
};

// No text can end the block, so none is taken for Markdown.
std::string fenced(std::string_view text, std::string_view language) {
  size_t longest = 2;
  size_t run = 0;
  for (const char byte : text) {
    run = byte == '`' ? run + 1 : 0;
    longest = std::max(longest, run);
  }
  return fmt::format("{0}{1}\n{2}\n{0}", std::string(longest + 1, '`'), language, text);
}

}  // namespace

Json hover(const Request& request) {
  const Use* use = request.use();
  if (use == nullptr) return {};
  const auto [code, docstring] = std::visit(Describer(request, *use), use->declaration);
  if (code.empty()) return {};
  const bool is_markdown = request.session.client.has_markdown_hover;
  std::string text = is_markdown ? fenced(code, "inmanta") : code;
  if (!docstring.empty()) text += "\n\n" + (is_markdown ? fenced(docstring, "text") : docstring);
  return Json::object({{"contents", Json::object({{"kind", is_markdown ? "markdown" : "plaintext"},
                                                  {"value", text}})},
                       {"range", request.locator.range(use->span)}});
}

}  // namespace floe::lsp
