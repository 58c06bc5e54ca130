"""What pictures and forecasts cost in CPU, for several binaries in turn. docs/performance.md says how to run it."""

import argparse
import asyncio
import statistics
from collections.abc import Awaitable, Callable
from functools import partial
from pathlib import Path

from standin import Discord, Member, Reply

RUNS = 5
FACTIONS = 20
ARMIES = 40


def cpu_ms(discord: Discord) -> float:
    """The stand-in's own reading is in steps of 10 ms."""
    threads = Path(f"/proc/{discord.bot._process.pid}/task").glob("*/schedstat")
    return sum(int(thread.read_text().split()[0]) for thread in threads) / 1e6


async def silence(discord: Discord, seconds: float = 1.2) -> None:
    calls = -1
    while calls != len(discord.rest.calls):
        calls = len(discord.rest.calls)
        await asyncio.sleep(seconds)


async def report(
    discord: Discord,
    name: str,
    work: Callable[[], Awaitable[Reply]],
    before: Callable[[], Awaitable[Reply]] | None = None,
) -> None:
    costs = []
    for _ in range(RUNS):
        if before:
            await before()
        await silence(discord)
        start, posts = cpu_ms(discord), len(discord.channel_posts)
        reply = await work()
        assert reply.embeds, reply.text
        await silence(discord)
        costs.append(cpu_ms(discord) - start)
    size = sum(map(len, reply.files.values())) // 1000
    posted = sum(len(post.files) for post in discord.channel_posts[posts:])
    print(f"  {name:40} {statistics.median(costs):7.0f} ms {size:6} KB, and {posted} pictures posted", flush=True)


async def sample_map(discord: Discord, gm: Member) -> None:
    ann = discord.member("ann")
    await gm.run("/campaign start name:River sample:true")
    await ann.run("/campaign join army:Royal Army")
    new_turn = partial(gm.run, "/turn advance")
    await report(discord, "the sample's map, on a new turn", partial(ann.run, "/map show"), new_turn)


async def large_map(discord: Discord, gm: Member) -> None:
    await gm.run("/map generate seed:1 width:60 height:60")
    await report(discord, "a 60 x 60 map", partial(gm.run, "/map show"))


async def forecasts(discord: Discord, gm: Member) -> None:
    await gm.run("/force create name:snakes count:100 hd:5")
    await gm.run("/force create name:men count:50 hd:1")
    war_roll = partial(gm.run, "/battle forecast attacker:snakes defender:men rules:war-roll")
    await report(discord, "a War Roll's forecast", war_roll)
    for number in range(ARMIES):
        await gm.run(f"/army create name:Host {number}")
    await gm.run("/battle start attacker:Host 0 defender:Host 1")
    for number in range(2, ARMIES):
        await gm.run(f"/battle join army:Host {number} side:{['attacker', 'defender'][number % 2]}")
    await report(discord, f"the forecast of {ARMIES} armies", partial(gm.run, "/battle forecast"))


async def factions(discord: Discord, gm: Member) -> None:
    """A whole turn, with its report, its board and a post with a map in every war room."""
    await gm.run("/campaign start name:Realms")
    await gm.run("/map generate seed:1 width:60 height:60")
    await gm.run("/campaign victory condition:none")
    for number in range(FACTIONS):
        lord = discord.member(f"lord{number}")
        await gm.run(f"/army create name:Host {number} faction:Realm {number} player:@{lord.name}")
    await silence(discord, 5.5)
    await report(discord, f"one map of {FACTIONS} factions", partial(lord.run, "/map show"))
    await report(discord, f"a turn of {FACTIONS} factions", partial(gm.run, "/turn advance"))


async def measure(binary: str) -> None:
    print(binary)
    for work in (sample_map, large_map, forecasts, factions):
        async with Discord.launch([binary, "run"], guilds=1, env={"TERCIO_SEED": "3"}, validate=False) as discord:
            await work(discord, discord.member("gm", manage_guild=True))


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("binaries", nargs="*", default=["target/release/tercio"])
    for path in parser.parse_args().binaries:
        asyncio.run(measure(path))
