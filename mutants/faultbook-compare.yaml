format: 1
file: harness/faultbook/values/compare.py
tests: [tests/core/test_compare.py]
equivalent:
  difference:argument.swap:303e57d6: Closeness is symmetric.
  _mappings.fits:argument.swap:55a91a8a: Only whether they match is used, and that is symmetric.
  _sequences:argument.removal:299bc8f5: zip is not strict by default.
  _sequences:argument.removal:e2f2bc7e: zip takes None for False.
  _paired.place:index.neighbour:101cca2a: Rotating one side does not change whether a pairing exists.
  _paired.place:index.neighbour:53973b97: Rotating one side does not change whether a pairing exists.
  _paired.place:statement.delete:24efe98d: The result is only tested for truth, and None is false.
  _mismatch:argument.swap:f9e8b60d: The pairs are only tested for inequality, which is symmetric.
  _mismatch:argument.removal:362c8698: zip is not strict by default.
  _mismatch:argument.removal:8b10c177: zip takes None for False.
