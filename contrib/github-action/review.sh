#!/usr/bin/env bash
# The action's last step: comment, annotate, and fail if asked to.
set -euo pipefail
source=$(cd "$(dirname "$0")/../.." && pwd)

if [ -z "$BASE" ]; then
  echo "::error::The action reviews only on a pull request. For other events, set install-only: true."
  exit 1
elif ! git cat-file -e "$BASE^{commit}" 2>/dev/null; then
  echo "::error::The checkout lacks the pull request's base. Give actions/checkout fetch-depth: 0."
  exit 1
fi
# The input may have spaces, line ends and spare commas.
fail_on=$(printf %s "${FAIL_ON:-}" | tr -s ',[:space:]' ',' | sed 's/^,//; s/,$//')

git memory review "$BASE...$HEAD" --format markdown > "$RUNNER_TEMP/memory-review.md"
python3 "$source/contrib/post_review.py" github "$RUNNER_TEMP/memory-review.md"
git memory review "$BASE...$HEAD" --format github ${fail_on:+--fail-on "$fail_on"}
