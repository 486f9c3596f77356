BLOCK = 32


def count(rows):
    return rows // BLOCK


def plan(rows):
    blocks = count(rows)
    return blocks * BLOCK
