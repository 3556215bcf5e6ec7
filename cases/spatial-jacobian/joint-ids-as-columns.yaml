format: 1
id: SPATIAL-014
title: Joint ids are used as Jacobian columns
family: Jacobians
evaluation_group: spatial-ik
symptom: >-
  An arm that solves by itself stops solving when a loose object is added to the scene before it.
root_cause: >-
  A free joint has one id and six columns, so the ids of later joints are no longer their columns.
why_it_matters: Nearly every manipulation scene has a loose object.
scope: A free joint that comes before the arm in the model.
contract: cases/spatial-jacobian/_contract.yaml
checks:
  an arm by itself:
    args: [arm7, [], [1, 0.5]]
    expect: [0.0812351, 0.4878677, -0.2439338, 0, 0.5, 1]
  the track:
    args: [workcell, [], [1]]
    expect: [1, 0, 0, 0, 0, 0]
  the shoulder:
    args: [workcell, [1, 0.8, -1], [0, 1]]
    expect: [-0.1655395, 0.4540287, 0, 0, 0, 1]
  the elbow:
    args: [workcell, [1, 0.8, -1], [0, 0, 1]]
    expect: [0.0496673, 0.2450166, 0, 0, 0, 1]
  the quill:
    args: [workcell, [], [0, 0, 0, -0.5]]
    expect: [0, 0, -0.5, 0, 0, 0]
  every joint:
    args: [workcell, [-3, 1.5, 2, -0.3, 4], [0.2, -0.4, 0.6, 0.1, 1]]
    expect: [0.3372386, -0.0553113, 0.1, 0, 0, 1.2]
variants:
  - [an arm by itself, the track]
  - [the shoulder, the elbow]
  - [the quill, every joint]
repair:
  file: reference/spatial_ik.py
failure:
  edits:
    - old: model.jnt_dofadr[joints]
      new: np.array(joints)
  caught_by: [the track]
attempts:
  qpos-addresses:
    why: A free joint takes seven entries of qpos but six columns, so each column is one off.
    edits:
      - old: model.jnt_dofadr[joints]
        new: model.jnt_qposadr[joints]
digests:
  case: "9cf5f046119aee9b80292db0e08a303856ce60b78c7c5693e3a94bd71d7453bc"
  repair: "5b0db7bcaedfa70cb95a0eb253b403927c5749ba20394b2ad39912bdaec39a7c"
  failure: "733c00d6cf7f50c5e75417eac2a074c477fb92a6577c8327096da8e501c03bb2"
  attempts:
    qpos-addresses: "c6ae78cc3703d22130c6352d6109c1d1700469a1426edab8894e74eadf445677"
