#!/usr/bin/env bash
# The action's last step: comment, annotate, and fail if asked to.
set -euo pipefail
source=$(cd "$(dirname "$0")/../.." && pwd)

git memory review "$BASE...$HEAD" --format markdown > "$RUNNER_TEMP/memory-review.md"
python3 "$source/contrib/post_review.py" github "$RUNNER_TEMP/memory-review.md"
git memory review "$BASE...$HEAD" --format github ${FAIL_ON:+--fail-on "${FAIL_ON// /}"}
