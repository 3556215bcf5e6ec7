format: 1
id: DERATE-011
title: A misspelt mode runs with no derate
family: Derating
symptom: A run labelled as derated gives the figures of the plain controller.
root_cause: The mode is compared with the two derates, and anything else falls through to none.
why_it_matters: A study then reports that the derate makes no difference.
scope: The other checks pin the rest of the refusals, so that a fix here loosens none.
contract: cases/derate-refusals/_contract.yaml
checks:
  unknown mode:
    args: [mode, impedance]
    expect: 'mode must be none, gain or speed, got impedance'
  one bad mode in a batch:
    args: [mode, [gain, sped]]
    expect: 'mode must be none, gain or speed, got [''gain'', ''sped'']'
  no derate:
    args: [mode, none]
    expect: null
  unknown speed form:
    args: [speed_form, path]
    expect: 'speed_form must be clock or twist, got path'
  no elbow:
    args: [elbow, 0]
    expect: 'elbow must be 1 or -1, got 0'
  no stiffness:
    args: [stiffness, 0]
    expect: 'stiffness must be positive, got 0'
  negative damping:
    args: [zeta, -1]
    expect: 'zeta must not be negative, got -1'
  no time step:
    args: [dt, 0]
    expect: 'dt must be positive, got 0'
  longest time step:
    args: [dt, 0.049]
    expect: null
  time step too long:
    args: [dt, 0.051]
    expect: 'dt = 0.051 is too long to simulate these gains'
  capitalised mode:
    args: [mode, Speed]
    expect: 'mode must be none, gain or speed, got Speed'
  a batch with a blank:
    args: [mode, [none, '']]
    expect: 'mode must be none, gain or speed, got [''none'', '''']'
  start at full reach:
    args: [path, [1, 0, 0.5, 0, 1]]
    expect: the path must start less than 1.0 m from the base
  line to NaN:
    args: [path, [0.5, 0, .nan, 0, 1]]
    expect: 'the distance from start to stop must be finite, got nan'
  line in no time:
    args: [path, [0.5, 0, 0.6, 0, 0]]
    expect: 'seconds must be positive, got 0'
  no reach:
    args: [path, [0, 0.1, 1]]
    expect: 'reach must be positive, got 0'
  no radius:
    args: [path, [0.9, 0, 1]]
    expect: 'radius must be positive, got 0'
  no speed:
    args: [path, [0.9, 0.1, 0]]
    expect: 'speed must be positive, got 0'
  NaN sigma:
    args: [sigma, .nan]
    expect: 'sigma must be finite, got nan'
  ramp of no width:
    args: [ramp, [0.1, 0.1, 0.5]]
    expect: 'need 0 <= low < high and 0 < floor <= 1, got 0.1, 0.1, 0.5'
  floor at zero:
    args: [ramp, [0, 0.1, 0]]
    expect: 'need 0 <= low < high and 0 < floor <= 1, got 0, 0.1, 0'
  floor above one:
    args: [ramp, [0, 0.1, 1.5]]
    expect: 'need 0 <= low < high and 0 < floor <= 1, got 0, 0.1, 1.5'
  a batch with a stray space:
    args: [mode, [speed, 'gain ']]
    expect: 'mode must be none, gain or speed, got [''speed'', ''gain '']'
  ratio at a singularity:
    args: [ratio, [0.25, 0.1, 0]]
    expect: 'sigma_speed must be positive, got 0'
  ratio with no gain sigma:
    args: [ratio, [0.25, 0, 0.1]]
    expect: 'sigma_gain must be positive, got 0'
  ratio with no gamma:
    args: [ratio, [0, 0.1, 0.1]]
    expect: 'gamma must be positive, got 0'
  lag with a NaN Jacobian:
    args: [lag, [[[.nan]], [[1]], [1]]]
    expect: 'jacobian must be finite, got [[nan]]'
  lag with a NaN stiffness:
    args: [lag, [[[1]], [[.nan]], [1]]]
    expect: 'stiffness must be finite, got [[nan]]'
  lag with a NaN forcing:
    args: [lag, [[[1]], [[1]], [.nan]]]
    expect: 'forcing must be finite, got [nan]'
  rates with a NaN Jacobian:
    args: [rates, [[[.nan]], [1]]]
    expect: 'jacobian must be finite, got [[nan]]'
  rates with a NaN twist:
    args: [rates, [[[1]], [.nan]]]
    expect: 'twist must be finite, got [nan]'
  bound with a NaN Jacobian:
    args: [bound, [[[.nan]], [1]]]
    expect: 'jacobian must be finite, got [[nan]]'
  bound with a NaN twist:
    args: [bound, [[[1]], [.nan]]]
    expect: 'twist must be finite, got [nan]'
  guards simulate on an edge: {args: [dt, 0.05], expect: null, origin: generated}
variants:
  - - unknown mode
    - one bad mode in a batch
    - no derate
    - unknown speed form
    - no elbow
    - no stiffness
    - negative damping
    - no time step
    - longest time step
    - time step too long
    - guards simulate on an edge
  - - capitalised mode
    - a batch with a blank
    - start at full reach
    - line to NaN
    - line in no time
    - no reach
    - no radius
    - no speed
    - NaN sigma
    - ramp of no width
    - floor at zero
    - floor above one
  - - a batch with a stray space
    - ratio at a singularity
    - ratio with no gain sigma
    - ratio with no gamma
    - lag with a NaN Jacobian
    - lag with a NaN stiffness
    - lag with a NaN forcing
    - rates with a NaN Jacobian
    - rates with a NaN twist
    - bound with a NaN Jacobian
    - bound with a NaN twist
repair:
  file: reference/derate.py
failure:
  edits:
    - old: |
        if not np.isin(mode, MODES).all():
            raise ValueError(f"mode must be none, gain or speed, got {mode}")
      new: ''
attempts:
  any-known-mode:
    why: One good mode lets a whole batch through.
    edits:
      - old: not np.isin(mode, MODES).all()
        new: not np.isin(mode, MODES).any()
digests:
  case: "d3e014105abf286ed56ad78edc2bf2f21cbb858caecb9b5af172dffbef171fd5"
  repair: "ed49674da5e2629d956bebed5040d1d4936c136b124c9605f2619a1fac521f9a"
  failure: "a4c6d62c5cfaf0fcf507e8cc8e3887e1ea01cfafa41d1af4dccdc7fcb15160e6"
  attempts:
    any-known-mode: "1cd91336decd866c4accd972107996fdccadd6ed4e96aff2434e34788009ffe7"
