"""The GM traffic of a batched matmul, and three variants. Each is 0 outside the ranges of rules/asw.yaml."""

L2 = 134217728
TILE = 176


def in_range(b: int, m: int, n: int, k: int, dt: int) -> bool:
    sides = 16 <= m <= 65536 and 16 <= n <= 65536 and 16 <= k <= 131072
    return 1 <= b <= 4096 and sides and (dt == 1 or dt == 2 or dt == 4)


def reference(b: int, m: int, n: int, k: int, dt: int) -> int:
    if not in_range(b, m, n, k, dt):
        return 0
    if (m + n) * k * dt <= L2:
        return b * (m + n) * k * dt
    group = max(1, L2 // (k * dt) // (2 * TILE))
    m_cnt = (m + TILE - 1) // TILE
    n_cnt = (n + TILE - 1) // TILE
    return b * ((n_cnt + group - 1) // group * m + (m_cnt + group - 1) // group * n) * k * dt


def extra_divisor(b: int, m: int, n: int, k: int, dt: int) -> int:
    if not in_range(b, m, n, k, dt):
        return 0
    if (m + n) * k * dt <= L2:
        return b * (m + n) * k * dt
    group = max(1, L2 // (b * k * dt) // (2 * TILE))
    m_cnt = (m + TILE - 1) // TILE
    n_cnt = (n + TILE - 1) // TILE
    return b * ((n_cnt + group - 1) // group * m + (m_cnt + group - 1) // group * n) * k * dt


def strict_comparison(b: int, m: int, n: int, k: int, dt: int) -> int:
    if not in_range(b, m, n, k, dt):
        return 0
    if (m + n) * k * dt < L2:
        return b * (m + n) * k * dt
    group = max(1, L2 // (k * dt) // (2 * TILE))
    m_cnt = (m + TILE - 1) // TILE
    n_cnt = (n + TILE - 1) // TILE
    return b * ((n_cnt + group - 1) // group * m + (m_cnt + group - 1) // group * n) * k * dt


def equal_rewrite(b: int, m: int, n: int, k: int, dt: int) -> int:
    if not in_range(b, m, n, k, dt):
        return 0
    line = k * dt
    if m * line + n * line > L2:
        group = max(L2 // (2 * TILE * line), 1)
        passes_of_a = -(-((n - 1) // TILE + 1) // group)
        passes_of_b = -(-((m - 1) // TILE + 1) // group)
        return b * line * (passes_of_a * m + passes_of_b * n)
    return b * line * (m + n)
