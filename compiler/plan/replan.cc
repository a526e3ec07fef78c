#include "compiler/plan/replan.h"

#include <absl/container/flat_hash_map.h>

#include <algorithm>
#include <functional>
#include <memory>
#include <optional>
#include <utility>

#include "compiler/plan/lowering.h"
#include "compiler/plan/outline.h"
#include "compiler/plan/symbols.h"

namespace floe {

// The bodies of one file, lowered after the rest of a program.
struct Revision {
  size_t space;
  std::shared_ptr<const ParsedFile> replaced;  // The definitions still point into it.
  std::unique_ptr<ValueArena> constants;

  // What the program had before.
  size_t spans;
  size_t first_sites;
  size_t calls;
  size_t writers;
  size_t scopes;
  size_t latent_errors;
  size_t regexes;
  uint32_t globals;
};

namespace {

// Adds a revision, or else empties the last one if that is of the same file.
Revision& open_revision(Program& program, const Namespace& space) {
  if (program.revisions.empty() || program.revisions.back()->space != space.number) {
    program.revisions.push_back(std::make_shared<Revision>(Revision{
        space.number, space.unit.file, nullptr, program.spans.size(), program.first_sites.size(),
        program.calls.size(), program.writers.size(), program.scopes.size(),
        program.latent_errors.size(), program.regexes.size(), program.global_count}));
  }
  Revision& revision = *program.revisions.back();
  revision.constants = std::make_unique<ValueArena>(program.constants.limits());
  program.spans.resize(revision.spans);
  program.first_sites.resize(revision.first_sites);
  program.calls.resize(revision.calls);
  program.writers.resize(revision.writers);
  program.scopes.resize(revision.scopes);
  program.latent_errors.resize(revision.latent_errors);
  program.regexes.resize(revision.regexes);
  program.global_count = revision.globals;
  absl::erase_if(program.default_sites,
                 [&](Site site) { return static_cast<size_t>(site) >= revision.spans; });
  return revision;
}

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
      : program_(program),
        space_(space),
        before_(space.unit.file),
        lowering_(program, *open_revision(program, space).constants, symbols_, found_,
                  std::nullopt) {}

  bool run(const Unit& edited, std::vector<Diagnostic>& diagnostics) {
    const Outline old_outline(*before_);
    const Outline new_outline(*edited.file);
    // In a program that runs, variables keep their slots.
    const bool keeps_variables = space_.is_read_elsewhere || !program_.tolerates_errors;
    // An assignment to a variable of another file knows the sites of its rivals there.
    if (old_outline.text != new_outline.text || !program_.qualified_assignments.empty() ||
        (keeps_variables && old_outline.variables != new_outline.variables)) {
      return false;
    }
    space_.unit.file = edited.file;
    for (size_t i = 0; i < old_outline.spans.size(); ++i) {
      moved_[{old_outline.spans[i].begin, old_outline.spans[i].end}] = new_outline.spans[i];
    }
    for (const CallNode*& call : program_.calls) {
      call = call != nullptr && call->scope->space == &space_ ? nullptr : call;
    }
    move_definitions();
    if (!move_diagnostics(diagnostics)) {
      return false;
    }
    if (!keeps_variables) {
      space_.scope.variables.clear();
      space_.scope.position_by_name.clear();
    }
    const uint32_t layouts = program_.schema.layouts;
    lower_bodies();
    lowering_.lay_out_searched();
    note_read_relations(program_);
    diagnostics.insert(diagnostics.end(), found_.all().begin(), found_.all().end());
    return program_.schema.layouts == layouts && program_.qualified_assignments.empty();
  }

 private:
  // False if the span is in the old file, but is no part of its outline.
  bool move(Span& span) const {
    if (!before_->source->contains(span)) {
      return true;
    }
    const auto found = moved_.find({span.begin, span.end});
    if (found != moved_.end()) {
      span = found->second;
    }
    return found != moved_.end();
  }

  // The other sites of the old file are those of bodies that nothing reaches any more.
  void move_definitions() {
    for (Span& span : program_.spans) {
      move(span);
    }
    for (auto& [name, symbol] : space_.symbols) {
      move(symbol.span);
    }
  }

  // Drops the diagnostics of the old bodies. False if another shows a part of those bodies.
  bool move_diagnostics(std::vector<Diagnostic>& diagnostics) const {
    std::erase_if(diagnostics, [&](const Diagnostic& diagnostic) {
      Span span = diagnostic.span;
      return !move(span);
    });
    return std::ranges::all_of(diagnostics, [&](Diagnostic& diagnostic) {
      return move(diagnostic.span) &&
             (!diagnostic.shared_details || move(diagnostic.details().location)) &&
             std::ranges::all_of(diagnostic.notes, [&](Note& note) { return move(note.span); });
    });
  }

  Body& reopen(const Body* body) {
    program_.bodies[body->id].frame_size = 0;
    return program_.bodies[body->id];
  }

  void lower_bodies() {
    const ast::File& before = before_->syntax;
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
  std::shared_ptr<const ParsedFile> before_;
  absl::flat_hash_map<std::pair<uint32_t, uint32_t>, Span> moved_;
  Diagnostics found_;
  Symbols symbols_{program_, found_};
  Lowering lowering_;
};

}  // namespace

bool replan_file(Program& program, size_t space, const Unit& edited,
                 std::vector<Diagnostic>& diagnostics) try {
  return Replanner(program, program.namespaces[space]).run(edited, diagnostics);
} catch (const LimitExceeded&) {
  return false;
}

size_t replaced_bytes(const Program& program, size_t space) {
  size_t bytes = 0;
  for (const std::shared_ptr<Revision>& revision : program.revisions) {
    if (revision != program.revisions.back() || revision->space != space) {
      bytes += revision->replaced->source->text.size();
    }
  }
  return bytes;
}

}  // namespace floe
