name: specproof
description: Prove that a design's rules, code, documents and issues agree, with annotations and a job summary.
branding:
  icon: check-circle
  color: green

inputs:
  directory:
    description: The project folder.
    default: .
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
        RULES: ${{ inputs.rules }}
        BASELINE: ${{ inputs.baseline }}
        STRICT: ${{ inputs.strict }}
        SARIF: ${{ inputs.sarif }}
        HTML: ${{ inputs.html }}
      run: |
        PATH="$RUNNER_TEMP/specproof/bin:$RUNNER_TEMP/specproof/Scripts:$PATH"
        # The reports share one run's results. A cache that came with the checkout is not trusted.
        export SPECPROOF_CACHE_DIR="$RUNNER_TEMP/specproof-cache"
        check=(specproof check)
        while read -r glob; do
          if [ -n "$glob" ]; then check+=("--rules=$glob"); fi
        done <<< "$RULES"
        if [ -n "$BASELINE" ]; then check+=("--baseline=$BASELINE"); fi
        case "$STRICT" in
          true | True | TRUE) check+=(--strict) ;;
          false | False | FALSE | "") ;;
          *) echo "::error title=specproof::The input 'strict' must be true or false."; exit 2 ;;
        esac

        status=0
        "${check[@]}" --format=github "$DIRECTORY" || status=$?
        if [ "$status" -gt 1 ]; then
          echo "## specproof: nothing was checked. The step's log says why." >> "$GITHUB_STEP_SUMMARY"
          exit "$status"
        fi
        report() { "${check[@]}" "$@" "$DIRECTORY" || [ $? -eq 1 ]; }
        report --format=markdown >> "$GITHUB_STEP_SUMMARY"
        if [ -n "$SARIF" ]; then report --format=sarif "--output=$SARIF"; fi
        if [ -n "$HTML" ]; then report --format=html "--output=$HTML"; fi
        exit "$status"
