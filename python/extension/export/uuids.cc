#include "python/extension/export/uuids.h"

#include <md5.h>

#include <array>
#include <cstdint>

namespace floe::python {
namespace {

using Bytes = std::array<uint8_t, MD5_DIGEST_LENGTH>;

constexpr int kByteOrder = Py_ASNATIVEBYTES_BIG_ENDIAN | Py_ASNATIVEBYTES_UNSIGNED_BUFFER;

template <typename... Parts>
Bytes md5(const Parts&... parts) {
  MD5_CTX context;
  MD5Init(&context);
  (MD5Update(&context, reinterpret_cast<const uint8_t*>(parts.data()), parts.size()), ...);
  Bytes digest{};
  MD5Final(digest.data(), &context);
  return digest;
}

}  // namespace

py::object ContentIds::id_of(std::string_view content) const {
  Bytes bytes = md5(namespace_, md5(content));
  bytes[6] = (bytes[6] & 0x0F) | 0x30;  // The version and the variant, as in RFC 4122, 4.3.
  bytes[8] = (bytes[8] & 0x3F) | 0x80;
  py::object uuid = allocate(core_.uuid);
  set_directly(uuid, "int"_name,
               checked(PyLong_FromUnsignedNativeBytes(bytes.data(), bytes.size(), kByteOrder)));
  set_directly(uuid, "is_safe"_name, safety_);
  return uuid;
}

std::string uuid_text(py::handle uuid) {
  constexpr std::string_view kDigits = "0123456789abcdef";
  Bytes bytes{};
  if (PyLong_AsNativeBytes(uuid.attr("int"_name).ptr(), bytes.data(), bytes.size(), kByteOrder) <
      0) {
    throw py::error_already_set();
  }
  std::string text;
  text.reserve(2 * bytes.size() + 4);
  for (size_t i = 0; i < bytes.size(); ++i) {
    if (i == 4 || i == 6 || i == 8 || i == 10) {
      text += '-';
    }
    text += kDigits[bytes[i] >> 4];
    text += kDigits[bytes[i] & 0x0F];
  }
  return text;
}

}  // namespace floe::python
