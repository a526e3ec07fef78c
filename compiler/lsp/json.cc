#include "compiler/lsp/json.h"

#include <fmt/core.h>

#include <algorithm>

#include "model/dump/json_writer.h"

namespace floe::lsp {

JsonView JsonView::operator[](std::string_view key) const {
  return {has(key) ? *value_.as_dict().find(key) : Value::null(), key};
}

bool JsonView::has(std::string_view key) const {
  return value_.is(Value::Tag::kDict) && value_.as_dict().find(key) != nullptr;
}

std::vector<JsonView> JsonView::items() const {
  std::vector<JsonView> items;
  if (!value_.is(Value::Tag::kList)) return items;
  for (const Value item : value_.as_list()) items.emplace_back(item, name_);
  return items;
}

bool JsonView::lists(std::string_view text) const {
  return std::ranges::any_of(
      items(), [&](const JsonView& item) { return item.is_string() && item.string() == text; });
}

std::string_view JsonView::string() const {
  if (!is_string()) refuse("a string");
  return value_.as_string();
}

int64_t JsonView::integer() const {
  if (!is_integer()) refuse("an integer");
  return value_.as_integer();
}

uint32_t JsonView::count() const {
  if (integer() < 0) refuse("zero or more");
  return std::min<int64_t>(integer(), UINT32_MAX);
}

void JsonView::refuse(std::string_view wanted) const {
  throw RequestError(RequestError::kInvalidParams, fmt::format("`{}` must be {}", name_, wanted));
}

Json::Json(std::string_view text) : text_() {
  JsonWriter writer([this](std::string_view piece) { text_ += piece; });
  writer.string(text);
  writer.flush();
}

Json::Json(const std::vector<Json>& items) : text_("[") {
  for (const Json& item : items) text_.append(text_.size() == 1 ? "" : ",").append(item.text_);
  text_ += ']';
}

Json Json::object(std::initializer_list<Member> members) {
  Json json;
  std::string& text = json.text_ = "{";
  for (const auto& [key, value] : members) {
    text.append(text.size() == 1 ? "\"" : ",\"").append(key).append("\":").append(value.text_);
  }
  text += '}';
  return json;
}

Json& Json::add(std::string_view key, const Json& value) {
  text_.pop_back();
  text_.append(text_.size() == 1 ? "" : ",").append(Json(key).text_);
  text_.append(":").append(value.text_).append("}");
  return *this;
}

}  // namespace floe::lsp
