"""The benchmark: `cd tests && ../.venv/bin/python -m bench [PART...]`. docs/performance.md has the method."""

import argparse
import itertools
import os
import sqlite3
import sys
import tempfile
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, closing
from functools import partial
from pathlib import Path

import requests

from driver import OWNER, Bridge
from turnline.rulesets.home_defiant import HomeDefiant

from . import growth as scenarios
from .floods import FLOODS, flooding
from .pace import measure
from .paint import click_to_paint, phone_arrivals
from .rig import Peer, cpu_time, fight_of, from_checkout, install_peer, load, p50, p99, peak_memory, target_of

BLOCK = 50
LADDERS = {"Turnline": [100, 200, 300, 400, 500, 650], "The peer": [200, 400, 650, 900, 1200]}
"""The numbers of tables that are tried. The bridge's limit on sockets ends its own."""
SLOW = 100
"""A system carries as many tables as keep its p99 within so many milliseconds."""
PAUSE = 60
"""Milliseconds between rounds of blocks, which keeps a table under the bridge's limit on requests."""


def report(measure, ours, theirs=None, target=None, unit="ms"):
    line = f"{measure:<58}{ours:9.2f} {unit:<3}"
    if theirs is not None:
        line += f" against {theirs:8.2f} = {ours / theirs:5.2f}x"
    if target is not None:
        met = (ours if theirs is None else ours / theirs) <= target
        line += f"   target {target}: {'met' if met else 'MISSED'}"
    print(line, flush=True)


def moves(count, *targets, servers=()):
    return load({"targets": targets, "blocks": count // BLOCK, "block": BLOCK, "pause": PAUSE}, *servers)


def players_view(fight):
    """With a full journal, and without offers: what the peer is given to send."""
    moves(BLOCK, target_of(fight))
    return fight.view(fight.keys[1]) | {"offers": [], "blocked": []}


def one_table(start):
    bridge, memory, files = start(Bridge), start(Peer), start(Peer, stored=True)
    view = players_view(fight_of(bridge, 12))

    def fresh():
        return target_of(fight_of(bridge, 12)), memory.target(view), files.target(view)

    # The peer's file store rewrites its whole log on each move, so every run is a new match of 600 moves.
    runs = [moves(600, *fresh(), servers=(bridge, memory)) for _ in range(6)]
    ours, in_memory, on_file = ([ms for timings, _ in runs[2:] for ms in timings[n]] for n in range(3))
    report("p50, 12 combatants, against the peer's file store", p50(ours), p50(on_file), 0.6)
    report("p50, against the peer in memory", p50(ours), p50(in_memory), 2)
    report("p99, against the peer in memory", p99(ours), p99(in_memory), 2)
    report("Memory, one table", *runs[-1][1], 0.6, "MB")
    (whole, in_memory), _ = moves(1000, target_of(fight_of(bridge, 12), compact=False), memory.target(view))
    report("p50 without compact views, against the peer in memory", p50(whole), p50(in_memory))


def many_tables(start):
    bridge, peer = start(Bridge), start(Peer)
    fights = [fight_of(bridge, 12) for _ in range(200)]
    view = players_view(fights[0])
    moves(1000, target_of(fights[0]), peer.target(view))
    plan = {"targets": [target_of(*fights), peer.target(view, 200)], "spells": 6, "seconds": 5}
    (ours, theirs), memory = load(plan, bridge, peer)
    report("200 tables x 6 sockets, p50", p50(ours), p50(theirs))
    third = len(ours) // 3
    for number in range(3):
        run = slice(number * third, (number + 1) * third)
        report(f"200 tables x 6 sockets, p99, run {number + 1}", p99(ours[run]), p99(theirs[run]), 2)
    report("200 tables x 6 sockets, the slowest", max(ours), max(theirs))
    report("Memory, 200 tables", *memory, 1, "MB")
    if sys.platform == "linux":
        report("Memory, 200 tables, at its peak", peak_memory(bridge), peak_memory(peer), unit="MB")


def capacity(start):
    bridge, peer = start(Bridge), start(Peer)
    fights = [fight_of(bridge, 12) for _ in range(LADDERS["Turnline"][-1])]
    view = players_view(fights[0])
    targets = target_of(*fights), peer.target(view, LADDERS["The peer"][-1])
    for (name, ladder), target in zip(LADDERS.items(), targets, strict=True):
        steps, _ = load({"targets": [target], "ladder": ladder, "seconds": 4, "slow": SLOW})
        for tables, timings in zip(ladder, steps, strict=False):
            report(f"{name}, p99 at {tables} tables", p99(timings))
        carried = [tables for tables, timings in zip(ladder, steps, strict=False) if p99(timings) <= SLOW]
        most = "at least" if len(carried) == len(ladder) else "about"
        report(f"{name} carries, with a p99 within {SLOW} ms, {most}", max(carried, default=0), unit="tables")


def checkout(start):
    """This checkout against the one that `--against` names, with the same commands in alternate blocks."""
    bridges = start(Bridge), start(Bridge, env=from_checkout(ARGUMENTS.against))
    for sender in "the GM", "a player":
        targets = [target_of(fight_of(bridge, 12), by_players=sender != "the GM") for bridge in bridges]
        moves(200, *targets)
        before = [cpu_time(bridge) for bridge in bridges]
        timings, _ = moves(1000, *targets)
        report(f"p50 from {sender}, against the other checkout", *map(p50, timings), 1.15)
        if sys.platform == "linux":
            spent = (cpu_time(bridge) - then for bridge, then in zip(bridges, before, strict=True))
            report("The same in the bridge's CPU time, the mean", *spent)


def growth(_):
    for game in scenarios.FAMILIES:
        cpu = partial(scenarios.cpu, game=game)
        for scenario in scenarios.repeat, scenarios.wave, scenarios.tokens_arriving:
            for few, runs in (12, 3), (99, 2):
                if small := cpu(scenario, size=few, runs=5):
                    name = f"{game}, {scenario.__name__}: {10 * few} against {few}"
                    report(name, cpu(scenario, size=10 * few, runs=runs), small, 12)
        moved, turn = (cpu(scenario, size=120) for scenario in (scenarios.token_move, scenarios.turn))
        report(f"{game}, one token moves among 120, against a turn", moved, turn, 2)


def waits(_):
    ordinary = scenarios.cpu(scenarios.turn, "ticks", 12, runs=9)
    for game in scenarios.FAMILIES:
        found = {one.__name__: scenarios.longest_wait(one, game, 999) or 0 for one in scenarios.HEAVY}
        worst = max(found, key=found.get)
        report(f"{game}, the longest wait ({worst})", found[worst], ordinary, 100)


def crowd(start):
    bridge = start(Bridge)
    (large, small), _ = moves(1000, target_of(fight_of(bridge, 120)), target_of(fight_of(bridge, 12)))
    report("p50, 120 combatants against 12", p50(large), p50(small), 8)


def long_fight(start):
    bridge = start(Bridge)
    old = fight_of(bridge, 12)
    moves(10_000, target_of(old))
    with closing(sqlite3.connect(bridge.data / "turnline.sqlite3")) as store:
        size = store.execute("SELECT * FROM pragma_page_count(), pragma_page_size()").fetchone()
    report("Disk for 1,000 steps, 12 combatants", size[0] * size[1] / 10 / 1e6, None, 2, "MB")

    late, early = [], []
    for _ in range(8):
        young = fight_of(bridge, 12)
        moves(BLOCK, target_of(young))
        timings, _ = moves(2 * BLOCK, target_of(old), target_of(young))
        late, early = late + timings[0], early + timings[1]
    report("p50 of a step, at step 10,000 against step 100", p50(late), p50(early), 1.2)

    openings, starts, warm_up = [], [], fight_of(bridge, 12)
    for _ in range(9):
        bridge.kill()
        starts.append(timed(bridge.start))
        warm_up.view()
        openings.append((timed(old.view), timed(young.view)))
    report(
        "Opening the encounter, at step 10,000 against step 100", *map(p50, zip(*openings, strict=True)), 2
    )
    report("Start-up, until the first answer", p50(starts))


def flood(start):
    bridge = start(Bridge)
    moves(500, target_of(fight_of(bridge, 12)))
    for kind in FLOODS:
        calm, flooded = [], []
        for _ in range(4):
            fight = fight_of(bridge, 12)
            calm += moves(150, target_of(fight))[0][0]
            with flooding(fight, kind):
                flooded += moves(150, target_of(fight))[0][0]
        report(f"p50 while a player floods with {kind}", p50(flooded), p50(calm))
        report(f"p99 while a player floods with {kind}", p99(flooded), p99(calm))


def files(start):
    """The longest that another table's command takes while a file comes in or goes out."""
    bridge = start(Bridge)
    other, long = fight_of(bridge, 12), fight_of(bridge, 12)
    moves(5000, target_of(long))
    wide = "\n".join(
        ",".join(f"c{row}x{n}" if row else "Name" * (not n) for n in range(200)) for row in range(4000)
    )
    export = bridge.call("GET", f"{long.path}/export").content
    works = {
        "a roster of 800,000 cells is read": ("POST", "/api/files?ruleset=fluid", wide.encode()),
        f"{len(export) / 1e6:.0f} MB are exported": ("GET", f"{long.path}/export", None),
        "the same are imported": ("POST", "/api/imports", export),
    }

    actions = itertools.cycle(("pause", "resume"))

    def command():
        time.sleep(0.005)
        return timed(lambda: other.do(next(actions)))

    ordinary = p50([command() for _ in range(200)])
    for name, (method, path, data) in works.items():
        with ThreadPoolExecutor(1) as pool:
            headers, waits = {"Authorization": f"Bearer {OWNER}"}, []
            work = pool.submit(requests.request, method, bridge.url + path, data=data, headers=headers)
            while not work.done():
                waits.append(command())
        report(f"The longest wait while {name}", max(waits), ordinary, 100)


def disk(start):
    with (start(Path) / "probe").open("wb", buffering=0) as file:
        file.write(bytes(4096 * 300))
        os.fsync(file.fileno())
        file.seek(0)
        flushes = [timed(lambda: (file.write(bytes(4096)), os.fsync(file.fileno()))) for _ in range(300)]
    report("The disk's own fsync, p50", p50(flushes))
    report("The disk's own fsync, p99", p99(flushes))


def paint(start):
    bridge = start(Bridge)
    for size in (12, 120):
        painted, drawn = click_to_paint(fight_of(bridge, size))
        report(f"Click to the new track in the page, {size} combatants, p50", p50(drawn))
        report(f"Click to paint, {size} combatants, p50", p50(painted))
    if not ARGUMENTS.against:
        return
    other = start(Bridge, env=from_checkout(ARGUMENTS.against))
    (fight := fight_of(bridge, 120)).do("set_board", columns=30, rows=16)
    ours, theirs = (p50(next(iter(click_to_paint(one)))) for one in (fight, fight_of(other, 120)))
    report("The same with 120 tokens on a board, against the other", ours, theirs, 1.5)


def phone(start):
    bridge = start(Bridge)
    first, again = zip(*(phone_arrivals(fight_of(bridge, 12)) for _ in range(5)), strict=True)
    report("A phone is in the fight, at 150 ms and 1.6 Mbit/s", p50(first), target=2500)
    report("The second time", p50(again), target=1200)


def pace(_):
    for preset in HomeDefiant.presets:
        for mapped in (True, False):
            found = measure(preset.options, 31, mapped)
            name = f"{preset.title}, {'on' if mapped else 'without'} a map"
            turns, prompts, npcs = (25, 0.6, 0) if preset.id == "quick" and mapped else (None,) * 3
            report(f"{name}: turns, the median", found.turns, target=turns, unit="")
            report(f"{name}: prompts an attack", found.prompts_an_attack, target=prompts, unit="")
            report(f"{name}: prompts for NPCs, a fight", found.npc_prompts, target=npcs, unit="")
            report(f"{name}: presses a turn", found.presses_a_turn, unit="")


def timed(work):
    began = time.perf_counter()
    work()
    return 1000 * (time.perf_counter() - began)


def run(part):
    with ExitStack() as stack:

        def start(kind, stored=False, env=None):
            folder = Path(stack.enter_context(tempfile.TemporaryDirectory()))
            if kind is Path:
                return folder
            server = Bridge(folder, env=env).start() if kind is Bridge else Peer(folder if stored else None)
            stack.callback(server.kill)
            return server

        part(start)


BY_THE_CLOCK = (
    disk,
    one_table,
    checkout,
    many_tables,
    capacity,
    crowd,
    long_fight,
    flood,
    files,
    paint,
    phone,
)
PARTS = {part.__name__: part for part in (*BY_THE_CLOCK, growth, waits, pace)}

parser = argparse.ArgumentParser(prog="python -m bench")
parser.add_argument("parts", nargs="*", help=f"any of {', '.join(PARTS)}; or clock, for all that it times")
parser.add_argument("--against", type=Path, metavar="FOLDER", help="another checkout, for the part checkout")
ARGUMENTS = parser.parse_args()
if unknown := set(ARGUMENTS.parts) - {*PARTS, "clock"}:
    parser.error(f"There is no part called {min(unknown)}.")
if "checkout" in ARGUMENTS.parts and not ARGUMENTS.against:
    parser.error("The part checkout needs --against.")
chosen = [
    part for name in ARGUMENTS.parts or PARTS for part in (BY_THE_CLOCK if name == "clock" else [PARTS[name]])
]
if any(part in BY_THE_CLOCK for part in chosen):
    install_peer()
for part in chosen:
    if part is not checkout or ARGUMENTS.against:
        run(part)
