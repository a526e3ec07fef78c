name: Release
on:
  push:
    tags: ["v*"]
permissions:
  contents: read
jobs:
  build:
    runs-on: ubuntu-latest
    # floe builds against Debian's libraries, and a wheel from Debian 12 needs only glibc 2.34.
    container: debian:12
    timeout-minutes: 90
    steps:
      - name: Install git
        run: apt-get -qq update && apt-get -qq install --no-install-recommends bzip2 ca-certificates curl git python3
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
      - name: Refuse a tag that is not the version
        run: grep -Fx "version = \"${GITHUB_REF_NAME#v}\"" pyproject.toml
      - run: tools/release/build.sh dist
      - uses: actions/upload-artifact@v4
        with:
          name: dist
          path: dist
          if-no-files-found: error

  # Only this job can publish, and it runs none of the project's code.
  publish:
    needs: build
    runs-on: ubuntu-latest
    environment: release
    permissions:
      contents: write
      id-token: write
    steps:
      - uses: actions/download-artifact@v4
        with:
          name: dist
          path: dist
      # This goes first, since the wheels may not be offered without the source of the LGPL libraries.
      - name: Publish the release
        env:
          GH_TOKEN: ${{ github.token }}
        run: gh release create "$GITHUB_REF_NAME" dist/* --repo "$GITHUB_REPOSITORY" --verify-tag --notes "See CHANGELOG.md."
      - name: Pick the Python packages
        run: mkdir packages && cp dist/floe_inmanta-* packages
      - uses: pypa/gh-action-pypi-publish@release/v1
        with:
          packages-dir: packages
