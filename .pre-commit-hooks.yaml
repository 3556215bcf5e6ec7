# Without `stages`, a hook also runs for every other kind that is installed, such as commit-msg.

# These two run your tests, so they need your project's own environment. What they judge is the
# difference from HEAD, which only means something while a commit is being made.
- id: faultbook-review
  name: faultbook review
  description: Fail if no test would miss this commit's change, or if it brings an old bug back.
  entry: faultbook review --base HEAD
  language: system
  always_run: true # pre-commit does not count a deleted file, such as a test, as staged
  pass_filenames: false
  stages: [pre-commit, manual]
  minimum_pre_commit_version: 3.2.0

- id: faultbook-mutate
  name: faultbook mutate
  description: Fail if a line that this commit changes holds logic that no test checks.
  entry: faultbook mutate --since HEAD --fail-on-new
  language: system
  types: [python]
  pass_filenames: false
  stages: [pre-commit, manual]
  minimum_pre_commit_version: 3.2.0

# Any file can be live code or its data, so both always run. The cache skips what is unchanged.
- id: faultbook-check
  name: faultbook check
  description: Run the gate in an environment of its own. List your code's needs in additional_dependencies.
  entry: faultbook check
  language: python
  always_run: true
  pass_filenames: false
  stages: [pre-commit, pre-merge-commit, pre-push, manual]
  minimum_pre_commit_version: 3.2.0

- id: faultbook-check-system
  name: faultbook check
  description: Run the gate with the Faultbook on PATH, beside your project's dependencies.
  entry: faultbook check
  language: system
  always_run: true
  pass_filenames: false
  stages: [pre-commit, pre-merge-commit, pre-push, manual]
  minimum_pre_commit_version: 3.2.0
