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
- id: specproof-scan
  name: specproof scan
  description: Look for stale figures in documents, comments and documented defaults.
  language: python
  entry: specproof scan --skip-untracked
  # A table's row is compared with the defaults in all files, and the cache skips those that did not change.
  always_run: true
  pass_filenames: false
  require_serial: true
  # Most of its findings are warnings, and pre-commit would hide the output of a hook that passes.
  verbose: true
  stages: [pre-commit, pre-merge-commit, pre-push, manual]
  minimum_pre_commit_version: 3.2.0
- id: specproof-diff
  name: specproof diff
  description: Prove that the functions which a commit touches compute what they did, or show how they changed.
  language: python
  entry: specproof diff HEAD
  # A deleted header or module can change a function too.
  always_run: true
  pass_filenames: false
  require_serial: true
  # pre-commit would hide the warnings and notes of a hook that passes.
  verbose: true
  stages: [pre-commit, manual]
  minimum_pre_commit_version: 3.2.0
