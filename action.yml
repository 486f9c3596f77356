name: specproof
description: Prove that a design's rules, code, documents and issues agree, with annotations and a job summary.
branding:
  icon: check-circle
  color: green

inputs:
  directory:
    description: The project folder.
    default: .
  diff-against:
    description: A revision, or A..B or A...B. The step then runs `diff` against it, in place of `check`.
    default: ""
  all:
    description: With diff-against, whether to compare every changed function even if rule files have `code` entries.
    default: "false"
  rules:
    description: Globs of rule files, one on each line, in place of rules/*.yaml.
    default: ""
  baseline:
    description: A baseline file, whose findings are left out.
    default: ""
  strict:
    description: Whether warnings, and checks that were only tested, fail the step.
    default: "false"
  sarif:
    description: A file to write the SARIF report to.
    default: ""
  html:
    description: A file to write the HTML report to.
    default: ""
  python-version:
    description: The Python that runs specproof. The job's own Python is left as it is.
    default: "3.12"

runs:
  using: composite
  steps:
    - id: python
      uses: actions/setup-python@v5
      with:
        python-version: ${{ inputs.python-version }}
        update-environment: false

    - name: Install specproof
      shell: bash
      env:
        PYTHON: ${{ steps.python.outputs.python-path }}
      run: |
        "$PYTHON" -m venv "$RUNNER_TEMP/specproof"
        PATH="$RUNNER_TEMP/specproof/bin:$RUNNER_TEMP/specproof/Scripts:$PATH"
        python -m pip install --quiet --disable-pip-version-check "$GITHUB_ACTION_PATH"

    - name: Check
      shell: bash
      # Inputs arrive as variables, so that none of them is ever read as shell code.
      env:
        DIRECTORY: ${{ inputs.directory }}
        DIFF_AGAINST: ${{ inputs.diff-against }}
        ALL: ${{ inputs.all }}
        RULES: ${{ inputs.rules }}
        BASELINE: ${{ inputs.baseline }}
        STRICT: ${{ inputs.strict }}
        SARIF: ${{ inputs.sarif }}
        HTML: ${{ inputs.html }}
      run: |
        PATH="$RUNNER_TEMP/specproof/bin:$RUNNER_TEMP/specproof/Scripts:$PATH"
        # The reports share one run's results. A cache that came with the checkout is not trusted.
        export SPECPROOF_CACHE_DIR="$RUNNER_TEMP/specproof-cache"
        refuse() { echo "::error title=specproof::$1"; exit 2; }
        is_set() {
          case "$2" in
            true | True | TRUE) return 0 ;;
            false | False | FALSE | "") return 1 ;;
            *) refuse "The input '$1' must be true or false." ;;
          esac
        }
        check=(specproof check)
        subject=(-- "$DIRECTORY")
        if [ -n "$DIFF_AGAINST" ]; then
          check=(specproof diff)
          subject=(-- "$DIFF_AGAINST" "$DIRECTORY")
          if is_set all "$ALL"; then check+=(--all); fi
          if [ -n "$BASELINE" ]; then refuse "The input 'baseline' does not apply with 'diff-against'."; fi
        fi
        while read -r glob; do
          if [ -n "$glob" ]; then check+=("--rules=$glob"); fi
        done <<< "$RULES"
        if [ -n "$BASELINE" ]; then check+=("--baseline=$BASELINE"); fi
        if is_set strict "$STRICT"; then check+=(--strict); fi

        status=0
        "${check[@]}" --format=github "${subject[@]}" || status=$?
        if [ "$status" -gt 1 ]; then
          echo "## specproof: nothing was checked. The step's log says why." >> "$GITHUB_STEP_SUMMARY"
          exit "$status"
        fi
        report() { "${check[@]}" "$@" "${subject[@]}" || [ $? -eq 1 ]; }
        report --format=markdown >> "$GITHUB_STEP_SUMMARY"
        if [ -n "$SARIF" ]; then report --format=sarif "--output=$SARIF"; fi
        if [ -n "$HTML" ]; then report --format=html "--output=$HTML"; fi
        exit "$status"
