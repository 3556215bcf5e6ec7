format: 1
id: SPATIAL-013
title: The tool offset is missing from the Jacobian
family: Jacobians
evaluation_group: spatial-ik
symptom: Convergence slows as the tool gets longer, and streamed motion curves.
root_cause: The Jacobian is that of the last body's origin, not of the site.
why_it_matters: With a short tool an iterative solver still converges, which hides it.
scope: The linear rows; the angular rows are the same.
contract: cases/spatial-jacobian/_contract.yaml
checks:
  a roll about the tool:
    args: [arm7, [], [0, 0, 0, 0, 0, 0, 1]]
    expect: [0, 0, 0, 0.5155014, 0, -0.8568888]
  a wrist pitch:
    args: [arm7, [], [0, 0, 0, 0, 0, 1]]
    expect: [-0.1028267, 0, -0.0618602, 0, 1, 0]
  a roll of an offset tool:
    args: [offset6, [], [0, 0, 0, 0, 0, 1]]
    expect: [0.0251643, -0.0004786, 0.0163257, 0.5252087, 0.2869228, -0.8011436]
  every joint:
    args: [offset6, [1, -0.5, 2, 1, -1, 4], [0.3, -0.2, 0.5, 1, -1, 0.4]]
    expect: [-0.0141615, -0.1496496, -0.2812506, 1.1211737, 0.7771639, -0.2719342]
  the slide:
    args: [rail7, [], [1]]
    expect: [1, 0, 0, 0, 0, 0]
  the turret:
    args: [rail7, [-2, 2, 0.5], [0, 1]]
    expect: [-0.5819436, 0.5261312, 0, 0, 0, -1]
variants:
  - [a roll about the tool, a wrist pitch]
  - [a roll of an offset tool, every joint]
  - [the slide, the turret]
repair:
  file: reference/spatial_ik.py
failure:
  edits:
    - old: mujoco.mj_jacSite(self.model, self.data, jacobian[:3], jacobian[3:], self.site)
      new: |-
        body = self.model.site_bodyid[self.site]
        mujoco.mj_jacBody(self.model, self.data, jacobian[:3], jacobian[3:], body)
  caught_by: [a wrist pitch]
attempts:
  unrotated-offset:
    why: site_pos is in the body's frame, and is right only while the body is upright.
    edits:
      - old: mujoco.mj_jacSite(self.model, self.data, jacobian[:3], jacobian[3:], self.site)
        new: |-
          body = self.model.site_bodyid[self.site]
          point = self.data.xpos[body] + self.model.site_pos[self.site]
          mujoco.mj_jac(self.model, self.data, jacobian[:3], jacobian[3:], point, body)
digests:
  case: "53c3388c6d517e0cb63a338c912c5efd90a407d49e2f36120b6e318c3f8a7842"
  repair: "d105031b2e1c2ca1517a00d49ce9253a3bbdce284b3e980b6cc9c8cc646ebe33"
  failure: "e953534c5d5b88d8d77e2737e9649d6107f692597e8f3cd433881e46fba3f8b4"
  attempts:
    unrotated-offset: "be04b51fe45c593094124efd02822c0d6b275f7ef08b193a590dd6be5f665229"
