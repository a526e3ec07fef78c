#pragma once

#include <rapidjson/stringbuffer.h>
#include <rapidjson/writer.h>

#include <cstddef>
#include <cstdint>
#include <string_view>
#include <utility>

#include "model/dump/sink.h"

namespace floe {

// Streams JSON to a sink, which always gets valid UTF-8: a lone surrogate becomes an escape, and
// any other stray byte U+FFFD. It holds back about 64 KiB, so end with flush().
class JsonWriter {
 public:
  explicit JsonWriter(Sink sink) : sink_(std::move(sink)) {}

  void begin_object() { writer_.StartObject(); }
  void end_object() { writer_.EndObject(); }
  void begin_array() { writer_.StartArray(); }
  void end_array() { writer_.EndArray(); }
  JsonWriter& key(std::string_view name) {
    string(name);
    return *this;
  }

  void null() { make_room().Null(); }
  void boolean(bool truth) { make_room().Bool(truth); }
  void integer(int64_t number) { make_room().Int64(number); }
  void count(uint64_t number) { make_room().Uint64(number); }
  // `number` must be finite.
  void real(double number) { make_room().Double(number); }
  void digits(std::string_view number) {
    make_room().RawValue(number.data(), number.size(), rapidjson::kNumberType);
  }
  void string(std::string_view text) {
    make_room().String(text.empty() ? "" : text.data(), text.size());
  }

  // Writes text as it is, between whole values, for layout or for speed.
  void verbatim(std::string_view text);
  void flush();

 private:
  // RapidJSON's own allocator does not notice that memory ran out.
  struct Allocator {
    static void* Realloc(void* block, size_t old_bytes, size_t bytes);
    static void Free(void* block);
  };
  using Buffer = rapidjson::GenericStringBuffer<rapidjson::UTF8<>, Allocator>;
  using Writer = rapidjson::Writer<Buffer, rapidjson::UTF8<>, rapidjson::UTF8<>, Allocator>;

  static constexpr size_t kFlushBytes = size_t{64} << 10;

  Writer& make_room() {
    if (buffer_.GetSize() >= kFlushBytes) [[unlikely]] {
      flush();
    }
    return writer_;
  }

  Sink sink_;
  Buffer buffer_;
  Writer writer_{buffer_};
};

}  // namespace floe
