format: 1
id: SPATIAL-022
title: A failed search returns its last restart
family: Restarts
evaluation_group: spatial-ik
symptom: For a target out of reach, the arm is sent to an arbitrary pose.
root_cause: Each restart overwrites the result, whether or not it came nearer.
why_it_matters: >-
  Callers use the nearest pose to reach towards a target, or to report the shortfall.
scope: Targets on which no descent converges.
contract: cases/spatial-search/_contract.yaml
checks:
  out of reach on seven joints:
    args: [arm7, [-1.1, 0.3, 0.9, 1.5, -1.2, 0.1, -0.3], [], 2, 2, [1, -0.3, 0.4]]
    expect: {success: false, joints: [2.8196873, -1.12547, -0.7787441, 0.002703, 0.8501687, -0.5616699, 1.8003171], iterations: 54}
  half a millimetre beyond reach:
    args: [elbow3, [0, 0, 0], [], 2, 0, [0.0005, 0, 0]]
    expect: {success: true, joints: [0.0004833, -0.0010935, 0.0006102], iterations: 70}
  out of reach with offset joints:
    args: [offset6, [-0.4, 1.1, 0.6, 1.3, 0.7, 1.2], [], 3, 8, [0.7, -0.9, -0.5]]
    expect: {success: false, joints: [-0.693591, 1.7, 0.2486648, 1.533241, 0.8017377, 0.8004254], iterations: 60}
  a start that collides:
    args: [arm7, [0, 1.19, 0, 2.4, 0, 1.2, 0], [0, 1.19, 0, 2.4, 0, 1.2, 0], 0, 0, null, null, null, true]
    expect: {success: false, joints: [0, 1.19, 0, 2.4, 0, 1.2, 0], iterations: 0}
  out of reach of the rail:
    args: [rail7, [3.9, -1.5, -0.3, -0.6, 0.4, -2.7, 1.8], [], 2, 1, [0.5, -0.8, 0.4]]
    expect: {success: false, joints: [4, -1.7380511, -1.3661383, -0.0083112, 0.8747602, -2.5108963, 1.8587042], iterations: 79}
  far along the track:
    args: [workcell, [12, 0.5, -1, -0.2, 2], [], 0, 0]
    expect: {success: true, joints: [11.9569694, -0.2229195, 0.5924509, -0.2, 1.1304686, 0, 0], iterations: 15}
variants:
  - [out of reach on seven joints, half a millimetre beyond reach]
  - [out of reach with offset joints, a start that collides]
  - [out of reach of the rail, far along the track]
repair:
  file: reference/spatial_ik.py
failure:
  edits:
    - old: |-
        if found.rank < best.rank:
            best = found
      new: best = found
  caught_by: [out of reach on seven joints]
attempts:
  successes-only:
    why: With no success at all, the first descent is kept even when a restart came nearer.
    edits:
      - old: "if found.rank < best.rank:"
        new: "if found.success:"
digests:
  case: "e302c61a704ba1d5894d85e739c8475de6076d56994daa1721ceadd160a66840"
  repair: "d105031b2e1c2ca1517a00d49ce9253a3bbdce284b3e980b6cc9c8cc646ebe33"
  failure: "7cb220ad874d09348619032301d22eb28b1dedc833867f2b09b821f966b75c39"
  attempts:
    successes-only: "18ce49e5bb4f85bf4d7a3b1ae1b818688aff8aea4983fb7ac9e071f935d26c05"
