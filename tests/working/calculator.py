"""Redoes the arithmetic of an explanation from its printed numbers, as a student would."""

import math
import re
from dataclasses import dataclass

NUMBER = r"\d+(?:\.\d+)?(?:e[-+]\d+)?"
VECTOR = rf"\(-?{NUMBER}(?:, -?{NUMBER}){{1,2}}\)"
TOKEN = re.compile(rf"{VECTOR}|{NUMBER}|sqrt\(|\^2| [-+x/·] |[-()|]")
RESULT = re.compile(rf"({VECTOR}|-?{NUMBER})(?: (?:[A-Za-z/ ]|\^2|1/kg|1/\(kg m(?:\^2)?\))+)?")
LOOSE_ARITHMETIC = re.compile(r"[\d)](?<!\^2) [-+x/·] [-(]*\d(?! [a-z] )")
FAULTS = re.compile(r"[-+x/] -\d|(?<![\d.e])-0(?![\d.])|\bnan\b|\binf\b|(?:closing at|acercándose a) -")

# Carom promises 2e-5 before its result is rounded to six digits.
TOLERANCE = 3e-5


class WrongWorking(Exception):
    pass


@dataclass
class Value:
    parts: list[float]  # One for a number.
    size: float  # What it would come to if nothing cancelled.


def literal(text):
    parts = [float(part) for part in text.strip("()").split(", ")]
    return Value(parts, math.hypot(*parts))


def require(condition, problem):
    if not condition:
        raise WrongWorking(problem)


def times(a, b):
    u, v = sorted((a.parts, b.parts), key=len) if 1 in (len(a.parts), len(b.parts)) else (a.parts, b.parts)
    if len(u) == 1:
        return Value([u[0] * part for part in v], a.size * b.size)
    require(len(u) == len(v), "a cross product of unlike vectors")
    axes = [(0, 1)] if len(u) == 2 else [(1, 2), (2, 0), (0, 1)]
    return Value([u[i] * v[j] - u[j] * v[i] for i, j in axes], a.size * b.size)


def combine(a, sign, b):
    if sign == " x ":
        return times(a, b)
    if sign == " / ":
        require(len(b.parts) == 1 and b.parts[0] != 0, "a division by a vector or by 0")
        return Value([part / b.parts[0] for part in a.parts], a.size / abs(b.parts[0]))
    require(len(a.parts) == len(b.parts), "a number beside a vector")
    pairs = list(zip(a.parts, b.parts, strict=True))
    if sign == " · ":
        return Value([sum(p * q for p, q in pairs)], a.size * b.size)
    return Value([p + q if sign == " + " else p - q for p, q in pairs], a.size + b.size)


class Calculator:
    def __init__(self, text):
        self.tokens = TOKEN.findall(text)
        require("".join(self.tokens) == text, "it cannot be parsed")

    def take(self, *wanted):
        return self.tokens.pop(0) if self.tokens and self.tokens[0] in wanted else None

    def enclosed(self, closing):
        value = self.sum()
        require(self.take(closing), f"no closing {closing}")
        return value

    def primary(self):
        if self.take("("):
            return self.enclosed(")")
        if self.take("|"):
            inside = self.enclosed("|")
            return Value([math.hypot(*inside.parts)], inside.size)
        if self.take("sqrt("):
            inside = self.enclosed(")")
            require(len(inside.parts) == 1 and inside.parts[0] >= 0, "no such root")
            return Value([math.sqrt(inside.parts[0])], math.sqrt(inside.size))
        require(self.tokens and re.fullmatch(f"{VECTOR}|{NUMBER}", self.tokens[0]), "a number is missing")
        return literal(self.tokens.pop(0))

    def factor(self):
        sign = -1 if self.take("-") else 1
        value = self.primary()
        if self.take("^2"):
            require(len(value.parts) == 1, "the square of a vector")
            value = Value([value.parts[0] ** 2], value.size**2)
        return Value([sign * part for part in value.parts], value.size)

    def chain(self, operand, *signs):
        value = operand()
        while sign := self.take(*signs):
            value = combine(value, sign, operand())
        return value

    def sum(self):
        return self.chain(lambda: self.chain(self.factor, " x ", " / ", " · "), " + ", " - ")


def calculate(text):
    calculator = Calculator(text)
    value = calculator.sum()
    require(not calculator.tokens, "something is left over")
    return value


@dataclass
class Equation:
    label: str
    symbol: str
    result: list[float]


def check_equation(line):
    *_, numbers, result = sides = line.strip().split(" = ")
    printed = RESULT.fullmatch(result)
    require(printed, "its result cannot be parsed")
    wanted, value = literal(printed[1]).parts, calculate(numbers)
    require(len(wanted) == len(value.parts), "a number equals a vector")
    for right, left in zip(wanted, value.parts, strict=True):
        require(abs(left - right) <= TOLERANCE * (abs(right) or value.size), f"it comes to {value.parts}")
        require(right == 0 or abs(right) > 1e-15 * value.size, "its result is round-off")
    label, _, symbol = sides[0].rpartition(": ")
    return Equation(label, symbol, wanted)


def is_equation(line):
    """An indented line with three sides or more. Lists of values have semicolons, and sentences have commas."""
    if not line.startswith("  ") or ";" in line:
        return False
    return line.count(" = ") >= 2 and not line.endswith(":")


def check_working(explanation):
    """Returns its equations. Any other line must be free of arithmetic, so none can escape the check."""
    equations = []
    for line in explanation.splitlines():
        try:
            require(not FAULTS.search(line), "it is badly written")
            stated = re.fullmatch(rf"  (?:(.*): )?([^=]+) = (?:[^=\d]+ = )?({VECTOR}|-?{NUMBER})[^=]*", line)
            if stated and not LOOSE_ARITHMETIC.search(line):
                equations.append(Equation(stated[1] or "", stated[2], literal(stated[3]).parts))
            elif is_equation(line):
                equations.append(check_equation(line))
            else:
                require(not LOOSE_ARITHMETIC.search(line), "it has arithmetic outside an equation")
        except WrongWorking as problem:
            raise WrongWorking(f"{line.strip()}\n{problem}, in:\n{explanation}") from None
    return equations
