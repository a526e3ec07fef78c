#include "python/extension/daemon.h"

#include <fcntl.h>
#include <malloc.h>
#include <pybind11/stl.h>

#include <variant>

#include "compiler/daemon/fingerprint.h"
#include "compiler/daemon/server.h"
#include "compiler/daemon/warm.h"
#include "compiler/diagnostics/terminal.h"
#include "compiler/driver/stack.h"
#include "compiler/driver/workspace.h"
#include "compiler/flags/arguments.h"
#include "compiler/system/exit_status.h"

namespace floe::python {
namespace {

using daemon::Words;

class Daemon final : daemon::ServerHooks {
 public:
  // `workspace` must outlive it.
  Daemon(const std::string& root, const std::string& interpreter, Workspace& workspace)
      : address_(daemon::Address::of(root, daemon::Address::Folder::kMadeIfNeeded)),
        fingerprint_(daemon::fingerprint(kVersion, interpreter)),
        workspace_(workspace) {
    if (!address_.ok()) {
      throw CommandError(std::string(address_.status().message()));
    }
    request_.path = root;
    limits_.nesting = reserve_stack(limits_.nesting);
  }

  // It lasts through an exec, so that a daemon which starts anew never seems to be gone.
  bool lock() {
    const int held = address_->lock().release();
    return held >= 0 && fcntl(held, F_SETFD, 0) == 0;
  }

  void listen(const Words& python_path, const std::string& main_file) {
    request_.python_path.assign(python_path.begin(), python_path.end());
    refresh(main_file);
    absl::StatusOr<Descriptor> listener = address_->listen();
    if (!listener.ok()) {
      throw CommandError(std::string(listener.status().message()));
    }
    listener_ = *std::move(listener);
  }

  std::optional<daemon::Offer> serve(uint32_t idle_seconds, py::function is_stale) {
    is_stale_ = std::move(is_stale);
    std::optional<daemon::Offer> offer =
        daemon::serve(listener_.get(), fingerprint_, std::chrono::seconds(idle_seconds), *this);
    if (!offer) {
      listener_.reset();  // The socket's name stays, as it may be another daemon's by now.
    }
    return offer;
  }

 private:
  bool is_stale() override { return is_stale_().cast<bool>(); }

  void refresh(const std::string& main_file) override {
    // What is read here from a pipe, the child would miss.
    if (std::error_code error;
        !std::filesystem::is_regular_file(request_.path / main_file, error)) {
      return;
    }
    request_.main_file = main_file;
    const uint64_t plans = workspace_.plans();
    SourceMap sources;
    Diagnostics left_to_the_child;
    if (const auto project = workspace_.load(request_, limits_, sources, left_to_the_child)) {
      workspace_.plan(*project, limits_, std::nullopt, left_to_the_child);
    }
    if (workspace_.plans() != plans) {
      malloc_trim(0);
    }
  }

  void before_fork() override { PyOS_BeforeFork(); }
  void after_fork_in_daemon() override { PyOS_AfterFork_Parent(); }
  void after_fork_in_child() override {
    PyOS_AfterFork_Child();
    workspace_.note_fork();
  }

  absl::StatusOr<daemon::Address> address_;
  std::string fingerprint_;
  Workspace& workspace_;
  ProjectRequest request_;
  Limits limits_;
  Descriptor listener_;
  py::function is_stale_;
};

// Gives whether inmanta-core's command is one that compiles.
bool try_warm_for_core(const std::string& interpreter, const Words& arguments,
                       const Words& search_path) {
  const std::variant<Invocation, Reply> parsed =
      parse_arguments({arguments.begin() + 1, arguments.end()});
  const auto* call = std::get_if<Invocation>(&parsed);
  if (call == nullptr || !call->can_run_warm()) {
    return false;
  }
  if (report_errors([&] {
        try_warm(call->options.compilation.project, interpreter, {arguments, search_path});
        return kExitSuccess;
      }) != kExitSuccess) {
    std::_Exit(kExitFault);
  }
  return true;
}

}  // namespace

void define_daemon(py::module_& module) {
  using daemon::Offer;
  py::class_<Offer>(module, "Offer")
      .def("accept", &Offer::accept)
      .def_property_readonly(
          "arguments", [](const Offer& offer) { return as_bytes(offer.caller.job.arguments); })
      .def_property_readonly(
          "search_path", [](const Offer& offer) { return as_bytes(offer.caller.job.search_path); })
      .def_property_readonly("environment",
                             [](const Offer& offer) { return as_bytes(offer.caller.environment); })
      .def_property_readonly("ignored_signals",
                             [](const Offer& offer) { return offer.caller.ignored_signals; });
  // It is never destroyed, as a child has closed its descriptors and uses their numbers again.
  py::class_<Daemon, std::unique_ptr<Daemon, py::nodelete>>(module, "Daemon")
      .def(py::init<const std::string&, const std::string&, Workspace&>())
      .def("lock", &Daemon::lock)
      .def("listen", &Daemon::listen)
      .def("serve", &Daemon::serve);
  module.def("start_settings", [] { return as_bytes(daemon::start_settings()); });
  module.def("try_warm", &try_warm_for_core);
}

}  // namespace floe::python
