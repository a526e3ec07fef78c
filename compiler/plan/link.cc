#include "compiler/plan/link.h"

#include <algorithm>
#include <map>

#include "compiler/plan/symbols.h"

namespace floe {

Linkage link_plugins(const Program& program, const Plugins& plugins, Diagnostics& diagnostics) {
  Symbols symbols(program, diagnostics);
  std::map<std::string_view, const Providers*> sorted;  // So that errors come in one order.
  for (const auto& [name, providers] : plugins) {
    sorted.emplace(name, &providers);
  }
  for (const auto& [name, providers] : sorted) {
    symbols.define_plugin({name, {}, providers});
  }

  Linkage linkage;
  linkage.callees.resize(program.calls.size());
  std::vector<const CallNode*> calls = program.calls;
  std::erase(calls, nullptr);
  std::ranges::stable_sort(calls, {},
                           [](const CallNode* call) { return call->scope->space->number; });
  for (const CallNode* call : calls) {
    Linkage::Callee& callee = linkage.callees[call->number];
    const Symbol* symbol = symbols.require(*call->scope->space, *call->function, "a plugin");
    if (symbol == nullptr) {
      continue;
    }
    const auto* providers = std::get_if<const Providers*>(&symbol->meaning);
    if (providers == nullptr) {
      if (!call->scope->space->unit.file->is_broken_at(call->function->span)) {
        symbols.report_wrong_kind(*symbol, *call->function, "a plugin or a cast", Fault::kValue);
      }
      continue;
    }
    callee = {symbol->full_name, *providers};
    if (callee.providers->front()->hides_order()) {
      for (const Node* argument : call->operands) {
        linkage.orderless_reads.insert(
            (argument->op == Op::kSelfOr ? argument->operands.front() : argument)->site);
      }
    }
  }
  return linkage;
}

}  // namespace floe
