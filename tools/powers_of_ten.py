"""Print src/base/powers_of_ten.inc, the table behind src/base/number.c."""

from fractions import Fraction

LOWEST, HIGHEST = -342, 324


def leading_bits(exponent: int) -> int:
    """The first 128 bits of 10**exponent, rounded down."""
    power = Fraction(10) ** exponent
    bits = int(power * Fraction(2) ** (128 + power.denominator.bit_length() - power.numerator.bit_length()))
    return bits >> (bits.bit_length() - 128)


def table() -> str:
    halves = (divmod(leading_bits(exponent), 2**64) for exponent in range(LOWEST, HIGHEST + 1))
    entries = [f"{{{high:#018x}, {low:#018x}}}," for high, low in halves]
    rows = [" ".join(entries[start : start + 2]) for start in range(0, len(entries), 2)]
    return "\n".join([f"/* 1e{LOWEST} to 1e{HIGHEST}. Written by tools/powers_of_ten.py. */", *rows])


if __name__ == "__main__":
    print(table())
