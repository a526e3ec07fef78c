#pragma once

#include <cstdint>
#include <string_view>

// What the fuzzers do with one input. A broken invariant is a std::logic_error.
namespace floe::fuzz {

enum class Verdict : uint8_t { kAccepted, kRejected };

// Any bytes give a tree or an error, and each span lies in the text.
Verdict check_parse(std::string_view bytes);

// Any main file gives a model that can be dumped, or an error, under small limits. The project's
// folder, which plugins may write to, is a temporary one.
Verdict check_compile(std::string_view bytes);

}  // namespace floe::fuzz
