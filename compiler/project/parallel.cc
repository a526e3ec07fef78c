#include "compiler/project/parallel.h"

#include <pthread.h>
#include <sched.h>
#include <sys/resource.h>

#include <exception>
#include <optional>
#include <vector>

namespace floe {
namespace {

// It uses pthreads, since a std::thread cannot be given the size of its stack.
class Task {
 public:
  Task(absl::FunctionRef<void(size_t)> work, size_t number) : work_(work), number_(number) {}

  void start(size_t stack_bytes) {
    pthread_attr_t attributes;
    pthread_attr_init(&attributes);
    pthread_t thread{};
    if (pthread_attr_setstacksize(&attributes, stack_bytes) == 0 &&
        pthread_create(&thread, &attributes, run, this) == 0) {
      thread_ = thread;
    }
    pthread_attr_destroy(&attributes);
  }

  // Waits for its thread, or else does the work here.
  void finish() {
    if (thread_) {
      pthread_join(*thread_, nullptr);
    } else {
      run(this);
    }
  }

  [[nodiscard]] const std::exception_ptr& error() const { return error_; }

 private:
  static void* run(void* self) {
    Task& task = *static_cast<Task*>(self);
    try {
      task.work_(task.number_);
    } catch (...) {
      task.error_ = std::current_exception();
    }
    return nullptr;
  }

  absl::FunctionRef<void(size_t)> work_;
  size_t number_;
  std::optional<pthread_t> thread_;
  std::exception_ptr error_;
};

}  // namespace

size_t available_threads() {
  rlimit address_space{};
  cpu_set_t cores;
  if (getrlimit(RLIMIT_AS, &address_space) != 0 || address_space.rlim_cur != RLIM_INFINITY ||
      sched_getaffinity(0, sizeof(cores), &cores) != 0) {
    return 1;
  }
  return CPU_COUNT(&cores);
}

void run_in_parallel(size_t count, size_t stack_bytes, absl::FunctionRef<void(size_t)> work) {
  std::vector<Task> tasks;
  tasks.reserve(count);
  for (size_t number = 0; number < count; ++number) tasks.emplace_back(work, number);
  for (size_t number = 1; number < count; ++number) tasks[number].start(stack_bytes);
  for (Task& task : tasks) task.finish();
  for (const Task& task : tasks) {
    if (task.error()) std::rethrow_exception(task.error());
  }
}

}  // namespace floe
