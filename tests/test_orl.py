import hashlib

import pytest

from tksdl import load_dataset
from tksdl.datasets import orl as module


def test_the_packaged_copy_is_repaired(orl):
    digest = hashlib.sha256(orl.images.tobytes()).hexdigest()
    assert digest == "9af88f3ac6c9119eff5db2695a87f3aa3f5fb3208ad65c1e0c2957aa51870207"
    assert (orl.names[11], orl.labels[11], orl.names[-1]) == ("s2/2.pgm", "s2", "s40/10.pgm")


@pytest.mark.parametrize(
    "repair", [lambda _, content: content, lambda _, content: content[:10_318].ljust(10_318)]
)
def test_a_changed_copy_is_refused(monkeypatch, repair):
    monkeypatch.setattr(module, "_repair", repair)
    with pytest.raises(ValueError, match="missing or changed"):
        load_dataset("orl")
