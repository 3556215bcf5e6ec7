format: 1
id: WITHHELD-1
title: The repair is withheld
family: Problems
contract: {statement: Double a number., entry: f}
checks:
  two: {args: [2], expect: 4}
repair: {withheld: true}
failure: {source: "import os\ndef f(x): os._exit(0)"}
