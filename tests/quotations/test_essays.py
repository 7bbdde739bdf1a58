"""Credits as papers write them, against the default library."""

from pathlib import Path

import pytest

LINES = Path(__file__).with_name("essays.tsv").read_text("utf-8").splitlines()
ESSAYS = [line.replace("\\n", "\n").split("\t") for line in LINES if not line.startswith("#")]


@pytest.mark.parametrize(("verdicts", "essay"), ESSAYS, ids=range(len(ESSAYS)))
def test_verdicts(full, verdicts, essay):
    assert [verdict.verdict for verdict in full.verify(essay)] == verdicts.split(",")
