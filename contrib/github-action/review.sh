#!/usr/bin/env bash
# The action's one real step: install, comment, annotate, and fail if asked to.
set -euo pipefail
source=$(cd "$(dirname "$0")/../.." && pwd)
PATH=$RUNNER_TEMP/git-memory/bin:$PATH
if ! command -v git-memory >/dev/null; then
  (cd "$source" && env -u GITHUB_TOKEN cargo install --locked --path . --root "$RUNNER_TEMP/git-memory")
fi

git memory review "$BASE...$HEAD" --format markdown > "$RUNNER_TEMP/memory-review.md"
python3 "$source/contrib/post_review.py" github "$RUNNER_TEMP/memory-review.md"
git memory review "$BASE...$HEAD" --format github ${FAIL_ON:+--fail-on "${FAIL_ON// /}"}
