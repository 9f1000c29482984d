"""Pizzas as pictures: a reader of the published Pizzaïolo data set, and a renderer to stand in for it.

The renderer is ours. Its pictures are not the data set's, and its figures say nothing about that data set.
"""

import functools
import math
import random
from collections import Counter
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

import msgspec
from PIL import Image, ImageDraw, ImageEnhance

from baobab_owl.errors import InputError, Location
from baobab_owl.nn.images import SIDE, open_image
from baobab_owl.owl.sources import read_file

Order = Counter[str]
"""What is on a pizza, by short name: the pieces of each topping, one base, and at most one country."""

MOST_PIECES = 10


class Glyph(NamedTuple):
    """A piece of topping: an oval with a wavy edge, and a smaller one inside it. Lengths are radii in pixels."""

    colour: str
    inner_colour: str
    length: int
    width: int
    waves: int


TOPPINGS = {
    "AnchovyTopping": Glyph("#5a6f9b", "#b9c4d8", 19, 6, 0),
    "GarlicTopping": Glyph("#f6f1e0", "#b7a86a", 12, 10, 3),
    "GreenPepperTopping": Glyph("#3f9b2f", "#c8452c", 16, 15, 4),
    "HamTopping": Glyph("#e58f9a", "#f7d6d6", 17, 12, 4),
    "JalapenoPepperTopping": Glyph("#1f5f23", "#dfe58a", 13, 13, 0),
    "MushroomTopping": Glyph("#c9ab86", "#6d5138", 15, 13, 3),
    "OliveTopping": Glyph("#1d1b20", "#c8452c", 12, 10, 0),
    "OnionTopping": Glyph("#9b4fa8", "#f0dff2", 16, 15, 0),
    "ParmesanTopping": Glyph("#f3dc7d", "#fbf0bd", 17, 9, 5),
    "PeperonataTopping": Glyph("#f2a516", "#7fae2c", 18, 7, 3),
    "PeperoniSausageTopping": Glyph("#7d1a1a", "#d98b78", 16, 16, 0),
    "PrawnTopping": Glyph("#ff9a6b", "#ffe6d5", 17, 10, 7),
    "RocketTopping": Glyph("#5fb648", "#2c6e2a", 19, 8, 9),
    "SlicedTomatoTopping": Glyph("#f0281e", "#ffb347", 17, 17, 6),
    "SpinachTopping": Glyph("#17502f", "#3d8a4e", 18, 12, 0),
    "SultanaTopping": Glyph("#6b3a1e", "#a9712f", 10, 7, 6),
}
BASES = {"DeepPanBase": ("#a8662c", 16), "ThinAndCrispyBase": ("#e2b866", 6)}
"""The colour and the width of the crust."""
COUNTRIES = {
    "America": ("#26357a", "#c62033", "#ffffff"),
    "England": ("#ffffff", "#c62033", "#ffffff"),
    "France": ("#1c3f9c", "#ffffff", "#e1252f"),
    "Germany": ("#111111", "#d81e1e", "#f7c600"),
    "Italy": ("#0b8c47", "#ffffff", "#cd2a35"),
}
"""The stripes of a small flag."""
COUNTED = ("OliveTopping", "JalapenoPepperTopping", "PeperonataTopping", "PeperoniSausageTopping")
"""The toppings whose number matters to some class of the ontology."""
PARTS = TOPPINGS.keys() | BASES.keys() | COUNTRIES.keys()


def read_published(folder: Path) -> tuple[list[Order], Iterator[Image.Image]]:
    """The orders and the images of the data set by Bourguin and Lewandowski, doi:10.5281/zenodo.10165941."""
    paths = sorted((folder / "images").glob("img_*.png"))
    if not paths:
        message = "there is no images/img_*.png here; name the folder of the unpacked Pizzaïolo data set"
        raise InputError(message, Location(str(folder)))
    orders = [_read_order(folder / "labels" / f"{path.stem}_bboxes.json") for path in paths]
    return orders, (open_image(path, Location(str(folder))) for path in paths)


def _read_order(path: Path) -> Order:
    location = Location(str(path))
    try:
        boxes = msgspec.json.decode(read_file(path).content, type=dict[str, list[list[float]]])
    except msgspec.DecodeError as error:
        raise InputError(f"expected class names with lists of boxes: {error}", location) from None
    if unknown := sorted(boxes.keys() - PARTS):
        raise InputError(f"{unknown[0]} is not a topping, base or country of Pizzaïolo", location)
    return Counter({part: len(found) if part in TOPPINGS else 1 for part, found in boxes.items()})


def random_order(recipes: Sequence[Sequence[str]], rng: random.Random) -> Order:
    """Half of the orders follow a recipe, which lists its parts. The others have a main topping and a few more."""
    if rng.random() < 0.5:
        order = Counter(rng.choice(recipes))
        kinds = [part for part in order if part in TOPPINGS]
        order.update(rng.choices(kinds, k=rng.randint(0, MOST_PIECES - len(kinds))))
        return order
    main = rng.choice(COUNTED if rng.random() < 0.6 else list(TOPPINGS))
    order = Counter({main: rng.randint(1, MOST_PIECES)})
    order.update(rng.choices(rng.sample(list(TOPPINGS), 4), k=rng.randint(0, MOST_PIECES - order[main])))
    order[rng.choice(list(BASES))] = 1
    if country := rng.choice([*COUNTRIES, None]):
        order[country] = 1
    return order


def render(order: Order, rng: random.Random) -> Image.Image:
    """Draw an order, with random places, turns and sizes of the pieces, and a random table and lighting."""
    shade = rng.randint(170, 235)
    image = Image.new("RGB", (SIDE, SIDE), tuple(shade + rng.randint(-15, 15) for _ in range(3)))
    draw = ImageDraw.Draw(image)
    centre = complex(SIDE / 2 + rng.uniform(-3, 3), SIDE / 2 + rng.uniform(-3, 3))
    for part in order:
        if part in BASES:
            crust, width = BASES[part]
            draw.circle((centre.real, centre.imag), 106, fill="#c8452c", outline=crust, width=width)
    for part in order:
        for i, stripe in enumerate(COUNTRIES.get(part, ())):
            draw.rectangle((188 + 11 * i, 3, 198 + 11 * i, 25), fill=stripe)

    pieces = [part for part in order.elements() if part in TOPPINGS]
    turn = rng.uniform(0, 4)
    places = [radius * 1j ** (turn + 4 * i / count) for radius, count in ((26, 3), (68, 9)) for i in range(count)]
    for piece, place in zip(pieces, rng.sample(places, len(pieces)), strict=True):
        side = rng.randint(46, 50)
        sprite = _sprite(piece).rotate(rng.uniform(0, 360)).resize((side, side), Image.Resampling.BOX)
        corner = centre + place + complex(rng.uniform(-4, 4), rng.uniform(-4, 4)) - complex(side, side) / 2
        image.paste(sprite, (round(corner.real), round(corner.imag)), sprite)
    return ImageEnhance.Brightness(image).enhance(rng.uniform(0.9, 1.1))


@functools.cache
def _sprite(topping: str) -> Image.Image:
    """A piece at twice its size, so that shrinking it smooths the edge."""
    glyph = TOPPINGS[topping]
    sprite = Image.new("RGBA", (96, 96))
    angles = [math.tau * i / 72 for i in range(72)]
    for colour, scale in ((glyph.colour, 2.0), (glyph.inner_colour, 0.9)):
        radii = [scale * (1 + 0.13 * math.sin(glyph.waves * angle)) for angle in angles]
        outline = [
            (48 + radius * glyph.length * math.cos(angle), 48 + radius * glyph.width * math.sin(angle))
            for radius, angle in zip(radii, angles, strict=True)
        ]
        ImageDraw.Draw(sprite).polygon(outline, fill=colour)
    return sprite
