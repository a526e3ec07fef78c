// Compiles a model that is held in a string, with one plugin written in C++.

#include <cstdint>
#include <iostream>
#include <optional>

#include "compiler/api/compiler.h"

namespace {

using floe::compiler::Call;
using floe::compiler::Value;

constexpr const char* kModel = R"(
import capacity

entity Rack:
    string name
    int watts
end

entity Server:
    int watts
end

Rack.servers [0:] -- Server.rack [1]

implement Rack using add_up_power
implement Server using std::none

implementation add_up_power for Rack:
    self.watts = capacity::total(self.servers, "watts")
end

rack = Rack(name="a1")
Server(rack=rack, watts=350)
late = Server(rack=rack)
spare = Rack(name="spare")
late.watts = std::count(spare.servers) + 500
)";

// The sum of one attribute over a list of instances.
std::optional<Value> total(Call& call) {
  int64_t sum = 0;
  for (const Value item : call.argument("items").as_list()) {
    // If a read gives nothing, floe drops the result and calls again once the value is there.
    if (const std::optional<Value> term = call.read(item, call.argument("attribute").as_string())) {
      sum += term->as_integer();
    }
  }
  return call.integer(sum);
}

}  // namespace

int main() {
  floe::compiler::Request request;
  request.sources = {{"__config__", kModel}, {"capacity", ""}};
  request.plugins["capacity::total"] = {.parameters = {"items", "attribute"}, .function = total};

  const floe::compiler::Result result = floe::compiler::compile(request);
  for (const floe::compiler::Diagnostic& diagnostic : result.diagnostics) {
    std::cerr << diagnostic.rendered;
  }
  if (!result.model) {
    return 1;
  }
  for (const Value rack : result.model->instances("__config__::Rack")) {
    std::cout << result.model->attribute(rack, "name").as_string() << " draws "
              << result.model->attribute(rack, "watts").as_integer() << " W\n";
  }
}
