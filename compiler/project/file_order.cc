#include "compiler/project/file_order.h"

#include <algorithm>
#include <iterator>
#include <numeric>
#include <optional>
#include <string_view>
#include <utility>
#include <vector>

#include "absl/container/flat_hash_map.h"

namespace floe {
namespace {

// The units as a stack of imports meets them. An import brings the namespaces around its own first.
std::vector<uint32_t> in_order_of_meeting(const Project& project) {
  const uint32_t std_unit =
      std::ranges::find(project.units, "std", &Unit::name) - project.units.begin();
  std::vector<uint32_t> met;
  std::vector<bool> is_met(project.units.size());
  std::vector<uint32_t> unmet;  // A unit and those around it, the outermost last.
  // The main file is on top. Only a missing import can leave one of the others unmet.
  std::vector<uint32_t> stack(project.units.size());
  std::iota(stack.rbegin(), stack.rend(), 0);
  while (!stack.empty()) {
    for (std::optional<uint32_t> unit = stack.back(); unit && !is_met[*unit];
         unit = project.links[*unit].parent) {
      unmet.push_back(*unit);
    }
    stack.pop_back();
    for (; !unmet.empty(); unmet.pop_back()) {
      const std::vector<uint32_t>& imports = project.links[unmet.back()].imports;
      is_met[unmet.back()] = true;
      met.push_back(unmet.back());
      if (module_name(project.units[unmet.back()].name) != "std") stack.push_back(std_unit);
      std::ranges::remove_copy(imports, std::back_inserter(stack), UnitLinks::kMissing);
    }
  }
  return met;
}

}  // namespace

std::vector<uint32_t> sort_files(Project& project) {
  std::vector<std::pair<size_t, uint32_t>> order;  // Each unit with the place of its module.
  absl::flat_hash_map<std::string_view, size_t> module_places;
  for (const uint32_t unit : in_order_of_meeting(project)) {
    const std::string_view module = module_name(project.units[unit].name);
    order.emplace_back(module_places.try_emplace(module, module_places.size()).first->second, unit);
  }
  std::ranges::stable_sort(order, {}, &std::pair<size_t, uint32_t>::first);
  std::erase_if(project.modules,
                [&](const Module& module) { return !module_places.contains(module.name); });
  std::ranges::sort(project.modules, {},
                    [&](const Module& module) { return module_places.at(module.name); });

  std::vector<uint32_t> places(order.size());
  for (size_t place = 0; place < order.size(); ++place) places[order[place].second] = place;
  std::vector<Unit> units;
  std::vector<UnitLinks> links;
  units.reserve(order.size());
  links.reserve(order.size());
  for (const auto& [module, unit] : order) {
    units.push_back(std::move(project.units[unit]));
    UnitLinks& moved = links.emplace_back(std::move(project.links[unit]));
    if (moved.parent) moved.parent = places[*moved.parent];
    for (uint32_t& import : moved.imports) {
      if (import != UnitLinks::kMissing) import = places[import];
    }
  }
  project.units = std::move(units);
  project.links = std::move(links);
  return places;
}

}  // namespace floe
