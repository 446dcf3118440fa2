name: git memory review
description: Keeps one comment on the pull request that says what it does to the project's memory.
inputs:
  fail-on:
    description: >-
      What fails the job, from `invalid`, `rules`, `references`, `likely` and `stale`, with commas between. Empty for
      nothing.
    default: invalid
  token:
    description: "A token with `pull-requests: write`."
    default: ${{ github.token }}
  install-only:
    description: With `true`, it only makes `git memory` available to the job's later steps, and reviews nothing.
    default: "false"
runs:
  using: composite
  steps:
    - name: Identify this version
      id: version
      shell: bash
      run: |
        cd "$GITHUB_ACTION_PATH/../.."
        echo "key=$(find Cargo.* src hooks templates -type f | sort | xargs cat | git hash-object --stdin)" >> "$GITHUB_OUTPUT"
    - uses: actions/cache@v4
      with:
        path: ${{ runner.temp }}/git-memory
        key: git-memory-${{ runner.os }}-${{ runner.arch }}-${{ steps.version.outputs.key }}
    - name: Install
      shell: bash
      run: |
        cd "$GITHUB_ACTION_PATH/../.."
        PATH=$RUNNER_TEMP/git-memory/bin:$PATH
        command -v git-memory || env -u GITHUB_TOKEN cargo install --locked --path . --root "$RUNNER_TEMP/git-memory"
        echo "$RUNNER_TEMP/git-memory/bin" >> "$GITHUB_PATH"
    - name: Review
      if: inputs.install-only != 'true'
      shell: bash
      env:
        BASE: ${{ github.event.pull_request.base.sha }}
        HEAD: ${{ github.event.pull_request.head.sha }}
        FAIL_ON: ${{ inputs.fail-on }}
        GITHUB_TOKEN: ${{ inputs.token }}
      run: '"$GITHUB_ACTION_PATH/review.sh"'
