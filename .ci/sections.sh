# What .ci/run and .ci/slow share: running sections, and counting what passed and failed.
# shellcheck shell=bash

set -uo pipefail
cd "$(dirname "${BASH_SOURCE[0]}")/.." || exit

export FLOE_SUDO=${FLOE_SUDO-1} # Nobody is there to ask.
cache=${XDG_CACHE_HOME:-$HOME/.cache}
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
passed=0
failed=0
failures=()

# attempt COMMAND...: runs and times it, and keeps its output in $scratch/log.
attempt() {
  local start=$SECONDS status=0
  echo "=== $*"
  "$@" 2>&1 | tee "$scratch/log" || status=$?
  echo "--- exit status $status after $((SECONDS - start)) s"
  return $status
}

# prepare COMMAND...: a step that checks nothing, so only its failure counts.
prepare() {
  attempt "$@" && return
  ((++failed))
  failures+=("$*")
  return 1
}

# check COMMAND...: counts the cases in its last summary line, or else itself as one case.
check() {
  local status=0 summary good=0 bad=0
  attempt "$@" || status=$?
  summary=$(grep -aE '[0-9]+ (passed|passing|failed|failing)' "$scratch/log" | tail -n 1)
  [[ $summary =~ ([0-9]+)\ pass ]] && good=${BASH_REMATCH[1]}
  [[ $summary =~ ([0-9]+)\ fail ]] && bad=${BASH_REMATCH[1]}
  if ((status || bad)); then
    ((bad)) || bad=1
    failures+=("$*")
  else
    ((good)) || good=1
  fi
  ((passed += good, failed += bad))
  ((bad == 0))
}

# replay LOG STATUS: stands for a command that has run in the background.
replay() { cat "$1" && return "$2"; }

# fuzz GRAPH_FLAG PARSER_FLAG COMPILE_FLAG: runs each fuzzer with a fixed seed. A fuzzer uses one
# core, so the first runs beside the others.
fuzz() {
  ./bazelw run --config=fuzz //tests/scheduler/graphs:graph_fuzzer -- -seed=1 -verbosity=0 "$1" \
    &>"$scratch/graph_fuzzer" &
  local graph_fuzzer=$!
  check tests/fuzz/run.sh parser "$2"
  check tests/fuzz/run.sh compile "$3"
  wait "$graph_fuzzer"
  check replay "$scratch/graph_fuzzer" $?
}

# beside_inmanta SCRIPT ARGUMENT...: runs a script that compares the default build with inmanta-core.
beside_inmanta() {
  prepare tools/install.sh "${release:-reference}" && prepare ./bazelw build //:floe &&
    check "$cache/floe-${release:-reference}/bin/python" -B "$1" bazel-bin/floe "${@:2}"
}

# run_sections "ALL NAMES" [NAME...]: calls section_NAME for each name given, or for all.
run_sections() {
  local all=$1 name names
  shift
  read -ra names <<<"${*:-$all}"
  for name in "${names[@]}"; do
    [[ " $all " == *" $name "* ]] || { echo "usage: $0 [SECTION...], of: $all" >&2 && exit 2; }
  done
  for name in "${names[@]}"; do "section_$name"; done
  ((failed == 0)) || printf 'FAILED: %s\n' "${failures[@]}"
  echo "$passed passed, $failed failed"
  ((failed == 0))
}
