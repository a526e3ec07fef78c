// Compiles a project, and writes what happened to the freeze heap.
// Usage: record_trace PROJECT > TRACE

#include <cstdint>
#include <iostream>
#include <map>
#include <optional>
#include <set>

#include "benchmarks/scheduler/trace.h"
#include "compiler/driver/compilation.h"
#include "compiler/std/std_host.h"

namespace floe {
namespace {

using scheduling::FreezeKey;
using Kind = TraceEvent::Kind;

class Recorder final : public scheduling::HeapObserver {
 public:
  void on_top(VariableId list) override { write(Kind::kFreeze, list, {}); }
  void on_candidate(VariableId list, const std::optional<FreezeKey>& key) override {
    if (key) {
      write(in_heap_.insert(list).second ? Kind::kInsert : Kind::kMove, list, *key);
    } else {
      in_heap_.erase(list);
      write(Kind::kRemove, list, {});
    }
  }

 private:
  void write(Kind kind, VariableId list, const FreezeKey& key) {
    const auto next = static_cast<uint32_t>(numbers_.size());
    const TraceEvent event{kind, numbers_.try_emplace(list, next).first->second, key};
    std::cout.write(reinterpret_cast<const char*>(&event), sizeof(event));
  }

  std::set<VariableId> in_heap_;
  std::map<VariableId, uint32_t> numbers_;
};

}  // namespace
}  // namespace floe

int main(int argc, char** argv) {
  if (argc != 2) {
    std::cerr << "usage: record_trace PROJECT > TRACE\n";
    return 2;
  }
  const auto std_host = floe::make_std_host({});
  floe::Recorder recorder;
  floe::CompilationOptions options;
  options.project.path = argv[1];
  options.hosts = {std_host.get()};
  options.observer = &recorder;
  floe::Compilation compilation;
  compilation.run(options);
  if (compilation.model() != nullptr && std::cout.flush()) return 0;
  std::cerr << "record_trace: the project must compile, and the trace must be writable\n";
  return 1;
}
