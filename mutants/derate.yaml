format: 1
file: reference/derate.py
equivalent:
  module:assignment:0f8e0e1a: The name is used only in annotations.
  simulate:argument.swap:173fd946: Equality is symmetric.
  simulate:argument.swap:e2a7c156: Equality is symmetric.
  simulate:argument.swap:ca1b0af6: The broadcast shape does not depend on the order of the arrays.
  simulate:argument.swap:4c7da35e: The broadcast shape does not depend on the order of the arrays.
  simulate:argument.swap:222ada24: The broadcast shape does not depend on the order of the arrays.
  simulate:argument.swap:2d49c96c: The broadcast shape does not depend on the order of the arrays.
  simulate:argument.swap:1fa29879: The broadcast shape does not depend on the order of the arrays.
  simulate:term.delete:02a249bb: 2 * LINK is exactly 1.
  simulate:operator:a6a0442b: 2 * LINK is exactly 1.
  simulate:argument.swap:3333ad82: The dot product is symmetric, to the last bit.
  simulate:argument.swap:c76128dc: The dot product is symmetric, to the last bit.
  simulate:argument.swap:874de180: The dot product is symmetric, to the last bit.
  simulate:argument.swap:2178f055: The dot product is symmetric, to the last bit.
  simulate:argument.swap:17ceeff5: The dot product is symmetric, to the last bit.
