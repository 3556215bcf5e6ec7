format: 1
file: harness/faultbook/values/compare.py
tests: [tests/core/test_compare.py]
equivalent:
  difference:argument.swap:139f20f1: Closeness is symmetric.
  _close:argument.swap:9fd2116c: Closeness is symmetric.
  _mappings.fits:argument.swap:28b72f57: Only whether they match is used, and that is symmetric.
  _sequences:argument.removal:e9619a75: zip is not strict by default.
  _sequences:argument.removal:92c0f796: zip takes None for False.
  _mismatch:argument.swap:5296b293: Two texts share the same start in either order.
