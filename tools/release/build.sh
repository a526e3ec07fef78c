#!/usr/bin/env bash
# Builds all that a release uploads: from the working tree the release archive and the wheels, and
# from the last commit the source archives.
# Usage: tools/release/build.sh OUTPUT_FOLDER
# Needs Debian, whose packages give the source of the libraries under the LGPL.
set -euo pipefail

(($# == 1)) || { echo "usage: $0 OUTPUT_FOLDER" >&2 && exit 2; }
mkdir -p "$1"
output=$(realpath "$1")
cd "$(dirname "${BASH_SOURCE[0]}")/../.."
work=$(mktemp -d "$output/.floe-XXXXXX")
trap 'rm -rf "$work"' EXIT

# Everything that is linked into the binary or compiled in from headers.
# shellcheck source=tools/debian.sh
source tools/debian.sh
mapfile -t linked_packages < <(library_packages | grep -vE 'benchmark|gmock')

targets=(//:floe //tools/release:compiler_inputs)
./bazelw build --config=release "${targets[@]}"
linked_packages+=(libc6-dev "libstdc++-$(g++ -dumpversion)-dev")
bin=$(./bazelw info --config=release bazel-bin)
version=$("$bin/floe" --version | cut -d' ' -f2)
name=floe-$version-linux-$(uname -m)
prefix=$work/$name

install_headers() {
  local headers
  g++ -std=c++20 -MM -I. scheduler/*.h compiler/api/compiler.h >"$work/headers"
  mapfile -t headers < <(grep -o '[^ ]*\.h\b' "$work/headers" | sort -u)
  mkdir -p "$prefix/include/floe"
  cp --parents "${headers[@]}" "$prefix/include/floe"
}

# Release objects hold only one GCC version's intermediate code, so turn them into machine code.
# GCC 12 crashes if it partitions a relocatable link.
link_object() {
  g++ -r -O2 -fPIC -flto -flto-partition=none -flinker-output=nolto-rel -nostdlib \
    -o "$work/$1" -Wl,--whole-archive "${@:2}"
}

# One library holds floe and all that it needs beyond the C++ runtime. The scheduler is a member of
# its own, so a program that uses nothing else links nothing else.
install_library() {
  local input scheduler=() compiler=() others=()
  while read -r input; do
    case $input in
      */bin/scheduler/*.a) scheduler+=("$bin/${input#*/bin/}") ;;
      *.a) compiler+=("$bin/${input#*/bin/}") ;;
      -latomic | -lm | -lpthread | -lrt) ;;
      -l*) others+=("$(g++ -print-file-name="lib${input#-l}.a")") ;;
    esac
  done < <(sort -u "$bin/tools/release/compiler_inputs.txt")
  link_object scheduler.o "${scheduler[@]}"
  link_object compiler.o "${compiler[@]}"
  {
    printf '%s\n' 'create libfloe.a' 'addmod scheduler.o compiler.o'
    printf 'addlib %s\n' "${others[@]}"
    echo save
  } | (cd "$work" && ar -M)
  install -D -m 644 -t "$prefix/lib" "$work/libfloe.a"

  install -D -m 644 -t "$prefix/lib/cmake/floe" tools/release/floeConfig.cmake
  mkdir "$prefix/lib/pkgconfig"
  sed "s/@VERSION@/$version/" tools/release/floe.pc.in >"$prefix/lib/pkgconfig/floe.pc"
  sed "s/@VERSION@/$version/" tools/release/floeConfigVersion.cmake.in \
    >"$prefix/lib/cmake/floe/floeConfigVersion.cmake"
}

install_documents() {
  local documents=$prefix/share/doc/floe
  tools/release/manual.py "$prefix/bin/floe" "$prefix/share"
  install -D -m 644 -t "$documents" LICENSE NOTICE docs/*
  install -D -m 644 -t "$documents/third_party/licenses" third_party/licenses/*
  dpkg-query -W "${linked_packages[@]}" >"$documents/third_party/versions.txt"
}

build_wheels() {
  local release cache=${XDG_CACHE_HOME:-$HOME/.cache}
  for release in reference newest; do # Python 3.13 and 3.14.
    tools/install.sh "$release"
    FLOE_BAZEL_CONFIG=release "$cache/floe-$release/bin/pip" wheel -q --no-deps -w "$work" .
  done
  tar -C "$work" -xzf "$work/floe-$version-source.tar.gz"
  "$cache/floe-newest/bin/python" -m venv "$work/venv"
  "$work/venv/bin/pip" install -q build
  "$work/venv/bin/python" -m build --sdist -o "$work" "$work/floe-$version" >/dev/null
}

# The machine's own lists of packages stay as they are.
fetch_lgpl_sources() {
  local folder=floe-$version-lgpl-sources sources
  mkdir -p "$work/apt/lists/partial" "$work/apt/parts" "$work/$folder"
  local apt=(apt-get -qq -o "Dir::State::Lists=$work/apt/lists" -o "Dir::Cache=$work/apt"
    -o "Dir::Etc::SourceList=$work/apt/sources.list" -o "Dir::Etc::SourceParts=$work/apt/parts"
    -o "APT::Sandbox::User=$(id -un)")
  # shellcheck disable=SC2016
  apt-get indextargets --format 'deb-src $(REPO_URI) $(RELEASE) $(COMPONENT)' 'Origin: Debian' |
    sort -u >"$work/apt/sources.list"
  mapfile -t sources < <(dpkg-query -Wf '${source:Package}=${source:Version}\n' libc6-dev libunistring-dev)
  "${apt[@]}" update
  (cd "$work/$folder" && "${apt[@]}" source --download-only "${sources[@]}" >/dev/null)
  tar -C "$work" -cf "$work/$folder.tar" "$folder"
}

install -D -s -t "$prefix/bin" "$bin/floe"
install_headers
install_library
install_documents

tar -C "$work" --sort=name --owner=0 --group=0 --numeric-owner \
  --mtime="@$(git log -1 --format=%ct)" -czf "$work/$name.tar.gz" "$name"
git archive --prefix="floe-$version/" -o "$work/floe-$version-source.tar.gz" HEAD
build_wheels
fetch_lgpl_sources
mv -v "$work"/*.{tar,tar.gz,whl} "$output"
