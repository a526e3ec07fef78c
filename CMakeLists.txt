# Only the scheduler builds with CMake: see docs/embedding.md.
cmake_minimum_required(VERSION 3.16)
project(floe CXX)
add_subdirectory(scheduler)
