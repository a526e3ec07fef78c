#!/usr/bin/env bash
# The slow checks of the release wheel, installed from the last commit through git+file://,
# or from what FLOE_SOURCE names.
# Usage: tests/python/slow.sh [STEP...]
#   tests      every test, on the oldest inmanta-core, on release 19 and on the newest
#   published  the compile tests in the source distributions of std and files, on both compilers
#   server     compiles on a real orchestrator, with inmanta-core and with the daemon
#   soak       five minutes of compiles in one Python process
set -euo pipefail
cd "$(dirname "${BASH_SOURCE[0]}")/../.."
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
(($#)) || set -- tests published server soak

# published MODULE TEST_FILE...: the same tests must pass on both compilers.
published() {
  local name=$1 version flag
  shift
  version=$("$bin/python" -c "import importlib.metadata as m; print(m.version('inmanta-module-$name'))")
  "$bin/pip" download -q --no-deps --no-binary "inmanta-module-$name" -d "$work" "inmanta-module-$name==$version"
  tar -xzf "$work/inmanta_module_$name-$version.tar.gz" -C "$work"
  # pytest-inmanta looks for the model where a checkout has it.
  ln -s "inmanta_plugins/$name/model" "$work/inmanta_module_$name-$version/model"
  for flag in "" --floe; do
    (cd "$work/inmanta_module_$name-$version" && "$bin/pytest" -q -rp --tb=no $flag "${@/#/tests/test_}") >"$work/log" || true
    echo "$name $version, pytest $flag: $(tail -n 1 "$work/log")"
    grep '^PASSED' "$work/log" | sort >"$work/passed$flag"
  done
  [[ -s $work/passed ]] && diff "$work/passed" "$work/passed--floe"
}

install() { bin=$(tools/wheel_environment.sh "$1" "${FLOE_SOURCE:-git+file://$PWD}" tests/python/requirements.txt); }

install newest
for step; do
  case $step in
    tests)
      DAEMON_ROUNDS=300 SHORTCUT_CASES=3000 "$bin/pytest" -q -p no:cacheprovider tests/python
      for release in oldest reference; do
        (install $release && "$bin/pytest" -q -p no:cacheprovider tests/python)
      done
      ;;
    published)
      published std {agent,agentconfig,get_attribute,mutables,plugins,template,types,unknown,warnings}.py
      published files {basics,jinja,json_serialized_entity}.py
      ;;
    server) tools/install.sh postgresql && "$bin/python" -B tests/python/orchestrator/compare.py ;;
    soak) "$bin/python" tests/python/soak.py ;;
    *) echo "slow.sh: there is no step named $step" >&2 && exit 2 ;;
  esac
done
