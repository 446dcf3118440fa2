format: 1

# Types of your own, beside the built-in ones:
# types:
#   - name: runbook
#     description: What to do when something breaks
#     template: |
#       ## Symptom
#       ## Steps

# When `git memory doctor` asks for a decision to be reread:
# review_after_days: 90

# A plan that is kept elsewhere, which `git memory brief` points to:
# plan: docs/ROADMAP.md
