// Compiles {fmt}'s functions once for a development build, since Debian has no libfmt.a.

#include <fmt/format-inl.h>
