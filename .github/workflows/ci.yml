name: CI

on:
  push:
    branches: [main]
  pull_request:

permissions:
  contents: read

concurrency:
  group: ${{ github.workflow }}-${{ github.ref }}
  cancel-in-progress: ${{ github.event_name == 'pull_request' }}

jobs:
  tox:
    runs-on: ubuntu-latest
    timeout-minutes: 120
    steps:
      - uses: actions/checkout@v7
        with:
          persist-credentials: false
      # One job holds every Python, since tox compares their observations.
      - uses: actions/setup-python@v7
        with:
          python-version: |
            3.11
            3.12
            3.13
            3.14
            3.15
      # The sandbox's tests would skip without the user namespaces that Ubuntu restricts.
      - run: |
          sudo apt-get update
          sudo apt-get install --yes postgresql
          echo /usr/lib/postgresql/*/bin >> "$GITHUB_PATH"
          sudo sysctl -w kernel.apparmor_restrict_unprivileged_userns=0
      - run: python -m pip install tox tox-uv
      - run: tox run --skip-missing-interpreters false

  # What differs between systems. Many of the other tests use Linux's signals and tools.
  systems:
    strategy:
      fail-fast: false
      matrix:
        os: [macos-latest, windows-latest]
    runs-on: ${{ matrix.os }}
    timeout-minutes: 30
    steps:
      - uses: actions/checkout@v7
        with:
          persist-credentials: false
      - uses: actions/setup-python@v7
        with:
          python-version: "3.14"
      - run: python -m pip install --editable ".[reference]"
      - run: >-
          pytest tests/core tests/windows tests/execution/test_systems.py tests/mutation/test_operators.py
          tests/mutation/test_tables.py tests/mutation/test_git.py tests/mutation/test_variables.py
      - run: faultbook check --locked

  # Outside tox, so that the gate's annotations and summary come once, not once for each Python.
  catalogue:
    runs-on: ubuntu-latest
    timeout-minutes: 15
    steps:
      - uses: actions/checkout@v7
        with:
          persist-credentials: false
      - uses: actions/setup-python@v7
        with:
          python-version: "3.13"
      - run: python -m pip install ".[reference]"
      - run: faultbook check --locked
      - if: ${{ !cancelled() }}
        run: faultbook report --out "$RUNNER_TEMP/site"
      - if: ${{ !cancelled() }}
        uses: actions/upload-artifact@v7
        with:
          name: failure-archive
          path: ${{ runner.temp }}/site
