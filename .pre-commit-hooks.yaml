# These name no stage, since pre-commit 3.0 and 4 have no name for the commit stage in common.
- id: git-memory-check
  name: git memory check
  description: Checks the staged entries of .memory/, and builds git-memory to do so.
  entry: git-memory check --staged
  language: rust
  pass_filenames: false
  files: ^\.memory/
- id: git-memory-check-system
  name: git memory check
  description: The same, with a git-memory that is installed already.
  entry: git-memory check --staged
  language: system
  pass_filenames: false
  files: ^\.memory/
