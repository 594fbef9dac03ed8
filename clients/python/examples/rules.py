"""An agent of a few rules: jump at walls, gaps and enemies, and keep throwing fireballs.

python rules.py [OPTIONS]
"""

import sys

import mariod
from mariod import Keys, Observation, Sprite, Tile


def act(seen: Observation) -> Keys:
    is_at_wall = any(seen.tile(right, down) >= Tile.GROUND for right in (1, 2) for down in (0, -1))
    is_at_gap = all(seen.tile(1, down) < Tile.PLATFORM for down in range(1, 10))
    is_at_enemy = any(
        enemy.kind >= Sprite.GREEN_MUSHROOM and 0 < enemy.dx < 56 and abs(enemy.dy) < 24
        for enemy in seen.enemies
    )
    keys = Keys.RIGHT
    # A fireball needs a fresh press.
    if seen.tick % 8 or not seen.enemies:
        keys |= Keys.SPEED
    if not seen.grounded or (seen.jump_ready and (is_at_wall or is_at_gap or is_at_enemy)):
        keys |= Keys.JUMP
    return keys


if __name__ == "__main__":
    print(*mariod.play(act, options=" ".join(sys.argv[1:])), sep="\n")
