// Nothing says when `rules` and `hosts` are complete, so the scheduler has to freeze them. Its
// first guess, `rules`, is wrong. It learns that from the late write, and starts again.
#include <iostream>
#include <span>
#include <string>

#include "scheduler/dataflow.h"

int main() {
  using namespace floe::dataflow;
  const Outcome outcome = run([](Flow& flow) {
    const List<std::string> rules(flow);
    const List<std::string> hosts(flow);

    rules.then([&flow](std::span<const std::string> all) {  // Needs the list complete.
      flow.on_success([all] {
        for (const std::string& rule : all) std::cout << rule << '\n';
      });
    });
    hosts.each([=](const std::string& host) { rules.add("allow " + host); });  // One by one.
    hosts.then([=](std::span<const std::string> all) {
      if (all.size() > 1) rules.add("allow balancer");
    });
    hosts.add("web1");
    hosts.add("web2");
  });
  std::cout << "freezes: " << outcome.stats.freezes << ", restarts: " << outcome.stats.restarts
            << '\n';
  return outcome.succeeded() ? 0 : 1;
}
