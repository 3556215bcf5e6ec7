format: 1
file: harness/faultbook/exchange/splitting.py
tests: [tests/core/test_splitting.py]
equivalent:
  module:assignment:1ffa8a34: The alias is used in annotations only.
  _Relations.reach:string.wrap:f46372ad: A chain ends at the start, so its entry is never read.
  _draw:string.upper:9882e70a: The names of codecs ignore case.
  _draw:argument.removal:14dd31b2: Big-endian is the default from Python 3.11 on.
