#include "compiler/report/profiler.h"

#include <fmt/core.h>

#include <algorithm>
#include <ranges>
#include <tuple>
#include <utility>

namespace floe {
namespace {

constexpr size_t kMostRows = 25;

}  // namespace

Profiler::Cost& Profiler::Cost::operator+=(const Cost& other) {
  time += other.time;
  runs += other.runs;
  instances += other.instances;
  freezes += other.freezes;
  return *this;
}

Profiler::Cost& Profiler::row(Table& table, std::string_view name) {
  return table[absl::string_view(name.data(), name.size())];
}

void Profiler::charge(const Cost& cost) {
  const Frame& frame = stack_.back();
  for (Cost* payer : {frame.implementation, frame.statement, frame.plugin}) {
    if (payer != nullptr) {
      *payer += cost;
    }
  }
}

void Profiler::charge_time() {
  const Clock::time_point now = Clock::now();
  charge({.time = now - std::exchange(charged_until_, now)});
}

void Profiler::enter(Activity activity, std::string_view name, Span span) {
  charge_time();
  Frame frame = stack_.back();
  Cost* entered = nullptr;
  switch (activity) {
    case Activity::kPhase:
      stack_.resize(1);
      entered = &row(implementations_, fmt::format("({})", name == "evaluate" ? "schedule" : name));
      frame = {.implementation = entered};
      break;
    case Activity::kImplementation:
      entered = &row(implementations_, name);
      frame = {.implementation = entered};
      break;
    case Activity::kStatement:
      entered = frame.statement = &places_[span.begin];
      frame.plugin = nullptr;
      break;
    case Activity::kPlugin:
      entered = frame.plugin = &row(plugins_, name);
      if (!calls_.contains(span.begin)) {
        calls_[span.begin] = {span.end, std::string(name)};
      }
      break;
  }
  ++entered->runs;
  stack_.push_back(frame);
}

void Profiler::leave(Activity activity) {
  charge_time();
  stack_.resize(activity == Activity::kPhase ? 1 : std::max<size_t>(stack_.size() - 1, 1));
}

void Profiler::on_instance(const Instance& /*instance*/) { charge({.instances = 1}); }

void Profiler::on_freeze(const FreezeEvent& /*event*/, const Attribute& /*relation*/, Span read,
                         std::string_view implementation) {
  ++row(implementations_, implementation.empty() ? "(schedule)" : implementation).freezes;
  ++places_[read.begin].freezes;
}

Profiler::Table Profiler::lines(const SourceMap& sources) const {
  Table table;
  for (const auto& [offset, cost] : places_) {
    if (Span{offset, offset}.is_located()) {
      const Position position = sources.position(offset);
      table[fmt::format("{}:{}", position.file->path, position.line)] += cost;
    }
  }
  return table;
}

// A plugin has not started when the list in its argument freezes, so go by where the read stands.
Profiler::Table Profiler::plugins() const {
  Table table = plugins_;
  std::map<uint32_t, uint64_t> freezes;
  for (const auto& [offset, cost] : places_) {
    freezes[offset] = cost.freezes;
  }
  // Of two nested calls the inner one begins later, so it takes its reads first.
  for (const auto& [begin, call] : std::views::reverse(calls_)) {
    auto read = freezes.lower_bound(begin);
    for (; read != freezes.end() && read->first < call.end; read = freezes.erase(read)) {
      table[call.plugin].freezes += read->second;
    }
  }
  return table;
}

std::string Profiler::render_table(const Table& table, std::string_view subject) {
  std::vector<std::pair<std::string, Cost>> rows(table.begin(), table.end());
  std::ranges::sort(rows, [](const auto& left, const auto& right) {
    return std::tie(right.second.time, left.first) < std::tie(left.second.time, right.first);
  });
  if (rows.size() > kMostRows) {
    Cost rest;
    for (size_t index = kMostRows - 1; index < rows.size(); ++index) {
      rest += rows[index].second;
    }
    rows[kMostRows - 1] = {fmt::format("({} more)", rows.size() - kMostRows + 1), rest};
    rows.resize(kMostRows);
  }
  std::string text = fmt::format("{:>12}{:>11}{:>11}{:>11}  {}\n", "time (ms)", "runs", "instances",
                                 "freezes", subject);
  for (const auto& [name, cost] : rows) {
    text += fmt::format("{:>12.3f}{:>11}{:>11}{:>11}  {}\n",
                        std::chrono::duration<double, std::milli>(cost.time).count(), cost.runs,
                        cost.instances, cost.freezes, name);
  }
  return text;
}

std::string Profiler::render(const SourceMap& sources) const {
  return render_table(implementations_, "implementation") + "\n" +
         render_table(lines(sources), "source line") + "\n" + render_table(plugins(), "plugin");
}

}  // namespace floe
