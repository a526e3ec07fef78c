#!/usr/bin/env bash
# Asks Bazel which targets each layer could depend on. None may be in a layer above it.
set -euo pipefail
cd "$(dirname "${BASH_SOURCE[0]}")/../.."

passed=0 failed=0
pass() { ((++passed)); }
fail() { ((++failed)) && echo "$1"; }

# expect (some|none) USERS TARGETS: how many of the targets are visible to any of the users' packages.
expect() {
  local package found='' seen=none
  for package in $(./bazelw query --output=package "$2" 2>/dev/null); do
    found+=$(./bazelw query "visible(//$package:BUILD.bazel, kind(rule, $3))" 2>/dev/null)
  done
  [[ -z $found ]] || seen=some
  if [[ $seen == "$1" ]]; then pass; else fail "$2 should see $1 of $3: $found"; fi
}

expect none //scheduler/... '//model/... + //compiler/... + //python/... + //:floe'
expect none //model/... '//compiler/... + //python/... + //:floe'
expect none //compiler/... //python/...
expect none //compiler/syntax:all '//compiler/plan/... + //compiler/eval/... + //compiler/cli/...'
expect none //compiler/foresight:all //compiler/eval/...
expect none //compiler/runtime:all '//compiler/eval/... + //compiler/foresight/...'
expect some //compiler/eval:all //model/...

# The wheel's binary may see the command line, so this asks what the extension does depend on.
linked=$(./bazelw query --keep_going --output=package 'deps(//python:_native.so)' 2>/dev/null) || true
if grep -qx compiler/driver <<<"$linked" && ! grep -xE 'compiler/(cli|lsp)' <<<"$linked"; then
  pass
else
  fail "the extension should link compiler/driver, and neither compiler/cli nor compiler/lsp"
fi

# MODULE.bazel makes only @floe_deps visible, so any other name works with WORKSPACE alone.
libraries=$(./bazelw query 'labels(deps, //scheduler/... + //model/... + //compiler/...)' 2>/dev/null | grep '^@')
if ! grep -vE '^@+floe_deps//' <<<"$libraries"; then
  pass
else
  fail "those libraries should be named through @floe_deps"
fi
echo "$passed passed, $failed failed"
((failed == 0))
