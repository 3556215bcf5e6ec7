"""Small algorithms with loops and recursion, each with the arguments that it is checked on."""

EXAMPLES = {}


def checked(*examples):
    def register(function):
        EXAMPLES[function] = examples
        return function

    return register


@checked([12, 18], [7, 13], [0, 5], [270, 192])
def gcd(a, b):
    while b != 0:
        a, b = b, a % b
    return a


@checked([[1, 3, 5, 7, 9], 7], [[1, 3, 5], 4], [[], 1], [[2, 4, 6, 8], 2], [[2, 4, 6, 8], 8])
def binary_search(items, wanted):
    low, high = 0, len(items) - 1
    while low <= high:
        middle = (low + high) // 2
        if items[middle] == wanted:
            return middle
        if items[middle] < wanted:
            low = middle + 1
        else:
            high = middle - 1
    return -1


@checked([1], [6], [27])
def collatz_steps(n):
    steps = 0
    while n != 1:
        n = n // 2 if n % 2 == 0 else 3 * n + 1
        steps += 1
    return steps


@checked([0], [1], [7], [12])
def fibonacci(n):
    if n < 2:
        return n
    return fibonacci(n - 1) + fibonacci(n - 2)


@checked([2, 10, 1000], [3, 0, 7], [7, 13, 11], [5, 117, 19])
def power_mod(base, exponent, modulus):
    result = 1
    while exponent > 0:
        if exponent & 1:
            result = result * base % modulus
        base = base * base % modulus
        exponent >>= 1
    return result


@checked([1], [2], [30], [49])
def primes_to(limit):
    prime = [True] * (limit + 1)
    found = []
    for n in range(2, limit + 1):
        if prime[n]:
            found.append(n)
            for multiple in range(n * n, limit + 1, n):
                prime[multiple] = False
    return found


@checked([1], [360], [97], [49])
def factorise(n):
    factors, divisor = [], 2
    while divisor * divisor <= n:
        while n % divisor == 0:
            factors.append(divisor)
            n //= divisor
        divisor += 1
    if n > 1:
        factors.append(n)
    return factors


@checked([0], [15], [16], [10**12])
def integer_root(n):
    guess = n
    while guess * guess > n:
        guess = (guess + n // guess) // 2
    return guess


@checked([[]], [[3, 1, 2]], [[5, 4, 4, 1, 9, 0]])
def insertion_sort(items):
    items = list(items)
    for i in range(1, len(items)):
        j = i
        while j > 0 and items[j - 1] > items[j]:
            items[j - 1], items[j] = items[j], items[j - 1]
            j -= 1
    return items


@checked([[]], [[2, 1]], [[9, 3, 7, 3, 1, 8, 2]])
def merge_sort(items):
    if len(items) <= 1:
        return items
    middle = len(items) // 2
    left, right = merge_sort(items[:middle]), merge_sort(items[middle:])
    merged, i, j = [], 0, 0
    while i < len(left) and j < len(right):
        if left[i] <= right[j]:
            merged.append(left[i])
            i += 1
        else:
            merged.append(right[j])
            j += 1
    return merged + left[i:] + right[j:]


@checked([[]], [[3, 3, 1]], [[6, 2, 9, 4, 4, 7]])
def quick_sort(items):
    if not items:
        return []
    pivot, rest = items[0], items[1:]
    lower = [each for each in rest if each < pivot]
    upper = [each for each in rest if each >= pivot]
    return [*quick_sort(lower), pivot, *quick_sort(upper)]


@checked(["kitten", "sitting"], ["", "ab"], ["same", "same"], ["flaw", "lawn"])
def edit_distance(a, b):
    row = list(range(len(b) + 1))
    for i, one in enumerate(a, 1):
        below = [i]
        for j, other in enumerate(b, 1):
            below.append(min(row[j] + 1, below[j - 1] + 1, row[j - 1] + (one != other)))
        row = below
    return row[-1]


@checked(["abcde", "ace"], ["", "x"], ["banana", "atana"])
def common_subsequence(a, b):
    if not a or not b:
        return 0
    if a[0] == b[0]:
        return 1 + common_subsequence(a[1:], b[1:])
    return max(common_subsequence(a[1:], b), common_subsequence(a, b[1:]))


@checked([[[2, 3], [3, 4], [4, 5]], 5], [[], 3], [[[5, 10], [4, 40], [6, 30], [3, 50]], 10])
def knapsack(items, capacity):
    best = [0] * (capacity + 1)
    for weight, value in items:
        for room in range(capacity, weight - 1, -1):
            best[room] = max(best[room], best[room - weight] + value)
    return best[capacity]


@checked([[1, 2, 5], 5], [[2], 3], [[3, 7], 0], [[1, 5, 10], 27])
def ways_to_pay(coins, total):
    ways = [1] + [0] * total
    for coin in coins:
        for amount in range(coin, total + 1):
            ways[amount] += ways[amount - coin]
    return ways[total]


@checked([[-2, 1, -3, 4, -1, 2, 1, -5, 4]], [[-3, -1]], [[5]])
def best_run(numbers):
    best = current = numbers[0]
    for number in numbers[1:]:
        current = max(number, current + number)
        best = max(best, current)
    return best


@checked(["([]{})"], ["(]"], ["(("], [")"], [""])
def balanced(text):
    opened, partners = [], {")": "(", "]": "[", "}": "{"}
    for character in text:
        if character not in partners:
            opened.append(character)
        elif not opened or opened.pop() != partners[character]:
            return False
    return not opened


@checked([""], ["aaabcc"], ["xyz"])
def run_lengths(text):
    runs, start = [], 0
    while start < len(text):
        end = start
        while end < len(text) and text[end] == text[start]:
            end += 1
        runs.append([text[start], end - start])
        start = end
    return runs


@checked([0, 2], [10, 2], [255, 16], [100, 7])
def digits(number, base):
    found = []
    while number > 0:
        found.append(number % base)
        number //= base
    return found[::-1] or [0]


@checked([4], [9], [14], [38])
def roman(number):
    text = ""
    for value, letters in [(10, "X"), (9, "IX"), (5, "V"), (4, "IV"), (1, "I")]:
        while number >= value:
            text += letters
            number -= value
    return text


@checked([[]], [[1, [2, [3, []]], 4]], [[[[5]]]])
def flatten(nested):
    flat = []
    for item in nested:
        if isinstance(item, list):
            flat += flatten(item)
        else:
            flat.append(item)
    return flat


@checked([[]], [[1, 2]], [[1, 2, 3]])
def permutations(items):
    if len(items) < 2:
        return [items]
    return [
        [items[i], *rest]
        for i in range(len(items))
        for rest in permutations(items[:i] + items[i + 1 :])
    ]


@checked([0, "a", "b", "c"], [1, "a", "b", "c"], [3, "a", "c", "b"])
def hanoi(height, start, end, spare):
    if height == 0:
        return []
    before = hanoi(height - 1, start, spare, end)
    return [*before, [start, end], *hanoi(height - 1, spare, end, start)]


@checked([[[1, 2], [3], [3], []], 0], [[[1], [0], []], 0], [[[1], [2], [0]], 2])
def hops(graph, start):
    distance = [-1] * len(graph)
    distance[start] = 0
    queue = [start]
    while queue:
        node = queue.pop(0)
        for other in graph[node]:
            if distance[other] < 0:
                distance[other] = distance[node] + 1
                queue.append(other)
    return distance


@checked([4, [[0, 1], [1, 2], [0, 3]]], [2, [[0, 1], [1, 0]]], [3, [[2, 0]]])
def topological_order(count, edges):
    waiting = [0] * count
    for _, end in edges:
        waiting[end] += 1
    order = [node for node in range(count) if waiting[node] == 0]
    for node in order:
        for start, end in edges:
            if start == node:
                waiting[end] -= 1
                if waiting[end] == 0:
                    order.append(end)
    return order if len(order) == count else None


@checked([[[1, 3], [2, 6], [8, 10]]], [[[4, 5], [1, 4]]], [[]], [[[1, 9], [2, 3]]])
def merge_intervals(intervals):
    merged = []
    for start, end in sorted(intervals):
        if merged and start <= merged[-1][1]:
            merged[-1][1] = max(merged[-1][1], end)
        else:
            merged.append([start, end])
    return merged


@checked([0], [1], [5])
def pascal_row(n):
    row = [1]
    while len(row) <= n:
        row = [1, *(row[i] + row[i + 1] for i in range(len(row) - 1)), 1]
    return row


@checked([0], [7], [1024], [1234567])
def count_bits(n):
    count = 0
    while n:
        n &= n - 1
        count += 1
    return count


@checked([2.0], [9.0], [0.25])
def bisect_root(value):
    low, high = 0.0, max(value, 1.0)
    while high - low > 1e-9:
        middle = (low + high) / 2
        if middle * middle < value:
            low = middle
        else:
            high = middle
    return round(low, 6)


@checked([[1, 2, 4, 7, 11], 9], [[1, 2], 7], [[-3, 0, 3, 5], 0], [[1, 3, 4, 6], 10])
def pair_with_sum(numbers, total):
    left, right = 0, len(numbers) - 1
    while left < right:
        found = numbers[left] + numbers[right]
        if found == total:
            return [left, right]
        if found < total:
            left += 1
        else:
            right -= 1
    return None


@checked(["79927398713"], ["79927398710"], ["0"], ["59"])
def luhn(number):
    total = 0
    for place, digit in enumerate(reversed(number)):
        value = int(digit) * (2 if place % 2 else 1)
        total += value - 9 if value > 9 else value
    return total % 10 == 0


@checked([[[1, 2, 3], [4, 5, 6], [7, 8, 9]]], [[[1, 2]]], [[]])
def spiral(grid):
    found, top, left = [], 0, 0
    bottom, right = len(grid) - 1, len(grid[0]) - 1 if grid else -1
    while top <= bottom and left <= right:
        found += grid[top][left : right + 1]
        found += [grid[row][right] for row in range(top + 1, bottom + 1)]
        if top < bottom and left < right:
            found += [grid[bottom][col] for col in range(right - 1, left - 1, -1)]
            found += [grid[row][left] for row in range(bottom - 1, top, -1)]
        top, bottom, left, right = top + 1, bottom - 1, left + 1, right - 1
    return found


@checked([[1, 2, 3]], [[3, 2, 1]], [[1, 5, 8, 4, 7, 6, 5, 3, 1]])
def next_permutation(items):
    items, i = list(items), len(items) - 2
    while i >= 0 and items[i] >= items[i + 1]:
        i -= 1
    if i < 0:
        return None
    j = len(items) - 1
    while items[j] <= items[i]:
        j -= 1
    items[i], items[j] = items[j], items[i]
    return items[: i + 1] + items[:i:-1]


@checked(["ababcab"], ["aaaa"], [""], ["abacabab"])
def borders(text):
    table, length = [0] * len(text), 0
    for i in range(1, len(text)):
        while length > 0 and text[i] != text[length]:
            length = table[length - 1]
        if text[i] == text[length]:
            length += 1
        table[i] = length
    return table
