#!/usr/bin/env bash
# Builds the wheel from the default configuration's objects and installs it. Runs all its tests on
# the newest inmanta-core, and those of the plugin API and one export on the oldest that it supports.
set -euo pipefail
cd "$(dirname "${BASH_SOURCE[0]}")/../.."
export FLOE_BAZEL_CONFIG=
log=$(mktemp)
trap 'rm -f "$log"' EXIT

flags=(-q -p no:cacheprovider)

status=0
bin=$(tools/wheel_environment.sh newest . tests/python/requirements.txt)
# A process for each few files keeps all cores busy. Each shows its output in one piece.
# shellcheck disable=SC2016
printf '%s\n' tests/python/test_*.py | xargs -n 3 -P "$(nproc)" bash -c \
  'out=$("$0" "$@" 2>&1); status=$?; echo "$out"; exit $status' "$bin/pytest" "${flags[@]}" |
  tee -a "$log" || status=1
bin=$(tools/wheel_environment.sh oldest . tests/python/projects/fabric/requirements.txt)
"$bin/pip" install -q pytest
"$bin/pytest" "${flags[@]}" tests/python \
  -k 'test_plugin_api or diamond or test_a_plugin_can_use or (test_export_is_equal and (fabric or vault))' 2>&1 |
  tee -a "$log" || status=1

total() { awk '{ sum += $1 } END { print sum + 0 }' <(grep -E ' in [0-9.]+s' "$log" | grep -oE "[0-9]+ ($1)"); }
echo "$(total passed) passed, $(total 'failed|error') failed"
exit $status
