#pragma once

#include <string_view>

#include "compiler/std/formats/validity.h"

// Dates and times as pydantic reads them: RFC 3339 with some leeway, or Unix time. Abseil's
// parsers differ both ways: they take `2024-1-2` and a 60th second, and need seconds and a zone.

namespace floe::stdlib {

// A date may come with a time, if that is midnight.
Validity check_date(std::string_view text);
Validity check_time(std::string_view text);
Validity check_date_time(std::string_view text);

// In seconds, or for a large number in milliseconds.
bool is_timestamp(double number);
bool is_date_timestamp(double number);
bool is_second_of_day(double number);

}  // namespace floe::stdlib
