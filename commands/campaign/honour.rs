//! The server's roll of honour.

use itertools::Itertools;

use crate::options::picked_id;
use crate::taps::CampaignTap;
use crate::words::{bold, some, when};
use tercio::app::Failure;
use tercio::bot::call::Call;
use tercio::bot::reply::{Card, Choice, Menu, Reply, Tone, escape, mention};
use tercio::store::Scope;
use tercio::text::{counted, listed};
use tercio::war::{Honours, Laureate};

const PLACES: usize = 7;

fn war_name(honours: &Honours) -> &str {
    honours.war.as_deref().unwrap_or("The open war")
}

fn rank(place: usize, name: &str, one: &Laureate) -> String {
    let victories = counted(one.victories, "victory", "victories");
    format!(
        "{}. {name} · Renown {:+} · {victories}",
        place + 1,
        one.renown
    )
}

fn past_war(honours: &Honours) -> Option<String> {
    let (turns, winners) = honours.end.as_ref()?;
    let result = if winners.is_empty() {
        "no victor".to_owned()
    } else {
        format!("won by {}", escape(&listed(winners)))
    };
    let turns = counted(*turns, "turn", "turns");
    Some(format!(
        "{}: {result}, after {turns}",
        bold(war_name(honours))
    ))
}

pub async fn show(call: &Call) -> Result<Reply, Failure> {
    let (roll, deleted) = call.app.honour_roll(call.guild()?, call.user).await?;
    let mut commanders = roll
        .commanders
        .iter()
        .take(PLACES)
        .enumerate()
        .map(|(place, one)| {
            let player = one.player.map(|player| format!(" ({})", mention(player)));
            rank(
                place,
                &(bold(&one.commander) + &player.unwrap_or_default()),
                one,
            )
        });
    let players = roll.players.iter().enumerate();
    let players = players.filter(|(place, one)| *place < PLACES || one.player == Some(call.user));
    let mut players =
        players.filter_map(|(place, one)| Some(rank(place, &mention(one.player?), one)));
    let card = Card::new(Tone::Triumph, "Roll of honour")
        .line(when(
            roll.commanders.is_empty(),
            "No victory has counted yet.",
        ))
        .field("Commanders", commanders.join("\n"))
        .field("Players", players.join("\n"))
        .field(
            "Past wars",
            some(roll.wars.iter().filter_map(past_war), PLACES),
        )
        .footer(
            "Renown won and lost in battle, in all of this server's wars. Beating one's own or a \
             rolled army does not count, and the same foe counts three times in a campaign and \
             once outside one.",
        );
    let strikable = deleted.iter().filter(|_| call.actor.manages_server);
    let strikable = strikable.map(|(key, honours)| Choice::new(war_name(honours), key));
    let menu = Menu::new(
        "Strike a deleted war off",
        CampaignTap::StrikeOff,
        strikable,
    );
    Ok(Reply::from(card).menu(menu))
}

pub async fn strike_off(call: &Call) -> Result<Reply, Failure> {
    if !call.actor.manages_server {
        return Err(Failure::refused(
            "Only a member with Manage Server can strike a war off the roll of honour.",
        ));
    }
    let key: u32 = picked_id(&call.picked())?;
    let mut server = call.app.servers.hold(Scope::server(call.guild()?)).await?;
    server.edit().honours.remove(&key);
    server.commit(Some(call.id())).await?;
    drop(server);
    Ok(show(call).await?.replacing())
}
