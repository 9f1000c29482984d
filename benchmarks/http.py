"""A warm query over HTTP against the same Python call, on Pizzaïolo with ten scored toppings.

Each round changes one score, so that both sides evaluate the circuit and neither finds the answer in a cache.
"""

import json
import os
import statistics
import subprocess
import sys
import time
from http.client import HTTPConnection
from pathlib import Path

import baobab_owl

ROOT = Path(__file__).resolve().parent.parent
ONTOLOGIES = [ROOT.parent / "shared/ontologies/pizzaiolo.owl", ROOT / "ontologies/pizzaiolo/my-pizza.ttl"]
ASSUMPTIONS = {"closed": ["hasTopping"], "unique_names": True}
ROUNDS = 60


def table(round_):
    *rows, last = (ROOT / "ontologies/pizzaiolo/toppings.csv").read_text().splitlines()
    return "\n".join([*rows, f"{last.rpartition(',')[0]},{(round_ + 1) / (ROUNDS + 2)}"])


def main():
    line = [sys.executable, "-m", "baobab_owl", "serve", "--port", "0"]
    with subprocess.Popen(line, stdout=subprocess.PIPE, text=True) as server:
        try:
            address, token = (server.stdout.readline().split()[-1] for _ in range(2))
            compare(HTTPConnection(address.removeprefix("http://")), os.environ.get("BAOBAB_TOKEN", token))
        finally:
            server.terminate()


def compare(connection, token):
    def post(path, body):
        connection.request("POST", path, body, {"Authorization": f"Bearer {token}"})
        return json.load(connection.getresponse())

    ids = [post(f"/documents?name={path.name}", path.read_bytes())["id"] for path in ONTOLOGIES]

    def over_http(scores, asked):
        body = {"ontologies": ids, "scores": [{"name": "toppings.csv", "content": scores}]}
        return post("/query", json.dumps(body | ASSUMPTIONS | asked))["log_mass"]

    def in_python(scores, asked):
        source = baobab_owl.Source("toppings.csv", scores)
        return baobab_owl.query(*ONTOLOGIES, scores=source, **ASSUMPTIONS, **asked).log_mass

    print("| Query | Python, ms | HTTP, ms | Ratio |\n|---|---|---|---|")
    for name, asked in (("the pizza", {"individuals": ["myPizza"]}), ("every individual", {})):
        seconds = {in_python: [], over_http: []}
        for round_ in range(ROUNDS + 1):
            scores, answers = table(round_), set()
            for ask, times in seconds.items():
                start = time.perf_counter()
                answers.add(round(ask(scores, asked), 9))
                times.append(time.perf_counter() - start)
            assert len(answers) == 1
        python, http = (1000 * statistics.median(times[1:]) for times in seconds.values())
        print(f"| {name} | {python:.1f} | {http:.1f} | {http / python:.2f} |")


if __name__ == "__main__":
    main()
