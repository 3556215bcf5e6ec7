def clamp(step, limit):
    return step
