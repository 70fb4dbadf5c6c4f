"""Checks what the calculator cannot: that a line's numbers come from earlier lines, and are its formula's."""

import math
import re

from tests.working.calculator import NUMBER, VECTOR, WrongWorking, calculate, is_equation, literal

VALUE = rf"{VECTOR}|-?{NUMBER}"
SYMBOL = r"m\*|[A-Za-z]+\d*'?"
FORMULA_TOKEN = re.compile(rf"sqrt\(|{SYMBOL}|\^2|\d|[-+/()]")

# These belong to a whole impact and are single numbers, so a formula that has no others can be worked out again.
SCALARS = re.compile(r"[euabcdsfjEJFKWQLI]'?|m\*|mt|C[nxt]|Q[nf]|[ubJ]\d|C\d\d")

# Each of these names in its formula something that it is the first to give.
BRINGS_DATA = re.compile(
    r"= r x [nt] =|sum\(r x F\)|cos q"  # Where a contact is on a body.
    r"|: L = \|"  # Where the ends of a string are.
    r"|\(v' - v\) =|\(w' - w\) =|u' / u|mu N =|Q \+ Ql"  # What a run measured.
    r"|mu g|c g /|R w x n|m R\^2 / I|E' = [\d.e-]+ [-+] [\d.e-]+ ="  # The scene's own numbers.
    r"|\(v · n\)|: [a-zó ]+ / [a-z ]+ ="  # A speed along the normal, and the pairs that come later.
)


def numbers_in(text):
    return [float(number) for number in re.findall(rf"(?<![A-Za-z^\d.]){NUMBER}", text)]


def unsourced(explanation):
    """The equations that use a number which no earlier line gave, and which is not one of those data."""
    known, found = [0, 1, 2], []
    for line in explanation.splitlines():
        if is_equation(line) and not BRINGS_DATA.search(line):
            used = numbers_in(line.split(" = ")[-2])
            if not all(any(math.isclose(number, old, rel_tol=2e-5) for old in known) for number in used):
                found.append(line)
        known += numbers_in(line)
    return found


def with_values(formula, values):
    """The formula as arithmetic, or None if it has anything but known scalars."""
    tokens = FORMULA_TOKEN.findall(formula)
    if "".join(tokens) != formula.replace(" ", ""):
        return None
    text = ""
    for token in tokens:
        follows_value = text.endswith((")", "2", "1"))
        if re.fullmatch(SYMBOL, token):
            if token not in values:
                return None
            token = f"({values[token]!r})"
        if token in "+-/" and follows_value:
            token = f" {token} "
        elif follows_value and token not in (")", "^2"):
            token = f" x {token}"
        text += token
    return text


def check_formulas(explanation):
    """Puts the values that the symbols were given into each formula. Returns how many could be tried."""
    values, tried = {}, 0
    for line in explanation.splitlines():
        if not is_equation(line):
            stated = re.findall(rf"(?<![\w*])({SYMBOL}) = (-?{NUMBER})(?! [-+x/])", line)
            values |= {symbol: float(value) for symbol, value in stated if SCALARS.fullmatch(symbol)}
            continue
        sides = line.strip().split(" = ")
        symbol, result = sides[0].rpartition(": ")[2], literal(re.match(VALUE, sides[-1])[0]).parts
        text = with_values(sides[1], values) if len(sides) == 4 and not re.fullmatch(r"b\d", symbol) else None
        if text and spread(text) < 1e4:
            tried += 1
            value = calculate(text)
            if abs(value.parts[0] - result[0]) > 1e-4 * value.size * spread(text):
                raise WrongWorking(f"{line.strip()}\nits formula comes to {value.parts[0]}, in:\n{explanation}")
        if SCALARS.fullmatch(symbol) and len(result) == 1:
            values[symbol] = result[0]
    return tried


def spread(text):
    """How much a root or a divisor whose terms nearly cancel magnifies the rounding of six digits."""
    factor = 1
    for start in re.finditer(r"sqrt\(|/ \(", text):
        depth, end = 1, start.end()
        while depth:
            depth, end = depth + {"(": 1, ")": -1}.get(text[end], 0), end + 1
        inside = calculate(text[start.end() : end - 1])
        factor = max(factor, inside.size / max(abs(inside.parts[0]), 1e-300))
    return factor
