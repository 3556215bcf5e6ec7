name: Faultbook
description: Fail a pull request whose change no test would miss, or that brings an old bug back.

inputs:
  base:
    description: The branch to compare with.
    default: ${{ github.base_ref || github.event.repository.default_branch }}
  command:
    description: Either `review`, or `mutate` to fail on any survivor in the changed lines.
    default: review
  arguments:
    description: More arguments for the command, quoted as in a shell.
    default: ""
  comment:
    description: Whether to keep the review in one comment on the pull request.
    default: "false"
  python:
    description: The interpreter that has your project's packages and pytest.
    default: python
  working-directory:
    description: The project's root.
    default: .
  install:
    description: Whether to install this version of Faultbook, in an environment of its own.
    default: "true"

# Inputs reach the scripts as variables, so that a branch's name is never read as code.
# Paths come from variables too, since in a container the contexts give those of the host.
runs:
  using: composite
  steps:
    - name: Install Faultbook
      if: inputs.install == 'true'
      shell: bash
      working-directory: ${{ inputs.working-directory }}
      env:
        PYTHON: ${{ inputs.python }}
      run: |
        "$PYTHON" -I -m venv --clear "$RUNNER_TEMP/faultbook"
        scripts=$([ "$RUNNER_OS" = Windows ] && echo Scripts || echo bin)
        "$RUNNER_TEMP/faultbook/$scripts/python" -I -m pip install --quiet "$GITHUB_ACTION_PATH"

    - name: Fetch the history
      shell: bash
      working-directory: ${{ inputs.working-directory }}
      env:
        BASE: ${{ inputs.base }}
      run: |
        # In a container, the checkout belongs to another user, and git refuses it.
        if ! git rev-parse --git-dir > /dev/null 2>&1; then
          git config --global --add safe.directory "$GITHUB_WORKSPACE"
        fi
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

    - name: Judge the change
      id: judge
      shell: bash
      working-directory: ${{ inputs.working-directory }}
      env:
        BASE: ${{ inputs.base }}
        COMMAND: ${{ inputs.command }}
        ARGUMENTS: ${{ inputs.arguments }}
        PYTHON: ${{ inputs.python }}
        INSTALL: ${{ inputs.install }}
      run: |
        rm -f "$RUNNER_TEMP/faultbook-review.md"
        case "$COMMAND" in
          review) options=(--base "origin/$BASE" --markdown "$RUNNER_TEMP/faultbook-review.md") ;;
          mutate) options=(--since "origin/$BASE" --fail-on-new) ;;
          *) echo "::error::The input command must be review or mutate."; exit 2 ;;
        esac
        program=faultbook
        if [ "$INSTALL" = true ]; then
          scripts=$([ "$RUNNER_OS" = Windows ] && echo Scripts || echo bin)
          program="$RUNNER_TEMP/faultbook/$scripts/faultbook"
        fi
        if [ "$INSTALL" = true ] || [ "$PYTHON" != python ]; then
          options+=(--python "$PYTHON")
        fi
        eval "options+=($ARGUMENTS)"
        "$program" "$COMMAND" "${options[@]}"

    # Only this step is given the token, and it runs none of the project's code.
    - name: Keep the comment up to date
      if: ${{ !cancelled() && inputs.comment == 'true' && github.event.pull_request.number && steps.judge.outcome != 'skipped' }}
      shell: bash
      working-directory: ${{ inputs.working-directory }}
      env:
        PYTHON: ${{ inputs.python }}
        PROJECT: ${{ inputs.working-directory }}
        PULL_REQUEST: ${{ github.event.pull_request.number }}
        TOKEN: ${{ github.token }}
      run: |
        "$PYTHON" -I -S "$GITHUB_ACTION_PATH/action/comment.py" "$RUNNER_TEMP/faultbook-review.md"

    # Also after a failure, since the next push is the one that gains most.
    - name: Save the results
      if: ${{ !cancelled() && steps.restore.outcome == 'success' }}
      uses: actions/cache/save@v5
      with:
        path: ${{ inputs.working-directory }}/.faultbook
        key: ${{ steps.restore.outputs.cache-primary-key }}
