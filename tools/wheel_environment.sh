#!/usr/bin/env bash
# Makes a virtual environment with a release of inmanta-core, the requirements, and floe-inmanta as
# pip builds it from the source. Only floe is installed anew. Prints the folder of its scripts.
# Usage: tools/wheel_environment.sh (oldest|reference|newest) FLOE_SOURCE REQUIREMENTS
set -euo pipefail
cd "$(dirname "${BASH_SOURCE[0]}")/.."

cache=${XDG_CACHE_HOME:-$HOME/.cache}
bin=$cache/floe/wheel-$1/bin
if [[ $1 == oldest ]]; then base=reference core=18.0.0; else base=$1; fi
python=$cache/floe-$base/bin/python
{
  tools/install.sh "$base"
  core=${core-$("$python" -c 'import inmanta; print(inmanta.__version__)')}
  [[ -x $bin/pip ]] || "$python" -m venv "${bin%/bin}"
  "$bin/pip" install -q "inmanta-core==$core" -r "$3" -c <(grep -v ^inmanta-core tools/releases.txt)
  "$bin/pip" install -q --force-reinstall --no-deps "$2"
} >&2
echo "$bin"
