#include "compiler/plan/replan.h"

#include <absl/container/flat_hash_map.h>

#include <functional>

#include "compiler/plan/lowering.h"
#include "compiler/plan/outline.h"
#include "compiler/plan/symbols.h"

namespace floe {
namespace {

// Points at the same definition of the edited file. False if it is of another file.
template <typename T>
bool follow(const T*& definition, ast::Items<T> before, ast::Items<T> after) {
  const bool is_own = !std::less()(definition, before.data()) &&
                      std::less()(definition, before.data() + before.size());
  if (is_own) {
    definition = &after[definition - before.data()];
  }
  return is_own;
}

class Replanner {
 public:
  Replanner(Program& program, Namespace& space)
      : program_(program), space_(space), before_(*space.unit.file) {}

  bool run(const Unit& edited) {
    const Outline old_outline(before_);
    const Outline new_outline(*edited.file);
    // An assignment to a variable of another file knows the sites of its rivals there.
    if (old_outline.text != new_outline.text || !program_.qualified_assignments.empty()) {
      return false;
    }
    program_.replaced_files.push_back(std::exchange(space_.unit.file, edited.file));
    move_spans(old_outline.spans, new_outline.spans);
    for (const CallNode*& call : program_.calls) {
      call =
          call != nullptr && before_.source->contains(program_.span(call->site)) ? nullptr : call;
    }
    const uint32_t layouts = program_.schema.layouts;
    lower_bodies();
    lowering_.lay_out_searched();
    note_read_relations(program_);
    return diagnostics_.all().empty() && program_.schema.layouts == layouts &&
           program_.qualified_assignments.empty();
  }

 private:
  // The other sites of the old file are those of bodies that nothing reaches any more.
  void move_spans(const std::vector<Span>& from, const std::vector<Span>& to) {
    absl::flat_hash_map<std::pair<uint32_t, uint32_t>, Span> moved;
    for (size_t i = 0; i < from.size(); ++i) {
      moved[{from[i].begin, from[i].end}] = to[i];
    }
    const auto move = [&](Span& span) {
      if (const auto found = moved.find({span.begin, span.end}); found != moved.end()) {
        span = found->second;
      }
    };
    for (Span& span : program_.spans) {
      if (before_.source->contains(span)) {
        move(span);
      }
    }
    const auto move_symbols = [&](const auto& definitions) {
      for (const auto& definition : definitions) {
        move(space_.symbols.at(definition.name.text).span);
      }
    };
    move_symbols(before_.syntax.typedefs);
    move_symbols(before_.syntax.entities);
    move_symbols(before_.syntax.implementations);
  }

  Body& reopen(const Body* body) {
    program_.bodies[body->id].frame_size = 0;
    return program_.bodies[body->id];
  }

  void lower_bodies() {
    const ast::File& before = before_.syntax;
    const ast::File& after = space_.unit.syntax();
    Definitions& definitions = program_.definitions;
    for (const ast::EntityDefinition*& entity : definitions.entities) {
      follow(entity, before.entities, after.entities);
    }
    for (Definitions::Relation& relation : definitions.relations) {
      follow(relation.syntax, before.relations, after.relations);
    }
    for (Scope::Variable& variable : space_.scope.variables) {
      variable.assignments.clear();
    }
    lowering_.declare_file(space_);
    for (size_t id = 0; id < definitions.typedefs.size(); ++id) {
      if (follow(definitions.typedefs[id], before.typedefs, after.typedefs)) {
        lowering_.lower_constraint(space_, *definitions.typedefs[id],
                                   reopen(program_.constraints[id]));
      }
    }
    for (size_t id = 0; id < definitions.implementations.size(); ++id) {
      if (follow(definitions.implementations[id], before.implementations, after.implementations)) {
        lowering_.lower_implementation(space_, definitions.implementations[id]->body,
                                       reopen(&program_.bodies[id]));
      }
    }
    lowering_.lower_file(space_, reopen(program_.files[space_.number]));
    for (Definitions::Implement& implement : definitions.implements) {
      if (follow(implement.syntax, before.implements, after.implements) &&
          implement.selection != nullptr) {
        lowering_.lower_selection(space_, *implement.syntax->condition, implement.implementations,
                                  reopen(implement.selection));
      }
    }
    space_.reads.clear();
    lowering_.move_reads_to(space_);
  }

  Program& program_;
  Namespace& space_;
  const ParsedFile& before_;
  Diagnostics diagnostics_;
  Symbols symbols_{program_, diagnostics_};
  Lowering lowering_{program_, symbols_, diagnostics_, std::nullopt};
};

}  // namespace

bool replan_file(Program& program, size_t space, const Unit& edited) try {
  return Replanner(program, program.namespaces[space]).run(edited);
} catch (const LimitExceeded&) {
  return false;
}

}  // namespace floe
