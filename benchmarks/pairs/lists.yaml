# Flat and nested lists, and generators. Model-written; see ../authoring.py for the fields.
first_index:
  example: '[[1, 3, 5, 7], 5]'
  repair: |
    def first_index(items, wanted):
        low, high = 0, len(items)
        while low < high:
            middle = (low + high) // 2
            if items[middle] == wanted and (middle == 0 or items[middle - 1] != wanted):
                return middle
            if wanted <= items[middle]:
                high = middle
            else:
                low = middle + 1
        return -1
  old: ' and (middle == 0 or items[middle - 1] != wanted)'
  new: ""
best_run:
  example: '[[1, 2, 3]]'
  repair: |
    def best_run(numbers):
        best = here = numbers[0]
        for n in numbers[1:]:
            here = max(n, here + n)
            best = max(best, here)
        return best
  old: max(n, here + n)
  new: here + n
quick_sort:
  example: '[[3, 1, 2]]'
  repair: |
    def quick_sort(items):
        if not items:
            return []
        pivot, *rest = items
        return quick_sort([x for x in rest if x < pivot]) + [pivot] + quick_sort([x for x in rest if x >= pivot])
  old: '>='
  new: '>'
median:
  example: '[[5, 1, 3]]'
  repair: |
    def median(numbers):
        s = sorted(numbers)
        return (s[len(s) // 2] + s[(len(s) - 1) // 2]) / 2
  old: (len(s) - 1) // 2
  new: len(s) // 2
flatten:
  example: '[[1, [2, 3]]]'
  repair: |
    def flatten(items):
        for item in items:
            if isinstance(item, list):
                yield from flatten(item)
            else:
                yield item
  old: yield from flatten(item)
  new: yield from item
chunks:
  example: '[[1, 2, 3, 4], 2]'
  repair: |
    def chunks(items, size):
        for start in range(0, len(items), size):
            yield items[start : start + size]
  old: len(items),
  new: len(items) - size + 1,
transpose:
  example: '[[[1, 2], [3, 4]]]'
  repair: |
    def transpose(rows):
        return [[row[c] for row in rows] for c in range(len(rows[0]))]
  old: len(rows[0])
  new: len(rows)
merge_spans:
  example: '[[[1, 3], [5, 8]]]'
  repair: |
    def merge_spans(spans):
        merged = []
        for start, end in sorted(spans):
            if merged and start <= merged[-1][1]:
                merged[-1][1] = max(merged[-1][1], end)
            else:
                merged.append([start, end])
        return merged
  old: max(merged[-1][1], end)
  new: end
longest_rise:
  example: '[[1, 2, 3]]'
  repair: |
    from bisect import bisect_left, bisect_right

    def longest_rise(numbers):
        tails = []
        for n in numbers:
            at = bisect_left(tails, n)
            tails[at : at + 1] = [n]
        return len(tails)
  old: at = bisect_left
  new: at = bisect_right
rotate:
  example: '[[1, 2, 3], 1]'
  repair: |
    def rotate(items, by):
        by = by % len(items) if items else 0
        return items[by:] + items[:by]
  old: by % len(items) if items else 0
  new: by
islands:
  example: '[[[1, 0], [0, 0]]]'
  repair: |
    def islands(grid):
        land = {(r, c) for r, row in enumerate(grid) for c, cell in enumerate(row) if cell}
        count = 0
        while land:
            count += 1
            stack = [min(land)]
            while stack:
                r, c = stack.pop()
                if (r, c) in land:
                    land.remove((r, c))
                    stack += [(r + 1, c), (r, c + 1), (r, c - 1), (r - 1, c)]
        return count
  old: ', (r - 1, c)'
  new: ""
evaluate:
  example: '[[3, 4, "+"]]'
  repair: |
    def evaluate(tokens):
        stack = []
        for token in tokens:
            if isinstance(token, str):
                b, a = stack.pop(), stack.pop()
                stack.append({"+": a + b, "-": a - b, "*": a * b}[token])
            else:
                stack.append(token)
        return stack.pop()
  old: b, a =
  new: a, b =
winner:
  example: '[[[x, o, ""], ["", x, o], ["", "", ""]]]'
  repair: |
    def winner(board):
        lines = [*board, *zip(*board), [board[i][i] for i in range(3)], [board[i][2 - i] for i in range(3)]]
        return next((line[0] for line in lines if line[0] and len(set(line)) == 1), None)
  old: ', [board[i][2 - i] for i in range(3)]'
  new: ""
summarise:
  example: '[[1, 2, 3]]'
  repair: |
    def summarise(items):
        return items if len(items) <= 25 else items[:24] + ["..."]
  old: <= 25
  new: < 25
dot:
  example: '[[1, 2, 3], [4, 5, 6]]'
  repair: |
    def dot(a, b):
        return sum(a[i] * b[i] for i in range(len(a)))
  old: range(len(a))
  new: range(min(len(a), 4))
