name: Release

on:
  push:
    tags: ["v*"]
  workflow_dispatch:

permissions:
  contents: read

jobs:
  linux:
    runs-on: ubuntu-24.04
    # A Linux build runs only where glibc is at least as new, so it is made on an older system than the runner's.
    container: debian:12
    steps:
      - run: >
          apt-get update && apt-get install -y --no-install-recommends
          ca-certificates git python3 python3-venv libpython3.11 binutils
      - uses: actions/checkout@v6
      - run: .ci/run
      - run: python3 packaging/bootstrap.py package
      - uses: actions/upload-artifact@v7
        with:
          name: linux
          path: dist/haversack-*
          if-no-files-found: error

  others:
    strategy:
      fail-fast: false
      matrix:
        os: [windows-2025, macos-26]
    runs-on: ${{ matrix.os }}
    steps:
      - uses: actions/checkout@v6
      - uses: actions/setup-python@v6
        with:
          python-version: "3.11"
      - if: runner.os == 'Windows'
        run: choco install nsis --yes --no-progress
      - run: python packaging/bootstrap.py package
      - uses: actions/upload-artifact@v7
        with:
          name: ${{ matrix.os }}
          path: dist/haversack-*
          if-no-files-found: error

  publish:
    if: github.ref_type == 'tag'
    needs: [linux, others]
    runs-on: ubuntu-24.04
    permissions:
      contents: write
    steps:
      - uses: actions/download-artifact@v8
        with:
          merge-multiple: true
      - run: gh release create "$GITHUB_REF_NAME" haversack-* --draft --generate-notes --repo "$GITHUB_REPOSITORY"
        env:
          GH_TOKEN: ${{ github.token }}
