#include "compiler/project/parallel.h"

#include <gtest/gtest.h>
#include <pthread.h>
#include <sys/resource.h>

#include <algorithm>
#include <array>
#include <set>
#include <stdexcept>
#include <thread>

namespace floe {
namespace {

constexpr size_t kStack = size_t{32} << 20;

size_t size_of_own_stack() {
  pthread_attr_t attributes;
  pthread_getattr_np(pthread_self(), &attributes);
  size_t size = 0;
  pthread_attr_getstacksize(&attributes, &size);
  pthread_attr_destroy(&attributes);
  return size;
}

TEST(Parallel, GivesEachNumberAThreadWithTheStackAskedFor) {
  std::array<std::thread::id, 3> threads;
  std::array<size_t, 3> stacks{};
  run_in_parallel(3, kStack, [&](size_t number) {
    threads.at(number) = std::this_thread::get_id();
    stacks.at(number) = size_of_own_stack();
  });
  EXPECT_EQ(threads[0], std::this_thread::get_id());
  EXPECT_EQ(std::set(threads.begin(), threads.end()).size(), 3);
  EXPECT_GE(stacks[1], kStack);
  EXPECT_GE(stacks[2], kStack);
}

TEST(Parallel, DoesTheWorkItselfIfNoThreadStarts) {
  std::array<std::thread::id, 2> threads;
  run_in_parallel(2, size_t{1} << 60,
                  [&](size_t number) { threads.at(number) = std::this_thread::get_id(); });
  EXPECT_EQ(threads[1], std::this_thread::get_id());
}

TEST(Parallel, ThrowsOnceAllHaveEnded) {
  std::array<bool, 3> has_ended{};
  const auto work = [&](size_t number) {
    if (number == 1) throw std::length_error("too long");
    has_ended.at(number) = true;
  };
  EXPECT_THROW(run_in_parallel(3, kStack, work), std::length_error);
  EXPECT_EQ(has_ended, (std::array{true, false, true}));
}

TEST(Parallel, SparesALimitedAddressSpace) {
  rlimit before{};
  ASSERT_EQ(getrlimit(RLIMIT_AS, &before), 0);
  rlimit limited = before;
  limited.rlim_cur = std::min(before.rlim_cur, rlim_t{1} << 60);
  ASSERT_EQ(setrlimit(RLIMIT_AS, &limited), 0);
  EXPECT_EQ(available_threads(), 1);
  setrlimit(RLIMIT_AS, &before);
}

}  // namespace
}  // namespace floe
