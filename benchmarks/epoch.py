"""What the circuit adds to an epoch of MNIST-SROIQ: python -m benchmarks.epoch"""

import statistics
import time
from dataclasses import replace

import torch
from baobab_owl.experiments import mnist_sroiq
from baobab_owl.experiments.runs import build
from baobab_owl.experiments.task import INDEPENDENT
from baobab_owl.nn.training import fit

EPOCHS = 40


def main() -> None:
    """The methods take turns, an epoch each, so that a busy machine slows all alike."""
    torch.manual_seed(0)
    torch.set_num_threads(1)
    task = mnist_sroiq.MnistSroiq(mnist_sroiq.compile_layer(), mnist_sroiq.GROUNDED)
    train, _ = task.draw()
    schedule = replace(task.schedule, epochs=EPOCHS)
    runs = {name: fit(build(task, name), train.inputs, train.labels, schedule) for name in task.methods}
    seconds: dict[str, list[float]] = {name: [] for name in runs}
    for _ in range(EPOCHS):
        for name, run in runs.items():
            started = time.process_time()
            next(run)
            seconds[name].append(time.process_time() - started)

    print(f"Medians of {EPOCHS} epochs on one thread\n")
    print("| Method | CPU seconds an epoch | Against no circuit |\n|---|---:|---:|")
    for name, times in seconds.items():
        ratio = statistics.median(ours / plain for ours, plain in zip(times, seconds[INDEPENDENT], strict=True))
        print(f"| {name} | {statistics.median(times):.3f} | {ratio:.2f}x |")


if __name__ == "__main__":
    main()
