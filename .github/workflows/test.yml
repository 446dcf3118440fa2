# Lints and tests on each system. `.ci/run` checks more, on Linux: it also installs the hook managers, the formatters,
# the browser and the model, whose tests say here that they skip.
name: Test
on:
  push:
    branches: [main]
  pull_request:
permissions:
  contents: read
concurrency:
  group: test-${{ github.ref }}
  cancel-in-progress: ${{ github.event_name == 'pull_request' }}
jobs:
  test:
    strategy:
      fail-fast: false
      matrix:
        os: [ubuntu-24.04, macos-26, windows-2025]
    runs-on: ${{ matrix.os }}
    timeout-minutes: 90
    env:
      # The oldest version that Cargo.toml allows.
      RUSTUP_TOOLCHAIN: "1.95"
    defaults:
      run:
        shell: bash
    steps:
      - uses: actions/checkout@v7
        with:
          persist-credentials: false
      - name: Install Rust
        run: rustup toolchain install "$RUSTUP_TOOLCHAIN" --profile minimal --component clippy --no-self-update
      - uses: Swatinem/rust-cache@v2
      - name: Install strace and git-crypt
        if: runner.os == 'Linux'
        run: sudo apt-get update -qq && sudo apt-get install -qq --yes strace git-crypt
      - name: Lint
        run: cargo clippy --locked --all-targets -- -D warnings
      - name: Test
        run: cargo test --locked --no-fail-fast
