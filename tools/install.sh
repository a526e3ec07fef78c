#!/usr/bin/env bash
# Installs the developer tools that are missing. It needs micromamba, and apt for some sets.
# Usage: tools/install.sh SET...
#   linters     the formatters, the linters and pytest, in ~/.cache/floe/lint
#   sanitizers  clang with ASan, UBSan and libFuzzer
#   reference   inmanta-core 19.0, in ~/.cache/floe-reference
#   newest      the inmanta-core that tools/releases.txt pins, in ~/.cache/floe-newest
#   cmake       CMake, with which the release archive is tried
#   postgresql  the database of the orchestrator that the slow checks start
#   time        GNU time, with which the benchmarks measure memory
#   neovim      the editor in which the language server is tried, in ~/.cache/floe/neovim
#   inmantals   Inmanta's language server, for the benchmarks, in ~/.cache/floe/inmantals
#   plot        matplotlib, in ~/.cache/floe/plot
set -euo pipefail
# shellcheck source=tools/debian.sh
source "$(dirname "${BASH_SOURCE[0]}")/debian.sh"

cache=${XDG_CACHE_HOME:-$HOME/.cache}
mkdir -p "$cache/floe"
# One install at a time, so that a second caller never takes half of one for the whole.
exec 9>"$cache/floe/install.lock"
flock 9

# conda PREFIX NAME[=VERSION]...
conda() {
  local prefix=$1 spec verb=create
  shift
  [[ ! -d $prefix/conda-meta ]] || verb=install
  for spec; do
    compgen -G "$prefix/conda-meta/${spec/=/-}[-.]*" >/dev/null && continue
    echo "installing into $prefix: $*" >&2
    micromamba "$verb" -qy -p "$prefix" --override-channels -c conda-forge "$@" >&2
    return
  done
}

pins=$(dirname "${BASH_SOURCE[0]}")/releases.txt
pinned() { grep "^$1==" "$pins"; }

# inmanta PREFIX PYTHON_VERSION REQUIREMENT
inmanta() {
  conda "$1" "python=$2" pip
  local wanted=("$3" "$(pinned inmanta-module-std)")
  [[ -e $1/installed && $(<"$1/installed") == "${wanted[*]}" ]] && return
  "$1/bin/pip" install -q --root-user-action=ignore "${wanted[@]}" >&2
  echo "${wanted[*]}" >"$1/installed"
}

for set in "${@:?name a set; the top of this script lists them}"; do
  case $set in
    linters)
      install_packages clang-format-19
      # From 22 on, clang-tidy skips system headers, which makes it four times as fast.
      conda "$cache/floe/lint" python=3.11 actionlint buildifier=8 clang-22 clang-tools=22 \
        mypy=2.3 pybind11=3 pytest ruff=0.16 shellcheck
      # clang-tidy reads the extension against the headers of the oldest Python that it supports.
      conda "$cache/floe/lint-headers" python=3.13
      ;;
    sanitizers) install_packages clang-19 libclang-rt-19-dev llvm-19 ;;
    reference) inmanta "$cache/floe-reference" 3.13 inmanta-core==19.0.0 ;;
    newest) inmanta "$cache/floe-newest" 3.14 "$(pinned inmanta-core)" ;;
    cmake) install_packages cmake ;;
    postgresql) install_packages postgresql ;;
    time) install_packages time ;;
    neovim) conda "$cache/floe/neovim" nvim=0.12 ;;
    inmantals)
      inmanta "$cache/floe/inmantals" 3.14 "$(pinned inmanta-core)"
      "$cache/floe/inmantals/bin/pip" install -q --root-user-action=ignore inmantals==1.8.0 >&2
      ;;
    plot) conda "$cache/floe/plot" matplotlib-base ;;
    *) echo "install.sh: there is no set named $set" >&2 && exit 2 ;;
  esac
done
