name: Release

on:
  push:
    tags: ["v*"]
  workflow_dispatch:

permissions:
  contents: read

defaults:
  run:
    shell: bash

jobs:
  build:
    strategy:
      matrix:
        include:
          # The oldest supported Ubuntu, since a program runs only on a C library as new as its builder's.
          - { name: linux-x86_64, os: ubuntu-24.04 }
          - { name: macos-arm64, os: macos-latest }
          - { name: windows-x86_64, os: windows-latest, rustflags: -C target-feature=+crt-static }
    runs-on: ${{ matrix.os }}
    env:
      KIT: pokemon-kit-${{ matrix.name }}
    steps:
      - uses: actions/checkout@v7
      - run: rustup update stable
      - if: runner.os == 'Linux'
        run: sudo apt-get update && sudo apt-get install -y libudev-dev
      - name: Keep the builder's paths out of the programs
        env:
          PLATFORM_FLAGS: ${{ matrix.rustflags }}
        run: |
          home=${USERPROFILE:-$HOME}
          echo "BUILD_HOME=$home" >> "$GITHUB_ENV"
          echo "RUSTFLAGS=$PLATFORM_FLAGS --remap-path-prefix=$home=home --remap-path-prefix=$GITHUB_WORKSPACE=kit" >> "$GITHUB_ENV"
      - run: cargo install --locked --no-track --root built --path pokemon-editor --features gamepad
      - run: cargo install --locked --no-track --root built --path pokemon-tool
      - run: built/bin/pokemon-tool validate content
      - name: Check for the builder's paths
        run: if grep -lF -e "$BUILD_HOME/.cargo" -e "$BUILD_HOME\\.cargo" -e "$GITHUB_WORKSPACE" built/bin/*; then exit 1; fi
      - name: Archive
        run: |
          mv built/bin "$KIT" && cp README.md LICENSE* "$KIT" && mkdir dist
          cp content/notices/LIBRARIES "$KIT/LICENSE-LIBRARIES"
          if [ "$RUNNER_OS" = Windows ]; then 7z a "dist/$KIT.zip" "$KIT"; else tar -czf "dist/$KIT.tar.gz" "$KIT"; fi
      - uses: actions/upload-artifact@v7
        with:
          name: ${{ matrix.name }}
          path: dist

  draft:
    if: github.ref_type == 'tag'
    needs: build
    runs-on: ubuntu-latest
    permissions:
      contents: write
    steps:
      - uses: actions/download-artifact@v8
        with:
          path: dist
          merge-multiple: true
      - run: gh release create "$GITHUB_REF_NAME" dist/* --draft --generate-notes --repo "$GITHUB_REPOSITORY"
        env:
          GH_TOKEN: ${{ github.token }}
