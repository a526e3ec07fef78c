#include "compiler/eval/error_log.h"

#include <fmt/core.h>

#include <algorithm>
#include <utility>

#include "model/operations/text.h"

namespace floe {
namespace {

constexpr uint32_t kMostCreatorsShown = 5;

}  // namespace

bool ErrorLog::add(Diagnostic diagnostic, const Origin& origin, const void* topic) {
  const auto [entry, is_new] = positions_.try_emplace(
      {diagnostic.span.begin, diagnostic.span.end, diagnostic.fault, topic}, entries_.size());
  if (!is_new) {
    ++entries_[entry->second].repeats;
    return false;
  }
  diagnostic.settle_help(size());
  add_origin(diagnostic, origin);
  entries_.push_back(std::move(diagnostic));
  return true;
}

void ErrorLog::add_origin(Diagnostic& diagnostic, const Origin& origin) const {
  const Instance* instance = origin.subject;
  for (uint32_t shown = 0; instance != nullptr && shown < kMostCreatorsShown; ++shown) {
    const Span span = program_.span(instance->site);
    const auto lies_inside = [&](Span inner) {
      return inner.begin >= span.begin && inner.end <= span.end;
    };
    // The excerpt of the error may be that very constructor, and a recursion repeats one.
    if (!lies_inside(diagnostic.span) &&
        std::ranges::count(diagnostic.notes, span, &Note::span) == 0) {
      const std::string name = describe(Value::of(const_cast<Instance*>(instance)));
      diagnostic.with_note(shown == 0
                               ? fmt::format("`{}` is made here", name)
                               : fmt::format("while implementing `{}`, which is made here", name),
                           span);
    }
    instance = shown == 0 ? origin.context : instance->creator;
  }
  if (instance != nullptr) {
    diagnostic.with_note(
        fmt::format("the chain of constructors has {} more", uint64_t{instance->depth} + 1));
  }
}

}  // namespace floe
