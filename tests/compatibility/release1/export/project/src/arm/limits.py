def clamp(step, limit):
    return max(-limit, min(limit, step))
