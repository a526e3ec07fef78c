#!/usr/bin/env bash
# Runs a fuzzer under ASan and UBSan, from the probes and programs of tests/differential.
# Usage: tests/fuzz/run.sh parser|compile LIBFUZZER_FLAG...
# Such as -runs=2000 or -max_total_time=1200. An input that fails is left in the current folder.
set -euo pipefail
fuzzer=${1:?name a fuzzer: parser or compile}_fuzzer
findings=$PWD
cd "$(dirname "${BASH_SOURCE[0]}")/../.."

scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
mkdir "$scratch/corpus"
python3 -B tests/differential/write_corpus.py "$scratch/corpus"
./bazelw build --config=fuzz "//tests/fuzz:$fuzzer"
cp "bazel-bin/tests/fuzz/$fuzzer" "$scratch"
TMPDIR=$scratch "$scratch/$fuzzer" -seed=1 -max_len=8192 -timeout=10 -rss_limit_mb=2048 \
  -verbosity=0 -print_final_stats=1 -artifact_prefix="$findings/" "${@:2}" "$scratch/corpus"
