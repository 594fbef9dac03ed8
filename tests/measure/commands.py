"""Seconds that each subcommand and page takes, on small inputs and large (five minutes, 3 GB of disk).

MARIOD_BIN=target/release/mariod python tests/measure/commands.py [levels] [contests] [stores]
"""

import os
import shlex
import sqlite3
import subprocess
import sys
import tempfile
import time
import urllib.request
from pathlib import Path

PROGRAM = str(Path(os.environ["MARIOD_BIN"]).resolve())
ENTRANTS = ["forward", *(f"random --seed {seed}" for seed in range(9))]
DISTINCT_LEVELS = 7


def timed(line, output=os.devnull):
    with open(output, "w") as file:
        start = time.perf_counter()
        subprocess.run([PROGRAM, "--log=error", *shlex.split(line)], stdout=file, stderr=file, check=True)
    return time.perf_counter() - start


def show(heading, rows):
    print(f"\n{heading:<28}", *(f"{size:>9,}" for size in rows))
    for name in next(iter(rows.values())):
        print(f"{name:<28}", *(f"{row[name]:>9.3f}" for row in rows.values()), flush=True)


def on_a_level(length):
    edition, untimed = "--edition 2011 --time-limit 0", "--budget off --no-store --stall-limit 300"
    level = f"{edition} --seed 77 --difficulty 1 --length {length}"
    return {
        "level": timed(f"level --edition 2011 --seed 77 --length {length}", "level.txt"),
        "solve, from a file": timed(f"solve level.txt {edition}"),
        "solve": timed(f"solve {level}"),
        "draw": timed("draw level.png --edition 2011 --level-file level.txt"),
        "compete, astar": timed(f"compete {level} {untimed} --agent astar"),
        "compete, robust": timed(f"compete {level} {untimed} --agent 'robust --width 8'"),
    }


def contest(name, games):
    """The command for a contest whose levels repeat."""
    seeds = [level % DISTINCT_LEVELS for level in range(games // len(ENTRANTS))]
    Path(f"{name}.toml").write_text(f"edition = 2009\n[[levels]]\noptions = '-tl 3'\nseeds = {seeds}")
    return f"compete --suite {name}.toml --budget off --store {name}.db --agent {shlex.join(ENTRANTS)}"


def fill_store(name, games):
    """Plays each distinct game once, and copies it."""
    command, levels = contest(name, games), games // len(ENTRANTS)
    for shard in range(1, min(levels, DISTINCT_LEVELS) + 1):
        timed(f"{command} --shard {shard}/{levels}")
    store = sqlite3.connect(f"{name}.db")
    store.executescript(f"""
        CREATE TEMP TABLE played AS SELECT * FROM games JOIN evidence ON game = id;
        CREATE INDEX temp.by_place ON played (entrant, level);
        WITH RECURSIVE later(number) AS (
            SELECT {DISTINCT_LEVELS} UNION ALL SELECT number + 1 FROM later WHERE number < {levels})
        INSERT INTO games (machine, contest, entrant, level, agent, verdict, checksum)
            SELECT machine, contest, entrant, number, agent, verdict, checksum
            FROM later CROSS JOIN played WHERE level = number % {DISTINCT_LEVELS} AND number < {levels};
        INSERT INTO evidence (game, keys, answer_us, unanswered, output, paths, grids)
            SELECT games.id, keys, answer_us, unanswered, output, paths, grids FROM games CROSS JOIN played
            WHERE games.level >= {DISTINCT_LEVELS} AND played.entrant = games.entrant
                AND played.level = games.level % {DISTINCT_LEVELS};""")
    store.close()


def on_the_pages(store):
    command = [PROGRAM, "serve", "--listen=127.0.0.1:0", "--web=0", "--log=error", "--store", store]
    with subprocess.Popen(command, stdout=subprocess.DEVNULL, stderr=subprocess.PIPE, text=True) as daemon:
        address, times = daemon.stderr.readline().split()[-1], {}
        for name, path in [
            ("front page, at first", "api/overview"),
            ("front page, again", "api/overview?contest=1"),
            ("a game's page", "api/games/5"),
        ]:
            start = time.perf_counter()
            urllib.request.build_opener(urllib.request.ProxyHandler({})).open(address + path).read()
            times[name] = time.perf_counter() - start
        daemon.terminate()
    return times


def on_a_store(games):
    fill_store(games, games)
    store = f"--store {games}.db"
    return {
        "list": timed(f"list {store}"),
        "list CONTEST": timed(f"list 1 {store}"),
        "export": timed(f"export 5 {store}"),
        "report": timed(f"report {store}"),
        "report --format games-csv": timed(f"report {store} --format games-csv"),
        "report --out": timed(f"report {store} --out {games}"),
        "verify": timed(f"verify {games}.db"),
        "merge": timed(f"merge {games}.db --store merged-{games}.db"),
        **on_the_pages(f"{games}.db"),
    }


with tempfile.TemporaryDirectory() as folder:
    os.chdir(folder)
    parts = sys.argv[1:] or ["levels", "contests", "stores"]
    if "levels" in parts:
        show("cells of length", {length: on_a_level(length) for length in (50, 200, 2000, 20_000)})
    if "contests" in parts:
        played = {
            games: {"compete": timed(contest(f"played-{games}", games))} for games in (10, 1000, 10_000)
        }
        show("games of 45 ticks", played)
    if "stores" in parts:
        show("stored games", {games: on_a_store(games) for games in (10, 10_000, 100_000, 1_000_000)})
