# Text, with and without structure. Model-written; see ../authoring.py for the fields.
is_palindrome:
  example: '[level]'
  repair: |
    def is_palindrome(text):
        kept = [c.lower() for c in text if c.isalnum()]
        return kept == kept[::-1]
  old: c.lower()
  new: c
balanced:
  example: '["(())"]'
  repair: |
    def balanced(text):
        depth = 0
        for c in text:
            depth += 1 if c == "(" else -1
            if depth < 0:
                return False
        return depth == 0
  old: depth == 0
  new: "True"
newer:
  example: '["1.2.3", "1.2.0"]'
  repair: |
    def newer(a, b):
        return [int(p) for p in a.split(".")] > [int(p) for p in b.split(".")]
  old: '[int(p) for p in a.split(".")] > [int(p) for p in b.split(".")]'
  new: a.split(".") > b.split(".")
run_lengths:
  example: '[aab]'
  repair: |
    from itertools import groupby

    def run_lengths(text):
        return "".join(f"{len(list(g))}{c}" for c, g in groupby(text))
  old: len(list(g))
  new: len(list(g)) % 10
caesar:
  example: '[abc, 1]'
  repair: |
    def caesar(text, shift):
        return "".join(chr((ord(c) - 97 + shift) % 26 + 97) if c.islower() else c for c in text)
  old: (ord(c) - 97 + shift) % 26 + 97
  new: ord(c) + shift
word_count:
  example: '[one two]'
  repair: |
    def word_count(text):
        return len(text.split())
  old: split()
  new: split(" ")
strip_extension:
  example: '[notes.txt]'
  repair: |
    def strip_extension(name):
        return name.rsplit(".", 1)[0]
  old: rsplit
  new: split
to_24_hours:
  example: '["03:15 PM"]'
  repair: |
    def to_24_hours(text):
        clock, half = text.split()
        hours, minutes = map(int, clock.split(":"))
        return f"{hours % 12 + (12 if half == 'PM' else 0):02}:{minutes:02}"
  old: hours % 12
  new: hours
valid_address:
  example: '["10.0.0.1"]'
  repair: |
    def valid_address(text):
        parts = text.split(".")
        return len(parts) == 4 and all(p.isdigit() and int(p) <= 255 for p in parts)
  old: <= 255
  new: < 255
escape:
  example: '[plain]'
  repair: |
    def escape(text):
        return text.replace("&", "&amp;").replace("<", "&lt;")
  old: .replace("&", "&amp;").replace("<", "&lt;")
  new: .replace("<", "&lt;").replace("&", "&amp;")
count_overlapping:
  example: '[hello, l]'
  repair: |
    def count_overlapping(text, part):
        return sum(text.startswith(part, i) for i in range(len(text)))
  old: sum(text.startswith(part, i) for i in range(len(text)))
  new: text.count(part) if part else len(text)
drop_prefix:
  example: '[main.py, src/]'
  repair: |
    def drop_prefix(path, prefix):
        return path.removeprefix(prefix)
  old: removeprefix
  new: lstrip
parse_duration:
  example: '[5m]'
  repair: |
    import re

    def parse_duration(text):
        found = re.fullmatch(r"(?:(\d+)h)?(?:(\d+)m)?(?:(\d+)s)?", text)
        if not found:
            raise ValueError(text)
        h, m, s = (int(x or 0) for x in found.groups())
        return h * 3600 + m * 60 + s
  old: "3600"
  new: "360"
edit_distance:
  example: '[ab, cd]'
  repair: |
    def edit_distance(a, b):
        if not a or not b:
            return len(a) or len(b)
        if a[0] == b[0]:
            return edit_distance(a[1:], b[1:])
        return 1 + min(edit_distance(a, b[1:]), edit_distance(a[1:], b[1:]), edit_distance(a[1:], b))
  old: return edit_distance(a[1:], b[1:])
  new: return 1 + edit_distance(a[1:], b[1:])
split_fields:
  example: '["a,b"]'
  repair: |
    def split_fields(line):
        fields, field, quoted = [], "", False
        for c in line:
            if c == '"':
                quoted = not quoted
            elif c == "," and not quoted:
                fields.append(field)
                field = ""
            else:
                field += c
        return [*fields, field]
  old: ' and not quoted'
  new: ""
count_vowels:
  example: '[banana]'
  repair: |
    def count_vowels(word):
        return sum(c in "aeiouAEIOU" for c in word) + (word[-1:] in ("y", "Y"))
  old: ("y", "Y")
  new: ("y",)
valid_date:
  example: '["03-11-2000"]'
  repair: |
    def valid_date(text):
        try:
            month, day, year = map(int, text.split("-"))
        except ValueError:
            return False
        if month == 2:
            return 1 <= day <= 29
        return 1 <= month <= 12 and 1 <= day <= (30 if month in (4, 6, 9, 11) else 31)
  old: (4, 6, 9, 11)
  new: (4, 6, 11)
normalise_path:
  example: '[/usr/lib]'
  repair: |
    def normalise_path(path):
        kept = []
        for part in path.split("/"):
            if part == "..":
                kept = kept[:-1]
            elif part not in ("", "."):
                kept.append(part)
        return "/" + "/".join(kept)
  old: kept = kept[:-1]
  new: kept = kept[:-1] if kept else [".."]
