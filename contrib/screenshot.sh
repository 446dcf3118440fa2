#!/usr/bin/env bash
# Makes the README's picture from this repository's own memory. It needs git-memory and chromium on PATH.
set -euo pipefail
cd "$(dirname "$0")/.."
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT

git memory browse --output "$scratch/page.html"
flags=(--headless --disable-gpu --no-first-run --disable-background-networking --disable-component-update --disable-sync)
# As root, Chromium does not start with its sandbox.
[ "$(id -u)" != 0 ] || flags+=(--no-sandbox)
chromium "${flags[@]}" --log-level=3 --user-data-dir="$scratch/profile" --hide-scrollbars --window-size=1280,1000 \
  --screenshot="$PWD/docs/browse.png" "file://$scratch/page.html#/map?path=src"
