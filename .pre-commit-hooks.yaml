- id: specproof
  name: specproof
  description: Check that a design's rules, code, documents and issues agree.
  language: python
  # pre-commit hides unstaged edits, but not untracked files, which the commit will lack too.
  entry: specproof check --skip-untracked
  # A deleted file triggers no hook, and the cache makes a run with nothing to do quick.
  always_run: true
  pass_filenames: false
  require_serial: true
  stages: [pre-commit, pre-merge-commit, pre-push, manual]
  minimum_pre_commit_version: 3.2.0
