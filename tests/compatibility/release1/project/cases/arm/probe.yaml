format: 1
id: ARM-1
title: Negative steps escape the limit
family: Arm
contract: cases/arm/_contract.yaml
checks:
  small: {args: [0.5], expect: 0.5}
  too low: {kwargs: {step: -9}, expect: -2}
repair: {file: src/arm/limits.py}
failure:
  edits: [{old: "max(-limit, min(limit, step))", new: "min(limit, step)"}]
  caught_by: [too low]
attempts:
  wider:
    edits: [{file: src/arm/limit.txt, old: "2.0", new: "3.0"}]
  misspelt:
    edits: [{old: "-limit", new: "-limits", all: true}]
    raises: NameError
digests:
  case: "4fb5ef7f1ce56fecdf2008316202c89560b06d1f0fdc4a8e624fbf0d04183aad"
  repair: "ee252862c4f005dbc5347ccda64e21578aef46de1a98c0213599874b61f38f8f"
  failure: "750586b6d9d59a9cda2b7141938a8fedfb0e137b41002ff4d641b096b7d7f77f"
  attempts:
    wider: "d96c51b60f686a0cf6557cbcfc9b7d2a7e33f07cc72e9e2b39382140bb46762d"
    misspelt: "cfb79b1c72f478b8783b640c98d74d44e9cdb0052742bb7df5d84be7459aa034"
