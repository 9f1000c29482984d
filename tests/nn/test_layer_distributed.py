"""Two processes under torchrun must train as one process does on both halves of the batch."""

import os
import subprocess
import sys

import pytest
from baobab_owl.circuit.saved import SavedAtom, SavedCircuit
from circuit_examples import exclusive_pairs

torch = pytest.importorskip("torch")
from baobab_owl.nn import WmcLayer  # noqa: E402


class Model(torch.nn.Module):
    def __init__(self):
        super().__init__()
        torch.manual_seed(0)
        self.network = torch.nn.Linear(3, 4)
        self.layer = WmcLayer(SavedCircuit(exclusive_pairs(2), [SavedAtom(name) for name in "ABCD"], [[0, 1]]))

    def forward(self, features):
        logits = self.network(features)
        return (self.layer.posteriors(logits)[:, 0] - self.layer(logits, {"C": True})).mean()


def train(model, rows):
    features = torch.randn(8, 3, generator=torch.Generator().manual_seed(1))[rows]
    optimizer = torch.optim.SGD(model.parameters(), 0.5)
    for _ in range(3):
        optimizer.zero_grad()
        (model(features) + model(-features)).backward()
        optimizer.step()


def test_two_processes_match_one(tmp_path):
    environment = os.environ | {"PYTHONPATH": os.pathsep.join(sys.path), "OMP_NUM_THREADS": "1"}
    if sys.platform == "linux":
        environment["GLOO_SOCKET_IFNAME"] = "lo"
    rendezvous = ["--rdzv-backend=c10d", "--rdzv-endpoint=127.0.0.1:0", "--local-addr=127.0.0.1"]
    torchrun = [sys.executable, "-m", "torch.distributed.run", "--nproc-per-node=2", *rendezvous]
    subprocess.run([*torchrun, __file__, tmp_path], env=environment, check=True, timeout=300)
    alone = Model()
    train(alone, slice(None))
    assert not torch.equal(alone.network.weight, Model().network.weight)
    for rank in range(2):
        torch.testing.assert_close(torch.load(tmp_path / f"{rank}.pt"), alone.state_dict())


if __name__ == "__main__":
    torch.distributed.init_process_group("gloo")
    rank, model = torch.distributed.get_rank(), Model()
    train(torch.nn.parallel.DistributedDataParallel(model), slice(rank, None, 2))
    torch.save(model.state_dict(), os.path.join(sys.argv[1], f"{rank}.pt"))
    torch.distributed.destroy_process_group()
