name: check

on:
  push:
    branches: [main]
  pull_request:

permissions:
  contents: read

env:
  OFFLINE: "1"

jobs:
  linux:
    runs-on: ubuntu-latest
    container: debian:12
    steps:
      - run: apt-get update && apt-get install -y --no-install-recommends git ca-certificates bzip2
      - uses: actions/checkout@v4
      - uses: mamba-org/setup-micromamba@v2
        with:
          micromamba-binary-path: /usr/local/bin/micromamba
      - run: .ci/run

  macos:
    runs-on: macos-latest
    steps:
      - uses: actions/checkout@v4
      - run: make setup
      - run: gmake -j3 test

  # The tools are for Unix. Windows gets the core, which is what the R package holds.
  windows:
    runs-on: windows-latest
    defaults:
      run:
        shell: msys2 {0}
    steps:
      - run: git config --global core.autocrlf false
        shell: pwsh
      - uses: actions/checkout@v4
      - uses: msys2/setup-msys2@v2
        with:
          msystem: UCRT64
          install: make
          pacboy: gcc:p openblas:p pkgconf:p
      - run: make -j4 windows-example WINDOWS_CC=gcc
      - run: build/windows/example.exe
