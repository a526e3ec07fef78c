#pragma once

#include <optional>
#include <string>
#include <vector>

#include "compiler/driver/workspace.h"
#include "python/extension/objects.h"

// The commands that the `floe` binary hands over, to Python or to a daemon. Paths come as bytes.
namespace floe::python {

// Runs `floe ARGUMENTS...`. `make_host(options)` gives a floe_inmanta.host.Host for each compile,
// and `run_export(options, core_arguments)` exports. What those raise passes through.
int run_command(const std::vector<std::string>& arguments,
                const std::vector<std::string>& python_path, Workspace& workspace,
                const py::function& make_host, const py::function& run_export);

// Runs `floe compile` or `floe export` without Python, as the binary would. Empty if the binary
// would hand over to Python.
std::optional<int> run_natively(const std::vector<std::string>& arguments,
                                const std::vector<std::string>& python_path, Workspace& workspace);

}  // namespace floe::python
