#!/usr/bin/env bash
# Rewrites the expected output in tests/compiler/cases/*.txt. Read the diff before you commit it.
set -euo pipefail
cd "$(dirname "${BASH_SOURCE[0]}")/.."

FLOE_UPDATE_CASES_IN=$PWD ./bazelw run //tests/compiler/cases:cases_test -- \
  --gtest_filter=Cases.GiveTheExpectedOutput
