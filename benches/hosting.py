"""What the bot costs to host, beside a discord.py bot. docs/performance.md says how to run it."""

import argparse
import asyncio
import random
import statistics
import sys
from collections.abc import Awaitable, Callable, Iterable
from contextlib import AbstractAsyncContextManager
from functools import partial
from pathlib import Path

import standin
from standin import Discord, Reply, load

BASELINE = [sys.executable, str(Path(standin.__file__).with_name("baseline_bot.py"))]
AT_ONCE = 8
SERVERS, MANY_SERVERS = 200, 10_000
ROLL = "/roll dice:4d6kh3"
CREATE = "/army create name:Army {n}"

# A server, a channel in it, and what its GM types there.
Typed = tuple[int, str, str]


def launch(bot: list[str], servers: int) -> AbstractAsyncContextManager[Discord]:
    return Discord.launch(bot, guilds=servers, validate=False, settle_ms=0)


async def play(discord: Discord, script: Iterable[Typed]) -> dict[Typed, Reply]:
    waiting, replies = iter(script), {}

    async def type_away() -> None:
        for typed in waiting:
            server, channel, line = typed
            gm = discord.member(f"gm{server}", guild=server, manage_guild=True)
            replies[typed] = reply = await gm.run(line, channel=channel)
            assert not reply.ephemeral, f"{line} was refused: {reply.text}"

    await asyncio.gather(*(type_away() for _ in range(AT_ONCE)))
    discord.assert_clean()
    return replies


async def figure(name: str, bot: list[str], line: str, servers: int, count: int) -> float:
    """One figure of `python -m standin load`."""
    async with launch(bot, servers) as discord:
        figures = await load.measure(discord, line, count, AT_ONCE)
        discord.assert_clean()
        assert not figures["ephemeral"], f"{line} was refused"
        return float(figures[name])


async def round_ms(bot: list[str]) -> float:
    """Fights five battles between rolled armies in each server, from the first round to the last."""
    fields = [(server, f"field{n}") for n in range(5) for server in range(1, SERVERS + 1)]
    async with launch(bot, SERVERS) as discord:
        for line in (
            "/army create name:Red {0}",
            "/army create name:Blue {0}",
            "/battle start attacker:Red {0} defender:Blue {0}",
        ):
            await play(discord, ((server, field, line.format(field)) for server, field in fields))
        before, rounds = discord.cpu_seconds(), 0
        script = [(server, field, "/battle round") for server, field in fields]
        while script:
            replies = await play(discord, script)
            rounds += len(script)
            script = [typed for typed in script if goes_on(replies[typed])]
        return float(discord.cpu_seconds() - before) * 1000 / rounds


def goes_on(reply: Reply) -> bool:
    return any(control.get("label") == "Next round" for control in reply.components)


async def compare(unit: str, runs: int, works: dict[str, Callable[[], Awaitable[float]]]) -> None:
    """The works take turns, and each is set against the first of its own run."""
    table = [[await work() for work in works.values()] for _ in range(runs)]
    for column, name in enumerate(works):
        median = statistics.median(run[column] for run in table)
        ratios = sorted(run[column] / run[0] for run in table)
        ratio = f"{statistics.median(ratios):.2f} ({ratios[0]:.2f} to {ratios[-1]:.2f})"
        print(f"{name:45} {median:8.3f} {unit}   {ratio}", flush=True)


async def ratios(bot: list[str], runs: int) -> None:
    cpu = partial(figure, "bot_cpu_ms_each")
    await compare(
        "ms",
        runs,
        {
            "the baseline's /roll": partial(cpu, BASELINE, ROLL, SERVERS, 5000),
            "/roll": partial(cpu, bot, ROLL, SERVERS, 10_000),
            "/army create": partial(cpu, bot, CREATE, SERVERS, 4000),
            "/army create, all in one war": partial(cpu, bot, CREATE, 1, 1700),
            "/battle round": partial(round_ms, bot),
        },
    )
    peak = partial(figure, "peak_rss_mb", line=ROLL, servers=MANY_SERVERS, count=MANY_SERVERS)
    await compare("MB", 1, {"the baseline's memory": partial(peak, BASELINE), "memory": partial(peak, bot)})


async def memory(bot: list[str], writes: float) -> None:
    """500,000 commands spread over 10,000 stored wars."""
    servers, chance = range(1, MANY_SERVERS + 1), random.Random(1)

    def any_command(number: int) -> Typed:
        write, read = f"/army edit army:Red treasury:{number}", chance.choice([ROLL, "/army show army:Red"])
        return chance.choice(servers), "war", write if chance.random() < writes else read

    async with launch(bot, MANY_SERVERS) as discord:
        for name in ("Red", "Blue"):
            await play(discord, ((server, "war", f"/army create name:{name}") for server in servers))
        await restart(discord)
        for done in range(50_000, 500_001, 50_000):
            await play(discord, map(any_command, range(done, done + 50_000)))
            disk = sum(file.stat().st_size for file in discord.data_dir.glob("sled-*/*")) / 2**20
            held = f"{discord.rss_mb():.0f} MB, peak {discord.peak_rss_mb():.0f} MB"
            print(f"{done:7} commands: {held}, {disk:.0f} MB on disk", flush=True)
            # The stand-in would keep every message.
            for kept in (discord.state.history, discord.state.replies, discord.state.messages):
                kept.clear()
        await restart(discord)


async def restart(discord: Discord) -> None:
    await discord.restart()
    print(f"started on {discord.cpu_seconds():.2f} s of CPU and {discord.rss_mb():.0f} MB", flush=True)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("work", choices=["ratios", "memory"])
    parser.add_argument("--binary", default="target/release/tercio")
    parser.add_argument("--runs", type=int, default=9, help="of ratios")
    parser.add_argument("--writes", type=float, default=0.4, help="the share of memory's commands that store a change")
    args = parser.parse_args()
    tercio = [args.binary, "run"]
    asyncio.run(ratios(tercio, args.runs) if args.work == "ratios" else memory(tercio, args.writes))
