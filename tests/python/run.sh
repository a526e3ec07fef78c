#!/usr/bin/env bash
# Builds the wheel from the default configuration's objects and installs it. Runs all its tests on
# the oldest supported inmanta-core, and those of the plugin API and one export on the newest.
set -euo pipefail
cd "$(dirname "${BASH_SOURCE[0]}")/../.."
source tests/python/environment.sh
export FLOE_BAZEL_CONFIG=

check() { "$bin/pytest" -q -p no:cacheprovider "$@" 2>&1 | tee -a "$work/log"; }

status=0
make_environment reference . tests/python/requirements.txt
check tests/python || status=1
make_environment newest . tests/python/projects/fabric/requirements.txt
"$bin/pip" install -q pytest
check tests/python -k 'test_plugin_api or diamond or (test_export_is_equal and fabric)' || status=1

total() { awk '{ sum += $1 } END { print sum + 0 }' <(grep -E ' in [0-9.]+s' "$work/log" | grep -oE "[0-9]+ ($1)"); }
echo "$(total passed) passed, $(total 'failed|error') failed"
exit $status
