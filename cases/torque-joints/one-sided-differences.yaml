format: 1
id: TORQUE-003
title: Acceleration comes from one-sided differences
family: Computed torque
symptom: The feed-forward runs half a step early, and is zero on the last sample.
root_cause: A forward difference is the slope between two samples, not at either.
why_it_matters: The error is first order in the time step, and grows with jerk.
scope: Paths whose acceleration changes.
contract: cases/torque-joints/_contract.yaml
checks:
  two samples:
    args: [[0.3, 0.315], [[0.25, 0.25, 0.1, 0], [0.26, 0.25, 0.1, 0]], 0.1]
    expect:
      q: [[1.77888841, -1.91751631], [1.74397648, -1.88896817]]
      rate: [[-0.35102413, 0.28128911], [-0.34726533, 0.28967119]]
      acceleration: [[0.03758797, 0.08382075], [0.03758797, 0.08382075]]
  speeding up along x:
    args: [[0.3, 0.315], [[0.3, 0.3, 0, 0], [0.305, 0.3, 0.1, 0], [0.33, 0.3, 0.4, 0]], 0.1]
    expect:
      q: [[1.62081644, -1.61962525], [1.60413569, -1.60360645], [1.52077472, -1.51958347]]
      rate: [[0.0, 0.0], [-0.33351278, 0.32292512], [-1.3350828, 1.39865917]]
      acceleration: [[-3.33512784, 3.22925122], [-6.67541402, 6.99329584], [-10.01570019, 10.75734045]]
  slowing down along y:
    args: [[0.5, 0.5], [[0.6, 0, 0, 0.4], [0.6, 0.12, 0, 0.1], [0.6, 0.14, 0, 0]], 0.5]
    expect:
      q: [[0.92729522, -1.85459044], [1.10975363, -1.82471614], [1.13622511, -1.81398635]]
      rate: [[0.66666667, 0.0], [0.13546136, 0.0495901], [0.0, 0.0]]
      acceleration: [[-1.06241061, 0.09918019], [-0.66666667, 0.0], [-0.27092272, -0.09918019]]
  turning a corner:
    args: [[0.4, 0.6], [[0.2, -0.5, 0.2, 0], [0.21, -0.5, 0.1, 0.1], [0.21, -0.49, 0, 0.3]], 0.05]
    expect:
      q: [[0.17004895, -2.07050137], [0.17899405, -2.06079532], [0.20615759, -2.0843206]]
      rate: [[0.18440744, 0.18988507], [0.35645317, -0.13694749], [0.82070598, -0.70319966]]
      acceleration: [[3.44091448, -6.53665106], [6.36298531, -8.93084728], [9.28505614, -11.32504349]]
variants:
  - [two samples, speeding up along x]
  - [slowing down along y]
  - [turning a corner]
repair:
  file: reference/computed_torque.py
failure:
  edits:
    - old: np.gradient(rates, dt, axis=0)
      new: np.diff(rates, axis=0, append=rates[-1:]) / dt
attempts:
  central-over-dt:
    why: The two neighbours are 2·dt apart, so the acceleration doubles.
    edits:
      - old: np.gradient(rates, dt, axis=0)
        new: np.vstack([rates[1] - rates[0], rates[2:] - rates[:-2], rates[-1] - rates[-2]]) / dt
digests:
  case: "d110466a30bdfa2e17b20bb7d5ce76ce9db197d824cdbbdddb991b01d24b7f66"
  repair: "1f3bc33aa3347751892188c5ae708ed23979d001925da8a0c9ab96dc5938d51e"
  failure: "b89bd0fb5880f261d825e24e0b339daaad51c23bd8c4158d98eb16cfc99d7338"
  attempts:
    central-over-dt: "c310f7d8ecc23632221c43a4de3683f1ddb0bb6b36d7c91beb00eba07584f692"
