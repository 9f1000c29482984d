"""A trained network with its features and its circuit, in one safetensors file. Opening one runs no code."""

from typing import Annotated, Self

import msgspec
import safetensors.torch
import torch
from torch import Tensor, nn

from baobab_owl.circuit import saved
from baobab_owl.errors import InputError, Location
from baobab_owl.nn.features import Feature, Picture
from baobab_owl.nn.layer import column_atoms

VERSION = 1
HIDDEN = 64


class _Versioned(msgspec.Struct):
    version: int


class _Header(_Versioned):
    features: Annotated[list[Feature], msgspec.Meta(min_length=1)]
    epoch: int


class Classifier(nn.Module):
    """From encoded features to a logit per class: standardisation, then a linear map beside one hidden layer."""

    mean: Tensor
    deviation: Tensor

    def __init__(self, features: list[Feature], compiled: saved.SavedCircuit) -> None:
        super().__init__()
        self.features, self.compiled, self.epoch = features, compiled, 0
        inputs, outputs = sum(feature.width for feature in features), len(self.classes)
        self.register_buffer("mean", torch.zeros(inputs))
        self.register_buffer("deviation", torch.ones(inputs))
        self.direct = nn.Linear(inputs, outputs)
        self.hidden = nn.Sequential(nn.Linear(inputs, HIDDEN), nn.ReLU(), nn.Linear(HIDDEN, outputs, bias=False))

    @property
    def classes(self) -> list[str]:
        """The IRI of each output."""
        return [atom.predicate for atom in column_atoms(self.compiled)]

    def standardise(self, inputs: Tensor) -> None:
        """Scale like these rows. Only an image's features are magnified: a rare word or blank would drown the rest."""
        least = torch.cat([torch.full((f.width,), 0.0 if isinstance(f, Picture) else 0.5) for f in self.features])
        deviation = inputs.std(0, correction=0)
        self.mean = inputs.mean(0)
        self.deviation = deviation.maximum(least).where(deviation > 1e-4, 1e30)  # a constant says nothing

    def forward(self, inputs: Tensor) -> Tensor:
        scaled = (inputs - self.mean) / self.deviation
        logits: Tensor = self.direct(scaled) + self.hidden(scaled)
        return logits

    def to_bytes(self) -> bytes:
        """The weights, and beside them the header as JSON and the circuit's file, both as tensors of bytes."""
        header = msgspec.json.encode(_Header(VERSION, self.features, self.epoch))
        files = {"header": header, "circuit": saved.encode(self.compiled)}
        tensors = {name: torch.frombuffer(bytearray(content), dtype=torch.uint8) for name, content in files.items()}
        return safetensors.torch.save({**self.state_dict(), **tensors})

    @classmethod
    def from_bytes(cls, content: bytes, source: str = "the checkpoint") -> Self:
        try:
            tensors = safetensors.torch.load(content)
            text, circuit = (tensors.pop(name).numpy().tobytes() for name in ("header", "circuit"))
            if (version := msgspec.json.decode(text, type=_Versioned).version) > VERSION:
                message = f"it has format {version}, and this release reads up to {VERSION}; upgrade baobab-owl"
                raise InputError(message, Location(source))
            header = msgspec.json.decode(text, type=_Header)
            with torch.device("meta"):  # so that a false header cannot make us allocate
                classifier = cls(header.features, saved.decode(circuit, source))
            classifier.load_state_dict({name: tensor.float() for name, tensor in tensors.items()}, assign=True)
        except (safetensors.SafetensorError, KeyError, TypeError, ValueError, RuntimeError, msgspec.DecodeError):
            message = "this is not a checkpoint that `baobab-owl train` wrote, or it is damaged"
            raise InputError(message, Location(source)) from None
        if not all(tensor.isfinite().all() for tensor in tensors.values()) or (classifier.deviation <= 0).any():
            raise InputError("the checkpoint's weights are damaged; train again", Location(source))
        classifier.epoch = header.epoch
        return classifier.eval()
