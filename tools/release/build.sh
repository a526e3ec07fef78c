#!/usr/bin/env bash
# Builds the release archive of the working tree, and the source archive of the last commit.
# Usage: tools/release/build.sh OUTPUT_FOLDER
# Needs Debian or a derivative, whose packages give the licence notices.
set -euo pipefail

(($# == 1)) || { echo "usage: $0 OUTPUT_FOLDER" >&2 && exit 2; }
mkdir -p "$1"
output=$(realpath "$1")
cd "$(dirname "${BASH_SOURCE[0]}")/../.."
work=$(mktemp -d "$output/.floe-XXXXXX")
trap 'rm -rf "$work"' EXIT

# Everything that is linked into the binary or compiled in from headers.
linked_packages=(libabsl-dev libboost-dev libc6-dev libcli11-dev libfmt-dev libpcre2-dev
  "libstdc++-$(g++ -dumpversion)-dev" libunistring-dev libyaml-cpp-dev rapidjson-dev)

targets=(//:floe //tools/release:compiler_inputs)
./bazelw build --config=release "${targets[@]}"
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
  local package documents=$prefix/share/doc/floe
  tools/release/manual.py "$prefix/bin/floe" "$prefix/share"
  install -D -m 644 -t "$documents" LICENSE tools/release/NOTICE
  install -D -m 644 -t "$documents/third-party" /usr/share/common-licenses/{GPL,LGPL}-3 \
    /usr/share/common-licenses/LGPL-2.1
  for package in "${linked_packages[@]}"; do
    cp "/usr/share/doc/$package/copyright" "$documents/third-party/$package.txt"
  done
  dpkg-query -W "${linked_packages[@]}" >"$documents/third-party/versions.txt"
}

install -D -s -t "$prefix/bin" "$bin/floe"
install_headers
install_library
install_documents

tar -C "$work" --sort=name --owner=0 --group=0 --numeric-owner \
  --mtime="@$(git log -1 --format=%ct)" -czf "$work/$name.tar.gz" "$name"
git archive --prefix="floe-$version/" -o "$work/floe-$version-source.tar.gz" HEAD
mv "$work"/*.tar.gz "$output"
ls "$output/$name.tar.gz" "$output/floe-$version-source.tar.gz"
