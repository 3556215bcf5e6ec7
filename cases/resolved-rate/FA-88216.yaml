# The checks, their variants and the two wrong damping laws are those that Failure Map publishes for
# its case FA-88216. The repair is this project's own.
format: 1
id: FA-88216
title: Damping fades in linearly, not quadratically
family: Inverse kinematics
evaluation_group: resolved-rate
symptom: Just inside the damping zone the joints move too slowly.
root_cause: The factor (1 − w/w0) is not squared.
why_it_matters: An over-damped arm falls behind its path well before it nears a singularity.
scope: >-
  A constructed planar model with one stated damping law. The attempt is a law that real code uses,
  and is wrong only under this contract. "exact threshold" expects `damped` only because w, which is 1
  on paper, rounds to 0.9999999999999999. The checks are Failure Map's.
contract: cases/resolved-rate/_contract.yaml
checks:
  well conditioned: {args: [[1, 1, 30, 90, 0.1, 0.2, 0.3, 0.2]], expect: [exact, 7.0591, -17.7507]}
  near singular damped: {args: [[1, 1, 30, 5, 0.1, 0.2, 0.3, 0.2]], expect: [damped, 11.4896, -16.5029]}
  negative elbow near singular: {args: [[1, 1, 30, -5, 0.1, 0.2, 0.3, 0.2]], expect: [damped, -5.2725, 18.1241]}
  negative elbow well conditioned: {args: [[1, 1, 10, -80, -0.2, 0.1, 0.3, 0.2]], expect: [exact, 9.4468, -19.8957]}
  straight arm damped: {args: [[1, 1, 0, 0, 0.0, 0.3, 0.3, 0.2]], expect: [damped, 6.8209, 3.4105]}
  straight arm undamped: {args: [[1, 1, 0, 0, 0.0, 0.3, 0.3, 0.0]], expect: [singular, 0.0]}
  inside zone no damping gain: {args: [[1, 1, 45, 10, 0.2, -0.1, 0.5, 0.0]], expect: [exact, 10.8225, -34.1537]}
  folded arm: {args: [[1, 1, 60, 175, 0.05, 0.05, 0.2, 0.1]], expect: [damped, -32.2582, 0.8237]}
  long links: {args: [[2, 1.5, -20, 40, 0.3, 0.3, 0.5, 0.3]], expect: [exact, 17.1371, -27.792]}
  exact threshold: {args: [[1, 2, 10, 30, 0.1, 0.1, 1.0, 0.4]], expect: [damped, 16.144, -22.7815]}
  large damping: {args: [[1, 1, 90, 8, -0.1, 0.0, 0.8, 0.6]], expect: [damped, 2.2347, 0.9844]}
  slightly above threshold: {args: [[1, 1, 0, 20, 0.2, 0.2, 0.3, 0.5]], expect: [exact, 42.9429, -76.4473]}
  small straight damping: {args: [[1, 1, 0, 0, 0.0, 0.3, 0.3, 0.0002]], expect: [damped, 6.8755, 3.4377]}
  mid zone: {args: [[1.5, 1, 20, 12, 0.0, -0.2, 0.6, 0.25]], expect: [damped, -11.2758, 17.8448]}
variants:
  - [well conditioned, near singular damped, negative elbow near singular, negative elbow well conditioned,
     straight arm damped, straight arm undamped, inside zone no damping gain]
  - [negative elbow near singular, straight arm damped, straight arm undamped, inside zone no damping gain,
     folded arm, long links, exact threshold]
  - [inside zone no damping gain, folded arm, long links, exact threshold,
     large damping, slightly above threshold, small straight damping]
  - [well conditioned, near singular damped, exact threshold, large damping,
     slightly above threshold, small straight damping, mid zone]
  - [well conditioned, near singular damped, negative elbow near singular, negative elbow well conditioned,
     straight arm damped, small straight damping, mid zone]
repair:
  file: reference/resolved_rate.py
failure:
  edits:
    - old: (1 - w / w0) ** 2
      new: (1 - w / w0)
  caught_by: [near singular damped]
attempts:
  squared-ratio:
    why: With only the ratio squared, the damping stays near its peak over most of the zone.
    edits:
      - old: (1 - w / w0) ** 2
        new: (1 - (w / w0) ** 2)
digests:
  case: "a1ead0230bd2e1219fad11f8cf9538eb8bd31adebc872c4d6473ce64a9fa29fc"
  repair: "8f59873732b1d55128cdea326a382f48acbbcea7cc2ac4ffc1120a3c36110c1f"
  failure: "19f8501805a5dceff4b015cfa645300d154db76dcafbe82d59becb1d335824c1"
  attempts:
    squared-ratio: "7dfb97b7bf0bf0017e79484693c34713f4f7d1fe10a8240f41feae959440964c"
