#include "compiler/project/file_order.h"

#include <algorithm>
#include <string_view>
#include <utility>
#include <vector>

#include "absl/container/flat_hash_map.h"

namespace floe {
namespace {

std::string_view module_of(std::string_view name) { return name.substr(0, name.find(':')); }

void push_imports(const Unit& unit, std::vector<std::string_view>& stack) {
  if (module_of(unit.name) != "std") stack.emplace_back("std");
  for (const ast::Import& import : unit.syntax().imports) stack.emplace_back(import.module.text);
}

}  // namespace

std::vector<uint32_t> sort_files(Project& project) {
  absl::flat_hash_map<std::string_view, Unit*> unmet;
  for (Unit& unit : project.units) unmet[unit.name] = &unit;
  std::vector<std::pair<size_t, Unit*>> met;  // Each with the place of its module.
  absl::flat_hash_map<std::string_view, size_t> module_places;
  std::vector<std::string_view> stack = {project.units.front().name};
  while (!stack.empty()) {
    const std::string_view name = stack.back();
    stack.pop_back();
    for (size_t end = 0; end != std::string_view::npos;) {
      end = name.find("::", end + 1);
      if (const auto found = unmet.extract(name.substr(0, end))) {
        const auto module = module_places.try_emplace(module_of(name), module_places.size()).first;
        met.emplace_back(module->second, found.mapped());
        push_imports(*found.mapped(), stack);
      }
    }
  }

  const auto place = [&](const std::string& name) { return module_places.at(name); };
  std::ranges::stable_sort(met, {}, &std::pair<size_t, Unit*>::first);
  std::ranges::sort(project.modules, {}, [&](const Module& module) { return place(module.name); });
  std::vector<Unit> units;
  units.reserve(met.size());
  std::vector<uint32_t> places(project.units.size());
  for (const auto& [module, unit] : met) {
    places[unit - project.units.data()] = units.size();
    units.push_back(std::move(*unit));
  }
  project.units = std::move(units);
  return places;
}

}  // namespace floe
