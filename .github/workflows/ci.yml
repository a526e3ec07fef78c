name: CI
on:
  push:
    branches: [main]
  pull_request:
permissions:
  contents: read
concurrency:
  group: ${{ github.workflow }}-${{ github.ref }}
  cancel-in-progress: true
jobs:
  check:
    runs-on: ubuntu-latest
    # floe builds against Debian's libraries, and a wheel from Debian 12 needs only glibc 2.34.
    container: debian:12
    timeout-minutes: 120
    steps:
      - name: Install git
        run: apt-get -qq update && apt-get -qq install --no-install-recommends bzip2 ca-certificates curl git python3 zstd
      - uses: actions/checkout@v4
        with:
          fetch-depth: 0
          persist-credentials: false
      - name: Trust the checkout, which another user owns
        run: git config --global --add safe.directory "$GITHUB_WORKSPACE"
      - uses: mamba-org/setup-micromamba@v2
        with:
          micromamba-binary-path: /usr/local/bin/micromamba
          init-shell: none
      - name: Keep Bazel's cache in the job's home, which Bazel does not take for `~`
        run: echo "build --disk_cache=$HOME/.cache/floe/actions" > user.bazelrc
      - uses: actions/cache@v4
        with:
          path: |
            ~/.cache/floe/actions
            ~/.cache/floe/tidy-passed
          key: floe-${{ github.sha }}
          restore-keys: floe-
      - run: .ci/run
