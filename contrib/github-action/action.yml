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
        key=$(sh "$GITHUB_ACTION_PATH/../../install.sh" --source-id)
        echo "key=$key" >> "$GITHUB_OUTPUT"
    # A download is quick, but the build that stands in for it is not.
    - uses: actions/cache/restore@v6
      id: cache
      with:
        path: ${{ runner.temp }}/git-memory
        key: git-memory-${{ runner.os }}-${{ runner.arch }}-${{ steps.version.outputs.key }}
    # With --exact, an action that is pinned to other code than the release's builds that code.
    - name: Install
      shell: bash
      run: |
        prefix=$RUNNER_TEMP/git-memory
        PATH=$prefix/bin:$PATH
        # The runner unpacks an action in _actions/OWNER/NAME/. Inside another composite action, the context
        # github.action_repository may name that one's repository instead.
        if [[ ${GITHUB_ACTION_PATH//\\//} =~ /_actions/([^/]+/[^/]+)/ ]]; then
          export GIT_MEMORY_REPOSITORY=${GIT_MEMORY_REPOSITORY:-$GITHUB_SERVER_URL/${BASH_REMATCH[1]}}
        fi
        if [ ! -x "$prefix/bin/git-memory" ]; then
          env -u GITHUB_TOKEN sh "$GITHUB_ACTION_PATH/../../install.sh" --exact --prefix "$prefix"
        fi
        echo "$prefix/bin" >> "$GITHUB_PATH"
    # At the end of the job it would not be saved if the review fails.
    - uses: actions/cache/save@v6
      if: steps.cache.outputs.cache-hit != 'true'
      with:
        path: ${{ runner.temp }}/git-memory
        key: ${{ steps.cache.outputs.cache-primary-key }}
    - name: Review
      if: inputs.install-only != 'true'
      shell: bash
      env:
        BASE: ${{ github.event.pull_request.base.sha }}
        HEAD: ${{ github.event.pull_request.head.sha }}
        FAIL_ON: ${{ inputs.fail-on }}
        GITHUB_TOKEN: ${{ inputs.token }}
      run: '"$GITHUB_ACTION_PATH/review.sh"'
