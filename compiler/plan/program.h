#pragma once

#include <absl/container/flat_hash_set.h>

#include <algorithm>
#include <cstdint>
#include <deque>
#include <memory>
#include <string>
#include <vector>

#include "compiler/diagnostics/diagnostic.h"
#include "compiler/plan/node.h"
#include "compiler/plan/scope.h"
#include "compiler/plan/symbol.h"
#include "compiler/source/span.h"
#include "model/limits.h"
#include "model/operations/regex.h"
#include "model/schema.h"
#include "model/value_arena.h"
#include "scheduler/precedence.h"

namespace floe {

struct Revision;

// A plan that runs by itself: a file, an implementation, the condition for one, or a constraint.
struct Body {
  std::string_view name;
  Site site{};
  uint32_t id = 0;
  const Entity* entity = nullptr;  // Of `self`.
  const Node* root = nullptr;
  uint32_t frame_size = 0;
  Site first_site{};  // The sites of its nodes follow.
};

// What happens to an instance of an entity each time that a constructor gives it.
struct Refinement {
  struct Implementation {
    const Body* body;
    uint32_t mark;  // Numbers the entity's distinct ones, each of which runs once for an instance.
  };
  // One `implement` statement.
  struct Choice {
    const Body* selection;  // Its root is a kSelect. Null if there is no condition.
    std::vector<Implementation> implementations;  // Empty ones are left out.
  };

  std::vector<Choice> choices;  // Its own, then its parents'. Those that do nothing are left out.
  bool is_always_implemented = false;
  // Relations that a precedence rule puts first, which must be candidates from the start.
  std::vector<const Field*> ruled;
};

// The text that the schema was made from, for those who ask more of a type than evaluation does.
struct Definitions {
  struct Implement {
    const ast::Implement* syntax;
    const Entity* entity;                      // Null after an error.
    std::vector<const Body*> implementations;  // Beside the names. Null for one with an error.
    const Body* selection = nullptr;           // Null if it has no condition.
  };
  struct Relation {
    const ast::RelationDefinition* syntax;
    const Namespace* space;
    bool is_left;  // Whether the attribute is the left one of its ends.
  };

  std::vector<const ast::TypeDefinition*> typedefs;    // By id.
  std::vector<const ast::EntityDefinition*> entities;  // By id. Null for `std::Entity`.
  std::vector<Relation> relations;  // By id. Those of `std::Entity` have no syntax.
  std::vector<const ast::Implementation*> implementations;  // As the first bodies.
  std::vector<Implement> implements;

  // What errors have cost. An entity may have more than the schema shows.
  absl::flat_hash_set<std::string_view> lost_names;  // Of any kind, and without a namespace.
  bool has_lost_index = false;
  bool has_lost_implement = false;
};

// A project, ready to run any number of times, with any plugins. It shares the project's files.
// Running it changes nothing in it.
struct Program {
  explicit Program(const Limits& limits) : constants(limits) {}

  Site add_site(Span span) {
    spans.push_back(span);
    return static_cast<Site>(spans.size() - 1);
  }
  [[nodiscard]] Span span(Site site) const { return spans[static_cast<uint32_t>(site)]; }

  // The sites that are added from now on are in it.
  void begin(Body& body) {
    body.first_site = add_site({});
    first_sites.push_back({body.first_site, &body});
  }
  // Null if the site is in no body. O(log bodies).
  [[nodiscard]] const Body* body_around(Site site) const {
    const auto next = std::ranges::upper_bound(first_sites, site, {}, &BodyStart::site);
    return next == first_sites.begin() ? nullptr : next[-1].body;
  }

  // What a model file defines under this full name, or null.
  [[nodiscard]] const Symbol* find_symbol(std::string_view full_name) const {
    const std::string_view space = qualifier(full_name);
    const auto home = namespace_by_name.find(space);
    return home == namespace_by_name.end()
               ? nullptr
               : find_in_table(home->second->symbols, full_name.substr(space.size() + 2));
  }

  // Whether an error may hide what the path means there, so that its absence is no news.
  [[nodiscard]] bool may_hide(const Namespace& space, std::string_view path) const;
  // The same for an attribute.
  [[nodiscard]] bool may_hide(const Entity& entity, std::string_view attribute) const {
    return entity.has_unknown_ancestor || definitions.lost_names.contains(attribute);
  }

  Schema schema;
  Precedence precedence;
  std::deque<Namespace> namespaces;         // As the project's units.
  std::vector<const Body*> files;           // In the order to run them.
  std::vector<const Body*> constraints;     // By typedef.
  std::vector<Refinement> refinements;      // By entity, if it is laid out.
  std::vector<bool> is_read;                // By relation: whether any text reads its name.
  std::vector<const Entity*> dataclasses;   // Parents first, without `std::Dataclass` itself.
  std::vector<const CallNode*> calls;       // By number. Null if its file was replaced.
  absl::flat_hash_set<Site> default_sites;  // Constructors that leave an attribute to its default.
  absl::flat_hash_map<std::string_view, const Namespace*> namespace_by_name;
  Definitions definitions;
  uint32_t global_count = 0;
  bool tolerates_errors = false;  // As its project. If so, it is whole also after errors.

  // These serve only to explain errors.
  struct Writer {
    Site value;
    Span statement;              // The assignment or constructor.
    std::string_view attribute;  // Empty for a `**` argument.
  };
  std::vector<Writer> writers;
  absl::flat_hash_map<uint32_t, Site> qualified_assignments;  // By global slot, as `m::x = 1`.

  // What the above point into.
  ValueArena constants;                // The nodes too.
  std::vector<Span> spans = {Span{}};  // By site.
  std::deque<Body> bodies;
  struct BodyStart {
    Site site;
    const Body* body;
  };
  std::vector<BodyStart> first_sites;                // Bodies are lowered one after another.
  std::vector<std::shared_ptr<Revision>> revisions;  // See replan.h.
  std::deque<Scope> scopes;
  std::deque<Diagnostic> latent_errors;
  std::vector<std::unique_ptr<Regex>> regexes;
};

}  // namespace floe
