#include "compiler/lsp/connection.h"

#include <absl/strings/ascii.h>
#include <absl/strings/numbers.h>
#include <fmt/core.h>
#include <poll.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <cerrno>
#include <utility>

#include "compiler/system/descriptor.h"
#include "model/dump/json_reader.h"
#include "model/limits.h"

namespace floe::lsp {
namespace {

constexpr size_t kLongestHeader = 4096;
// Past this many, the rest waits in the pipe.
constexpr size_t kMostQueued = 256;

// The text between the last `name` and the end of its line.
std::optional<std::string> field_in(const std::string& header, std::string_view name) {
  const size_t at = header.rfind(name);
  if (at == std::string::npos) return std::nullopt;
  const size_t begin = at + name.size();
  return header.substr(begin, header.find('\r', begin) - begin);
}

std::optional<Json> id_in(const JsonView& holder) {
  const JsonView id = holder["id"];
  if (id.is_string()) return Json(id.string());
  return id.is_integer() ? std::optional(Json(id.integer())) : std::nullopt;
}

// An editor that counts in UTF-16 may hold half a surrogate pair. To refuse its edit would leave
// the two sides with different texts, so U+FFFD takes its place, which is as wide.
std::string without_lone_surrogates(std::string_view json) {
  std::string text(json);
  const auto is_half = [&](size_t at, std::string_view second_digits) {
    return at + 6 <= text.size() && text.compare(at, 2, "\\u") == 0 &&
           absl::ascii_tolower(text[at + 2]) == 'd' &&
           second_digits.find(absl::ascii_tolower(text[at + 3])) != std::string_view::npos;
  };
  for (size_t at = text.find('\\'); at != std::string::npos; at = text.find('\\', at + 2)) {
    if (is_half(at, "89ab") && is_half(at + 6, "cdef")) {
      at += 6;
    } else if (is_half(at, "89abcdef")) {
      text.replace(at, 6, "\\ufffd");
    }
  }
  return text;
}

}  // namespace

void Connection::receive(int milliseconds, int other) {
  std::array<char, 65536> block;
  std::array<pollfd, 2> sources = {{{input_, POLLIN, 0}, {other, POLLIN, 0}}};
  while (!is_closed_ && queue_.size() < kMostQueued &&
         poll(sources.data(), sources.size(), std::exchange(milliseconds, 0)) > 0 &&
         sources[0].revents != 0) {
    const ssize_t size = read(input_, block.data(), block.size());
    if (size > 0) {
      unread_.append(block.data(), size);
      split_messages();
    } else if (size == 0 || (errno != EINTR && errno != EAGAIN)) {
      is_closed_ = true;
    }
  }
}

void Connection::split_messages() {
  std::string_view rest = unread_;
  while (length_ ? take_content(rest) : take_header(rest)) {
  }
  unread_.erase(0, unread_.size() - rest.size());
  if (unread_.empty()) unread_.shrink_to_fit();
}

bool Connection::take_header(std::string_view& rest) {
  constexpr std::string_view kEnd = "\r\n\r\n";
  if (const size_t end = rest.find(kEnd); end != std::string_view::npos) {
    read_header(rest.substr(0, end));
    rest.remove_prefix(end + kEnd.size());
    return true;
  }
  if (rest.find("\n\n") != std::string_view::npos && !std::exchange(is_lost_, true)) {
    refuse({}, {RequestError::kParseError, "the lines of a header must end in CR and LF"});
  }
  if (rest.size() > kLongestHeader) {
    if (!std::exchange(is_lost_, true)) {
      refuse({}, {RequestError::kParseError,
                  fmt::format("a header is longer than {} bytes", kLongestHeader)});
    }
    rest.remove_prefix(rest.size() - kLongestHeader / 2);  // A good header may have begun.
  }
  return false;
}

void Connection::read_header(std::string_view header) {
  const std::string fields = absl::AsciiStrToLower(std::string(header));
  uint64_t length = 0;
  is_lost_ = !absl::SimpleAtoi(field_in(fields, "content-length:").value_or(""), &length);
  if (is_lost_) {
    return refuse({}, {RequestError::kParseError, "a header has no valid `Content-Length`"});
  }
  length_ = length;
  const std::string charset = field_in(fields, "charset=").value_or("utf-8");
  skips_content_ = true;
  if (length > kLargestMessageMib << 20) {
    refuse({}, {RequestError::kInvalidRequest,
                fmt::format("a message is larger than {} MiB", kLargestMessageMib)});
  } else if (charset.find("utf-8") == charset.npos && charset.find("utf8") == charset.npos) {
    refuse({}, {RequestError::kInvalidRequest, "a message must be in UTF-8"});
  } else {
    skips_content_ = false;
  }
}

bool Connection::take_content(std::string_view& rest) {
  if (rest.size() < *length_) {
    if (skips_content_) *length_ -= std::exchange(rest, {}).size();
    return false;
  }
  if (!skips_content_) enqueue(rest.substr(0, *length_));
  rest.remove_prefix(*length_);
  length_.reset();
  return true;
}

void Connection::enqueue(std::string_view content) {
  auto values = std::make_unique<ValueArena>(Limits());
  ParsedJson parsed;
  try {
    parsed = read_json(content, *values);
    if (!parsed.status.ok()) parsed = read_json(without_lone_surrogates(content), *values);
  } catch (const LimitExceeded& limit) {
    return refuse({}, {RequestError::kParseError, limit.what()});
  }
  if (!parsed.status.ok()) {
    return refuse({}, {RequestError::kParseError, std::string(parsed.status.message())});
  }
  const JsonView message(parsed.value, "message");
  if (!message.has("method") && (message.has("result") || message.has("error"))) return;
  std::optional<Json> id = id_in(message);
  const JsonView version = message["jsonrpc"];
  if (!version.is_string() || version.string() != "2.0" || !message["method"].is_string() ||
      message.has("id") != id.has_value()) {
    return refuse(id.value_or(Json()), {RequestError::kInvalidRequest,
                                        "this is no request or notification of JSON-RPC 2.0"});
  }
  const std::string_view method = message["method"].string();
  if (method == "$/cancelRequest" && !id) {
    if (const std::optional<Json> cancelled = id_in(message["params"])) cancel(*cancelled);
    return;
  }
  queue_.push_back({std::move(id), method, message["params"], false, std::move(values)});
}

void Connection::cancel(const Json& id) {
  is_taken_cancelled_ = is_taken_cancelled_ || taken_id_ == id;
  for (Message& message : queue_) message.is_cancelled = message.is_cancelled || message.id == id;
}

Message Connection::take() {
  Message message = std::move(queue_.front());
  queue_.pop_front();
  taken_id_ = message.id;
  is_taken_cancelled_ = message.is_cancelled;
  return message;
}

void Connection::reply(const Json& id, const Json& result) {
  send(Json::object({{"jsonrpc", "2.0"}, {"id", id}, {"result", result}}));
}

void Connection::refuse(const Json& id, const RequestError& error) {
  const Json fault = Json::object({{"code", int{error.code}}, {"message", error.what()}});
  send(Json::object({{"jsonrpc", "2.0"}, {"id", id}, {"error", fault}}));
}

void Connection::notify(std::string_view method, const Json& params) {
  send(Json::object({{"jsonrpc", "2.0"}, {"method", method}, {"params", params}}));
}

void Connection::ask(std::string_view method, const Json& params) {
  send(Json::object(
      {{"jsonrpc", "2.0"}, {"id", ++questions_}, {"method", method}, {"params", params}}));
}

void Connection::send(const Json& message) {
  const std::string& text = message.text();
  if (!write_all(output_, fmt::format("Content-Length: {}\r\n\r\n{}", text.size(), text))) {
    is_closed_ = true;
  }
}

}  // namespace floe::lsp
