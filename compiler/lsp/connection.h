#pragma once

#include <cstddef>
#include <cstdint>
#include <deque>
#include <memory>
#include <optional>
#include <string>
#include <string_view>

#include "compiler/lsp/json.h"
#include "model/value_arena.h"

namespace floe::lsp {

inline constexpr size_t kLargestMessageMib = 64;

// A request or a notification.
struct Message {
  std::optional<Json> id;  // Only a request has one.
  std::string_view method;
  JsonView params;
  bool is_cancelled = false;
  std::unique_ptr<ValueArena> values;  // The views point into it.
};

// JSON-RPC on two descriptors. It answers malformed messages by itself, and goes on with the next
// header that it finds.
class Connection {
 public:
  Connection(int input, int output) : input_(input), output_(output) {}

  // Waits for input, or until `other` can be read, and queues all the input that there is. A
  // negative time is no limit, and a negative descriptor is none.
  void receive(int milliseconds, int other = -1);
  // Null if none is queued.
  [[nodiscard]] const Message* peek() const { return queue_.empty() ? nullptr : &queue_.front(); }
  Message take();
  // Whether the client has cancelled the message that take() gave last.
  [[nodiscard]] bool is_taken_cancelled() const { return is_taken_cancelled_; }
  [[nodiscard]] bool is_closed() const { return is_closed_; }

  void reply(const Json& id, const Json& result);
  void refuse(const Json& id, const RequestError& error);
  void notify(std::string_view method, const Json& params);
  // The client's reply is dropped.
  void ask(std::string_view method, const Json& params);

 private:
  void split_messages();
  // These remove what they have read from `rest`, and give false if they need more input.
  bool take_header(std::string_view& rest);
  bool take_content(std::string_view& rest);
  void read_header(std::string_view header);
  void enqueue(std::string_view content);
  void cancel(const Json& id);
  void send(const Json& message);

  int input_;
  int output_;
  std::string unread_;
  std::optional<uint64_t> length_;  // The size of the next content, once its header is read.
  bool skips_content_ = false;
  bool is_lost_ = false;  // It has refused a header, and found no good one since.
  std::deque<Message> queue_;
  std::optional<Json> taken_id_;
  bool is_taken_cancelled_ = false;
  bool is_closed_ = false;
  uint32_t questions_ = 0;
};

}  // namespace floe::lsp
