"""Cells along each axis."""

Extent = tuple[int, int, int]


def extent_text(n: Extent) -> str:
    """As --n takes it: 64, or 64x64x128."""
    return str(n[0]) if len(set(n)) == 1 else "x".join(map(str, n))


def prime_factors(number: int) -> list[int]:
    factors, divisor = [], 2
    while number > 1:
        if number % divisor:
            divisor += 1
        else:
            factors.append(divisor)
            number //= divisor
    return factors


def tiled(block: Extent, count: int) -> Extent:
    """The extent of `count` copies of `block`, stacked as near to a cube as they go."""
    n = list(block)
    for factor in reversed(prime_factors(count)):
        # Ties go to z, so that the cuts between ranks leave the rows along x whole for longest.
        shortest = min((2, 1, 0), key=lambda axis: n[axis])
        n[shortest] *= factor
    return n[0], n[1], n[2]
