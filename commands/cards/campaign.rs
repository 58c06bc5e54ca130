//! Cards for a war as a whole: its state and its settings.

use itertools::Itertools;

use super::player;
use crate::commands::reply::{Button, Card, Choice, Menu, Reply, Tone, escape, mention};
use crate::commands::slash::army::ArmyTap;
use crate::commands::slash::campaign::CampaignTap;
use crate::rules::army::Scale;
use crate::text::counted;
use crate::war::{Settings, View};

pub fn title(settings: &Settings) -> String {
    settings
        .campaign
        .as_deref()
        .map_or_else(|| "This server's war".to_owned(), escape)
}

/// The menus and buttons that bring a player in.
pub fn with_ways_to_join(view: View, reply: Reply) -> Reply {
    let factions = view
        .settings()
        .factions
        .iter()
        .map(|faction| Choice::new(faction, faction));
    let armies = view.unclaimed().map(|(id, name)| Choice::new(name, id));
    let unplayed = view
        .viewer
        .is_gm
        .then(|| Button::new("Raise one for the GM", ArmyTap::RaiseUnplayed));
    reply
        .menu(Menu::new("Join a faction", CampaignTap::Join, factions))
        .menu(Menu::new("Take over an army", CampaignTap::Claim, armies))
        .buttons(
            [Button::primary("Raise an army", ArmyTap::Raise)]
                .into_iter()
                .chain(unplayed),
        )
}

pub fn status(view: View, news: &str) -> Reply {
    let settings = view.settings();
    let factions = settings
        .factions
        .iter()
        .chain(settings.members.values())
        .unique()
        .map(|faction| {
            let members = settings
                .members
                .iter()
                .filter(|(_, joined)| *joined == faction)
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
    let battles = view.battles().take(15).map(|battle| {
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
                "Hidden by fog".to_owned()
            } else {
                view.armies().count().to_string()
            },
        )
        .field("Factions", factions.into_iter().join("\n"))
        .field("Battles", battles.into_iter().join("\n"));
    with_ways_to_join(view, card.into())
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
    Card::new(Tone::Plain, format!("{}: settings", title(settings)))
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
        .stat("Command dice", format!("{}+", settings.command_target))
        .stat("Fog", if settings.fog { "On" } else { "Off" })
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
        .field("Ability modifiers", scale)
        .into()
}

pub fn joined(view: View, user: u64, faction: Option<&str>, army: Option<&str>) -> Reply {
    let side = faction.map(|faction| format!("fights for **{}**", escape(faction)));
    let leads = army.map(|army| format!("commands **{}**", escape(army)));
    let card = Card::new(Tone::Army, title(view.settings())).line(format!(
        "{} {}.",
        player(Some(user)),
        side.into_iter().chain(leads).join(" and ")
    ));
    Reply::from(card).buttons(
        army.is_none()
            .then(|| Button::primary("Raise an army", ArmyTap::Raise)),
    )
}
