#!/usr/bin/env bash
# Prints the scheduler's figures: its scaling beside the naive scheduler, and the table of heaps.
# Usage: benchmarks/scheduler/run.sh [--benchmark_FLAG...]
set -euo pipefail
cd "$(dirname "${BASH_SOURCE[0]}")/../.."

./bazelw build --config=release //benchmarks/scheduler:all
tools=bazel-bin/benchmarks/scheduler
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT

for workload in wait-cycles:50000 tenants:2000 chain:50000 tree:50000; do
  name=${workload%:*}
  sed "1s/.*/size = ${workload#*:}/" "benchmarks/workloads/$name.cf" >"$work/$name.cf"
  "$tools/record_trace" "$work/$name.cf" >"$work/$name.trace"
done
"$tools/scaling" "$@"
"$tools/heap_replay" "$@" "$work"/*.trace
