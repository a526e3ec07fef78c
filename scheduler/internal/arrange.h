#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "scheduler/internal/digraph.h"

namespace floe::scheduling {

// Gives each node a place, so that the arcs lead forwards but for weak ones that close a cycle.
// `strengths` stand beside `arcs`. `preferred` has each node once, and decides where the arcs do
// not. Linear in the nodes and arcs.
std::vector<uint32_t> arrange(std::span<const Node> preferred, std::span<const Arc> arcs,
                              std::span<const uint32_t> strengths);

}  // namespace floe::scheduling
