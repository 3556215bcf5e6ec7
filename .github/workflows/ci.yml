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
    timeout-minutes: 45
    steps:
      - uses: actions/checkout@v4
        with:
          persist-credentials: false
      # One job holds every Python, since tox compares their observations.
      - uses: actions/setup-python@v5
        with:
          python-version: |
            3.11
            3.12
            3.13
            3.14
      # Without a browser, the site's tests would skip.
      - run: chromium --version
      - run: python -m pip install tox tox-uv
      - run: tox run --skip-missing-interpreters false

  # Outside tox, so that the gate's annotations and summary come once, not once for each Python.
  catalogue:
    runs-on: ubuntu-latest
    timeout-minutes: 15
    steps:
      - uses: actions/checkout@v4
        with:
          persist-credentials: false
      - uses: actions/setup-python@v5
        with:
          python-version: "3.13"
      - run: python -m pip install ".[reference]"
      - run: faultbook check --locked
      - if: ${{ !cancelled() }}
        run: faultbook report --out "$RUNNER_TEMP/site"
      - if: ${{ !cancelled() }}
        uses: actions/upload-artifact@v4
        with:
          name: failure-archive
          path: ${{ runner.temp }}/site
