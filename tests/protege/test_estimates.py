"""A part that has no circuit is shown, exported and written back as estimates."""

import csv
import re

import psutil
from protege.harness import tangle, until


def exported(protege, path):
    protege.click("Posteriors/Export CSV…")
    protege.choose_file(path)
    protege.sees("Posteriors/Status", "Exported")
    with path.open(encoding="utf-8-sig") as file:
        return list(csv.DictReader(file))


def test_estimates_are_shown_exported_and_stored_with_their_error(protege, tmp_path):
    ontology, scores = tangle(tmp_path)
    protege.open(ontology)
    protege.click("Compilability/Independent scores")
    protege.import_scores(scores)
    protege.select("ann")
    protege.sees("Posteriors/Status", "are estimates")
    shown = protege.column("Posteriors", "Posterior")
    assert re.fullmatch(r"≈ \d\.\d\d ± 0\.\d\d", shown["C7"])

    (row,) = (row for row in exported(protege, tmp_path / "rows.csv") if row["class"].endswith("#C7"))
    assert float(row["lower"]) <= float(row["lower_estimate"]) <= float(row["upper"])
    least, most = map(float, protege.column("Posteriors", "Certified range")["C7"].split(" – "))
    assert 0 <= float(row["lower"]) - least < 0.001 and 0 <= most - float(row["upper"]) < 0.001
    assert row["exact"] == "false" and float(row["error"]) > 0
    assert shown["C7"].startswith(f"≈ {float(row['lower_estimate']):.2f}")

    protege.write_back()
    protege.sees("Posteriors/Second status", "are estimates, stored with the error")
    (stored,) = until(lambda: [each for each in protege.contents() if "posteriorClass" in each and "#C7>" in each])
    assert all(f"vocab#{term}>" in stored for term in ("lowerEstimate", "upperEstimate", "error"))


def test_more_time_narrows_the_estimates_and_can_be_cancelled(protege, tmp_path):
    ontology, scores = tangle(tmp_path)
    protege.open(ontology)
    protege.import_scores(scores)
    protege.select("ann")
    protege.sees("Posteriors/Status", "are estimates")
    protege.click("Posteriors/Status/Narrow, up to 4 min")
    protege.sees("Posteriors/Status", "Estimating")
    helpers = until(lambda: [each for worker in protege.service().children() for each in worker.children()])
    protege.click("Posteriors/Status/Cancel")
    protege.sees("Posteriors/Status", "Cancelled")
    until(lambda: not any(each.is_running() and each.status() != psutil.STATUS_ZOMBIE for each in helpers))
    protege.click("Posteriors/Status/Run again")
    protege.sees("Posteriors/Status", "Narrow, up to 16 min")
    assert max(float(row["error"] or 0) for row in exported(protege, tmp_path / "rows.csv")) <= 0.015 / 2
