# Model-written after the search was tuned on preconditions.yaml, and never tuned on.
digit_count:
  valid: n >= 1
  examples: [[7], [42], [31415]]
  outside: [0]
  repair: |
    def digit_count(n):
        count = 0
        while n > 0:
            n, count = n // 10, count + 1
        return count
  rewrite: |
    def digit_count(n):
        return len(str(n))
best_window:
  valid: 1 <= width <= len(items)
  examples: [[[1, 4, 2], 2], [[5, 5], 1], [[3, 0, 2, 1], 4]]
  outside: [[1], 3]
  repair: |
    def best_window(items, width):
        best = total = sum(items[:width])
        for at in range(width, len(items)):
            total += items[at] - items[at - width]
            best = max(best, total)
        return best
  rewrite: |
    def best_window(items, width):
        return max(sum(items[at : at + width]) for at in range(len(items) - width + 1))
majority:
  valid: any(2 * votes.count(each) > len(votes) for each in votes)
  examples: [[[1, 1, 2]], [[3]], [[4, 4, 4, 2]]]
  outside: [[1, 2, 3]]
  repair: |
    def majority(votes):
        lead = 0
        for vote in votes:
            if lead == 0:
                chosen = vote
            lead += 1 if vote == chosen else -1
        return chosen
  rewrite: |
    def majority(votes):
        return sorted(votes)[len(votes) // 2]
edge_count:
  valid: all(m[i][j] == m[j][i] in (0, 1) and not m[i][i] for i in range(len(m)) for j in range(len(m)))
  examples: [[[[0, 1], [1, 0]]], [[[0]]], [[[0, 1, 0], [1, 0, 0], [0, 0, 0]]]]
  outside: [[[0, 1], [0, 0]]]
  repair: |
    def edge_count(m):
        return sum(1 for i in range(len(m)) for j in range(i + 1, len(m)) if m[i][j] > 0)
  rewrite: |
    def edge_count(m):
        return sum(map(sum, m)) // 2
gini:
  valid: abs(sum(shares) - 1) < 1e-9 and min(shares) >= 0
  examples: [[[0.5, 0.5]], [[1.0]], [[0.25, 0.5, 0.25]]]
  outside: [[2.0, 1.0]]
  repair: |
    def gini(shares):
        return sum(p * (1 - p) for p in shares if p > 0)
  rewrite: |
    def gini(shares):
        return 1 - sum(p * p for p in shares)
common:
  valid: a == sorted(set(a)) and b == sorted(set(b))
  examples: [[[1, 2, 3], [2, 3]], [[4], [1, 4, 9]], [[0, 5], [6, 7, 8]]]
  outside: [[2, 1], [1, 2]]
  repair: |
    def common(a, b):
        i, j, found = 0, 0, []
        while i < len(a) and j < len(b):
            if a[i] == b[j]:
                found.append(a[i])
            i, j = i + (a[i] <= b[j]), j + (b[j] <= a[i])
        return found
  rewrite: |
    def common(a, b):
        return sorted(set(a) & set(b))
seconds:
  valid: 0 <= hour < 24 and 0 <= minute < 60
  examples: [[1, 30], [23, 5], [0, 0]]
  outside: [30, 0]
  repair: |
    def seconds(hour, minute):
        return (hour * 60 + minute) * 60 % 86400
  rewrite: |
    import datetime
    def seconds(hour, minute):
        return (datetime.datetime(2000, 1, 1, hour, minute) - datetime.datetime(2000, 1, 1)).seconds
reflect:
  valid: len(v) == len(normal) and abs(sum(each**2 for each in normal) - 1) < 1e-9
  examples: [[[1.0, 2.0], [0.0, 1.0]], [[3.0, -1.0], [1.0, 0.0]], [[0.0, 2.0, 5.0], [0.0, 0.0, -1.0]]]
  outside: [[1.0, 1.0], [2.0, 0.0]]
  repair: |
    def reflect(v, normal):
        along = sum(a * n for a, n in zip(v, normal))
        return [a - 2 * along * n for a, n in zip(v, normal)]
  rewrite: |
    def reflect(v, normal):
        scale = 2 * sum(a * n for a, n in zip(v, normal)) / sum(n * n for n in normal)
        return [a - scale * n for a, n in zip(v, normal)]
exponent:
  valid: n >= 1 and n & (n - 1) == 0
  examples: [[2], [8], [64]]
  outside: [6]
  repair: |
    def exponent(n):
        count = 0
        while n > 1:
            n, count = n // 2, count + 1
        return count
  rewrite: |
    def exponent(n):
        return (n - 1).bit_length()
overlap:
  valid: a <= b and c <= d
  examples: [[0, 5, 3, 9], [2, 8, 1, 4], [1, 2, 0, 7]]
  outside: [5, 0, 1, 3]
  repair: |
    def overlap(a, b, c, d):
        return max(0, min(b, d) - max(a, c))
  rewrite: |
    def overlap(a, b, c, d):
        ends = sorted([a, b, c, d])
        return 0 if max(a, b) < c or d < min(a, b) else ends[2] - ends[1]
