#pragma once

#include <absl/container/flat_hash_map.h>

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "compiler/plan/program.h"
#include "python/extension/objects.h"
#include "python/extension/session.h"

namespace floe::python {

// Describes the namespaces and types of a compile to Python, each only when it is asked for. The
// results are the tuples of floe_inmanta/descriptions.py.
class Catalogue {
 public:
  // `session` must outlive it.
  explicit Catalogue(Session& session) : session_(session) {}

  [[nodiscard]] bool has_namespace(std::string_view name) const;
  // The namespaces inside one. An empty name means the root.
  std::vector<std::string_view> children(std::string_view space);
  [[nodiscard]] py::object describe_namespace(std::string_view space) const;
  // The full names of all typedefs, entities and implementations.
  [[nodiscard]] std::vector<std::string_view> type_names() const;
  // Its kind and its id, or None.
  [[nodiscard]] py::object find_type(std::string_view full_name) const;

  [[nodiscard]] py::object describe_typedef(uint32_t id) const;
  [[nodiscard]] py::object describe_implementation(uint32_t id) const;
  [[nodiscard]] py::object describe_entity(uint32_t id) const;
  [[nodiscard]] py::object describe_relation(uint32_t id) const;
  // A relation is given by its id.
  [[nodiscard]] py::list attributes(uint32_t entity) const;
  // With those that it inherits, in the order of their definitions.
  [[nodiscard]] py::list indexes(uint32_t entity) const;
  std::vector<uint32_t> subtypes(uint32_t entity) { return uses_of(entity).subtypes; }
  std::vector<uint32_t> implementations(uint32_t entity) { return uses_of(entity).implementations; }
  py::list implements(uint32_t entity);
  // Where a top-level variable is first assigned, and where a field was last written. May be None.
  [[nodiscard]] py::object assigned_at(std::string_view space, std::string_view name) const;
  [[nodiscard]] py::object written_at(py::handle instance, std::string_view attribute) const;
  [[nodiscard]] std::vector<uint32_t> dataclasses() const;
  // For the finished model: the places of Snapshot::ordered_reads, by the relation's full name.
  [[nodiscard]] py::dict ordered_reads() const;

 private:
  // What names an entity.
  struct Uses {
    std::vector<uint32_t> subtypes;
    std::vector<uint32_t> implementations;
    std::vector<const Definitions::Implement*> implements;
  };

  [[nodiscard]] const Program& program() const { return session_.compilation().program(); }
  [[nodiscard]] py::object place(Span span) const;
  [[nodiscard]] py::object place(Site site) const { return place(program().span(site)); }
  [[nodiscard]] py::object docstring(Span span) const;
  [[nodiscard]] py::object source(Span span) const;
  const Uses& uses_of(uint32_t entity);

  Session& session_;
  absl::flat_hash_map<std::string_view, std::vector<std::string_view>> children_;
  std::vector<Uses> uses_;  // By entity.
};

}  // namespace floe::python
