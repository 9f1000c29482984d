import dataclasses
import hashlib
import random
from pathlib import Path

import numpy as np
import pytest
from baobab_owl.circuit import saved, smoothing
from baobab_owl.circuit.counts import marginals, model_counts
from baobab_owl.circuit.flat import TRUE, Builder, leaf
from baobab_owl.errors import InputError
from circuit_examples import random_circuit


def named(circuit, **described):
    return saved.SavedCircuit(circuit, [saved.SavedAtom(f"C{v}(é)") for v in range(circuit.variables)], **described)


def resigned(body):
    return bytes(body) + hashlib.sha256(body).digest()


def test_a_round_trip_keeps_everything(tmp_path):
    circuit, table = random_circuit(3, roots=3)
    before = named(circuit, families=[[0, 2]], exact=False, inexact_axioms=["A SubClassOf B"], queries=["D(é)"])
    saved.save(before, tmp_path / "c.circuit")
    after = saved.load(tmp_path / "c.circuit")
    assert model_counts(after.circuit) == table.sum(1).tolist()
    assert {**vars(after), "circuit": None} == {**vars(before), "circuit": None}


def test_format_1_still_opens():
    sample = saved.load(Path(__file__).with_name("format-1.circuit"))
    assert [atom.name for atom in sample.atoms] == ["Flu(ann)", "Cold(ann)", "knows(ann, bob)"]
    assert (sample.families, sample.exact, model_counts(sample.circuit)) == ([[0, 1]], True, [4])


def test_every_truncation_and_every_changed_byte_is_noticed():
    content = saved.encode(named(random_circuit(3)[0]))
    for i in range(len(content)):
        for damaged in content[:i], content[:i] + bytes([content[i] ^ 1]) + content[i + 1 :]:
            with pytest.raises(InputError):
                saved.decode(damaged)


def test_changes_under_a_fresh_checksum_are_refused_or_leave_a_usable_circuit():
    body, rng, refused = saved.encode(named(random_circuit(3)[0]))[:-32], random.Random(0), 0
    for _ in range(1500):
        damaged = bytearray(body)
        damaged[rng.randrange(len(body))] = rng.choice([0, 1, 255, 48, 57, rng.randrange(40)])
        try:
            circuit = saved.decode(resigned(damaged)).circuit
        except InputError:
            refused += 1
        else:
            assert marginals(circuit, np.full((1, circuit.variables), 0.5))[0] <= 0
    assert refused > 750


@pytest.mark.parametrize(
    ("elements", "fault"),
    [([(leaf(1), leaf(-1))], "share a variable"), ([(leaf(1), TRUE), (leaf(2), TRUE)], "overlap")],
)
def test_a_circuit_that_would_count_wrongly_is_refused(elements, fault):
    builder = Builder(2)
    with pytest.raises(InputError, match=fault):
        saved.decode(saved.encode(named(builder.circuit([builder.decision(elements)]))))


@pytest.mark.parametrize("change", [{"families": [[0, 1], [1]]}, {"families": [[7]]}, {"families": [[]]}, {"fixed": 1}])
def test_a_header_that_does_not_fit_the_atoms_is_refused(change):
    with pytest.raises(InputError, match="damaged"):
        saved.decode(saved.encode(dataclasses.replace(named(random_circuit(3)[0]), **change)))


def test_checking_has_a_memory_limit(monkeypatch):
    monkeypatch.setattr(smoothing, "_MOST_BITS", 5)
    with pytest.raises(InputError, match="more than a gigabyte"):
        saved.decode(saved.encode(named(random_circuit(3)[0])))


def test_messages_name_the_file_and_the_way_out(tmp_path):
    path = tmp_path / "pizza.owl"
    with pytest.raises(InputError, match=r"pizza\.owl: cannot read"):
        saved.load(path)
    path.write_text("Ontology()")
    with pytest.raises(InputError, match=r"pizza\.owl: this is not a Baobab circuit; .*compile -o"):
        saved.load(path)
    newer = bytearray(saved.encode(named(random_circuit(3)[0])))
    newer[8] = 2
    with pytest.raises(InputError, match=r"format 2.*upgrade"):
        saved.decode(bytes(newer))
