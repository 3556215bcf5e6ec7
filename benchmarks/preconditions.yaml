# Model-written functions with preconditions. See preconditions.py for the fields.
insertion_point:
  valid: items == sorted(items)
  examples: [[[1, 3, 5, 9], 4], [[2, 2, 7], 8], [[0, 4, 6, 10, 11], 1]]
  outside: [[9, 1, 2], 5]
  repair: |
    def insertion_point(items, wanted):
        low, high = 0, len(items)
        while low < high:
            middle = (low + high) // 2
            if items[middle] < wanted:
                low = middle + 1
            else:
                high = middle
        return low
  rewrite: |
    def insertion_point(items, wanted):
        return sum(each < wanted for each in items)
interpolate:
  valid: len(xs) == len(ys) > 1 and xs == sorted(set(xs)) and xs[0] <= x <= xs[-1]
  examples:
    - [[0.0, 1.0, 2.0], [5.0, 3.0, 4.0], 0.5]
    - [[1.0, 4.0], [2.0, 8.0], 2.0]
    - [[0.0, 2.0, 5.0, 9.0], [1.0, 0.0, 6.0, 2.0], 1.0]
  outside: [[0.0, 1.0], [0.0, 1.0], 3.0]
  repair: |
    def interpolate(xs, ys, x):
        at = 1
        while at < len(xs) - 1 and xs[at] < x:
            at += 1
        share = (x - xs[at - 1]) / (xs[at] - xs[at - 1])
        return ys[at - 1] + share * (ys[at] - ys[at - 1])
  rewrite: |
    def interpolate(xs, ys, x):
        for a, b, p, q in zip(xs, xs[1:], ys, ys[1:]):
            if a <= x <= b:
                return (p * (b - x) + q * (x - a)) / (b - a)
        raise ValueError("outside the table")
largest_eigenvalue:
  valid: len(m) == 2 and m[0][1] == m[1][0]
  examples: [[[[2.0, 1.0], [1.0, 2.0]]], [[[3.0, 0.0], [0.0, 1.0]]], [[[0.0, -1.0], [-1.0, 0.0]]]]
  outside: [[[1.0, 4.0], [1.0, 1.0]]]
  repair: |
    import math
    def largest_eigenvalue(m):
        mean, half = (m[0][0] + m[1][1]) / 2, (m[0][0] - m[1][1]) / 2
        return mean + math.sqrt(half**2 + m[0][1] ** 2)
  rewrite: |
    import math
    def largest_eigenvalue(m):
        (a, b), (c, d) = m
        return (a + d + math.sqrt((a - d) ** 2 + 4 * b * c)) / 2
rotate:
  valid: len(q) == 4 and abs(sum(each**2 for each in q) - 1) < 1e-9
  examples:
    - [[1.0, 0.0, 0.0, 0.0], [1.0, 2.0, 3.0]]
    - [[0.6, 0.8, 0.0, 0.0], [0.0, 1.0, 0.0]]
    - [[0.0, 0.0, 0.0, 1.0], [2.0, 0.0, -1.0]]
  outside: [[2.0, 1.0, 0.0, 0.0], [0.0, 1.0, 0.0]]
  repair: |
    def rotate(q, v):
        w, x, y, z = q
        tx = 2 * (y * v[2] - z * v[1])
        ty = 2 * (z * v[0] - x * v[2])
        tz = 2 * (x * v[1] - y * v[0])
        return [
            v[0] + w * tx + y * tz - z * ty,
            v[1] + w * ty + z * tx - x * tz,
            v[2] + w * tz + x * ty - y * tx,
        ]
  rewrite: |
    def times(p, q):
        a, b, c, d = p
        e, f, g, h = q
        return [a*e - b*f - c*g - d*h, a*f + b*e + c*h - d*g, a*g - b*h + c*e + d*f, a*h + b*g - c*f + d*e]
    def rotate(q, v):
        return times(times(q, [0.0, *v]), [q[0], -q[1], -q[2], -q[3]])[1:]
variance:
  valid: len(values) == len(chances) and abs(sum(chances) - 1) < 1e-9 and min(chances) >= 0
  examples:
    - [[1.0, -1.0], [0.5, 0.5]]
    - [[4.0], [1.0]]
    - [[2.0, 0.0, -2.0], [0.25, 0.5, 0.25]]
  outside: [[1.0, 3.0], [1.0, 1.0]]
  repair: |
    def variance(values, chances):
        mean = sum(v * p for v, p in zip(values, chances))
        return sum(p * (v - mean) ** 2 for v, p in zip(values, chances))
  rewrite: |
    def variance(values, chances):
        pairs = list(zip(values, chances))
        return sum(p * q * (v - w) ** 2 for v, p in pairs for w, q in pairs) / 2
determinant:
  valid: |
    all(m[i][j] == m[j][i] for i in range(len(m)) for j in range(len(m)))
    and (not m or min(np.linalg.eigvalsh(m)) > 0)
  examples:
    - [[[4.0, 2.0], [2.0, 3.0]]]
    - [[[9.0]]]
    - [[[2.0, 0.0, 0.0], [0.0, 5.0, -1.0], [0.0, -1.0, 1.0]]]
  outside: [[[1.0, 2.0], [2.0, 1.0]]]
  repair: |
    def determinant(m):
        rows, result = [list(row) for row in m], 1.0
        for at in range(len(rows)):
            result *= rows[at][at]
            for below in range(at + 1, len(rows)):
                factor = rows[below][at] / rows[at][at]
                for column in range(at, len(rows)):
                    rows[below][column] -= factor * rows[at][column]
        return result
  rewrite: |
    import math
    def determinant(m):
        low = [[0.0] * len(m) for _ in m]
        for i in range(len(m)):
            for j in range(i + 1):
                rest = m[i][j] - sum(low[i][k] * low[j][k] for k in range(j))
                low[i][j] = math.sqrt(rest) if i == j else rest / low[j][j]
        return math.prod(low[i][i] ** 2 for i in range(len(m)))
mahalanobis:
  valid: |
    len(x) == len(cov)
    and all(cov[i][j] > 0 if i == j else cov[i][j] == 0 for i in range(len(x)) for j in range(len(x)))
  examples:
    - [[1.0, 0.0], [[1.0, 0.0], [0.0, 4.0]]]
    - [[0.0, -1.0, 1.0], [[2.0, 0.0, 0.0], [0.0, 1.0, 0.0], [0.0, 0.0, 1.0]]]
    - [[0.0, 0.0], [[3.0, 0.0], [0.0, 0.5]]]
  outside: [[1.0, 1.0], [[2.0, 1.0], [1.0, 2.0]]]
  repair: |
    def mahalanobis(x, cov):
        total = 0.0
        for at in range(len(x)):
            total += x[at] ** 2 / cov[at][at]
        return total**0.5
  rewrite: |
    import math
    def mahalanobis(x, cov):
        return math.hypot(*(each / math.sqrt(sum(row)) for each, row in zip(x, cov, strict=True)))
clamp:
  valid: low <= high
  examples: [[5, 0, 10], [-3, -1, 4], [2, 1, 7]]
  outside: [5, 9, 1]
  repair: |
    def clamp(x, low, high):
        if x < low:
            return low
        if x > high:
            return high
        return x
  rewrite: |
    def clamp(x, low, high):
        return sorted([low, x, high])[1]
choose:
  valid: 0 <= k <= n
  examples: [[5, 1], [4, 4], [7, 6]]
  outside: [2, 5]
  repair: |
    def choose(n, k):
        if k > n - k:
            k = n - k
        result = 1
        for step in range(k):
            result = result * (n - step) // (step + 1)
        return result
  rewrite: |
    from math import factorial
    def choose(n, k):
        return factorial(n) // factorial(k) // factorial(n - k)
kth_smallest:
  valid: 0 <= k < len(items)
  examples: [[[3, 1, 2], 0], [[9, 4], 1], [[5, 8, 6, 1], 0]]
  outside: [[3, 1], 4]
  repair: |
    def kth_smallest(items, k):
        rest = list(items)
        while k > 0 and len(rest) > 1:
            rest.remove(min(rest))
            k -= 1
        return min(rest)
  rewrite: |
    def kth_smallest(items, k):
        return sorted(items)[k]
ranks:
  valid: len(set(scores)) == len(scores)
  examples: [[[30, 10, 20]], [[1, 5]], [[7, 2, 9, 4]]]
  outside: [[4, 4]]
  repair: |
    def ranks(scores):
        return [1 + sum(1 for j, other in enumerate(scores) if j != i and other > score)
                for i, score in enumerate(scores)]
  rewrite: |
    def ranks(scores):
        place = {score: at for at, score in enumerate(sorted(scores, reverse=True), 1)}
        return [place[score] for score in scores]
is_even:
  valid: sorted(order) == list(range(len(order)))
  examples: [[[0, 1, 2]], [[1, 0]], [[1, 0, 3, 2]]]
  outside: [[1, 1, 0]]
  repair: |
    def is_even(order):
        swaps = 0
        for i in range(len(order)):
            for j in range(i + 1, len(order)):
                if order[i] > order[j]:
                    swaps += 1
        return swaps % 2 == 0
  rewrite: |
    def is_even(order):
        left, cycles = set(range(len(order))), 0
        while left:
            at, cycles = min(left), cycles + 1
            while at in left:
                left.remove(at)
                at = order[at]
        return (len(order) - cycles) % 2 == 0
covered:
  valid: all(a <= b for a, b in spans) and all(p[1] <= q[0] for p, q in zip(spans, spans[1:]))
  examples: [[[[0, 2], [5, 6]], 10], [[[1, 4]], 9], [[[1, 2], [3, 7], [8, 9]], 12]]
  outside: [[[0, 4], [2, 6]], 9]
  repair: |
    def covered(spans, until):
        total = 0
        for start, end in spans:
            if start >= until:
                break
            total += min(end, until) - start
        return total
  rewrite: |
    def covered(spans, until):
        total, reached = 0, float("-inf")
        for start, end in sorted(spans):
            start, end = max(start, reached), min(end, until)
            total, reached = total + max(0, end - start), max(reached, end)
        return total
angle_between:
  valid: all(len(v) == 2 and abs(v[0] ** 2 + v[1] ** 2 - 1) < 1e-9 for v in (a, b))
  examples: [[[1.0, 0.0], [0.0, 1.0]], [[0.6, 0.8], [1.0, 0.0]], [[0.0, -1.0], [-1.0, 0.0]]]
  outside: [[2.0, 0.0], [1.0, 1.0]]
  repair: |
    import math
    def angle_between(a, b):
        dot = a[0] * b[0] + a[1] * b[1]
        return round(math.acos(max(-1.0, min(1.0, dot))), 5)
  rewrite: |
    import math
    def angle_between(a, b):
        return round(abs(math.atan2(a[0] * b[1] - a[1] * b[0], a[0] * b[0] + a[1] * b[1])), 5)
quantile:
  valid: items and items == sorted(items) and 0 <= share <= 1
  examples: [[[1.0, 2.0, 3.0], 0.5], [[4.0, 8.0], 0.0], [[0.0, 1.0, 5.0, 6.0, 9.0], 0.25]]
  outside: [[1.0, 2.0], 1.5]
  repair: |
    def quantile(items, share):
        place = share * (len(items) - 1)
        below = int(place)
        if below >= len(items) - 1:
            return items[-1]
        return items[below] + (place - below) * (items[below + 1] - items[below])
  rewrite: |
    def quantile(items, share):
        place = share * (len(items) - 1)
        return sum(each * max(0.0, 1 - abs(place - at)) for at, each in enumerate(sorted(items)))
days_before:
  valid: 1 <= month <= 12
  examples: [[1, false], [2, true], [7, false]]
  outside: [14, false]
  repair: |
    def days_before(month, leap):
        days = (367 * month - 362) // 12
        if month > 2:
            days -= 1 if leap else 2
        return days
  rewrite: |
    import datetime
    def days_before(month, leap):
        return datetime.date(2024 if leap else 2023, month, 1).timetuple().tm_yday - 1
depth:
  valid: all(text[:at].count("(") >= text[:at].count(")") for at in range(len(text))) and text.count("(") == text.count(")")
  examples: [["(a)"], ["((b)c)"], ["x"]]
  outside: ["(("]
  repair: |
    def depth(text):
        level = deepest = 0
        for letter in text:
            if letter == "(":
                level += 1
                deepest = max(deepest, level)
            elif letter == ")":
                level -= 1
        return deepest
  rewrite: |
    def depth(text):
        left, rounds = "".join(each for each in text if each in "()"), 0
        while "()" in left:
            left, rounds = left.replace("()", ""), rounds + 1
        return rounds
triangle_area:
  valid: min(a, b, c) >= 0 and 2 * max(a, b, c) <= a + b + c
  examples: [[3.0, 4.0, 5.0], [2.0, 2.0, 2.0], [6.0, 5.0, 5.0]]
  outside: [1.0, 1.0, 5.0]
  repair: |
    def triangle_area(a, b, c):
        half = (a + b + c) / 2
        return round(max(0.0, half * (half - a) * (half - b) * (half - c)) ** 0.5, 4)
  rewrite: |
    import math
    def triangle_area(a, b, c):
        return round(math.sqrt(4 * a * a * b * b - (a * a + b * b - c * c) ** 2) / 4, 4)
degrees:
  valid: all(0 <= a < count and 0 <= b < count and a != b for a, b in edges)
  examples: [[3, [[0, 1], [1, 2]]], [2, [[1, 0]]], [5, [[0, 4], [2, 3], [4, 1]]]]
  outside: [2, [[0, 0], [1, 5]]]
  repair: |
    def degrees(count, edges):
        found = [sum(1 for a, b in edges if a == node or b == node) for node in range(count)]
        return [min(each, 3) for each in found]
  rewrite: |
    def degrees(count, edges):
        found = [0] * count
        for edge in edges:
            for node in edge:
                found[node] += 1
        return [each if each < 3 else 3 for each in found]
stopping_distance:
  valid: braking > 0 and delay >= 0
  examples: [[10.0, 5.0, 1.0], [2.0, 1.0, 0.5], [4.0, 8.0, 1.0]]
  outside: [3.0, -2.0, 1.0]
  repair: |
    def stopping_distance(velocity, braking, delay):
        speed = abs(velocity)
        if speed < 0.1:
            return 0.0
        return speed * delay + speed**2 / (2 * braking)
  rewrite: |
    import math
    def stopping_distance(velocity, braking, delay):
        if -0.1 < velocity < 0.1:
            return 0.0
        time = math.fabs(velocity / braking)
        return math.fabs(velocity) * (delay + time / 2)
