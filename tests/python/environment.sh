# shellcheck shell=bash
# Sourced by run.sh and slow.sh, from the top level.

cache=${XDG_CACHE_HOME:-$HOME/.cache}
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT

# make_environment (reference|newest) FLOE_SOURCE REQUIREMENTS
# Sets `bin` to the scripts of a virtual environment with that release of inmanta-core, the
# requirements, and floe-inmanta as pip builds it from the source. Only floe is installed anew.
make_environment() {
  local base=$cache/floe-$1 core
  bin=$cache/floe/wheel-$1/bin
  tools/install.sh "$1"
  core=$("$base/bin/python" -c 'import inmanta; print(inmanta.__version__)')
  [[ -x $bin/pip ]] || "$base/bin/python" -m venv "${bin%/bin}"
  "$bin/pip" install -q "inmanta-core==$core" -r "$3"
  "$bin/pip" install -q --force-reinstall --no-deps "$2"
}
