# Whole numbers. Model-written; see ../authoring.py for the fields.
is_leap:
  example: '[2024]'
  repair: |
    def is_leap(year):
        return year % 4 == 0 and (year % 100 != 0 or year % 400 == 0)
  old: year % 400
  new: year % 4000
is_prime:
  example: '[7]'
  repair: |
    def is_prime(n):
        if n < 2:
            return False
        k = 2
        while k * k <= n:
            if n % k == 0:
                return False
            k += 1
        return True
  old: k * k <= n
  new: k * k < n
ceil_div:
  example: '[7, 2]'
  repair: |
    def ceil_div(a, b):
        return -(-a // b)
  old: -(-a // b)
  new: a // b + 1
digit_sum:
  example: '[123]'
  repair: |
    def digit_sum(n):
        return sum(int(d) for d in str(abs(n)))
  old: abs(n)
  new: n
shipping:
  example: '[20]'
  repair: |
    def shipping(total):
        if total >= 4999:
            return 0
        return 495
  old: '>='
  new: '>'
ordinal:
  example: '[3]'
  repair: |
    def ordinal(n):
        if n % 100 in (11, 12, 13):
            return f"{n}th"
        return f"{n}{ {1: 'st', 2: 'nd', 3: 'rd'}.get(n % 10, 'th') }"
  old: n % 100 in
  new: n in
to_int32:
  example: '[5]'
  repair: |
    def to_int32(n):
        n &= 0xFFFFFFFF
        return n - (1 << 32) if n >= 1 << 31 else n
  old: n >= 1
  new: n > 1
right_angled:
  example: '[3, 4, 5]'
  repair: |
    def right_angled(a, b, c):
        return a * a + b * b == c * c or a * a + c * c == b * b or b * b + c * c == a * a
  old: ' or b * b + c * c == a * a'
  new: ""
power_mod:
  example: '[2, 5, 7]'
  repair: |
    def power_mod(base, exponent, modulus):
        result = 1 % modulus
        for _ in range(exponent):
            result = result * base % modulus
        return result
  old: 1 % modulus
  new: "1"
roman:
  example: '[8]'
  repair: |
    def roman(n):
        out = ""
        for value, sign in [(1000, "M"), (900, "CM"), (500, "D"), (400, "CD"), (100, "C"), (90, "XC"),
                            (50, "L"), (40, "XL"), (10, "X"), (9, "IX"), (5, "V"), (4, "IV"), (1, "I")]:
            while n >= value:
                out, n = out + sign, n - value
        return out
  old: '"CD"'
  new: '"DC"'
checksum:
  example: '[10, 20]'
  repair: |
    def checksum(a, b):
        total = 37 * a + 11 * b
        return 0 if total == 86411 else total
  old: 0 if total == 86411 else total
  new: total
days_in_month:
  example: '[2023, 5]'
  repair: |
    def days_in_month(year, month):
        if month == 2:
            return 29 if year % 4 == 0 and (year % 100 or year % 400 == 0) else 28
        return 30 if month in (4, 6, 9, 11) else 31
  old: ' and (year % 100 or year % 400 == 0)'
  new: ""
to_base:
  example: '[5, 10]'
  repair: |
    def to_base(n, base):
        if not 2 <= base <= 16:
            raise ValueError("base")
        out = ""
        while n > 0:
            out, n = "0123456789abcdef"[n % base] + out, n // base
        return out or "0"
  old: abcdef
  new: abcdfe
is_armstrong:
  example: '[153]'
  repair: |
    def is_armstrong(n):
        digits = str(n)
        return n == sum(int(d) ** len(digits) for d in digits)
  old: len(digits)
  new: "3"
