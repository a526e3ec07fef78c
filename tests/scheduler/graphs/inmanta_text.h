#pragma once

#include <string>

#include "tests/scheduler/graphs/program.h"

// Writes a program in the Inmanta language. A list is the relation `items` of a box.
namespace floe::graphs {

// A relation of at most one member reads as a value there, and cannot be counted or appended to.
// And a list that is set to null escapes its lower bound.
bool can_write_model(const Program& program);

// With `expected`, each count asserts that size. Without, the model prints "LIST ITEM" for every
// member of every list.
std::string write_model(const Program& program, const Answer* expected = nullptr);

// The project.yml that holds the program's precedence rules.
std::string write_project_file(const Program& program);

}  // namespace floe::graphs
