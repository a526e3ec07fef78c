#pragma once

#include <cstddef>
#include <cstdint>
#include <map>
#include <set>
#include <string>
#include <vector>

#include "compiler/lsp/connection.h"
#include "compiler/lsp/requests.h"

namespace floe::lsp {

// The protocol's form of a finding.
Json diagnostic_json(const Finding& finding, const Locator& locator, const Client& client);

// Keeps the editor's diagnostics equal to the findings of `floe check`. It checks one file in each
// step, so that a message never waits long.
class Publisher {
 public:
  enum class Work : uint8_t {
    kNone,
    kLikely,    // Files whose findings an edit is likely to have changed.
    kUnlikely,  // The rest of a large project, which can wait for a pause in the typing.
  };

  Publisher(const Session& session, Connection& connection)
      : session_(session), connection_(connection) {}

  // Call it once any analysis may have changed or gone.
  void invalidate() { is_valid_ = false; }
  // Leaves the diagnostics as they are until the next invalidate().
  void give_up();

  [[nodiscard]] Work next_work() const;
  // It may throw Cancelled.
  void step();

 private:
  using ByPath = std::map<std::string, std::vector<Json>>;  // No list is empty.

  // The pass over one revision of an analysis.
  struct Sweep {
    Analysis* analysis = nullptr;
    uint64_t revision = 0;
    std::set<std::string> documents;
    bool is_whole = false;
    std::vector<const Namespace*> queue;  // Null stands for Analysis::other_findings().
    size_t likely = 0;                    // How many files at its start are checked at once.
    size_t done = 0;
    ByPath in_models;
    ByPath elsewhere;
  };
  struct Published {
    std::string uri;
    Json params;
  };

  void plan();
  void start(Sweep& sweep, const Analyses::Active& active);
  void check_file(Sweep& sweep, const Namespace& space);
  void check_rest(Sweep& sweep);
  void publish(const std::string& path);
  void publish_all(const ByPath& files);

  const Session& session_;
  Connection& connection_;
  bool is_valid_ = false;
  std::map<Target, Sweep> sweeps_;
  std::vector<Sweep*> order_;
  std::map<std::string, Published> published_;  // By path.
};

}  // namespace floe::lsp
