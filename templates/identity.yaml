# Who you are and how you like to work. Whatever you fill in here is shown in every brief.
# name:
# language: English
# verbosity: concise
# stack: [Rust, PostgreSQL]
# rules:
#   - Ask before adding a dependency
