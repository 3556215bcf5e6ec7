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
  repair: "d105031b2e1c2ca1517a00d49ce9253a3bbdce284b3e980b6cc9c8cc646ebe33"
  failure: "9000859b025c347884a00f96883a84986be7fca5f9f97d70ab31be8b3d645fa1"
  attempts:
    qpos-addresses: "ae3c15fe5a4c946df785b65a8035e6c1195b8cdbcabf3a6e79c7e04f2684e3f6"
