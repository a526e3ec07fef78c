#!/usr/bin/env bash
# Usage: expect_fault.sh RANDOM_GRAPHS ARGUMENT...
# Passes if the run reports a fault, with its seed, and any graph shrunk to a few lines.
set -uo pipefail
report=$("$@")
status=$?
echo "$report"
((status == 1)) && [[ $report == seed* && $report != *" pass"* ]] &&
  (($(wc -l <<<"$report") <= 15))
