#include "compiler/scratch_copy/records.h"

#include <fstream>

#include "compiler/system/command_error.h"

namespace floe {

void write_records(const std::filesystem::path& file, const std::vector<std::string>& records) {
  std::ofstream stream(file);
  for (const std::string& record : records) stream << record << '\0';
  if (!stream.flush()) throw CommandError("cannot write `" + file.string() + "`");
}

std::vector<std::string> read_records(const std::filesystem::path& file) {
  std::ifstream stream(file);
  std::vector<std::string> records;
  for (std::string record; std::getline(stream, record, '\0');) records.push_back(record);
  return records;
}

}  // namespace floe
