"""Scenes with independently known answers. Each says in its comments what must come out.

# flags: --model spring
# expect: bodies.A.velocity = [0.4] within 1e-12
# expect: exit = 2
# message: radius
"""

import json
import re
import shlex
from pathlib import Path

import pytest

CASES = Path(__file__).parent / "cases"
EXPECTATION = re.compile(r"(\S+) ([=<>]) (.+?)(?: within (\S+))?")


def directives(text, name):
    return re.findall(rf"^# {name}: (.+?)\s*$", text, re.MULTILINE)


def value_at(value, path):
    for step in path.split("."):
        if isinstance(value, dict):
            value = value[step]
        elif step == "count":
            value = len(value)
        elif step.isdigit():
            value = value[int(step)]
        else:
            named = [item for item in value if item.get("name") == step]
            value = named[0] if named else [item for item in value if item.get("kind") == step]
    return value


@pytest.mark.parametrize("case", sorted(CASES.rglob("*.yaml")), ids=lambda case: f"{case.parent.name}/{case.stem}")
def test_case(carom, case):
    text = case.read_text(encoding="utf-8")
    expectations = [EXPECTATION.fullmatch(line).groups() for line in directives(text, "expect")]
    status = next((int(wanted) for path, _, wanted, _ in expectations if path == "exit"), 0)
    done = carom("run", case, "--json", *shlex.split(" ".join(directives(text, "flags"))), status=status)

    for words in directives(text, "message"):
        assert words.lower() in done.stderr.replace(str(case), "").lower()
    result = {**json.loads(done.stdout or "{}"), "exit": status}
    for path, relation, wanted, tolerance in expectations:
        got, wanted = value_at(result, path), json.loads(wanted)
        if relation == "=":
            assert got == pytest.approx(wanted, rel=0, abs=float(tolerance or 0)), path
        else:
            assert got < wanted if relation == "<" else got > wanted, path
