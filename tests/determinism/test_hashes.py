"""Bits change only on purpose. That every build gives the same ones is tested in tests/install."""

import json

import pytest

from tests.determinism.runs import SCENES, file_of, hash_of

ADVICE = """The bits of {name} have changed. If that was not meant, find out why.
If it was, raise the `revision` of the engine that changed, unless it has been raised since the last release: a
checkpoint promises the same bits under the same revision. Then store the new hashes:
    python3 -m tests.determinism.rewrite {model}"""


@pytest.mark.parametrize("name", SCENES)
def test_a_reference_run_has_the_stored_bits(carom, name):
    model = name.split("-")[0]
    stored = json.loads(file_of(model).read_text())
    assert hash_of(carom.path, name) == stored.get(name), ADVICE.format(name=name, model=model)
