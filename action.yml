name: Faultbook
description: Fail a pull request whose changed lines hold logic that no test checks.

inputs:
  base:
    description: The branch to compare with.
    default: ${{ github.base_ref || github.event.repository.default_branch }}
  arguments:
    description: More arguments for `faultbook mutate`, quoted as in a shell.
    default: ""
  working-directory:
    description: The project's root.
    default: .
  install:
    description: Whether to install this version of Faultbook with the `python` on PATH.
    default: "true"

# Inputs reach the scripts as variables, so that a branch's name is never read as code.
runs:
  using: composite
  steps:
    - name: Install Faultbook
      if: inputs.install == 'true'
      shell: bash
      run: python -m pip install "$GITHUB_ACTION_PATH"

    - name: Fetch the history
      shell: bash
      working-directory: ${{ inputs.working-directory }}
      env:
        BASE: ${{ inputs.base }}
      run: |
        branch="+refs/heads/$BASE:refs/remotes/origin/$BASE"
        if [ "$(git rev-parse --is-shallow-repository)" = true ]; then
          git fetch --no-tags --unshallow origin "$branch" "$(git rev-parse HEAD)"
        elif ! git rev-parse --quiet --verify "refs/remotes/origin/$BASE" > /dev/null; then
          git fetch --no-tags origin "$branch"
        fi

    # Any earlier cache will do, since Faultbook checks what each result depended on.
    - name: Restore earlier results
      id: restore
      uses: actions/cache/restore@v5
      with:
        path: ${{ inputs.working-directory }}/.faultbook
        key: faultbook-${{ runner.os }}-${{ github.job }}-${{ strategy.job-index }}-${{ github.run_id }}-${{ github.run_attempt }}
        restore-keys: faultbook-${{ runner.os }}-${{ github.job }}-${{ strategy.job-index }}-

    - name: Mutate the changed lines
      shell: bash
      working-directory: ${{ inputs.working-directory }}
      env:
        BASE: ${{ inputs.base }}
        ARGUMENTS: ${{ inputs.arguments }}
      run: |
        eval "more=($ARGUMENTS)"
        faultbook mutate --since "origin/$BASE" --fail-on-new "${more[@]}"

    # Also after a failure, since the next push is the one that gains most.
    - name: Save the results
      if: ${{ !cancelled() && steps.restore.outcome == 'success' }}
      uses: actions/cache/save@v5
      with:
        path: ${{ inputs.working-directory }}/.faultbook
        key: ${{ steps.restore.outputs.cache-primary-key }}
