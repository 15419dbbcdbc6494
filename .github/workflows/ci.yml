name: CI

on:
  push:
    branches: [main]
  pull_request:

permissions:
  contents: read

env:
  CARGO_TERM_COLOR: always

jobs:
  check:
    strategy:
      fail-fast: false
      matrix:
        os: [ubuntu-latest, macos-latest, windows-latest]
    runs-on: ${{ matrix.os }}
    timeout-minutes: 60
    defaults:
      run:
        shell: bash
    steps:
      - uses: actions/checkout@v4
      - run: rustup toolchain install 1.95 --profile minimal --component clippy,rustfmt && rustup default 1.95
      - uses: Swatinem/rust-cache@v2
      - if: runner.os == 'Linux'
        run: sudo apt-get update && sudo apt-get install -y libasound2-dev
      - run: cargo fmt --all --check
      - run: cargo clippy --workspace --all-targets --all-features --locked -- -D warnings

      # Only on Linux can the tests install a virtual display. Windows has WARP to draw with, and macOS a Metal device.
      - if: runner.os == 'Linux'
        run: scripts/test && scripts/lockstep
      - if: runner.os != 'Linux'
        run: |
          cargo test --locked -p ejecta-octree -p ejecta-hull -p ejecta-sim -p ejecta-formats -p ejecta-import -p ejecta-scenes -p ejecta-sound -p ejecta-session -p ejecta-lockstep -p ejecta-render
          cargo run --locked -- info sphere:64
