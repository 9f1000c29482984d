"""Takes the pictures of docs/protege.md by following the guide: python tests/protege/screenshots.py"""

import shutil
import tempfile
import time
from pathlib import Path

from harness import ROOT, running, tangle

EXAMPLES, IMAGES = ROOT / "ontologies", ROOT / "docs/images"


def main(protege, folder):
    def take(name, path="WorkspaceFrame"):
        protege.text(path)
        time.sleep(0.5)  # for wrapped text to settle
        protege.screenshot(path, IMAGES / f"protege-{name}.png")

    protege.open(shutil.copy(EXAMPLES / "clinic.ofn", folder))
    protege.select("Pneumonia")
    protege.select("ann")
    (folder / "ward.csv").write_text((EXAMPLES / "clinic-ward.csv").read_text().replace("Pneumonia", "Pnemonia"))
    protege.click("Evidence/Import table…")
    protege.choose_file(folder / "ward.csv")
    take("import", "Import scores")
    protege.click("Import scores/Cancel")
    protege.import_scores(EXAMPLES / "clinic-ward.csv")
    protege.click("Compilability/Check")
    protege.sees("Compilability/Status", "Checked")
    protege.view("Review")
    protege.sees("Review", "60 open scores")
    protege.select_rows("Review", 0, 0)
    take("tab")

    protege.press("Review", "t")
    protege.type("Decide by threshold/At least", "0.4")
    protege.click("Decide by threshold/Decide")
    take("refused", "Before deciding")
    protege.click("Before deciding/Cancel")

    protege.view("Posteriors")
    protege.select("ann")
    protege.shows("Posteriors", "Score", {"Flu": "0.300"})
    take("posteriors", "Posteriors")

    protege.click_cell("Posteriors", *protege.place("Posteriors", "NeedsAntiviral", ""), 1)
    protege.sees("Why/Justifications/Status", "Complete")
    take("why", "Why?")
    protege.tab("Why", "Influences")
    protege.sees("Why/Influences/Report", "With it")
    take("influences", "Why?")
    protege.close_dialogs()
    protege.click_cell("Posteriors", *protege.place("Posteriors", "Exposed", ""), 1)
    protege.tab("Why", "Steps")
    protege.sees("Why/Steps/Status", "Complete")
    take("steps", "Why?")
    protege.close_dialogs()

    protege.click_cell("Posteriors", *protege.place("Posteriors", "Cough", "Class"), 1)
    protege.click("Posteriors/False")
    protege.shows("Posteriors", "Posterior", {"Cough": "0"})
    take("what-if", "Posteriors")
    protege.click("Posteriors/Pins/JButton")

    protege.click("Posteriors/Write back…")
    take("write-back", "Write back")
    protege.click("Write back/Cancel")

    protege.view("Completions")
    protege.sees("Completions/Status", "Exact")
    protege.click_cell("Completions", 0, 0, 1)
    take("completions", "Completions")

    protege.start_reasoner("Baobab")
    protege.await_reasoner()
    protege.menu(["File", "Preferences"])
    protege.tab("Preferences", "Baobab")
    protege.click("Preferences/Also infer what is probable")
    protege.click("Preferences/OK")
    protege.show_tab("Entities")
    protege.select("eve")
    protege.sees("Inferences", "only probable")
    take("reasoner")
    protege.stop_reasoner()

    protege.open(shutil.copy(EXAMPLES / "shelter.ttl", folder))
    protege.view("Suggestions")
    protege.click("Suggestions/All individuals")
    protege.click("Suggestions/Suggest")
    protege.sees("Suggestions/Status", "calibrated on")
    take("suggestions", "Suggestions")

    protege.open(shutil.copy(EXAMPLES / "zoo.ofn", folder))
    protege.view("Learning")
    protege.click("Learning/Browse")
    protege.choose_file(EXAMPLES / "zoo-animals.csv")
    protege.sees("Learning/Training", "to learn from")
    protege.click("Learning/Classes/Add…")
    protege.type("Classes to learn/Search", "cat")
    protege.click("Classes to learn/Add")
    protege.click("Learning/Train")
    protege.sees("Learning/Status", "from the trained network")
    take("learning", "Learning")

    ontology, scores = tangle(folder)
    protege.open(ontology)
    protege.import_scores(scores)
    protege.select("ann")
    protege.sees("Posteriors/Status", "are estimates")
    take("estimates", "Posteriors")


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as temporary, running(Path(temporary) / "home") as window:
        main(window, Path(temporary))
