# Publishes the project's memory as one page on GitHub Pages.
#
# WARNING: a Pages site may be public even though the repository is private. `--no-code` leaves out the source, but
# anyone who can open the site can read the entries, the documents, and the names of people and files. Check who can see
# it, under Settings > Pages, before the first run. The page also replaces any site that the repository has there now.
#
# Copy this to .github/workflows/memory-pages.yml, and name the repository and tag that you take git-memory from. Under
# Settings > Pages, choose "GitHub Actions" as the source.
name: Memory pages
on:
  push:
    branches: [main] # The default branch.
  workflow_dispatch:
permissions: {}
# A deployment that has begun is finished, and then only the newest of those that wait.
concurrency:
  group: pages
  cancel-in-progress: false
jobs:
  build:
    runs-on: ubuntu-latest
    permissions:
      contents: read
    steps:
      - uses: actions/checkout@v7
        with:
          fetch-depth: 0 # The timeline and the doubts come from the history.
          persist-credentials: false
      - uses: OWNER/git-memory/contrib/github-action@v0.2.0
        with:
          install-only: true
      - run: git memory browse --no-code --output _site/index.html
      - uses: actions/upload-pages-artifact@v5
        with:
          path: _site
  # A job of its own, so that nothing which builds or runs git-memory may publish.
  deploy:
    needs: build
    runs-on: ubuntu-latest
    permissions:
      pages: write
      id-token: write
    environment:
      name: github-pages
      url: ${{ steps.deployment.outputs.page_url }}
    steps:
      - id: deployment
        uses: actions/deploy-pages@v5
