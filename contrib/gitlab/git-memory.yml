# Copy this job into .gitlab-ci.yml, and set two CI/CD variables:
#   GIT_MEMORY_SOURCE  the git URL that you take git-memory from
#   GIT_MEMORY_TOKEN   an access token with the `api` scope; without it the report goes to the job's log
# The job downloads the release from the same address. If GIT_MEMORY_SOURCE is a mirror that has no releases, set
# GIT_MEMORY_REPOSITORY to the repository that has them, or the job builds git-memory.
memory-review:
  # Only that build needs Rust. A download works in any image that has glibc, git, curl and python3.
  image: rust:1.95
  rules:
    - if: $CI_PIPELINE_SOURCE == "merge_request_event"
  variables:
    GIT_DEPTH: 0
    GIT_MEMORY_VERSION: v0.2.0
  cache:
    key: git-memory-$GIT_MEMORY_VERSION
    paths: [.git-memory/]
    when: always
  script:
    - export PATH="$PWD/.git-memory/bin:$PATH"
    - |
      checkout=$(mktemp -d)
      git -C "$checkout" init --quiet
      git -C "$checkout" remote add origin "$GIT_MEMORY_SOURCE"
      git -C "$checkout" fetch --quiet --depth 1 origin "$GIT_MEMORY_VERSION"
      git -C "$checkout" checkout --quiet FETCH_HEAD
      # A branch can move, so the cached binary is used only if it was made from this code.
      wanted=$("$checkout/install.sh" --source-id)
      if ! grep -qsx "$wanted" .git-memory/source-id; then
        env -u GIT_MEMORY_TOKEN "$checkout/install.sh" --exact --prefix .git-memory
        echo "$wanted" > .git-memory/source-id
      fi
      cp "$checkout/contrib/post_review.py" .git-memory/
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
