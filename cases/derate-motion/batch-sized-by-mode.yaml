format: 1
id: DERATE-010
title: The batch is sized by its modes alone
family: Derating
symptom: A sweep over gains or paths under one mode fails with an error about shapes.
root_cause: >-
  The state arrays take their shape from one argument, though any may hold a value for each arm.
why_it_matters: Comparing the three modes works, so the fault waits for the first real sweep.
scope: Batches that vary anything but the mode.
contract: cases/derate-motion/_contract.yaml
checks:
  two stiffnesses:
    args: [[0.97, 0.05, 0.9], [gain], [100, 200], 0.8, {dt: 0.02}]
    expect:
      - {lowest: 0.16259131, time: 0.52, tip: [0.91931042, 0.04545408], error: 0.06798449}
      - {lowest: 0.14801167, time: 0.52, tip: [0.92913256, 0.0546368], error: 0.0814302}
  two speeds:
    args: [[0.97, 0.05, [0.7, 0.9]], [gain], 150, 0.8, {dt: 0.02}]
    expect:
      - {lowest: 0.14684566, time: 0.62, tip: [0.92857819, 0.0551687], error: 0.08030458}
      - {lowest: 0.15457099, time: 0.52, tip: [0.92501893, 0.05262074], error: 0.07706948}
  two damping ratios:
    args: [[0.97, 0.05, 0.9], [gain], 150, [0.6, 1], {dt: 0.02}]
    expect:
      - {lowest: 0.15702022, time: 0.52, tip: [0.92605987, 0.05679676], error: 0.08076905}
      - {lowest: 0.15164337, time: 0.52, tip: [0.92372868, 0.04777864], error: 0.07280151}
  both elbows:
    args: [[0.97, 0.05, 0.9], [gain], 150, 0.8, {dt: 0.02, elbow: [1, -1]}]
    expect:
      - {lowest: 0.15457099, time: 0.52, tip: [0.92501893, 0.05262074], error: 0.07706948}
      - {lowest: 0.11151176, time: 0.52, tip: [0.95766807, 0.03303932], error: 0.09416056}
  a stiffness for each speed:
    args: [[0.97, 0.05, [0.9, 0.6]], [gain], [80, 160], 1, {dt: 0.02}]
    expect:
      - {lowest: 0.16379648, time: 0.52, tip: [0.91601946, 0.04183022], error: 0.06310367}
      - {lowest: 0.13739007, time: 0.68, tip: [0.92959034, 0.05261373], error: 0.0728714}
  feed-forward on and off:
    args: [[0.97, 0.05, 0.9], [gain], 150, 0.8, {dt: 0.02, feed_forward: [true, false]}]
    expect:
      - {lowest: 0.12612539, time: 0.52, tip: [0.87566943, -0.00801866], error: 0.00872784}
      - {lowest: 0.15457099, time: 0.52, tip: [0.92501893, 0.05262074], error: 0.07706948}
variants:
  - [two stiffnesses, two speeds]
  - [two damping ratios, both elbows, a stiffness for each speed]
  - [feed-forward on and off, both elbows]
repair:
  file: reference/derate.py
failure:
  edits:
    - old: np.broadcast(mode, stiffness, zeta, elbow, feed_forward, path.end).shape
      new: np.shape(mode)
attempts:
  add-the-gains:
    why: The elbow, the feed-forward and the path can vary too.
    edits:
      - old: np.broadcast(mode, stiffness, zeta, elbow, feed_forward, path.end).shape
        new: np.broadcast(mode, stiffness, zeta).shape
digests:
  case: "06d779e7797e6ec06ea09d2fddbc999255cca9031001210dc8dae19fb5209b08"
  repair: "ed49674da5e2629d956bebed5040d1d4936c136b124c9605f2619a1fac521f9a"
  failure: "b5f42382d136d6fb40a27bd36ae85d8436017ddab00c19fca93c3191851a3afb"
  attempts:
    add-the-gains: "ba4be5e02063052273885448c99e2afe8958407bc56201f84b52d71446d7965d"
