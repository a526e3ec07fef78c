#include "compiler/lsp/server.h"

#include <fmt/core.h>
#include <malloc.h>

#include <algorithm>
#include <array>
#include <chrono>
#include <optional>
#include <thread>
#include <utility>

#include "compiler/lsp/capabilities.h"
#include "compiler/lsp/connection.h"
#include "compiler/lsp/paths.h"
#include "compiler/lsp/publisher.h"
#include "compiler/lsp/requests.h"
#include "compiler/system/command_error.h"
#include "compiler/system/disk_watcher.h"

namespace floe::lsp {
namespace {

namespace fs = std::filesystem;
using Clock = std::chrono::steady_clock;

// Files are opened and written in bursts, and each burst should cost one load.
constexpr std::chrono::milliseconds kBurst{15};
constexpr std::chrono::milliseconds kPauseInTyping{200};
// A load asks at each file whether to go on. Only some of those times cost a system call.
constexpr uint32_t kQuestionsPerLook = 256;

using Handler = Json (*)(const Request&);
constexpr auto kHandlers = std::to_array<std::pair<std::string_view, Handler>>({
    {"textDocument/codeAction", code_actions},
    {"textDocument/completion", completion},
    {"textDocument/definition", definition},
    {"textDocument/documentHighlight", document_highlights},
    {"textDocument/documentSymbol", document_symbols},
    {"textDocument/hover", hover},
    {"textDocument/prepareRename", prepare_rename},
    {"textDocument/references", references},
    {"textDocument/rename", rename},
    {"textDocument/semanticTokens/full", semantic_tokens},
    {"textDocument/signatureHelp", signature_help},
});

// From the setting `python`, which is an environment's folder or its interpreter.
PythonEnvironment environment_at(const fs::path& setting) {
  const fs::path interpreter =
      (is_folder(setting) ? setting / "bin/python" : setting).lexically_normal();
  PythonEnvironment found = find_python_environment(interpreter);
  if (!setting.is_absolute() || !is_present(interpreter) || found.interpreter.empty()) {
    throw CommandError(fmt::format(
        "the setting `python` must be the absolute path of a Python environment, and `{}` is not",
        setting.native()));
  }
  return found;
}

// One thread does all. Messages come first, in their order, so queued edits cost one analysis and
// an answer reflects all that was sent before it. Diagnostics take the time that is left.
class Server {
 public:
  Server(int input, int output, const ServerOptions& options)
      : options_(options), connection_(input, output) {}

  int run() {
    while (!has_exited_) {
      const std::optional<Clock::time_point> due = next_step();
      const int wait = !due ? -1 : milliseconds_until(*due);
      connection_.receive(connection_.peek() != nullptr ? 0 : wait,
                          watcher_ ? watcher_->descriptor() : -1);
      if (connection_.peek() != nullptr) {
        handle(connection_.take());
      } else if (connection_.is_closed()) {
        break;
      } else if (!follow_disk() && wait == 0) {
        publish();
      }
    }
    return is_shut_down_ ? 0 : 1;
  }

 private:
  static int milliseconds_until(Clock::time_point time) {
    const auto left = std::chrono::ceil<std::chrono::milliseconds>(time - Clock::now());
    return static_cast<int>(std::max<int64_t>(0, left.count()));
  }

  // When to go on with the diagnostics. Nothing if they are up to date.
  [[nodiscard]] std::optional<Clock::time_point> next_step() const {
    if (!publisher_ || is_shut_down_) return std::nullopt;
    const Publisher::Work work = publisher_->next_work();
    if (work == Publisher::Work::kNone) return std::nullopt;
    return work == Publisher::Work::kLikely ? end_of_burst_ : std::max(end_of_burst_, next_pause_);
  }

  // A rename, or a file that no import reaches, takes as much memory again for a moment. malloc
  // would keep that, so it goes back to the system once all diagnostics are out.
  void take_step() {
    publisher_->step();
    if (publisher_->next_work() == Publisher::Work::kNone &&
        std::exchange(loads_at_trim_, environment_->loads) != environment_->loads) {
      malloc_trim(0);
    }
  }

  void publish() {
    try {
      take_step();
    } catch (const Cancelled&) {  // NOLINT(bugprone-empty-catch): a newer edit is queued.
    } catch (const std::exception& error) {
      publisher_->give_up();
      show_error(fmt::format("cannot check the project: {}", error.what()));
    }
  }

  void handle(const Message& message) {
    const auto fail = [&](const RequestError& error) {
      if (message.id) return connection_.refuse(*message.id, error);
      show_error(fmt::format("cannot follow `{}`: {}", message.method, error.what()));
    };
    is_answering_ = true;
    try {
      if (message.is_cancelled) throw Cancelled();
      message.id ? connection_.reply(*message.id, answer(message)) : follow(message);
    } catch (const Cancelled&) {
      fail({RequestError::kRequestCancelled, "the request was cancelled"});
    } catch (const RequestError& error) {
      fail(error);
    } catch (const std::exception& error) {
      fail({RequestError::kInternalError, error.what()});
    }
    is_answering_ = false;
    if (publisher_) publisher_->invalidate();
  }

  Json answer(const Message& request) {
    const std::string_view method = request.method;
    if (is_shut_down_) throw RequestError(RequestError::kInvalidRequest, "the server is shut down");
    if (method == "initialize") return initialize(request.params);
    if (!publisher_) {
      throw RequestError(RequestError::kServerNotInitialized, "`initialize` must come first");
    }
    if (method == "shutdown") {
      is_shut_down_ = true;
      return {};
    }
    follow_disk();
    if (method == "workspace/symbol") return workspace_symbols(*session_, request.params);
    if (method == "floe/waitForDiagnostics") {
      while (publisher_->next_work() != Publisher::Work::kNone) take_step();
      return {};
    }
    const auto* found = std::ranges::find(kHandlers, method, [](auto& row) { return row.first; });
    if (found == kHandlers.end()) {
      throw RequestError(RequestError::kMethodNotFound, fmt::format("there is no `{}`", method));
    }
    const std::string path = document_path(request.params["textDocument"]["uri"].string());
    if (!is_model(path)) return {};
    Analysis& analysis = analyses_->of(path);
    const Namespace* space = analysis.space_of(path);
    return space == nullptr ? Json() : found->second({*session_, request.params, analysis, *space});
  }

  void follow(const Message& notification) {
    const std::string_view method = notification.method;
    const JsonView& params = notification.params;
    has_exited_ = method == "exit";
    if (!publisher_ || is_shut_down_) return;
    if (method == "textDocument/didChange") {
      analyses_->note_edit(documents_.change(params, client_.encoding));
      next_pause_ = Clock::now() + kPauseInTyping;
    } else if (method == "textDocument/didOpen" || method == "textDocument/didClose") {
      method.ends_with("Open") ? documents_.open(params) : documents_.close(params);
      analyses_->note_any_change();
      begin_burst();
    } else if (method == "textDocument/didSave") {
      note_change_on_disk(document_path(params["textDocument"]["uri"].string()));
    } else if (method == "workspace/didChangeWatchedFiles") {
      for (const JsonView& change : params["changes"].items()) {
        note_change_on_disk(document_path(change["uri"].string()));
      }
    } else if (method == "workspace/didChangeWorkspaceFolders") {
      for (const JsonView& folder : params["event"]["removed"].items()) {
        documents_.remove_folder(folder["uri"].string());
      }
      add_folders(params["event"]["added"]);
    } else if (method == "initialized") {
      end_of_burst_ = Clock::now() + kBurst;
    }
  }

  Json initialize(const JsonView& params) {
    if (publisher_) throw RequestError(RequestError::kInvalidRequest, "`initialize` came before");
    client_ = describe_client(params["capabilities"]);
    add_folders(params["workspaceFolders"]);
    if (documents_.folders().empty() && params["rootUri"].is_string()) {
      documents_.add_folder(params["rootUri"].string());
    }
    const JsonView settings = params["initializationOptions"];
    const PythonEnvironment python = choose_python(settings["python"]);
    // NOLINTNEXTLINE(modernize-make-unique): it would have to move the reader.
    environment_.reset(
        new Environment{.documents = documents_,
                        .limits = options_.limits,
                        .python_path = python.python_path,
                        .ignored_warnings = {},
                        .reader = CodeReader(python),
                        .cancellation = Cancellation([this] { return is_interrupted(); }),
                        .watch = [this](const fs::path& folder) { watch(folder); }});
    for (const JsonView& name : settings["ignore"].items()) {
      if (std::ranges::count(kLintNames, name.string()) == 0) {
        show_error(
            fmt::format("the setting `ignore` has `{}`, which is no warning", name.string()));
      }
      environment_->ignored_warnings.emplace_back(name.string());
    }
    session_.emplace(Session{client_, documents_, analyses_.emplace(*environment_)});
    publisher_.emplace(*session_, connection_);
    begin_burst();
    return Json::object(
        {{"capabilities", describe_server(client_)},
         {"serverInfo", Json::object({{"name", "floe"}, {"version", options_.version}})}});
  }

  PythonEnvironment choose_python(const JsonView& setting) {
    try {
      if (!setting.is_null() && !setting.string().empty()) return environment_at(setting.string());
    } catch (const CommandError& error) {
      show_error(error.what());
    }
    return options_.python;
  }

  void add_folders(const JsonView& folders) {
    for (const JsonView& folder : folders.items()) documents_.add_folder(folder["uri"].string());
  }

  // A load gives way to the cancellation of its request, or without one to a newer edit.
  bool is_interrupted() {
    if (std::this_thread::get_id() != thread_ || ++questions_ % kQuestionsPerLook != 0) {
      return false;
    }
    connection_.receive(0);
    const Message* next = connection_.peek();
    return is_answering_ ? connection_.is_taken_cancelled()
                         : next != nullptr && next->method == "textDocument/didChange";
  }

  void begin_burst() {
    const Clock::time_point now = Clock::now();
    // Changes that never stop must not hold the diagnostics back.
    if (end_of_burst_ + kBurst < now) end_of_burst_ = now + kBurst;
  }

  void note_change_on_disk(const std::string& path) {
    analyses_->note_change_on_disk(path);
    publisher_->invalidate();
    begin_burst();
  }

  void watch(const fs::path& folder) {
    try {
      if (can_watch_) (watcher_ ? *watcher_ : watcher_.emplace()).watch(folder);
    } catch (const CommandError& error) {
      stop_watching(error);
    }
  }

  // Whether a change has started a burst.
  bool follow_disk() {
    const Clock::time_point before = end_of_burst_;
    try {
      for (const fs::path& path : watcher_ ? watcher_->take_changes() : std::vector<fs::path>()) {
        note_change_on_disk(path);
      }
    } catch (const CommandError& error) {
      stop_watching(error);
      note_change_on_disk("");
    }
    return end_of_burst_ != before;
  }

  void stop_watching(const CommandError& error) {
    can_watch_ = false;
    watcher_.reset();
    if (!client_.can_watch_files) {
      return show_error(
          fmt::format("{}, so changes on disk go unnoticed; {}", error.what(), error.help));
    }
    const Json watchers = Json::array({Json::object({{"globPattern", "**/*"}})});
    const Json registration =
        Json::object({{"id", "files"},
                      {"method", "workspace/didChangeWatchedFiles"},
                      {"registerOptions", Json::object({{"watchers", watchers}})}});
    connection_.ask("client/registerCapability",
                    Json::object({{"registrations", Json::array({registration})}}));
  }

  void show_error(const std::string& text) {
    connection_.notify("window/showMessage",
                       Json::object({{"type", 1}, {"message", "floe: " + text}}));
  }

  const ServerOptions& options_;
  const std::thread::id thread_ = std::this_thread::get_id();
  Connection connection_;
  Client client_;
  Documents documents_;
  std::optional<DiskWatcher> watcher_;
  bool can_watch_ = true;

  // These are there from `initialize` on.
  std::unique_ptr<Environment> environment_;
  std::optional<Analyses> analyses_;
  std::optional<Session> session_;
  std::optional<Publisher> publisher_;

  Clock::time_point end_of_burst_;
  Clock::time_point next_pause_;
  uint64_t loads_at_trim_ = 0;
  uint32_t questions_ = 0;
  bool is_answering_ = false;
  bool is_shut_down_ = false;
  bool has_exited_ = false;
};

}  // namespace

int serve(int input, int output, const ServerOptions& options) {
  return Server(input, output, options).run();
}

}  // namespace floe::lsp
