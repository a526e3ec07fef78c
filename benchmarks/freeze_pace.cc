// Compiles a project, and prints as JSON the CPU seconds that each tenth of its freezes took.
// Usage: freeze_pace PROJECT

#include <algorithm>
#include <cstdint>
#include <iostream>
#include <vector>

#include "benchmarks/cpu_clock.h"
#include "compiler/driver/compilation.h"
#include "compiler/std/std_host.h"

namespace floe {
namespace {

struct Sample {
  double freezes;
  double seconds;
};

// Fewer samples would blur the tenths.
constexpr size_t kLeastSamples = 50;

// Samples the progress reports, since a Monitor would add its own cost to every freeze.
std::vector<Sample> sample_freezes(const char* project) {
  std::vector<Sample> samples;
  const auto std_host = make_std_host({});
  CompilationOptions options;
  options.project.path = project;
  options.hosts = {std_host.get()};
  options.on_progress = [&](const Progress& progress) {
    const auto freezes = static_cast<double>(progress.freezes);
    if (freezes > (samples.empty() ? 0 : samples.back().freezes)) {
      samples.push_back({freezes, cpu_seconds()});
    }
  };
  Compilation compilation;
  compilation.run(options);
  if (compilation.model() == nullptr) samples.clear();
  return samples;
}

// When `tenths` tenths of the sampled freezes were done, by linear interpolation.
double seconds_at(const std::vector<Sample>& samples, int tenths) {
  const double first = samples.front().freezes;
  const double freezes = first + (samples.back().freezes - first) * tenths / 10;
  const auto after = std::ranges::lower_bound(samples.begin() + 1, samples.end() - 1, freezes, {},
                                              &Sample::freezes);
  const Sample& before = after[-1];
  const double share = (freezes - before.freezes) / (after->freezes - before.freezes);
  return before.seconds + share * (after->seconds - before.seconds);
}

}  // namespace
}  // namespace floe

int main(int argc, char** argv) {
  if (argc != 2) {
    std::cerr << "usage: freeze_pace PROJECT\n";
    return 2;
  }
  const auto samples = floe::sample_freezes(argv[1]);
  if (samples.size() < floe::kLeastSamples) {
    std::cerr << "freeze_pace: the project must compile, and with many freezes\n";
    return 1;
  }
  for (int tenth = 0; tenth < 10; ++tenth) {
    std::cout << (tenth == 0 ? "[" : ", ")
              << floe::seconds_at(samples, tenth + 1) - floe::seconds_at(samples, tenth);
  }
  std::cout << "]\n";
}
