#!/usr/bin/env bash
# Usage: expect_fault.sh RANDOM_GRAPHS
# Passes if the run reports a fault, with its seed and a graph shrunk to a few lines.
set -uo pipefail
report=$("$1" check 0 200 8)
status=$?
echo "$report"
((status == 1)) && [[ $report == seed* && $report != *"graphs pass"* ]] &&
  (($(wc -l <<<"$report") <= 15))
