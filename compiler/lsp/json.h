#pragma once

#include <concepts>
#include <cstdint>
#include <initializer_list>
#include <span>
#include <stdexcept>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "model/value.h"

namespace floe::lsp {

// Ends a request with an error reply.
struct RequestError : std::runtime_error {
  enum Code : int32_t {
    kParseError = -32700,
    kInvalidRequest = -32600,
    kMethodNotFound = -32601,
    kInvalidParams = -32602,
    kInternalError = -32603,
    kServerNotInitialized = -32002,
    kRequestCancelled = -32800,
    kRequestFailed = -32803,
  };

  RequestError(Code code, const std::string& message) : std::runtime_error(message), code(code) {}

  Code code;
};

// A part of a message that was received. A member that is absent reads as null.
class JsonView {
 public:
  JsonView() = default;
  // Errors call it `name`, which must outlive it.
  JsonView(Value value, std::string_view name) : value_(value), name_(name) {}

  JsonView operator[](std::string_view key) const;
  [[nodiscard]] bool has(std::string_view key) const;
  // Empty if it is no array.
  [[nodiscard]] std::vector<JsonView> items() const;
  [[nodiscard]] bool lists(std::string_view text) const;

  [[nodiscard]] bool is_null() const { return value_.is(Value::Tag::kNull); }
  [[nodiscard]] bool is_true() const { return value_.is_same(Value::boolean(true)); }
  [[nodiscard]] bool is_string() const { return value_.is(Value::Tag::kString); }
  [[nodiscard]] bool is_integer() const { return value_.is(Value::Tag::kInteger); }

  // These throw RequestError if it is something else.
  [[nodiscard]] std::string_view string() const;
  [[nodiscard]] int64_t integer() const;
  [[nodiscard]] uint32_t count() const;

 private:
  [[noreturn]] void refuse(std::string_view wanted) const;

  Value value_ = Value::null();
  std::string_view name_;
};

// The text of a value to send. By default it is null.
class Json {
 public:
  // A key must need no escapes.
  using Member = std::pair<std::string_view, Json>;

  Json() = default;
  // These convert implicitly, so that an object reads as it is sent.
  Json(std::string_view text);
  Json(const std::string& text) : Json(std::string_view(text)) {}
  Json(const char* text) : Json(std::string_view(text)) {}
  Json(bool truth) : text_(truth ? "true" : "false") {}
  template <std::integral Integer>
  Json(Integer number) : text_(std::to_string(number)) {}
  Json(const std::vector<Json>& items);

  static Json object(std::initializer_list<Member> members);
  static Json array(std::initializer_list<Json> items) { return std::vector(items); }
  // For an object. The key may be any text.
  Json& add(std::string_view key, const Json& value);

  [[nodiscard]] bool is_null() const { return text_ == "null"; }
  [[nodiscard]] const std::string& text() const { return text_; }
  bool operator==(const Json&) const = default;

 private:
  std::string text_ = "null";
};

}  // namespace floe::lsp
