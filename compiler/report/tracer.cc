#include "compiler/report/tracer.h"

#include <absl/container/flat_hash_map.h>

#include <chrono>
#include <cstdint>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "model/dump/json_writer.h"
#include "model/secrets.h"

namespace floe {
namespace {

using Clock = std::chrono::steady_clock;

// Past this many slices only long ones are kept, so that a viewer can open the trace of any model.
constexpr uint64_t kMostShortSlices = 100'000;
constexpr std::chrono::microseconds kLongSlice(100);
constexpr uint64_t kInstancesPerSample = 1024;

double microseconds(Clock::duration time) {
  return std::chrono::duration<double, std::micro>(time).count();
}

std::string_view reason(const FreezeEvent& event, Span read) {
  if (event.tier == Tier::kGradual) {
    return "no read needs it complete, but gradual readers wait for its end or for that of another";
  }
  if (!read.is_located()) {
    return "a precedence rule puts this relation before another";
  }
  return event.tier == Tier::kWaitCycle
             ? "breaks a wait cycle: a read needs it complete, though a statement may still write "
               "it"
             : "a read needs it complete, and no statement has promised to write it";
}

class JsonTracer final : public Tracer {
 public:
  JsonTracer(const SourceMap& sources, Sink sink) : sources_(sources), json_(std::move(sink)) {
    json_.verbatim(R"({"displayTimeUnit":"ns","traceEvents":[)");
    begin_event("process_name", "M", start_);
    json_.key("args").begin_object();
    json_.key("name").string("floe compile");
    end_event();
  }

  void enter(Activity activity, std::string_view name, Span span) override {
    if (activity == Activity::kPhase) {
      close_all();
      instances_ = 0;
    }
    if (activity != Activity::kStatement) {
      open_.push_back({activity, std::string(name), span, Clock::now()});
    }
  }

  void leave(Activity activity) override {
    if (activity == Activity::kPhase) {
      close_all();
    } else if (activity != Activity::kStatement && !open_.empty()) {
      close_innermost();
    }
  }

  void on_instance(const Instance& /*instance*/) override {
    if (instances_++ % kInstancesPerSample == 0) {
      sample_instances();
    }
  }

  void on_freeze(const FreezeEvent& event, const Attribute& relation, Span read,
                 std::string_view implementation) override {
    begin_event("freeze " + relation.full_name(), "i", Clock::now());
    json_.key("cat").string("freeze");
    json_.key("s").string("t");
    json_.key("args").begin_object();
    json_.key("reason").string(reason(event, read));
    json_.key("members").count(event.members);
    if (read.is_located()) {
      json_.key("read").string(Secrets().mask(sources_.text(read)));
      json_.key("location").string(location(read));
      json_.key("implementation").string(implementation);
    }
    end_event();
  }

  void finish() override {
    close_all();
    json_.verbatim("]}\n");
    json_.flush();
  }

 private:
  struct Slice {
    Activity activity;
    std::string name;
    Span span;
    Clock::time_point start;
  };

  void begin_event(std::string_view name, std::string_view kind, Clock::time_point time) {
    json_.verbatim(std::exchange(separator_, ",\n"));
    json_.begin_object();
    json_.key("name").string(name);
    json_.key("ph").string(kind);
    json_.key("ts").real(microseconds(time - start_));
    json_.key("pid").count(1);
    json_.key("tid").count(1);
  }

  // Ends "args" too.
  void end_event() {
    json_.end_object();
    json_.end_object();
  }

  void sample_instances() {
    begin_event("instances", "C", Clock::now());
    json_.key("args").begin_object();
    json_.key("count").count(instances_);
    end_event();
  }

  void close_innermost() {
    const Slice slice = std::move(open_.back());
    open_.pop_back();
    const Clock::duration length = Clock::now() - slice.start;
    const bool is_phase = slice.activity == Activity::kPhase;
    if (++slices_ > kMostShortSlices && length < kLongSlice && !is_phase) {
      return;
    }
    begin_event(slice.name, "X", slice.start);
    json_.key("dur").real(microseconds(length));
    json_.key("cat").string(is_phase                              ? "phase"
                            : slice.activity == Activity::kPlugin ? "plugin"
                                                                  : "implementation");
    json_.key("args").begin_object();
    if (slice.span.is_located()) {
      json_.key("location").string(location(slice.span));
    }
    end_event();
  }

  void close_all() {
    if (instances_ > 0 && !open_.empty()) {
      sample_instances();
    }
    while (!open_.empty()) {
      close_innermost();
    }
  }

  const std::string& location(Span span) {
    std::string& known = locations_[span.begin];
    if (known.empty()) {
      known = sources_.location(span);
    }
    return known;
  }

  const SourceMap& sources_;
  JsonWriter json_;
  std::string_view separator_ = "\n";
  Clock::time_point start_ = Clock::now();
  std::vector<Slice> open_;
  absl::flat_hash_map<uint32_t, std::string> locations_;
  uint64_t slices_ = 0;
  uint64_t instances_ = 0;
};

}  // namespace

std::unique_ptr<Tracer> make_tracer(const SourceMap& sources, Sink sink) {
  return std::make_unique<JsonTracer>(sources, std::move(sink));
}

}  // namespace floe
