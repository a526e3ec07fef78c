#!/usr/bin/env bash
# Drives a headless Neovim, set up as the manual says, through a session with floe.
# Usage: tests/editors/neovim.sh FLOE
set -euo pipefail
floe=$(realpath "${1:?name the floe binary}")
cd "$(dirname "${BASH_SOURCE[0]}")/../.."
repository=$PWD
tools/install.sh neovim
neovim=${XDG_CACHE_HOME:-$HOME/.cache}/floe/neovim/bin/nvim

scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
cp -r tests/editors/project "$scratch"
mkdir "$scratch/bin"
ln -s "$floe" "$scratch/bin/floe"
cd "$scratch/project"
PATH=$scratch/bin:$PATH XDG_STATE_HOME=$scratch XDG_CACHE_HOME=$scratch \
  timeout 120 "$neovim" --clean --headless -u "$repository/editors/neovim/floe.lua" \
  -l "$repository/tests/editors/neovim.lua"
