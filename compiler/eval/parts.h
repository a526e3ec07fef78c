#pragma once

// The parts of the evaluator call one another as the language's constructs nest, so their headers
// cannot all include one another. Each lists the parts that it uses in a struct `Parts`, and
// Machine connects them.
namespace floe {

class Controls;
class ErrorState;
class InstanceStore;
class Operators;
class Scheduler;
class ValueArena;
struct CompileState;
struct Program;

namespace eval {

class Calls;
class Choices;
class Comprehensions;
class ConstraintChecker;
class Construction;
class Expressions;
class Foresight;
class Literals;
class Lookups;
class Paths;
class Promises;
class Reads;
class SecretValues;
class Statements;
class Steps;
class StrandedConstructors;
class Streams;
class WorkMeter;
class Writes;

}  // namespace eval
}  // namespace floe
