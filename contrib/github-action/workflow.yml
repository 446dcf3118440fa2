# Copy this to .github/workflows/memory.yml, and name the repository and tag that you take git-memory from.
name: Memory
on: pull_request
permissions:
  contents: read
  pull-requests: write
concurrency:
  group: memory-${{ github.event.pull_request.number }}
  cancel-in-progress: true
jobs:
  review:
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v7
        with:
          fetch-depth: 0
          persist-credentials: false
      - uses: OWNER/git-memory/contrib/github-action@v0.2.0
        with:
          fail-on: invalid
