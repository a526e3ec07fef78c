#pragma once

#include <string>
#include <string_view>

#include "compiler/lsp/declarations.h"

// The words in which hover, completion and signature help show a declaration.
namespace floe::lsp {

// Such as `int = 1500` or `net::Port [0:]`.
std::string describe_type(const Member& member, const Analysis& analysis);

// The text of a docstring, without its indentation. Empty if the span is not located.
std::string docstring_at(Span span, const Analysis& analysis);
std::string docstring_of(const Entity& entity, const Analysis& analysis);
// That of its relation, or else what its entity's says after `:attr NAME:` or the like.
std::string docstring_of(const Attribute& attribute, const Analysis& analysis);
// What a docstring says after a field such as `:param NAME:`. Empty if it has none.
std::string field_of(std::string_view docstring, std::string_view name);

// With the place and the docstring that an installed `std` has for a native plugin.
const PluginSignature& documented(const PluginSignature& signature, std::string_view plugin,
                                  Analysis& analysis);

}  // namespace floe::lsp
