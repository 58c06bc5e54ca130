//! Cards for joining and leaving a war.

use itertools::Itertools;

use crate::campaign::cards::title;
use crate::campaign::factions::briefing_button;
use crate::taps::{ArmyTap, CampaignTap, TurnTap};
use crate::words::{bold, player};
use tercio::bot::reply::{Button, Card, Reply, Tone, escape};
use tercio::ids::UserId;
use tercio::rules::army::Army;
use tercio::rules::campaign::Probation;
use tercio::text::counted;
use tercio::war::{JoinRequest, View};

pub fn joined(view: View, user: UserId, faction: Option<&str>, army: Option<&str>) -> Reply {
    let side = faction.map(|faction| format!("fights for **{}**", escape(faction)));
    let leads = army.map(|army| format!("commands **{}**", escape(army)));
    let card = Card::new(Tone::Army, title(view.settings())).line(format!(
        "{} {}.",
        player(Some(user)),
        side.into_iter().chain(leads).join(" and ")
    ));
    let raise = army
        .is_none()
        .then(|| Button::primary("Raise an army", ArmyTap::Raise));
    let take =
        (army.is_none() && view.has_turns()).then(|| Button::new("Take an army", TurnTap::Enlist));
    let turn = view
        .has_turns()
        .then(|| Button::new("My turn", TurnTap::Show));
    let buttons = raise.into_iter().chain(take).chain(turn);
    Reply::from(card).buttons(buttons.chain(briefing_button(view)))
}

/// For a player who has just been given an army by Join.
pub fn first_steps(army: &Army) -> String {
    let side = bold(army.faction.as_deref().unwrap_or_default());
    format!("You fight for {side}. Pick an order below, and tap **Ready**.")
}

/// What the viewer's probation means, if they are on one.
pub fn probation(view: View) -> String {
    let or_else = match view.probation() {
        None => return String::new(),
        Some(Probation::UntilLetIn) => ". Ask with `/campaign join faction:`".to_owned(),
        Some(Probation::Turns(left)) => {
            format!(
                ", or you have played {}",
                counted(left, "more turn", "more turns")
            )
        }
    };
    format!(
        "-# You see only what your own army sees, until your side or a GM lets you in{or_else}."
    )
}

/// What the channel learns of a player who has tapped Join. `view` is that player's.
pub fn landed(view: View, user: UserId, faction: Option<&str>) -> Reply {
    let Reply { mut cards, .. } = joined(view.public(), user, faction, None);
    let card = cards.remove(0);
    let Some(Probation::Turns(turns)) = view.probation() else {
        return card.into();
    };
    let terms = format!(
        "-# They see their side's secrets once a GM or a player of that side lets them in, or \
         after playing {}.",
        counted(turns, "turn", "turns")
    );
    Reply::from(card.line(terms)).buttons([
        Button::primary("Let in", CampaignTap::Vouch(user, true)),
        Button::new("Not unless let in", CampaignTap::Vouch(user, false)),
    ])
}

pub fn vouched(view: View, user: UserId, is_let_in: bool) -> Reply {
    let (host, guest) = (player(view.viewer().user), player(Some(user)));
    let card = Card::new(Tone::Army, title(view.settings()));
    if is_let_in {
        let line = format!("{host} has let {guest} in. They now see all that their side knows.");
        return Reply::from(card.line(line)).replacing();
    }
    let line = format!("{host} keeps {guest} on probation, until somebody lets them in.");
    Reply::from(card.line(line))
        .buttons([Button::primary("Let in", CampaignTap::Vouch(user, true))])
        .replacing()
}

/// A public card, so under fog it names no army.
pub fn request(view: View, request: &JoinRequest, hosts: &[UserId]) -> Reply {
    let army = request.army.and_then(|id| view.public().army(id).ok());
    let side = request
        .faction
        .iter()
        .map(|faction| format!("fight for {}", bold(faction)));
    let wishes: Vec<_> = side
        .chain(army.map(|army| format!("command {}", bold(&army.name))))
        .collect();
    let who = if hosts.is_empty() {
        "A GM"
    } else {
        "A GM, or a player with an army of that faction,"
    };
    let secrets = if view.is_fogged() {
        " They will then see all that the faction knows."
    } else {
        ""
    };
    let card = Card::new(
        Tone::Plain,
        format!("{}: a newcomer", title(view.settings())),
    )
    .line(format!(
        "{} asks to {}.",
        player(Some(request.user)),
        wishes.join(" and ")
    ))
    .line(format!("{who} can agree.{secrets}"));
    Reply::from(card).buttons([
        Button::primary("Let in", CampaignTap::LetIn(request.id)),
        Button::new("Turn away", CampaignTap::TurnAway(request.id)),
    ])
}

pub fn turned_away(view: View, user: UserId) -> Reply {
    let line = format!(
        "{} has turned {} away.",
        player(view.viewer().user),
        player(Some(user))
    );
    Card::new(Tone::Plain, title(view.settings()))
        .line(line)
        .into()
}

pub fn left(view: View, user: UserId, faction: Option<&str>) -> Reply {
    let side = faction.map_or_else(|| "the war".to_owned(), bold);
    let back = if view.has_turns() {
        " An army that they raised and never led goes home. To come back, they ask a GM."
    } else {
        ""
    };
    Card::new(Tone::Plain, title(view.settings()))
        .line(format!("{} has left {side}.", player(Some(user))))
        .line(format!("Whatever they commanded now has no player.{back}"))
        .into()
}
