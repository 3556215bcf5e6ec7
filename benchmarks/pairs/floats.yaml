# Floats, most of them on an edge. Model-written; see ../authoring.py for the fields.
clamp_unit:
  example: '[0.5]'
  repair: |
    def clamp_unit(x):
        return "high" if x >= 0.875 else "ok"
  old: '>='
  new: '>'
wrap_angle:
  example: '[30.0]'
  repair: |
    def wrap_angle(angle):
        return (angle + 180) % 360 - 180
  old: (angle + 180) % 360 - 180
  new: 180 - (180 - angle) % 360
round_half_up:
  example: '[1.2]'
  repair: |
    import math

    def round_half_up(x):
        return math.floor(x + 0.5)
  old: math.floor(x + 0.5)
  new: round(x)
in_circle:
  example: '[0.3, 0.2, 2.5]'
  repair: |
    def in_circle(x, y, radius):
        return x * x + y * y <= radius * radius
  old: <=
  new: <
bmi_class:
  example: '[70.0, 1.8]'
  repair: |
    def bmi_class(mass, height):
        bmi = mass / height**2
        return "under" if bmi < 18.5 else "normal" if bmi < 25 else "over"
  old: bmi < 25
  new: bmi <= 25
close_enough:
  example: '[1.0, 2.0]'
  repair: |
    def close_enough(a, b):
        return abs(a - b) <= 1e-9 * max(abs(a), abs(b))
  old: 1e-9 * max(abs(a), abs(b))
  new: "1e-9"
root_count:
  example: '[1.0, 5.0, 2.0]'
  repair: |
    def root_count(a, b, c):
        d = b * b - 4 * a * c
        return 2 if d > 0 else 1 if d == 0 else 0
  old: 1 if d == 0 else 0
  new: "0"
safe_acos:
  example: '[0.5]'
  repair: |
    import math

    def safe_acos(x):
        return math.acos(max(-1.0, min(1.0, x)))
  old: max(-1.0, min(1.0, x))
  new: min(1.0, x)
total:
  example: '[[1.5, 2.25]]'
  repair: |
    import math

    def total(values):
        return math.fsum(values)
  old: math.fsum(values)
  new: 'float(__import__("functools").reduce(lambda a, b: a + b, values, 0))'
tax:
  example: '[12000.0]'
  repair: |
    def tax(income):
        if income <= 12570:
            return 0.0
        if income <= 50270:
            return (income - 12570) * 0.2
        return 7540 + (income - 50270) * 0.4
  old: "7540"
  new: "7450"
dead_band:
  example: '[3.0, 1.0]'
  repair: |
    def dead_band(reading, target):
        return 0.0 if abs(reading - target) < 0.001 else reading - target
  old: "0.001"
  new: "0.0001"
largest:
  example: '[[1.0, 4.0]]'
  repair: |
    import math

    def largest(values):
        return max((v for v in values if not math.isnan(v)), default=None)
  old: ' if not math.isnan(v)'
  new: ""
any_close:
  example: '[[1.0, 2.0, 3.9], 0.3]'
  repair: |
    def any_close(numbers, gap):
        return any(abs(a - b) < gap for i, a in enumerate(numbers) for b in numbers[:i])
  old: < gap
  new: <= gap
