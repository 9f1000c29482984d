"""A large table comes and goes in slices, between which the editor answers."""

import re

import pytest
from protege.harness import until


@pytest.fixture
def table(tmp_path):
    """It also replaces two of the clinic's scores."""
    rows = (f"{name},0.25,0.75" for name in ["ann", *(f"p{number}" for number in range(599))])
    (tmp_path / "many.csv").write_text("\n".join(["individual,Flu,Cough", *rows]))
    return tmp_path / "many.csv"


def test_a_large_import_and_its_removal_are_one_undo_step_each(protege, clinic, table):
    before = protege.contents()
    protege.import_scores(table)
    protege.shows("Posteriors", "Score", {"Flu": "0.250", "Cough": "0.750"})
    imported = protege.contents()
    assert sum("many.csv" in each for each in imported) == 1200

    protege.view("Scores")
    until(lambda: protege.row_count("Scores") > 1200)
    protege.click("Scores/Remove an import…")
    protege.click("Remove an import/Remove")
    protege.sees("Scores/Status", "Removed 1,200 scores")
    assert not any("many.csv" in each for each in protege.contents())

    for step, expected in [("Undo", imported), ("Undo", before), ("Redo", imported), ("Undo", before)]:
        protege.menu(["Edit", step])
        until(lambda expected=expected: protege.contents() == expected)
    protege.undo()
    until(lambda: not any("scoredClass" in each for each in protege.contents()))


def test_cancelling_a_large_import_leaves_no_trace(protege, clinic, table):
    before = protege.contents()
    protege.click("Evidence/Import table…")
    protege.choose_file(table)
    protege.click_after_edits(4, "Importing", "Cancel")
    protege.click("Import scores/Import")
    assert re.search(r"Importing… [1-9][\d,]* of 1,200", protege.await_clicked())
    protege.sees("Evidence/Status", "Nothing was imported")
    assert protege.contents() == before
    assert not protege.can_redo() and not protege.dialogs()
    protege.shows("Posteriors", "Score", {"Flu": "0.300"})
    protege.undo()
    until(lambda: not any("scoredClass" in each for each in protege.contents()))
