//! Cards for a war as a whole: its state and its settings.

use itertools::Itertools;

use super::factions;
use crate::taps::{ArmyTap, CampaignTap, TurnTap};
use crate::words::when;
use crate::{deadline, narration, outcome};
use tercio::bot::reply::{Button, Card, Choice, Menu, Reply, Tone, escape, mention};
use tercio::rules::army::Scale;
use tercio::text::{counted, lowered};
use tercio::war::{FreeArmy, Settings, View};

pub fn title(settings: &Settings) -> String {
    settings
        .campaign
        .as_deref()
        .map_or_else(|| "This server's war".to_owned(), escape)
}

/// An army that a player could take over.
pub fn offer(army: FreeArmy) -> Choice {
    Choice::new(army.name, army.id).note(army.faction.unwrap_or_default())
}

/// The controls that bring a player in. In a campaign they lead to a private card.
pub fn with_ways_to_join(view: View, reply: Reply) -> Reply {
    let factions = view
        .faction_names()
        .map(|faction| Choice::new(faction, faction));
    let armies = view.unclaimed().map(offer);
    let unplayed = view
        .viewer()
        .is_gm
        .then(|| Button::new("Raise one for the GM", ArmyTap::RaiseUnplayed));
    if view.has_turns() {
        let own = [
            Button::primary("Join", CampaignTap::JoinWar),
            Button::new("Take an army", TurnTap::Enlist),
            Button::new("My turn", TurnTap::Show),
        ];
        return reply.buttons(
            own.into_iter()
                .chain(factions::briefing_button(view))
                .chain(unplayed),
        );
    }
    reply
        .menu(Menu::new("Join a faction", CampaignTap::Join, factions))
        .menu(Menu::new("Take over an army", CampaignTap::Claim, armies))
        .buttons(
            [Button::primary("Raise an army", ArmyTap::Raise)]
                .into_iter()
                .chain(unplayed),
        )
}

/// `about` is a scenario's own introduction.
pub fn started(view: View, about: Option<&str>) -> Reply {
    let about = about.map_or_else(String::new, |text| escape(text.trim()) + "\n\n");
    let next = if view.armies().next().is_some() {
        "Tap **Join**, or choose with **Take an army**. Armies that nobody takes fight on their own. A GM sets \
             the pace with `/turn deadline`."
    } else {
        "Attach your own map to `/map edit`, make one with `/map generate`, or name places with \
             `/campaign place`. Then raise its armies with `/army create`."
    };
    status(
        view,
        &format!("{about}The war begins, in this channel and its threads. {next}"),
    )
}

pub fn status(view: View, news: &str) -> Reply {
    let settings = view.settings();
    let mut factions = view.faction_names().map(|faction| {
        let members = settings
            .members
            .iter()
            .filter(|(_, joined)| lowered(view.spelled_faction(joined)) == lowered(faction))
            .map(|(user, _)| mention(*user))
            .join(" ");
        format!(
            "**{}** {}",
            escape(faction),
            if members.is_empty() {
                "has no players yet"
            } else {
                &members
            }
        )
    });
    let mut battles = view.battles().take(15).map(|battle| {
        format!(
            "{} · round {} · <#{}>",
            escape(&battle.name),
            battle.fight.rounds() + 1,
            battle.channel
        )
    });
    let card = Card::new(Tone::Triumph, title(settings))
        .line(news)
        .line(if settings.is_campaign() {
            ""
        } else {
            "Open to all, with no turns. A GM can begin a campaign with `/campaign start`."
        })
        .stat(
            "Armies",
            if view.is_fogged() {
                String::new()
            } else {
                view.armies().count().to_string()
            },
        )
        .field("Factions", factions.join("\n"))
        .field("Battles", battles.join("\n"));
    let reply = match view.conclusion() {
        Some(_) => Reply::from(card).card(outcome::ending(view)),
        None if view.has_turns() => with_ways_to_join(view, course(view, card).into()),
        None => with_ways_to_join(view, card.into()),
    };
    reply.buttons([Button::new("Roll of honour", CampaignTap::Honour)])
}

fn course(view: View, card: Card) -> Card {
    let board = view.board();
    let mut pacts = view
        .pacts()
        .map(|pact| escape(&narration::pact(&board.pact_terms(&pact))));
    card.stat("Turn", view.turn())
        .field(
            "Deadline",
            deadline::cards::due(view, None).unwrap_or_default(),
        )
        .field("Places held", outcome::standings(view))
        .field("Pacts", pacts.join("\n"))
        .field("Victory", outcome::victory(view))
}

pub fn settings(view: View, news: &str) -> Reply {
    let settings = view.settings();
    let gms = settings
        .gms
        .iter()
        .map(|user| mention(*user))
        .chain(settings.gm_roles.iter().map(|role| format!("<@&{role}>")));
    let scale = match settings.scale {
        Scale::Classic => "Classic: 3 gives -3, 18 gives +3",
        Scale::Modern => "Modern: (score - 10) / 2",
    };
    let factions = settings
        .factions
        .iter()
        .map(|faction| escape(faction))
        .join(", ");
    let card = Card::new(Tone::Plain, format!("{}: settings", title(settings)))
        .line(news)
        .field(
            "GMs",
            ["Members with Manage Server".to_owned()]
                .into_iter()
                .chain(gms)
                .join(", "),
        )
        .field(
            "Factions",
            if factions.is_empty() {
                "Any".to_owned()
            } else {
                factions
            },
        )
        .stat(
            "Each player",
            counted(settings.armies_per_player, "army", "armies"),
        )
        .stat(
            "New players",
            if settings.by_invitation {
                "By a GM"
            } else if settings.fog {
                "After turn 1, on probation until let in"
            } else {
                "Welcome"
            },
        )
        .stat(
            "Opponent",
            when(settings.is_campaign(), view.opponent().to_string()),
        )
        .stat(
            "Start date",
            view.date(1)
                .map(|date| date.to_string())
                .unwrap_or_default(),
        )
        .stat("Command dice", format!("{}+", settings.command_target))
        .stat("Fog", if settings.fog { "On" } else { "Off" })
        .stat(
            "Letters",
            if settings.couriers {
                "By courier"
            } else {
                "Arrive at once"
            },
        )
        .stat(
            "Battles",
            match (settings.is_campaign(), settings.battles_by_plan) {
                _ if settings.battles_on_table => "On a real table",
                (false, _) => "",
                (_, true) => "By standing plans",
                (_, false) => "Fought by the players",
            },
        )
        .stat(
            "Armour class",
            if settings.descending_ac {
                "Descending"
            } else {
                "Ascending"
            },
        )
        .stat(
            "War Roll dice",
            if settings.long_chain {
                "Long chain"
            } else {
                "Usual chain"
            },
        )
        .field("Ability modifiers", scale);
    Reply::from(card).buttons(factions::edit_button(view))
}
