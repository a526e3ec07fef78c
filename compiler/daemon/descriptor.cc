#include "compiler/daemon/descriptor.h"

#include <absl/strings/numbers.h>
#include <fcntl.h>

#include <algorithm>

#include "compiler/project/file_reader.h"

namespace floe::daemon {

void close_descriptors_but(int kept) {
  for (const int number : open_descriptors()) {
    if (number > STDERR_FILENO && number != kept) close(number);
  }
}

std::vector<int> open_descriptors() {
  std::vector<int> numbers;
  for (const std::string& name : names_in("/proc/self/fd", [](std::string_view) { return true; })) {
    // That of the listing itself is closed by now.
    if (int number = 0; absl::SimpleAtoi(name, &number) && fcntl(number, F_GETFD) >= 0) {
      numbers.push_back(number);
    }
  }
  std::ranges::sort(numbers);
  return numbers;
}

}  // namespace floe::daemon
