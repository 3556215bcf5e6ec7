# Model-written tasks. See examiner.py for the fields. The first, third, fifth… were used for tuning.
second_largest:
  statement: The second largest distinct number, or None.
  example: [[4, 9, 2, 7]]
  draw: "[ints(0, 8, -6, 9)]"
  repair: |
    def second_largest(numbers):
        distinct = sorted(set(numbers))
        return distinct[-2] if len(distinct) > 1 else None
  solutions:
    - |
      def second_largest(numbers):
          first = second = None
          for n in numbers:
              if first is None or n > first:
                  first, second = n, first
              elif n < first and (second is None or n > second):
                  second = n
          return second
    - |
      def second_largest(numbers):
          if len(numbers) < 2:
              return None
          top = max(numbers)
          rest = [n for n in numbers if n != top]
          return max(rest) if rest else None
max_subarray:
  statement: The largest sum of a stretch of one or more numbers.
  example: [[2, -5, 3, 4, -1]]
  draw: "[ints(1, 8, -9, 9)]"
  repair: |
    def max_subarray(numbers):
        best = here = numbers[0]
        for n in numbers[1:]:
            here = max(n, here + n)
            best = max(best, here)
        return best
  solutions:
    - |
      def max_subarray(numbers):
          size = len(numbers)
          return max(sum(numbers[i:j]) for i in range(size) for j in range(i + 1, size + 1))
    - |
      def max_subarray(numbers):
          total, lowest, best = 0, 0, None
          for n in numbers:
              total += n
              if best is None or total - lowest > best:
                  best = total - lowest
              if total < lowest:
                  lowest = total
          return best
insert_position:
  statement: The first place at which x can go into a sorted list.
  example: [[1, 3, 5, 8], 4]
  draw: "[sorted(ints(0, 8, -5, 9)), whole(-7, 11)]"
  repair: |
    def insert_position(items, x):
        low, high = 0, len(items)
        while low < high:
            middle = (low + high) // 2
            if items[middle] < x:
                low = middle + 1
            else:
                high = middle
        return low
  solutions:
    - |
      def insert_position(items, x):
          for at, item in enumerate(items):
              if x <= item:
                  return at
          return len(items)
    - |
      def insert_position(items, x):
          if not items or x <= items[0]:
              return 0
          if x > items[-1]:
              return len(items)
          for i in range(len(items) - 1):
              if items[i] < x <= items[i + 1]:
                  return i + 1
    - |
      def insert_position(items, x):
          at = len(items)
          while at > 0 and items[at - 1] >= x:
              at -= 1
          return at
merge_sorted:
  statement: Merge two sorted lists into one.
  example: [[1, 4, 6], [2, 3, 9]]
  draw: "[sorted(ints(0, 6, -4, 9)), sorted(ints(0, 6, -4, 9))]"
  repair: |
    def merge_sorted(left, right):
        merged, i, j = [], 0, 0
        while i < len(left) and j < len(right):
            if left[i] <= right[j]:
                merged.append(left[i])
                i += 1
            else:
                merged.append(right[j])
                j += 1
        return merged + left[i:] + right[j:]
  solutions:
    - |
      def merge_sorted(left, right):
          if not left or not right:
              return left + right
          if left[-1] > right[-1]:
              return merge_sorted(left[:-1], right) + [left[-1]]
          return merge_sorted(left, right[:-1]) + [right[-1]]
    - |
      def merge_sorted(left, right):
          out = list(left)
          for item in right:
              at = 0
              while at < len(out) and out[at] < item:
                  at += 1
              out.insert(at, item)
          return out
unique_in_order:
  statement: Keep the first occurrence of each item.
  example: [[3, 1, 3, 2]]
  draw: "[ints(0, 9, -2, 5)]"
  repair: |
    def unique_in_order(items):
        return list(dict.fromkeys(items))
  solutions:
    - |
      def unique_in_order(items):
          return [x for at, x in enumerate(items) if x not in items[:at]]
    - |
      def unique_in_order(items):
          out = list(items)
          at = len(out) - 1
          while at > 0:
              if out.index(out[at]) < at:
                  del out[at]
              at -= 1
          return out
    - |
      def unique_in_order(items):
          if len(items) <= 1:
              return list(items)
          return [items[0]] + unique_in_order([x for x in items[1:] if x != items[0]])
rotate_right:
  statement: Move each item some steps to the right, around the end.
  example: [[1, 2, 3, 4, 5], 2]
  draw: "[ints(0, 7, -5, 9), whole(0, 12)]"
  repair: |
    def rotate_right(items, steps):
        if not items:
            return []
        cut = len(items) - steps % len(items)
        return items[cut:] + items[:cut]
  solutions:
    - |
      def rotate_right(items, steps):
          size = len(items)
          return [items[(at - steps) % size] for at in range(size)]
    - |
      def rotate_right(items, steps):
          out = list(items)
          while steps > 0 and len(out) > 1:
              out.insert(0, out.pop())
              steps -= 1
          return out
is_ascending:
  statement: Whether no number is smaller than the one before it.
  example: [[1, 2, 5, 7]]
  draw: "[one(ints(0, 6, -4, 6), sorted(ints(0, 6, -4, 6)))]"
  repair: |
    def is_ascending(numbers):
        return all(a <= b for a, b in zip(numbers, numbers[1:]))
  solutions:
    - |
      def is_ascending(numbers):
          for i in range(1, len(numbers)):
              if numbers[i] < numbers[i - 1]:
                  return False
          return True
    - |
      def is_ascending(numbers):
          if len(numbers) < 2:
              return True
          return numbers[0] == min(numbers) and is_ascending(numbers[1:])
longest_run:
  statement: The length of the longest stretch of equal items.
  example: [[5, 2, 2, 2, 7]]
  draw: "[ints(0, 9, -1, 2)]"
  repair: |
    from itertools import groupby
    def longest_run(items):
        return max((len(list(run)) for _, run in groupby(items)), default=0)
  solutions:
    - |
      def longest_run(items):
          best = run = 0
          for at in range(len(items)):
              if at > 0 and items[at] == items[at - 1]:
                  run += 1
              else:
                  run = 1
              best = max(best, run)
          return best
    - |
      def longest_run(items):
          best, start = 0, 0
          while start < len(items):
              end = start + 1
              while end < len(items) and items[end] == items[start]:
                  end += 1
              if end - start > best:
                  best = end - start
              start = end
          return best
top_k:
  statement: The k largest numbers, the largest first.
  example: [[5, 1, 8, 3], 2]
  draw: "[ints(0, 8, -5, 9), whole(0, 9)]"
  repair: |
    def top_k(numbers, k):
        return sorted(numbers, reverse=True)[:k]
  solutions:
    - |
      def top_k(numbers, k):
          left, out = list(numbers), []
          while left and len(out) < k:
              best = left[0]
              for n in left[1:]:
                  if n > best:
                      best = n
              left.remove(best)
              out.append(best)
          return out
    - |
      def top_k(numbers, k):
          kept = []
          for n in numbers:
              at = 0
              while at < len(kept) and kept[at] >= n:
                  at += 1
              kept.insert(at, n)
              if len(kept) > k:
                  kept.pop()
          return kept
has_pair_sum:
  statement: Whether two items at different places add up to the target.
  example: [[2, 7, 11, 4], 9]
  draw: "[ints(0, 7, -4, 9), whole(-5, 14)]"
  repair: |
    def has_pair_sum(numbers, target):
        seen = set()
        for n in numbers:
            if target - n in seen:
                return True
            seen.add(n)
        return False
  solutions:
    - |
      def has_pair_sum(numbers, target):
          for i in range(len(numbers)):
              for j in range(i + 1, len(numbers)):
                  if numbers[i] + numbers[j] == target:
                      return True
          return False
    - |
      def has_pair_sum(numbers, target):
          ordered = sorted(numbers)
          low, high = 0, len(ordered) - 1
          while low < high:
              total = ordered[low] + ordered[high]
              if total == target:
                  return True
              if total < target:
                  low += 1
              else:
                  high -= 1
          return False
kth_smallest:
  statement: The kth smallest number, counting from 1.
  example: [[7, 2, 9, 4], 2]
  draw: "[(xs := ints(1, 8, -5, 9)), whole(1, len(xs))]"
  repair: |
    def kth_smallest(numbers, k):
        return sorted(numbers)[k - 1]
  solutions:
    - |
      def kth_smallest(numbers, k):
          pivot = numbers[0]
          below = [n for n in numbers if n < pivot]
          above = [n for n in numbers if n > pivot]
          if k <= len(below):
              return kth_smallest(below, k)
          if k > len(numbers) - len(above):
              return kth_smallest(above, k - len(numbers) + len(above))
          return pivot
    - |
      def kth_smallest(numbers, k):
          return min(n for n in numbers if sum(1 for m in numbers if m <= n) >= k)
window_sums:
  statement: The sum of each stretch of the given positive width.
  example: [[4, 1, 3, 6, 2], 3]
  draw: "[ints(0, 8, -5, 9), whole(1, 6)]"
  repair: |
    def window_sums(numbers, width):
        if width < 1:
            raise ValueError("the width must be positive")
        return [sum(numbers[at : at + width]) for at in range(len(numbers) - width + 1)]
  solutions:
    - |
      def window_sums(numbers, width):
          if width <= 0:
              raise ValueError("width")
          out, total = [], 0
          for at, n in enumerate(numbers):
              total += n
              if at >= width:
                  total -= numbers[at - width]
              if at >= width - 1:
                  out.append(total)
          return out
    - |
      def window_sums(numbers, width):
          if not width > 0:
              raise ValueError("width")
          prefix = [0]
          for n in numbers:
              prefix.append(prefix[-1] + n)
          return [b - a for a, b in zip(prefix, prefix[width:])]
merge_intervals:
  statement: Join the intervals that overlap or touch.
  example: [[[5, 8], [1, 3], [2, 4]]]
  draw: "[[sorted(ints(2, 2, 0, 12)) for _ in range(whole(0, 5))]]"
  repair: |
    def merge_intervals(spans):
        out = []
        for start, end in sorted(spans):
            if out and start <= out[-1][1]:
                out[-1][1] = max(out[-1][1], end)
            else:
                out.append([start, end])
        return out
  solutions:
    - |
      def merge_intervals(spans):
          events = sorted([(s[0], 0) for s in spans] + [(s[1], 1) for s in spans])
          out, depth = [], 0
          for place, closing in events:
              if closing:
                  depth -= 1
                  if depth == 0:
                      out.append([opened, place])
              else:
                  if depth == 0:
                      opened = place
                  depth += 1
          return out
    - |
      def merge_intervals(spans):
          done = []
          for low, high in spans:
              apart = []
              for a, b in done:
                  if b < low or a > high:
                      apart.append([a, b])
                  else:
                      low, high = min(a, low), max(b, high)
              done = apart + [[low, high]]
          return sorted(done)
transpose:
  statement: Turn the rows of a table into columns.
  example: [[[1, 2, 3], [4, 5, 6]]]
  draw: "(lambda w: [[ints(w, w, -5, 9) for _ in range(whole(0, 4))]])(whole(1, 4))"
  repair: |
    def transpose(rows):
        return [list(column) for column in zip(*rows)]
  solutions:
    - |
      def transpose(rows):
          if len(rows) == 0:
              return []
          return [[rows[r][c] for r in range(len(rows))] for c in range(len(rows[0]))]
    - |
      def transpose(rows):
          out = []
          for row in rows:
              for at, cell in enumerate(row):
                  if at >= len(out):
                      out.append([])
                  out[at].append(cell)
          return out
median:
  statement: The middle number, or the mean of the two middle ones.
  example: [[3.5, 1.0, 8.0]]
  draw: "[[n / 2 for n in ints(1, 8, -9, 18)]]"
  repair: |
    def median(values):
        ordered = sorted(values)
        half = len(ordered) // 2
        if len(ordered) % 2:
            return ordered[half]
        return (ordered[half - 1] + ordered[half]) / 2
  solutions:
    - |
      def median(values):
          left = list(values)
          while len(left) > 2:
              left.remove(min(left))
              left.remove(max(left))
          return sum(left) / len(left)
    - |
      def median(values):
          ordered, last = sorted(values), len(values) - 1
          return 0.5 * (ordered[last // 2] + ordered[(last + 1) // 2])
best_trade:
  statement: The most that buying once and selling later can gain.
  example: [[7, 1, 5, 3, 6]]
  draw: "[ints(0, 8, 0, 12)]"
  repair: |
    def best_trade(prices):
        best, cheapest = 0, float("inf")
        for price in prices:
            cheapest = min(cheapest, price)
            best = max(best, price - cheapest)
        return best
  solutions:
    - |
      def best_trade(prices):
          gains = [b - a for at, a in enumerate(prices) for b in prices[at + 1 :] if b > a]
          return max(gains) if gains else 0
    - |
      def best_trade(prices):
          best = run = 0
          for day in range(1, len(prices)):
              run += prices[day] - prices[day - 1]
              if run < 0:
                  run = 0
              if run > best:
                  best = run
          return best
is_palindrome:
  statement: Whether the letters and digits read the same backwards, whatever their case.
  example: ["Never odd or even"]
  draw: "[one(t := text('abAB1 ,', 0, 6), t + t[::-1].lower(), t + 'c' + t[::-1])]"
  repair: |
    def is_palindrome(text):
        kept = [c.lower() for c in text if c.isalnum()]
        return kept == kept[::-1]
  solutions:
    - |
      def is_palindrome(text):
          i, j = 0, len(text) - 1
          while i < j:
              if not text[i].isalnum():
                  i += 1
              elif not text[j].isalnum():
                  j -= 1
              elif text[i].lower() != text[j].lower():
                  return False
              else:
                  i += 1
                  j -= 1
          return True
    - |
      def is_palindrome(text):
          clean = "".join(filter(str.isalnum, text)).upper()
          return all(clean[at] == clean[-1 - at] for at in range(len(clean) // 2))
run_length:
  statement: Write each run as its letter and its length.
  example: ["aaabcc"]
  draw: "[one(text('abz', 0, 9), text('ab', 0, 3) + 'c' * whole(1, 12))]"
  repair: |
    from itertools import groupby
    def run_length(text):
        return "".join(f"{letter}{len(list(run))}" for letter, run in groupby(text))
  solutions:
    - |
      def run_length(text):
          if text == "":
              return ""
          out, count = "", 1
          for at in range(1, len(text)):
              if text[at] == text[at - 1]:
                  count += 1
              else:
                  out += text[at - 1] + str(count)
                  count = 1
          return out + text[-1] + str(count)
    - |
      def run_length(text):
          out = []
          while len(text) > 0:
              rest = text.lstrip(text[0])
              out.append(text[0] + str(len(text) - len(rest)))
              text = rest
          return "".join(out)
balanced:
  statement: Whether every bracket is closed in the right order.
  example: ["([]{})"]
  draw: "[one(text('()[]{}', 0, 6), ''.join(one('()', '[]', '{}', '([])', '{()}', '(', ']') for _ in range(whole(0, 3))))]"
  repair: |
    def balanced(text):
        pairs, stack = {")": "(", "]": "[", "}": "{"}, []
        for c in text:
            if c not in pairs:
                stack.append(c)
            elif not stack or stack.pop() != pairs[c]:
                return False
        return not stack
  solutions:
    - |
      def balanced(text):
          size = -1
          while size != len(text):
              size = len(text)
              text = text.replace("()", "").replace("[]", "").replace("{}", "")
          return size == 0
    - |
      def balanced(text):
          wanted = ""
          for c in text:
              at = "([{".find(c)
              if at >= 0:
                  wanted = ")]}"[at] + wanted
              elif wanted[:1] == c:
                  wanted = wanted[1:]
              else:
                  return False
          return len(wanted) == 0
longest_word:
  statement: The first of the longest words, or an empty text.
  example: ["the quick brown fox"]
  draw: "[text('abc  ', 0, 14)]"
  repair: |
    def longest_word(sentence):
        return max(sentence.split(), key=len, default="")
  solutions:
    - |
      def longest_word(sentence):
          best = word = ""
          for c in sentence + " ":
              if c != " ":
                  word += c
                  continue
              if len(word) > len(best):
                  best = word
              word = ""
          return best
    - |
      def longest_word(sentence):
          words = sentence.split(" ")
          ranked = sorted(range(len(words)), key=lambda at: (-len(words[at]), at))
          return words[ranked[0]]
caesar:
  statement: Shift each letter around the alphabet, and keep its case.
  example: ["Hello, World", 3]
  draw: "[text('abmyzABYZ ,', 0, 8), whole(0, 30)]"
  repair: |
    def caesar(text, shift):
        out = ""
        for c in text:
            if c.isalpha():
                base = ord("A") if c.isupper() else ord("a")
                c = chr(base + (ord(c) - base + shift) % 26)
            out += c
        return out
  solutions:
    - |
      import string
      def caesar(text, shift):
          low = string.ascii_lowercase
          moved = low[shift % 26 :] + low[: shift % 26]
          return text.translate(str.maketrans(low + low.upper(), moved + moved.upper()))
    - |
      def caesar(text, shift):
          codes = []
          for code in map(ord, text):
              if 65 <= code <= 90 or 97 <= code <= 122:
                  last = 90 if code <= 90 else 122
                  code += shift
                  while code > last:
                      code -= 26
              codes.append(code)
          return "".join(map(chr, codes))
common_prefix:
  statement: The longest text with which every word starts.
  example: [["flower", "flow", "flight"]]
  draw: "(lambda p: [[p + text('ab', 0, 3) for _ in range(whole(0, 4))]])(text('abc', 0, 2))"
  repair: |
    def common_prefix(words):
        prefix = ""
        for letters in zip(*words):
            if len(set(letters)) > 1:
                break
            prefix += letters[0]
        return prefix
  solutions:
    - |
      def common_prefix(words):
          if not words:
              return ""
          prefix = words[0]
          for word in words[1:]:
              while not word.startswith(prefix):
                  prefix = prefix[:-1]
          return prefix
    - |
      def common_prefix(words):
          if len(words) < 1:
              return ""
          first, last, at = min(words), max(words), 0
          while at < len(first) and first[at] == last[at]:
              at += 1
          return first[:at]
is_anagram:
  statement: Whether two words have the same letters, as often.
  example: ["listen", "silent"]
  draw: "[(t := text('abcz', 0, 5)), one(text('abcz', 0, 5), t[::-1], t[1:] + 'a', t + t[:1])]"
  repair: |
    def is_anagram(first, second):
        return sorted(first) == sorted(second)
  solutions:
    - |
      def is_anagram(first, second):
          counts = {}
          for c in first:
              counts[c] = counts.get(c, 0) + 1
          for c in second:
              counts[c] = counts.get(c, 0) - 1
          return all(n == 0 for n in counts.values())
    - |
      def is_anagram(first, second):
          if len(first) != len(second):
              return False
          for c in first:
              at = second.find(c)
              if at < 0:
                  return False
              second = second[:at] + second[at + 1 :]
          return True
edit_distance:
  statement: The fewest insertions, deletions and replacements from one word to another.
  example: ["kitten", "sitting"]
  draw: "[text('abc', 0, 5), text('abc', 0, 5)]"
  repair: |
    def edit_distance(a, b):
        row = list(range(len(b) + 1))
        for i, x in enumerate(a, 1):
            new = [i]
            for j, y in enumerate(b, 1):
                new.append(min(row[j] + 1, new[-1] + 1, row[j - 1] + (x != y)))
            row = new
        return row[-1]
  solutions:
    - |
      from functools import cache
      @cache
      def edit_distance(a, b):
          if not a or not b:
              return len(a) + len(b)
          if a[0] == b[0]:
              return edit_distance(a[1:], b[1:])
          return 1 + min(edit_distance(a[1:], b), edit_distance(a, b[1:]), edit_distance(a[1:], b[1:]))
    - |
      def edit_distance(a, b):
          front, cost = {(0, 0)}, 0
          while True:
              later = set()
              for i, j in front:
                  while i < len(a) and j < len(b) and a[i] == b[j]:
                      i, j = i + 1, j + 1
                  if i >= len(a) and j >= len(b):
                      return cost
                  later |= {(i + 1, j), (i, j + 1), (i + 1, j + 1)}
              front, cost = later, cost + 1
compare_versions:
  statement: -1, 0 or 1 as the first version is older, the same or newer. Missing parts are 0.
  example: ["1.2.10", "1.3"]
  draw: "['.'.join(str(one(0, 0, 1, 2, 10)) for _ in range(whole(1, 4))) for _ in 'ab']"
  repair: |
    from itertools import zip_longest
    def compare_versions(a, b):
        for x, y in zip_longest(a.split("."), b.split("."), fillvalue="0"):
            if int(x) != int(y):
                return -1 if int(x) < int(y) else 1
        return 0
  solutions:
    - |
      def compare_versions(a, b):
          def key(version):
              parts = [int(p) for p in version.split(".")]
              while parts and parts[-1] == 0:
                  parts.pop()
              return parts
          return (key(a) > key(b)) - (key(a) < key(b))
    - |
      def compare_versions(a, b):
          if a == "" and b == "":
              return 0
          x, _, a = a.partition(".")
          y, _, b = b.partition(".")
          gap = int(x or 0) - int(y or 0)
          if gap == 0:
              return compare_versions(a, b)
          return 1 if gap > 0 else -1
count_overlapping:
  statement: How often a pattern of one or more letters occurs, overlaps included.
  example: ["banana", "ana"]
  draw: "[text('ab', 0, 9), text('ab', 1, 3)]"
  repair: |
    def count_overlapping(text, pattern):
        return sum(text.startswith(pattern, at) for at in range(len(text)))
  solutions:
    - |
      def count_overlapping(text, pattern):
          count, at = 0, text.find(pattern)
          while at != -1:
              count += 1
              at = text.find(pattern, at + 1)
          return count
    - |
      def count_overlapping(text, pattern):
          count = 0
          for start in range(len(text) - len(pattern) + 1):
              if text[start : start + len(pattern)] == pattern:
                  count += 1
          return count
is_prime:
  statement: Whether a natural number is prime.
  example: [13]
  draw: "[whole(0, 130)]"
  repair: |
    def is_prime(n):
        if n < 2:
            return False
        d = 2
        while d * d <= n:
            if n % d == 0:
                return False
            d += 1
        return True
  solutions:
    - |
      def is_prime(n):
          return len([d for d in range(1, n + 1) if n % d == 0]) == 2
    - |
      def is_prime(n):
          if n <= 3:
              return n > 1
          if n % 2 == 0:
              return False
          return all(n % d for d in range(3, int(n**0.5) + 1, 2))
gcd:
  statement: The greatest common divisor of two natural numbers.
  example: [12, 18]
  draw: "[whole(0, 40), whole(0, 40)]"
  repair: |
    def gcd(a, b):
        while b:
            a, b = b, a % b
        return a
  solutions:
    - |
      def gcd(a, b):
          if a == 0 or b == 0:
              return a + b
          for d in range(min(a, b), 0, -1):
              if a % d == 0 and b % d == 0:
                  return d
    - |
      def gcd(a, b):
          while a > 0 and b > 0:
              if a > b:
                  a -= b
              else:
                  b -= a
          return max(a, b)
to_roman:
  statement: A number from 1 to 3999 in Roman numerals.
  example: [1987]
  draw: "[one(whole(1, 60), whole(1, 3999))]"
  repair: |
    def to_roman(n):
        out = ""
        values = [1000, 900, 500, 400, 100, 90, 50, 40, 10, 9, 5, 4, 1]
        for value, sign in zip(values, "M CM D CD C XC L XL X IX V IV I".split()):
            while n >= value:
                out += sign
                n -= value
        return out
  solutions:
    - |
      def to_roman(n):
          out = ""
          for one, five, ten in ("IVX", "XLC", "CDM", "M??"):
              n, digit = divmod(n, 10)
              if digit == 9:
                  out = one + ten + out
              elif digit == 4:
                  out = one + five + out
              else:
                  out = five * (digit // 5) + one * (digit % 5) + out
          return out
    - |
      def to_roman(n):
          text = "I" * n
          for small, count, big in zip("IVXLCD", [5, 2] * 3, "VXLCDM"):
              text = text.replace(small * count, big)
          for one, five, ten in ("CDM", "XLC", "IVX"):
              text = text.replace(five + one * 4, one + ten).replace(one * 4, one + five)
          return text
is_leap:
  statement: Whether a year of the Gregorian calendar has 366 days.
  example: [2024]
  draw: "[one(whole(1, 2500), 100 * whole(1, 25), 4 * whole(1, 600))]"
  repair: |
    def is_leap(year):
        return year % 4 == 0 and (year % 100 != 0 or year % 400 == 0)
  solutions:
    - |
      def is_leap(year):
          century, rest = divmod(year, 100)
          return (rest if rest > 0 else century) % 4 == 0
    - |
      def is_leap(year):
          def leaps(y):
              return y // 4 - y // 100 + y // 400
          return leaps(year) - leaps(year - 1) == 1
digit_sum:
  statement: The sum of a whole number's digits, without its sign.
  example: [472]
  draw: "[one(whole(-20, 20), whole(-9999, 9999))]"
  repair: |
    def digit_sum(n):
        return sum(int(c) for c in str(abs(n)))
  solutions:
    - |
      def digit_sum(n):
          if n < 0:
              n = -n
          total = 0
          while n > 0:
              total += n % 10
              n //= 10
          return total
    - |
      def digit_sum(n):
          if n < 0:
              return digit_sum(-n)
          return n if n < 10 else digit_sum(n // 10) + n % 10
integer_root:
  statement: The largest natural number whose square is at most n.
  example: [27]
  draw: "[whole(0, 150)]"
  repair: |
    def integer_root(n):
        root = 0
        while (root + 1) * (root + 1) <= n:
            root += 1
        return root
  solutions:
    - |
      def integer_root(n):
          low, high = 0, n + 1
          while high - low > 1:
              middle = (low + high) // 2
              if middle * middle <= n:
                  low = middle
              else:
                  high = middle
          return low
    - |
      def integer_root(n):
          if n < 2:
              return n
          x = n
          while x * x > n:
              x = (x + n // x) // 2
          return x
    - |
      def integer_root(n):
          odd, count = 1, 0
          while n >= odd:
              n -= odd
              odd += 2
              count += 1
          return count
fewest_coins:
  statement: The fewest coins that make the amount, or -1.
  example: [[1, 5, 2], 11]
  draw: "[ints(0, 4, 1, 9), whole(0, 20)]"
  repair: |
    def fewest_coins(coins, amount):
        best = [0] + [amount + 1] * amount
        for total in range(1, amount + 1):
            for coin in coins:
                if coin <= total:
                    best[total] = min(best[total], best[total - coin] + 1)
        return best[amount] if best[amount] <= amount else -1
  solutions:
    - |
      def fewest_coins(coins, amount):
          left, count = {amount}, 0
          while left:
              if 0 in left:
                  return count
              left = {rest - coin for rest in left for coin in coins if rest >= coin}
              count += 1
          return -1
    - |
      def fewest_coins(coins, amount):
          if amount == 0:
              return 0
          if not coins:
              return -1
          ways = []
          for used in range(amount // coins[0] + 1):
              rest = fewest_coins(coins[1:], amount - used * coins[0])
              if rest >= 0:
                  ways.append(used + rest)
          return min(ways, default=-1)
format_duration:
  statement: Seconds as m:ss, or as h:mm:ss from one hour on.
  example: [754]
  draw: "[one(whole(0, 130), whole(3500, 3700), whole(0, 40000))]"
  repair: |
    def format_duration(seconds):
        hours, rest = divmod(seconds, 3600)
        minutes, seconds = divmod(rest, 60)
        if hours:
            return f"{hours}:{minutes:02}:{seconds:02}"
        return f"{minutes}:{seconds:02}"
  solutions:
    - |
      def format_duration(seconds):
          def two(n):
              return ("0" if n < 10 else "") + str(n)
          if seconds < 3600:
              return str(seconds // 60) + ":" + two(seconds % 60)
          return str(seconds // 3600) + ":" + two(seconds // 60 % 60) + ":" + two(seconds % 60)
    - |
      def format_duration(seconds):
          parts = [seconds // 60, seconds % 60]
          if parts[0] >= 60:
              parts[:1] = divmod(parts[0], 60)
          return ":".join([str(parts[0])] + [str(p).zfill(2) for p in parts[1:]])
most_common:
  statement: The word that occurs most often, the first in the alphabet on a tie, or None.
  example: [["pear", "fig", "pear", "plum"]]
  draw: "[[one('fig', 'pear', 'plum', 'a') for _ in range(whole(0, 7))]]"
  repair: |
    def most_common(words):
        if not words:
            return None
        return min(words, key=lambda word: (-words.count(word), word))
  solutions:
    - |
      def most_common(words):
          counts = {}
          for word in words:
              counts[word] = counts.get(word, 0) + 1
          best, most = None, 0
          for word, count in counts.items():
              if count > most or (count == most and word < best):
                  best, most = word, count
          return best
    - |
      def most_common(words):
          ordered, best, most, run = sorted(words), None, 0, 0
          for at, word in enumerate(ordered):
              run = run + 1 if at > 0 and ordered[at - 1] == word else 1
              if run > most:
                  best, most = word, run
          return best
add_counts:
  statement: Add two tables of counts, and leave out what comes to 0.
  example: [{a: 2, b: 1}, {b: 3, c: 4}]
  draw: "[{k: whole(-3, 4) for k in text('abcd', 0, 4)} for _ in 'ab']"
  repair: |
    def add_counts(first, second):
        totals = {key: first.get(key, 0) + second.get(key, 0) for key in {**first, **second}}
        return {key: total for key, total in totals.items() if total != 0}
  solutions:
    - |
      def add_counts(first, second):
          out = dict(first)
          for key in second:
              if key in out:
                  out[key] += second[key]
              else:
                  out[key] = second[key]
          for key in list(out):
              if out[key] == 0:
                  del out[key]
          return out
    - |
      def add_counts(first, second):
          pairs = list(first.items()) + list(second.items())
          out = {}
          for key, _ in pairs:
              total = sum(p[1] for p in pairs if p[0] == key)
              if total > 0 or total < 0:
                  out[key] = total
          return out
flatten:
  statement: The numbers of nested lists, in order.
  example: [[1, [2, [3, 4]], 5]]
  draw: "[nested(3)]"
  repair: |
    def flatten(items):
        out = []
        for item in items:
            if isinstance(item, list):
                out.extend(flatten(item))
            else:
                out.append(item)
        return out
  solutions:
    - |
      def flatten(items):
          stack, out = items[::-1], []
          while len(stack) > 0:
              top = stack.pop()
              if type(top) is list:
                  stack += top[::-1]
              else:
                  out.append(top)
          return out
    - |
      def flatten(items):
          out, at = list(items), 0
          while at < len(out):
              if isinstance(out[at], list):
                  out[at : at + 1] = out[at]
              else:
                  at += 1
          return out
hops:
  statement: The fewest edges from the start to the goal, or -1.
  example: [{a: [b, c], b: [d], c: [], d: []}, a, d]
  draw: "(lambda ns: [{n: sorted(set(text(ns, 0, 2))) for n in ns}, one(*ns), one(*ns)])('abcde'[: whole(1, 5)])"
  repair: |
    def hops(graph, start, goal):
        queue, seen = [(start, 0)], {start}
        for node, distance in queue:
            if node == goal:
                return distance
            for other in graph[node]:
                if other not in seen:
                    seen.add(other)
                    queue.append((other, distance + 1))
        return -1
  solutions:
    - |
      def hops(graph, start, goal):
          reached = {start}
          for distance in range(len(graph)):
              if goal in reached:
                  return distance
              reached = reached | {other for node in reached for other in graph[node]}
          return -1
    - |
      def hops(graph, start, goal):
          best = {start: 0}
          for _ in graph:
              for node in list(best):
                  for other in graph[node]:
                      if other not in best or best[node] + 1 < best[other]:
                          best[other] = best[node] + 1
          return best.get(goal, -1)
order_total:
  statement: The cost of the lines, with a tenth off each line of 10 or more, rounded down.
  example: [[{price: 250, count: 2}, {price: 40, count: 12}]]
  draw: "[[{'price': whole(0, 300), 'count': whole(0, 14)} for _ in range(whole(0, 4))]]"
  repair: |
    def order_total(lines):
        total = 0
        for line in lines:
            cost = line["price"] * line["count"]
            total += cost * 9 // 10 if line["count"] >= 10 else cost
        return total
  solutions:
    - |
      def order_total(lines):
          full = sum(x["price"] * x["count"] for x in lines)
          off = sum((x["price"] * x["count"] + 9) // 10 for x in lines if x["count"] > 9)
          return full - off
    - |
      def order_total(lines):
          if len(lines) == 0:
              return 0
          percent = 100 if lines[0]["count"] < 10 else 90
          return lines[0]["price"] * lines[0]["count"] * percent // 100 + order_total(lines[1:])
overlap:
  statement: The length that two spans share.
  example: [[1, 6], [4, 9]]
  draw: "[sorted(ints(2, 2, -4, 9)), sorted(ints(2, 2, -4, 9))]"
  repair: |
    def overlap(first, second):
        (a, b), (c, d) = first, second
        return max(0, min(b, d) - max(a, c))
  solutions:
    - |
      def overlap(first, second):
          return len(set(range(first[0], first[1])) & set(range(second[0], second[1])))
    - |
      def overlap(first, second):
          if first[0] > second[0]:
              first, second = second, first
          if first[1] <= second[0]:
              return 0
          if first[1] >= second[1]:
              return second[1] - second[0]
          return first[1] - second[0]
