"""Steps a second from Python, and the library's share of a tick.

MARIOD_BIN=target/release/mariod python tests/measure/python.py
"""

import statistics
import time

import gymnasium
import numpy as np

import mariod

SECONDS = 1


def steps_a_second(env, games, restarts):
    shape = (997,) if restarts else (997, games)
    actions = np.random.default_rng(0).integers(4, size=shape)
    env.reset(seed=0)
    start, steps = time.perf_counter(), 0
    while time.perf_counter() - start < SECONDS:
        _, _, terminated, truncated, _ = env.step(actions[steps % len(actions)])
        steps += 1
        if restarts and (terminated or truncated):
            env.reset()
    rate = games * steps / (time.perf_counter() - start)
    env.close()
    return rate


def library_time(edition):
    """Processor time a tick, for an agent that reads everything and decides nothing."""

    def act(seen):
        times.append(time.process_time())
        return 2 if seen.tiles.size and seen.sprites.size and seen.enemies else 26

    times = []
    mariod.play(act, edition=edition, options="-ld 20 -i on -tl 600")
    return statistics.mean(np.diff(times))


for edition in 2011, 2009:
    name = f"mariod/Mario{edition}-v0"
    print(f"{edition}, one game: {steps_a_second(gymnasium.make(name), 1, True):,.0f} steps a second")
    for games in 16, 256, 1024, 4096:
        rate = steps_a_second(gymnasium.make_vec(name, games), games, False)
        print(f"{edition}, {games} games: {rate:,.0f} steps a second")
    rate = steps_a_second(gymnasium.make_vec(name, 4096, options="--seed 0"), 4096, False)
    print(f"{edition}, 4096 games of the default level: {rate:,.0f} steps a second")
    print(f"{edition}, the library's time in a tick: {1e6 * library_time(edition):.0f} µs")
