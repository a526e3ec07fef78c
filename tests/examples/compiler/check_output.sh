#!/usr/bin/env bash
# Checks that a command succeeds, and prints exactly the expected lines in any order.
# Usage: check_output.sh EXPECTED_FILE COMMAND...
set -euo pipefail

printed=$("${@:2}" 2>&1) || { echo "$printed" && exit 1; }
diff <(sort "$1") <(sort <<<"$printed")
