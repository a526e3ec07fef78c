#pragma once

#include <cstdint>

namespace floe {

// A piece of the host's work that runs once what it waits for is there. Dense, counted from 0.
enum class WaiterId : uint32_t {};

// A write-once variable or a list (a delayed-result variable). Dense, counted from 0.
enum class VariableId : uint32_t {};

// A family of lists, such as `files` on every host. Precedence rules apply to a whole family.
// The host numbers them densely from 0.
enum class RelationId : uint32_t {};

// A place in the host's source text. The scheduler only hands it back, in reports.
enum class Site : uint32_t {};

// Orders the reads of lists by age, the oldest lowest, for Discipline::kLine.
enum class Seniority : uint64_t {};

// Names a list or a member across attempts.
using Identity = uint64_t;

// Derives an identity from that of a context and of one thing inside it.
constexpr Identity derive_identity(Identity context, uint64_t part) {
  uint64_t mixed = (context ^ (context >> 29)) * 0xbf58476d1ce4e5b9 + part + 1;
  mixed = (mixed ^ (mixed >> 32)) * 0x9e3779b97f4a7c15;
  return mixed ^ (mixed >> 31);
}

}  // namespace floe
