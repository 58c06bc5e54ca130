//! The look-up's topics on the player characters, real tables and a server's many players.

use itertools::Itertools;

use super::{OURS, RulesTopic};
use tercio::bot::reply::Card;
use tercio::rules::book::Rulebook;
use tercio::rules::field::Losses;
use tercio::text::counted;

pub const TOPICS: &[RulesTopic] = &[("The party", party), ("Players and tables", players)];

pub const INDEX: &[(&str, &[&str])] = &[
    ("The party", &["party", "rumours", "hooks"]),
    (
        "Players and tables",
        &["join", "probation", "away", "table", "miniatures", "honour"],
    ),
];

fn party(rules: &Rulebook, card: Card) -> Card {
    let (party, wading) = (&rules.campaign.party, &rules.battle.wading);
    card.line(format!(
        "The player characters are a token on the map. It eats nothing, starts no battle, sees {}, \
         travels {} points a week or with an army, and is seen only by armies in its hex.",
        counted(party.sight, "hex", "hexes"),
        party.points
    ))
    .field(
        "Rumours",
        format!("A week older, and vaguer, for every {}.", counted(party.rumour_hexes, "hex", "hexes")),
    )
    .field(
        "Deeds",
        format!(
            "One that is done against an army waits for its next battle, up to {}.",
            counted(party.deed_weeks, "week", "weeks")
        ),
    )
    .field(
        "In a field battle",
        format!(
            "A character wades in as in a War Roll. The largest enemy army loses 1 Shock for every \
             {} who turn on them, up to {}, and gets back what survives the melee. If none does, it \
             also loses {2} Morale. If nobody comes, their own largest army gains {2}.",
            wading.enemies_per_shock, wading.most_shock, wading.morale
        ),
    )
    .footer(OURS)
}

fn players(rules: &Rulebook, card: Card) -> Card {
    let players = &rules.campaign.players;
    let mut shares = Losses::ALL.into_iter().map(|losses| {
        let shares = rules.battle.table.shares(losses);
        format!("{losses} {}% and {}%", shares.winner, shares.loser)
    });
    card.field(
        "Joining",
        format!(
            "Join picks the side with the fewest players. In a fogged war under way, a newcomer \
             sees only what their army sees until they are let in or have played {}.",
            counted(players.probation_turns, "turn", "turns")
        ),
    )
    .field(
        "Drifting away",
        format!(
            "The bot commands for a player who misses {} in a row, until they are back.",
            counted(players.absence_turns, "turn", "turns")
        ),
    )
    .field(
        "On a real table",
        format!(
            "The winner and the loser lose these shares of their Health: {}. In a draw both lose \
             the mean. After light losses the loser withdraws, and otherwise it routs.",
            shares.join(", ")
        ),
    )
    .field(
        "Roll of honour",
        "A victory counts if it is worth Renown, and is not over one's own or a rolled army. In a \
         campaign the same foe counts once a turn, three times at most. Elsewhere only another \
         player counts, and only once.",
    )
    .footer(OURS)
}
