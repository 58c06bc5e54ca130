"""Many wars whose deadlines fall in the same minute. docs/limits.md says how to run it."""

import argparse
import asyncio
import time
from datetime import UTC, datetime, timedelta

from pictures import silence
from standin import Discord

AT_ONCE = 8


async def in_each(discord: Discord, wars: int, *lines: str) -> None:
    waiting = iter(range(1, wars + 1))

    async def play_on() -> None:
        for server in waiting:
            gm = discord.member(f"gm{server}", guild=server, manage_guild=True)
            discord.member("ann", guild=server)
            for line in lines:
                reply = await gm.run(line)
                assert reply.embeds, f"{line} was refused: {reply.text}"

    await asyncio.gather(*(play_on() for _ in range(AT_ONCE)))


async def measure(binary: str, wars: int, mbit: float | None) -> None:
    async with Discord.launch([binary, "run"], guilds=wars, settle_ms=0, validate=False) as discord:
        await in_each(
            discord, wars, "/campaign start name:River sample:true", "/campaign join army:Royal Army player:@ann"
        )
        await silence(discord, 5.5)
        due = (datetime.now(UTC) + timedelta(minutes=2)).replace(second=0, microsecond=0)
        await in_each(discord, wars, f"/turn deadline at:{due:%Y-%m-%d %H:%M}")
        await asyncio.sleep(due.timestamp() - time.time() - 1)
        discord.rest.uplink_mbit = mbit
        posts, calls, cpu = len(discord.channel_posts), len(discord.rest.calls), discord.cpu_seconds()
        for words in ("Turn 1 report", "Dispatches of turn 1"):
            while sum(words in post.text for post in discord.channel_posts[posts:]) < wars:
                await asyncio.sleep(1)
            print(f"{words}: all {wars} within {time.time() - due.timestamp():.0f} s", flush=True)
        await silence(discord, 5.5)
        print(f"{len(discord.rest.calls) - calls} requests in {time.time() - due.timestamp():.0f} s")
        print(f"{discord.cpu_seconds() - cpu:.0f} s of CPU, peak {discord.peak_rss_mb():.0f} MB")
        discord.assert_clean()
        assert not discord.rest.limits.hits, f"429s: {discord.rest.limits.hits}"
        print("no violation and no 429")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--binary", default="target/release/tercio")
    parser.add_argument("--wars", type=int, default=1000)
    parser.add_argument("--mbit", type=float, help="the uplink once the deadlines fall")
    args = parser.parse_args()
    asyncio.run(measure(args.binary, args.wars, args.mbit))
