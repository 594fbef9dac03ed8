"""Names for keys, tiles and sprites, the same in both editions."""

from enum import IntEnum, IntFlag

import numpy as np
from numpy.typing import NDArray


class Keys(IntFlag):
    """The keys held during a tick. Combine them with `|`."""

    NONE = 0
    LEFT = 1
    RIGHT = 2
    DOWN = 4
    JUMP = 8
    SPEED = 16
    """Runs; pressed afresh, it throws a fireball."""
    UP = 32
    """Climbs ladders, in 2011."""


class Size(IntEnum):
    SMALL = 0
    LARGE = 1
    FIRE = 2


class Ending(IntEnum):
    """Where a look-ahead or a step has led."""

    RUNNING = 0
    WON = 1
    DIED = 2
    OUT_OF_TIME = 3
    OFF_SCREEN = 4


class Tile(IntEnum):
    """What a cell holds. Every tile from `GROUND` on is solid."""

    EMPTY = 0
    COIN = 1
    LADDER = 2
    EXIT = 3
    PLATFORM = 4
    """It can be stood on, and jumped through from below."""
    GROUND = 5
    """Also stone, and a block that is spent."""
    TUBE = 6
    CANNON = 7
    BRICK = 8
    QUESTION_BLOCK = 9


class Sprite(IntEnum):
    """What moves. Every sprite from `GREEN_MUSHROOM` on is harmful."""

    NONE = 0
    FIREBALL = 1
    MUSHROOM = 2
    FIRE_FLOWER = 3
    GREEN_MUSHROOM = 4
    GOOMBA = 5
    WINGED_GOOMBA = 6
    WAVE_GOOMBA = 7
    GREEN_KOOPA = 8
    WINGED_GREEN_KOOPA = 9
    RED_KOOPA = 10
    WINGED_RED_KOOPA = 11
    SHELL = 12
    BULLET = 13
    SPIKY = 14
    WINGED_SPIKY = 15
    PLANT = 16


def _sprite_table(codes: list[int]) -> NDArray[np.uint8]:
    """From the code of each `Sprite` in order, which is 0 where the edition has none."""
    table = np.zeros(256, np.uint8)
    table[codes] = list(Sprite)
    table[0] = Sprite.NONE
    return table


def _tile_table(medium: dict[Tile, list[int]], fine: dict[Tile, tuple[int, list[int]]]) -> NDArray[np.uint8]:
    """No zoom tells all tiles apart, so a tile is looked up by its codes at zooms 1 and 0."""
    table = np.full((256, 256), Tile.GROUND, np.uint8)
    for tile, codes in medium.items():
        table[codes] = tile
    for tile, (code, fine_codes) in fine.items():
        table[code, fine_codes] = tile
    return table


# Tiles that only level files have, and that both editions show as their ids.
_HIDDEN = [1, 2]
_PLATFORMS = [181, 224, 225, 226]

SPRITES = {
    2009: _sprite_table([0, 25, 14, 15, 0, 2, 3, 0, 6, 7, 4, 5, 13, 8, 9, 10, 12]),
    2011: _sprite_table([0, 25, 2, 3, 9, 80, 95, 98, 81, 96, 82, 97, 13, 84, 93, 99, 91]),
}
TILES = {
    2009: _tile_table(
        {
            Tile.EMPTY: [0, *_HIDDEN],
            Tile.PLATFORM: [-11, *_PLATFORMS],
            Tile.TUBE: [20],
            Tile.BRICK: [16],
            Tile.QUESTION_BLOCK: [21, 23],
        },
        {Tile.COIN: (0, [34]), Tile.CANNON: (20, [14, 30, 46])},
    ),
    2011: _tile_table(
        {
            Tile.EMPTY: [0],
            Tile.COIN: [2],
            Tile.LADDER: [61],
            Tile.EXIT: [5],
            Tile.PLATFORM: [-62, *_PLATFORMS],
            Tile.TUBE: [-85],
            Tile.BRICK: [-24],
        },
        {Tile.QUESTION_BLOCK: (-24, [-22]), Tile.CANNON: (-85, [-82, -80])},
    ),
}
