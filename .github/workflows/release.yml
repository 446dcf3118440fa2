# Builds every package and publishes it. "Make a release" in CONTRIBUTING.md says what must be set up first.
# Started by hand, it only builds, which is the way to try it.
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
env:
  RUSTUP_TOOLCHAIN: "1.95"
  REPOSITORY: ${{ github.server_url }}/${{ github.repository }}
jobs:
  build:
    strategy:
      fail-fast: false
      matrix:
        # The binary writes its own man pages, so no platform is cross-compiled. The runner's glibc does not matter.
        os: [ubuntu-24.04, ubuntu-24.04-arm, macos-26, macos-26-intel, windows-2025]
    runs-on: ${{ matrix.os }}
    steps:
      - uses: actions/checkout@v7
        with:
          persist-credentials: false
      - name: Check that the tag is the version
        if: github.event_name == 'push'
        run: grep -Fx "version = \"${GITHUB_REF_NAME#v}\"" Cargo.toml
      - run: rustup toolchain install "$RUSTUP_TOOLCHAIN" --profile minimal --no-self-update
      # Otherwise the binary would need the Visual C++ runtime, which Windows does not come with.
      - name: Link the C runtime statically
        if: runner.os == 'Windows'
        run: echo 'CARGO_TARGET_X86_64_PC_WINDOWS_MSVC_RUSTFLAGS=-C target-feature=+crt-static' >> "$GITHUB_ENV"
      - run: pipx run --path contrib/package/build.py --repository "$REPOSITORY"
      - name: Keep one copy of the files that every platform makes
        if: matrix.os != 'ubuntu-24.04'
        run: rm target/packages/install.sh target/packages/git-memory-cli-[0-9]*.tgz
      - uses: actions/upload-artifact@v7
        with:
          name: ${{ matrix.os }}
          path: |
            target/packages/*
            !target/packages/SHA256SUMS
  github:
    if: github.event_name == 'push'
    needs: build
    runs-on: ubuntu-24.04
    permissions:
      contents: write
    steps:
      - uses: actions/download-artifact@v8
        with:
          merge-multiple: true
      - name: Publish the release
        env:
          GH_TOKEN: ${{ github.token }}
          GH_REPO: ${{ github.repository }}
        run: |
          files=(*)
          sha256sum -- "${files[@]}" > SHA256SUMS
          gh release create "$GITHUB_REF_NAME" --verify-tag --generate-notes -- "${files[@]}" SHA256SUMS
  # Each registry has a job of its own, so that one which fails can be run again alone. They trust this workflow in the
  # environment `release`, so no token is stored.
  pypi:
    needs: github
    runs-on: ubuntu-24.04
    environment: release
    permissions:
      id-token: write
    steps:
      - uses: actions/download-artifact@v8
        with:
          merge-multiple: true
      - run: mkdir dist && mv -- *.whl dist
      - uses: pypa/gh-action-pypi-publish@release/v1
        with:
          skip-existing: true
  npm:
    needs: github
    runs-on: ubuntu-24.04
    environment: release
    permissions:
      id-token: write
    steps:
      - uses: actions/download-artifact@v8
        with:
          merge-multiple: true
      - uses: actions/setup-node@v7
        with:
          node-version: 24
      - name: Publish the binaries, and then the package that depends on them
        run: |
          version=${GITHUB_REF_NAME#v}
          for file in git-memory-cli-{linux,darwin,win32}-*.tgz "git-memory-cli-$version.tgz"; do
            published=$(npm view "${file%"-$version.tgz"}@$version" version 2>/dev/null || true)
            [ "$published" = "$version" ] || npm publish "./$file" --access public
          done
  crate:
    needs: github
    runs-on: ubuntu-24.04
    environment: release
    permissions:
      contents: read
      id-token: write
    steps:
      - uses: actions/checkout@v7
        with:
          persist-credentials: false
      - run: rustup toolchain install "$RUSTUP_TOOLCHAIN" --profile minimal --no-self-update
      - name: Tell cargo-binstall where the archives are
        run: grep -q '^repository = ' Cargo.toml || sed -i "/^\[package\]$/a repository = \"$REPOSITORY\"" Cargo.toml
      # The crate is built before there is a token for a build script to read.
      - run: cargo package --locked --allow-dirty
      - id: auth
        uses: rust-lang/crates-io-auth-action@v1
      - run: cargo publish --locked --allow-dirty --no-verify
        env:
          CARGO_REGISTRY_TOKEN: ${{ steps.auth.outputs.token }}
