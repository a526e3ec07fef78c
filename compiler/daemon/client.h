#pragma once

#include <absl/status/statusor.h>

#include <optional>
#include <string>

#include "compiler/daemon/address.h"
#include "compiler/daemon/caller.h"

namespace floe::daemon {

// Has a child of the daemon run the job, and passes signals on to it. Gives its wait status, or an
// error if that is lost. Empty if nothing has begun, so that the job is still to be done.
std::optional<absl::StatusOr<int>> run_in_child(const Address& address,
                                                const std::string& fingerprint,
                                                const std::string& main_file, const Job& job);

struct Report {
  std::string compiles;  // How many it has begun.
  bool has_same_fingerprint = false;
};

// Empty if no daemon answers.
std::optional<Report> ask(const Address& address, const std::string& fingerprint);

}  // namespace floe::daemon
