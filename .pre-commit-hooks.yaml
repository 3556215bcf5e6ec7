# Any file can be live code or its data, so both always run. The cache skips what is unchanged.
- id: faultbook-check
  name: faultbook check
  description: Run the gate in an environment of its own. List your code's needs in additional_dependencies.
  entry: faultbook check
  language: python
  always_run: true
  pass_filenames: false

- id: faultbook-check-system
  name: faultbook check
  description: Run the gate with the Faultbook on PATH, beside your project's dependencies.
  entry: faultbook check
  language: system
  always_run: true
  pass_filenames: false

# It runs your tests, so it needs your project's own environment.
- id: faultbook-mutate
  name: faultbook mutate
  description: Fail if a line that this commit changes holds logic that no test checks.
  entry: faultbook mutate --since HEAD --fail-on-new
  language: system
  types: [python]
  pass_filenames: false
