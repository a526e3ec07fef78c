#pragma once

#include <map>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "compiler/lsp/analysis.h"

namespace floe::lsp {

// The project whose folder holds the file.
std::optional<Target> enclosing_project(const std::string& path);

// The analyses that the editor's folders and documents need. Each that it gives is up to date, so
// those calls may throw Cancelled.
class Analyses {
 public:
  struct Active {
    Analysis* analysis;
    std::vector<std::string> documents;  // Its documents, the last touched first.
    // If not, it only serves files that the project around them does not import.
    bool is_whole = false;
  };

  explicit Analyses(Environment& environment) : environment_(environment) {}

  // As those of each Analysis.
  void note_edit(const std::string& path);
  void note_change_on_disk(const std::string& path);
  void note_any_change();

  // The one that answers for a model file. That is the project around the file or an open folder,
  // if one of them imports it, and else what `floe check FILE` would load.
  Analysis& of(const std::string& path);
  // The analyses of the open documents, and then of the open folders. It drops all others.
  std::vector<Active> active();
  // The same, but it keeps the others and gives them too.
  std::vector<Analysis*> all();

 private:
  Analysis& get(const Target& target);
  [[nodiscard]] std::vector<Target> folder_targets() const;

  Environment& environment_;
  std::map<Target, std::unique_ptr<Analysis>> analyses_;
};

}  // namespace floe::lsp
