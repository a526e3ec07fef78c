# Builds the scheduler alone, for add_subdirectory() and FetchContent. Bazel builds all of floe.
cmake_minimum_required(VERSION 3.16)
project(floe_scheduler CXX)

# A parent project may build either from source.
if(NOT TARGET absl::flat_hash_map)
  find_package(absl REQUIRED)
endif()
if(TARGET Boost::heap)
  set(boost_heap Boost::heap)
else()
  find_package(Boost REQUIRED CONFIG)
  set(boost_heap Boost::headers)
endif()

file(GLOB sources CONFIGURE_DEPENDS *.cc internal/*.cc)
add_library(floe_scheduler ${sources})
add_library(floe::scheduler ALIAS floe_scheduler)
target_compile_features(floe_scheduler PUBLIC cxx_std_20)
# A project that has chosen no build type would get no optimisation at all.
target_compile_options(floe_scheduler PRIVATE $<$<CONFIG:>:-O2>)

# Users include "scheduler/scheduler.h", and must not see the folders beside this one.
set(include_root ${CMAKE_CURRENT_BINARY_DIR}/include)
file(MAKE_DIRECTORY ${include_root})
file(CREATE_LINK ${CMAKE_CURRENT_SOURCE_DIR} ${include_root}/scheduler SYMBOLIC)
target_include_directories(floe_scheduler PUBLIC ${include_root})
target_link_libraries(floe_scheduler
  PRIVATE absl::cleanup absl::flat_hash_map absl::flat_hash_set absl::inlined_vector ${boost_heap})
