# The worked designs, checked by the working copy of specproof that `make` installs in .venv.
repos:
  - repo: local
    hooks:
      - id: specproof
        name: specproof
        language: system
        entry: sh -c 'PATH="$PWD/.venv/bin:$PATH" exec specproof check --skip-untracked'
        always_run: true
        pass_filenames: false
        require_serial: true
