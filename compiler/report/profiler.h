#pragma once

#include <absl/container/node_hash_map.h>

#include <chrono>
#include <cstdint>
#include <map>
#include <string>
#include <string_view>
#include <vector>

#include "compiler/eval/monitor.h"
#include "compiler/source/source_map.h"

namespace floe {

// Adds up time, instances and freezes over all attempts. Each counts once in every table: for the
// innermost implementation, the innermost statement and the plugin, if any, that is running. A
// freeze counts for the read that needed it.
class Profiler final : public Monitor {
 public:
  void enter(Activity activity, std::string_view name, Span span) override;
  void leave(Activity activity) override;
  void on_instance(const Instance& instance) override;
  void on_freeze(const FreezeEvent& event, const Attribute& relation, Span read,
                 std::string_view implementation) override;

  [[nodiscard]] std::string render(const SourceMap& sources) const;

 private:
  using Clock = std::chrono::steady_clock;

  struct Cost {
    Clock::duration time{};
    uint64_t runs = 0;
    uint64_t instances = 0;
    uint64_t freezes = 0;

    Cost& operator+=(const Cost& other);
  };
  using Table = absl::node_hash_map<std::string, Cost>;

  // What pays for the work being done. Any may be null.
  struct Frame {
    Cost* implementation = nullptr;
    Cost* statement = nullptr;
    Cost* plugin = nullptr;
  };

  struct Call {
    uint32_t end;
    std::string plugin;
  };

  static Cost& row(Table& table, std::string_view name);
  static std::string render_table(const Table& table, std::string_view subject);
  void charge(const Cost& cost);
  void charge_time();
  [[nodiscard]] Table lines(const SourceMap& sources) const;
  [[nodiscard]] Table plugins() const;

  Table implementations_;
  Table plugins_;
  absl::node_hash_map<uint32_t, Cost> places_;  // By where a statement or a read begins.
  std::map<uint32_t, Call> calls_;              // By where each begins.
  std::vector<Frame> stack_{1};                 // Never empty.
  Clock::time_point charged_until_ = Clock::now();
};

}  // namespace floe
