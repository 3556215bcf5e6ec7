collect_ignore = ["release1"]
