# Copy this job into .gitlab-ci.yml, and set two CI/CD variables:
#   GIT_MEMORY_SOURCE  the git URL that you take git-memory from
#   GIT_MEMORY_TOKEN   an access token with the `api` scope; without it the report goes to the job's log
memory-review:
  image: rust:1.95
  rules:
    - if: $CI_PIPELINE_SOURCE == "merge_request_event"
  variables:
    GIT_DEPTH: 0
    GIT_MEMORY_VERSION: v0.2.0
  cache:
    key: git-memory-$GIT_MEMORY_VERSION
    paths: [.git-memory/]
  script:
    - export PATH="$PWD/.git-memory/bin:$PATH"
    - |
      if ! command -v git-memory >/dev/null; then
        git clone --depth 1 --branch "$GIT_MEMORY_VERSION" "$GIT_MEMORY_SOURCE" /tmp/git-memory
        cargo install --locked --path /tmp/git-memory --root .git-memory
        cp /tmp/git-memory/contrib/post_review.py .git-memory/
      fi
    # In a merged results pipeline or a merge train, the commit holds the target's changes too, and the target's SHA
    # is what it was built on. Elsewhere that is empty. A request with no changes has no diff base either.
    - BASE="${CI_MERGE_REQUEST_TARGET_BRANCH_SHA:-${CI_MERGE_REQUEST_DIFF_BASE_SHA:-$CI_COMMIT_SHA}}"
    - RANGE="$BASE...$CI_COMMIT_SHA"
    - git memory review "$RANGE" --format markdown > memory-review.md
    - python3 .git-memory/post_review.py gitlab memory-review.md
    - git memory review "$RANGE" --fail-on invalid
  artifacts:
    when: always
    paths: [memory-review.md]
