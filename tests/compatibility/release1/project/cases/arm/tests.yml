format: 1
id: ARM-2
title: Nothing is limited
family: Arm
contract: {statement: Limit a step.}
checks:
  rises: {pytest: "tests/test_limits.py::test_rises_slowly"}
repair: {file: src/arm/limits.py}
failure: {file: src/arm/unlimited.py}
digests:
  case: "97c928cdc9e279a973f313f2c1902cff48588334e909d1b1450fd5695a03a8db"
  repair: "ee252862c4f005dbc5347ccda64e21578aef46de1a98c0213599874b61f38f8f"
  failure: "77ca4b4f6c08938c44c7b74ab4a64fb7cc0b602ef3cd07533020c5f85c9d9a02"
  attempts: {}
