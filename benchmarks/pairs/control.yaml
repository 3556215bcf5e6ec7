# Endless loops and recursion, changes in place, and state. Model-written; see ../authoring.py for the fields.
bit_count:
  example: '[0]'
  repair: |
    def bit_count(n):
        count = 0
        while n:
            n &= n - 1
            count += 1
        return count
  old: '&='
  new: ^=
gcd:
  example: '[7, 0]'
  repair: |
    def gcd(a, b):
        return a if b == 0 else gcd(b, a % b)
  old: gcd(b, a % b)
  new: gcd(a % b, b)
search:
  example: '[[1, 3, 5], 3]'
  repair: |
    def search(items, wanted):
        low, high = 0, len(items)
        while low < high:
            middle = (low + high) // 2
            if items[middle] == wanted:
                return middle
            if items[middle] < wanted:
                low = middle + 1
            else:
                high = middle
        return -1
  old: middle + 1
  new: middle
square_root:
  example: '[1.0, 0.01]'
  repair: |
    def square_root(x, error):
        guess = x
        while abs(x - guess * guess) > error:
            guess = (guess + x / guess) / 2
        return guess
  old: x - guess * guess
  new: x - guess
countdown:
  example: '[6]'
  repair: |
    def countdown(n):
        steps = 0
        while n > 0:
            n, steps = n - 2, steps + 1
        return steps
  old: n > 0
  new: n != 0
reachable:
  example: '[{a: [b], b: []}, a]'
  repair: |
    def reachable(graph, start):
        seen, stack = set(), [start]
        while stack:
            node = stack.pop()
            if node not in seen:
                seen.add(node)
                stack += graph[node]
        return seen
  old: node not in seen
  new: "True"
squeeze:
  example: '[a b]'
  repair: |
    def squeeze(text):
        while "  " in text:
            text = text.replace("  ", " ")
        return text
  old: text = text.replace
  new: text.replace
merge_sort:
  example: '[[]]'
  repair: |
    def merge_sort(items):
        if len(items) <= 1:
            return items
        half = len(items) // 2
        return sorted(merge_sort(items[:half]) + merge_sort(items[half:]))
  old: <= 1
  new: == 0
bubble:
  example: '[[2, 1, 3]]'
  repair: |
    def bubble(items):
        for end in range(len(items) - 1, 0, -1):
            for i in range(end):
                if items[i] > items[i + 1]:
                    items[i], items[i + 1] = items[i + 1], items[i]
  old: 0, -1
  new: 1, -1
drop_zeros:
  example: '[[1, 0, 2]]'
  repair: |
    def drop_zeros(items):
        for item in list(items):
            if item == 0:
                items.remove(item)
  old: list(items)
  new: items
second_smallest:
  example: '[[1, 2, 3]]'
  repair: |
    def second_smallest(items):
        items = sorted(items)
        return items[1]
  old: items = sorted(items)
  new: items.sort()
collect:
  example: '[1]'
  repair: |
    def collect(item, into=None):
        into = [] if into is None else into
        into.append(item)
        return into
  old: into=None
  new: into=[]
label:
  example: '[3]'
  repair: |
    def label(count, noun="file", plural=False):
        return f"{count} {noun}{'s' if plural or count != 1 else ''}"
  old: 'plural or '
  new: ""
next_order:
  example: '[[1, 2]]'
  repair: |
    def next_order(items):
        for i in range(len(items) - 2, -1, -1):
            if items[i] < items[i + 1]:
                j = max(k for k in range(i + 1, len(items)) if items[k] > items[i])
                out = list(items)
                out[i], out[j] = out[j], out[i]
                return out[: i + 1] + out[:i:-1]
        return None
  old: items[k] > items[i]
  new: items[k] >= items[i]
