#pragma once

#include <filesystem>
#include <string>
#include <vector>

// Texts in a file, for another process of the same command. Each ends in a null byte.
namespace floe {

// Throws CommandError if the file cannot be written.
void write_records(const std::filesystem::path& file, const std::vector<std::string>& records);
// None if there is no such file.
std::vector<std::string> read_records(const std::filesystem::path& file);

}  // namespace floe
