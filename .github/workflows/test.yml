name: Test

on:
  push:
    branches: [main]
  pull_request:

permissions:
  contents: read

jobs:
  test:
    strategy:
      fail-fast: false
      matrix:
        os: [ubuntu-latest, macos-latest, windows-latest]
    runs-on: ${{ matrix.os }}
    steps:
      - uses: actions/checkout@v7
      - run: rustup update stable
      - uses: Swatinem/rust-cache@v2
      - run: cargo test --workspace --locked
      - run: cargo run --locked --package pokemon-tool -- validate content --format github

  lint:
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v7
      - run: rustup update stable
      - uses: Swatinem/rust-cache@v2
      - run: cargo fmt --all --check
      - run: .ci/notices --check
      - run: cargo clippy --workspace --all-targets --locked -- --deny warnings
      - run: cargo check --package pokemon-lib --locked
      - run: cargo doc --package pokemon-lib --all-features --no-deps --locked
        env:
          RUSTDOCFLAGS: --deny warnings
      - run: cargo package --workspace --exclude pokemon-web --locked

  web:
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v7
      - run: rustup update stable
      - uses: Swatinem/rust-cache@v2
      - run: .ci/web
      - uses: actions/upload-artifact@v7
        if: always()
        with:
          name: web-screenshots
          path: target/web-check/*.png
