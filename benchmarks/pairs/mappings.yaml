# Dicts, graphs, tuples and sets. Model-written; see ../authoring.py for the fields.
has_cycle:
  example: '[{a: [b], b: [c], c: []}]'
  repair: |
    def has_cycle(graph):
        def visit(node, trail):
            if node in trail:
                return True
            trail.add(node)
            found = any(visit(other, trail) for other in graph[node])
            trail.discard(node)
            return found

        return any(visit(node, set()) for node in graph)
  old: |2
            trail.discard(node)
  new: ""
hops:
  example: '[{1: [2], 2: [3], 3: []}, 1, 3]'
  repair: |
    def hops(graph, start, goal):
        queue, seen = [(start, 0)], {start}
        while queue:
            node, count = queue.pop(0)
            if node == goal:
                return count
            for other in graph[node]:
                if other not in seen:
                    seen.add(other)
                    queue.append((other, count + 1))
        return -1
  old: pop(0)
  new: pop()
cheapest:
  example: '[{a: {b: 1}, b: {c: 2}, c: {}}, a]'
  repair: |
    def cheapest(graph, start):
        costs = {start: 0}
        for _ in graph:
            for node in list(costs):
                for other, weight in graph[node].items():
                    if other not in costs or costs[node] + weight < costs[other]:
                        costs[other] = costs[node] + weight
        return costs
  old: ' or costs[node] + weight < costs[other]'
  new: ""
all_pairs:
  example: '[3, {!tuple [0, 1]: 4}]'
  repair: |
    def all_pairs(count, edges):
        far = {(i, j): 0 if i == j else edges.get((i, j), 999) for i in range(count) for j in range(count)}
        for k in range(count):
            for i in range(count):
                for j in range(count):
                    far[i, j] = min(far[i, j], far[i, k] + far[k, j])
        return far[0, count - 1]
  old: far[k, j]
  new: far[j, k]
deep_merge:
  example: '[{a: 1, b: {c: 2}}, {d: 3}]'
  repair: |
    def deep_merge(base, extra):
        merged = dict(base)
        for key, value in extra.items():
            both = isinstance(value, dict) and isinstance(merged.get(key), dict)
            merged[key] = deep_merge(merged[key], value) if both else value
        return merged
  old: deep_merge(merged[key], value) if both else value
  new: value
invert:
  example: '[{a: 1, b: 2}]'
  repair: |
    def invert(mapping):
        out = {}
        for key, value in mapping.items():
            out.setdefault(value, []).append(key)
        return out
  old: out.setdefault(value, []).append(key)
  new: out[value] = [key]
timeout_of:
  example: '[{host: a, timeout: 5}]'
  repair: |
    def timeout_of(settings):
        return settings.get("timeout", 30)
  old: .get("timeout", 30)
  new: .get("timeout") or 30
price:
  example: '[{quantity: 2, unit: 9.5, member: false}]'
  repair: |
    def price(order):
        total = order["quantity"] * order["unit"]
        if order["member"] and order["quantity"] >= 50:
            total *= 0.85
        return round(total, 2)
  old: "0.85"
  new: "0.8"
ranking:
  example: '[{ann: 3, bo: 5}]'
  repair: |
    def ranking(scores):
        return sorted(scores, key=lambda name: (-scores[name], name))
  old: (-scores[name], name)
  new: -scores[name]
overlaps:
  example: '[!tuple [1, 4], !tuple [2, 6]]'
  repair: |
    def overlaps(a, b):
        return a[0] < b[1] and b[0] < a[1]
  old: b[0] < a[1]
  new: b[0] <= a[1]
knapsack:
  example: '[10, [!tuple [4, 7], !tuple [3, 2]]]'
  repair: |
    def knapsack(capacity, items):
        best = [0] * (capacity + 1)
        for weight, value in items:
            for room in range(capacity, weight - 1, -1):
                best[room] = max(best[room], best[room - weight] + value)
        return best[capacity]
  old: weight - 1
  new: weight
add_times:
  example: '[!tuple [1, 10], !tuple [2, 20]]'
  repair: |
    def add_times(a, b):
        minutes = a[1] + b[1]
        return ((a[0] + b[0] + minutes // 60) % 24, minutes % 60)
  old: (a[0] + b[0] + minutes // 60) % 24
  new: (a[0] + b[0]) % 24 + minutes // 60
jaccard:
  example: '[!set [1, 2], !set [2, 3]]'
  repair: |
    def jaccard(a, b):
        return len(a & b) / len(a | b) if a | b else 1.0
  old: "1.0"
  new: "0.0"
build_order:
  example: '[[!tuple [a, b], !tuple [b, c]]]'
  repair: |
    def build_order(edges):
        nodes = sorted({n for edge in edges for n in edge})
        order = [n for n in nodes if all(b != n for _, b in edges)]
        for node in order:
            for a, b in edges:
                if a == node and b not in order and all(x in order for x, y in edges if y == b):
                    order.append(b)
        return order
  old: ' and all(x in order for x, y in edges if y == b)'
  new: ""
