"""What a war of many players costs a turn. docs/performance.md says how to run it."""

import argparse
import asyncio
import random
import re
import statistics
from collections.abc import Awaitable, Callable, Sequence
from dataclasses import dataclass, fields
from itertools import pairwise

from standin import Discord, Member, Reply

AT_ONCE = 8
# Discord takes five posts in five seconds in a channel, so the outbox is empty after a longer silence.
SILENCE = 5.5
# One player in this many joins after the first turn, and so on probation.
LATE = 5


@dataclass(frozen=True)
class Cost:
    taps: float
    cpu_ms: float
    answers: float  # requests with an interaction's token, which no rate limit counts
    requests: float  # requests in the bot's name
    pings: float


def spent(discord: Discord) -> Cost:
    answers = sum("/interactions/" in line or "/webhooks/" in line for line, _ in discord.rest.calls)
    return Cost(
        taps=len(discord.state.replies),
        cpu_ms=discord.cpu_seconds() * 1000,
        answers=answers,
        requests=len(discord.rest.calls) - answers,
        pings=len(discord.pings),
    )


def has(reply: Reply, label: str) -> bool:
    return any(control.get("label") == label for control in reply.components)


async def each(players: Sequence[Member], play: Callable[[Member], Awaitable[None]]) -> None:
    waiting = iter(players)

    async def play_on() -> None:
        for player in waiting:
            await play(player)

    await asyncio.gather(*(play_on() for _ in range(AT_ONCE)))


class War:
    def __init__(self, discord: Discord, gm: Member, start: Reply) -> None:
        self.discord, self.gm, self.start = discord, gm, start
        self.chance = random.Random(1)
        self.cards: dict[str, Reply] = {}

    async def give_order(self, player: Member) -> None:
        """Join shows the turn card, and first gives an army to one who has none and may have one."""
        card = await player.click(self.start, "Join")
        if has(card, "Battle"):
            battle = await player.click(card, "Battle")
            if has(battle, "Advised"):
                await player.click(battle, "Advised")
        menus = [menu for menu in card.components if menu.get("placeholder") == "Give an order"]
        if menus:
            await player.select(card, self.chance.choice(menus[0]["options"])["value"])
            self.cards[player.name] = card

    async def get_ready(self, player: Member) -> None:
        if card := self.cards.pop(player.name, None):
            await player.click(card, "Ready")

    async def turn(self) -> int:
        status = await self.gm.run("/turn show")
        found = re.search(r"Turn (\d+)", status.text)
        assert found, status.text
        return int(found[1])

    async def play_turn(self, number: int, players: Sequence[Member]) -> None:
        await each(players, self.give_order)
        await each(players, self.get_ready)
        # A player who has had to think again after a battle holds the turn up.
        # The button names its turn, and so does nothing if the last Ready has resolved that meanwhile.
        desk = await self.gm.run("/turn show")
        if f"Turn {number}:" in desk.text:
            await self.gm.click(desk, "Advance")
        assert await self.turn() == number + 1
        calls = -1
        while calls != len(self.discord.rest.calls):
            calls = len(self.discord.rest.calls)
            await asyncio.sleep(SILENCE)


async def measure(bot: list[str], size: int, turns: int) -> None:
    async with Discord.launch(bot, guilds=1, settle_ms=0, env={"TERCIO_SEED": "1"}) as discord:
        gm = discord.member("gm", manage_guild=True)
        war = War(discord, gm, await gm.run("/campaign start name:Crowd sample:true"))
        await gm.run("/campaign victory condition:none")
        players = [discord.member(f"player{number}") for number in range(size)]
        totals = [spent(discord)]
        for number in range(1, turns + 1):
            await war.play_turn(number, players[size // LATE :] if number == 1 else players)
            totals.append(spent(discord))
            discord.assert_clean()
        assert not discord.rest.limits.hits, f"429s: {discord.rest.limits.hits}"
        slowest = max(reply.ack_ms or 0 for reply in discord.state.replies.values())
        threads = len(discord.channel("general").threads)
        print(f"{size} players, {turns} turns: no violation and no 429")
        print(f"  {threads} threads, slowest first response {slowest:.0f} ms, peak {discord.peak_rss_mb():.0f} MB")
        for field in fields(Cost):
            sums = [getattr(total, field.name) for total in totals]
            costs = [after - before for before, after in pairwise(sums)]
            print(f"  {field.name:10} a turn: mean {statistics.mean(costs):7.1f}, most {max(costs):6.0f}", flush=True)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--binary", default="target/release/tercio")
    parser.add_argument("--players", type=int, nargs="+", default=[20, 200])
    parser.add_argument("--turns", type=int, default=26)
    args = parser.parse_args()
    for crowd in args.players:
        asyncio.run(measure([args.binary, "run"], crowd, args.turns))
