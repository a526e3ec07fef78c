#include "compiler/diff/sides.h"

#include <fmt/core.h>

#include <utility>

#include "compiler/driver/secrets.h"
#include "compiler/project/parallel.h"
#include "compiler/system/command_error.h"

namespace floe {

namespace fs = std::filesystem;

Sides::Sides(std::array<Operand, 2> operands, bool wants_resources, const Limits& limits)
    : sides_{State{std::move(operands[kLeft])}, State{std::move(operands[kRight])}},
      subject_(wants_resources ? Subject::kResources : Subject::kInstances),
      values_(without_limits()) {
  const State* dump = nullptr;
  for (State& side : sides_) {
    if (side.operand.original) continue;
    ModelFile file = read_model_file(side.operand.name, limits, ExportDetail::kWhatIsDeployed);
    side.result = {.model = file.model->snapshot(), .stored = std::move(file.model)};
    // A stored model does not say which project it is of.
    for (const fs::path& folder : {fs::current_path(), fs::path(side.operand.name).parent_path()}) {
      for (const auto& [id, password] : read_passwords(folder))
        side.result.secrets.push_back(password);
    }
    if (file.subject == Subject::kResources) {
      subject_ = Subject::kResources;
    } else {
      dump = &side;
    }
  }
  if (dump != nullptr && subject_ == Subject::kResources) {
    throw CommandError(
        fmt::format("`{}` is a dump, which has no resources to compare", dump->operand.name),
        "give the project, or the file that `floe export -j` writes");
  }
}

bool Sides::are_both_compiled() const {
  return sides_[kLeft].operand.original && sides_[kRight].operand.original;
}

bool Sides::compile(const Compile& compile_side, size_t stack_bytes) {
  if (sides_[kLeft].operand.original || sides_[kRight].operand.original) scratch_.emplace();
  run_in_parallel(sides_.size(), stack_bytes,
                  [&](size_t side) { compile(static_cast<Side>(side), compile_side, {}); });
  const auto have_models = [&] { return result(kLeft).model && result(kRight).model; };
  if (!are_both_compiled() || !have_models()) return have_models();
  // Each side has drawn its own value for a password that neither had. A model may hold a hash of
  // it, so only another compile gives the right side the same one.
  Passwords shared = sides_[kLeft].copy.value().new_passwords();
  const Passwords drawn = sides_[kRight].copy.value().new_passwords();
  std::erase_if(shared, [&](const auto& entry) { return !drawn.contains(entry.first); });
  if (!shared.empty()) compile(kRight, compile_side, shared);
  return have_models();
}

void Sides::compile(Side side, const Compile& compile_side, const Passwords& more_passwords) {
  auto& [operand, copy, result] = sides_[side];
  if (!operand.original) return;
  // The names have one length, as a model may hold the length of a path.
  const fs::path folder = scratch_.value().path() / (side == kLeft ? "old" : "new");
  result = {};
  fs::remove_all(folder);
  copy.emplace(folder, *operand.original).add_passwords(more_passwords);
  result = compile_side({*copy, operand.lone_file, subject_, are_both_compiled()});
  result.messages = copy->unmirrored(result.messages);
  for (const std::string& submodule : copy->changes().missing_submodules) {
    result.messages +=
        fmt::format("note: this clone lacks its commit of the submodule `{}`\n", submodule);
  }
  for (const auto& [id, password] : copy->passwords()) result.secrets.push_back(password);
}

FilePlaces Sides::places_of(Side side) const {
  const State& own = sides_[side];
  if (!own.copy) {
    const fs::path file = own.operand.name;
    return {.stored_at =
                fs::is_regular_file(file) ? fs::last_write_time(file) : fs::file_time_type::min()};
  }
  const Mirror& mirror = own.copy->mirror();
  FilePlaces places{.prefix = mirror.prefix(),
                    .respellings = {{mirror.prefix(), ""}},
                    .hashes_files = are_both_compiled()};
  // The left side's paths are spelled as the right side has them.
  if (const std::optional<ScratchCopy>& other = sides_[kRight].copy; side == kLeft && other) {
    if (own.copy->root() != other->root()) {
      places.respellings.emplace_back(mirror.mirrored(own.copy->root()), other->root());
    }
    if (own.operand.original.value().folder != own.copy->root() ||
        own.copy->root() == other->root()) {
      places.respellings.emplace_back(own.copy->project(),
                                      other->unmirrored(other->project().native()));
    }
  }
  return places;
}

void Sides::make_comparable() {
  if (are_both_compiled()) {
    const auto compiled = [&](Side side) {
      return CompiledSide{name(side), &sides_[side].copy.value(), &result(side).imports};
    };
    refuse_hidden_changes({compiled(kLeft), compiled(kRight)});
  }
  StoredModel* const left = result(kLeft).stored.get();
  StoredModel* const right = result(kRight).stored.get();
  if (left != nullptr && right != nullptr &&
      !(left->knows_its_objects() && right->knows_its_objects())) {
    left->forget_objects();
    right->forget_objects();
  }
  for (const Side side : {kLeft, kRight}) {
    SideResult& own = sides_[side].result;
    const FilePlaces places = places_of(side);
    if (resolve_named_files(own.model.value(), own.stored.get(), own.uploads, places, values_) &&
        own.compilation != nullptr) {
      const Secrets found = floe::find_secrets(*own.compilation);
      own.secrets.insert(own.secrets.end(), found.texts().begin(), found.texts().end());
    }
    resolve_named_secrets(own.secrets, places, values_);
    uploads_.merge(own.uploads);
  }
}

Snapshot Sides::model(Side side) const {
  Snapshot model = result(side).model.value();
  model.namespaces.resize(1);
  return model;
}

Secrets Sides::find_secrets() const {
  Secrets secrets;
  for (const State& side : sides_) {
    for (const std::string& secret : side.result.secrets) secrets.add(secret);
    if (side.result.compilation != nullptr) {
      secrets.add_all(floe::find_secrets(*side.result.compilation));
    } else if (side.result.model) {
      secrets.add_model(*side.result.model);
    }
  }
  return secrets;
}

}  // namespace floe
