#include "compiler/module_code/resource_class.h"

#include <absl/container/flat_hash_set.h>

#include <algorithm>
#include <array>
#include <optional>
#include <string_view>
#include <utility>

#include "compiler/module_code/module_code.h"

namespace floe {
namespace {

// These add no field that a model can lack, and compute only those below.
constexpr auto kPlainBases = std::to_array<std::string_view>(
    {"inmanta.resources.Resource", "inmanta.resources.PurgeableResource",
     "inmanta.resources.ManagedResource", "inmanta.resources.DiscoveryResource", "abc.ABC",
     "builtins.object", "typing.Generic"});
constexpr auto kComputedByBases = std::to_array<std::string_view>(
    {"managed", "mutators", "receive_events", "references", "report_only", "send_event"});

struct ClassMembers {
  std::vector<ResourceClass::Read> fields;
  absl::flat_hash_set<std::string_view> computed{kComputedByBases.begin(), kComputedByBases.end()};
};

// The members of a class and its ancestors. Empty if one of them may compute any field.
std::optional<ClassMembers> find_members(ModuleCode& code, const PythonFile& home,
                                         const PythonClass& start) {
  ClassMembers members;
  std::vector<std::pair<const PythonFile*, const PythonClass*>> waiting = {{&home, &start}};
  absl::flat_hash_set<const PythonClass*> seen;
  while (!waiting.empty()) {
    const auto [file, each] = waiting.back();
    waiting.pop_back();
    if (each == nullptr || each->may_compute_any) return std::nullopt;
    if (!seen.insert(each).second) continue;
    for (const CodeName& field : each->fields) members.fields.push_back({file, field});
    members.computed.insert(each->computed_fields.begin(), each->computed_fields.end());
    for (const std::string& base : each->bases) {
      if (std::ranges::count(kPlainBases, base) == 0) waiting.push_back(code.find_class(base));
    }
  }
  return members;
}

}  // namespace

std::vector<ResourceClass> find_resource_classes(ModuleCode& code, const PythonFile& file) {
  std::vector<ResourceClass> found;
  for (const auto& [name, each] : file.classes) {
    for (const PythonClass::Resource& resource : each.resources) {
      std::optional<ClassMembers> members = find_members(code, file, each);
      if (!members) continue;
      members->fields.push_back({&file, resource.id_attribute});
      ResourceClass& added =
          found.emplace_back(ResourceClass{resource.entity.text, {}, {&file, resource.agent}});
      for (const ResourceClass::Read& field : members->fields) {
        // A name is read once, however often it is listed.
        if (members->computed.insert(field.name.text).second) added.attributes.push_back(field);
      }
    }
  }
  return found;
}

}  // namespace floe
