//! The words for what the party finds, hears and could do. All of it is plain text.

use crate::narration;
use tercio::rules::campaign::{Clarity, Hook, HookKind, PublicEvent, Rumour, Scar, Talk};
use tercio::text::counted;
use tercio::war::View;

pub fn scar(scar: &Scar) -> String {
    match scar {
        Scar::Battle => "A battle is being fought within earshot.".into(),
        Scar::Siege { by, since } => format!("It has been besieged by {by} since turn {since}."),
        Scar::BrokenWalls { left: 0, .. } => "The walls are rubble.".into(),
        Scar::BrokenWalls { left, of } => format!("The walls are battered: {left} of {of}."),
        Scar::RaisedWalls => "Soldiers have raised new works around it.".into(),
        Scar::LowStores(0) => "The granaries are empty, and there is no bread at any price.".into(),
        Scar::LowStores(weeks) => {
            format!(
                "Bread is dear: the stores last {}.",
                counted(*weeks, "week", "weeks")
            )
        }
        Scar::GarrisonLost => "The garrison is gone, and nobody keeps order.".into(),
        Scar::Looted => "It has been sacked, and has nothing left to sell.".into(),
        Scar::Foraged => "Foragers have stripped the farms.".into(),
    }
}

pub fn rumour(rumour: &Rumour) -> String {
    let bearing = rumour.bearing;
    let place = |word: &str| {
        let near = rumour.near.as_ref();
        near.map_or("in the open country".into(), |place| {
            format!("{word} {place}")
        })
    };
    let talk = match (&rumour.talk, rumour.clarity) {
        (Talk::Event(event), Clarity::Clear) => narration::public_event(event),
        (Talk::Event(event), Clarity::Vague) => match event {
            PublicEvent::Battle { .. } => {
                format!("There was a battle {}, they say.", place("near"))
            }
            PublicEvent::Captured(..) => {
                format!("They say that a new flag flies {}.", place("over"))
            }
            _ => format!("There was talk of a siege {}.", place("at")),
        },
        (Talk::Event(event), Clarity::Faint) => match event {
            PublicEvent::Captured(..) => format!("Some town has fallen, far to the {bearing}."),
            _ => format!("Guns were heard, far to the {bearing}."),
        },
        (Talk::Army { faction, size }, Clarity::Clear) => {
            format!("A carter passed {size} of {faction} {}.", place("near"))
        }
        (Talk::Army { faction, .. }, Clarity::Vague) => {
            format!(
                "Troops of {faction} were somewhere {}, it is said.",
                place("around")
            )
        }
        (Talk::Army { .. }, Clarity::Faint) => {
            format!("There were soldiers about, far to the {bearing}. Nobody knows whose.")
        }
    };
    format!("{} old: {talk}", counted(rumour.weeks_old, "week", "weeks"))
}

/// Its title and its text.
pub fn hook(view: View, hook: &Hook) -> (&'static str, String) {
    let location = view.board().location(hook.at);
    let at = location.whereabouts();
    match &hook.kind {
        HookKind::Battle => (
            "A battle to tip",
            format!("A battle is being fought {at}. The characters could wade in."),
        ),
        HookKind::Siege {
            besieger,
            stores: 0,
        } => (
            "A starving garrison",
            format!("{location} has eaten its last stores. Can one wagon get past {besieger}?"),
        ),
        HookKind::Siege { besieger, stores } => (
            "A hungry garrison",
            format!(
                "{location} has food for {}, and {besieger} at its gates. It would pay well for a \
                 way in or out.",
                counted(*stores, "week", "weeks")
            ),
        ),
        HookKind::Looted => (
            "Stolen goods",
            format!(
                "{location} was sacked. Its priest wants the church plate back from the baggage train."
            ),
        ),
        HookKind::Unpaid(army) => (
            "Unpaid troops",
            format!(
                "{army}, {at}, went without its pay. Its sergeants would listen to a better offer."
            ),
        ),
        HookKind::ShortOfPay(army) => (
            "An empty pay chest",
            format!(
                "{army}, {at}, cannot meet its next pay day. The paymaster needs a loan, and no questions."
            ),
        ),
        HookKind::Hungry(army) => (
            "Hungry soldiers",
            format!(
                "{army}, {at}, is nearly out of food. The villagers have hidden their grain, and want it guarded."
            ),
        ),
        HookKind::Ambush(army) => (
            "A trap",
            format!("{army} lies in ambush {at}. A shepherd has seen it, and is being hunted."),
        ),
        HookKind::Warning(army, place) => (
            "A town to warn",
            format!("{army}, {at}, is marching on {place}. A fast rider could be there first."),
        ),
        HookKind::Letter(army, reader, place) => (
            "A letter to carry",
            format!(
                "{army}, {at}, must get its plans to {} {}. The enemy would pay more for them.",
                reader
                    .as_ref()
                    .map_or("the governor".into(), ToString::to_string),
                place.whereabouts()
            ),
        ),
        HookKind::Courier(from, to) => (
            "A courier to rob",
            format!("A rider {at} has a letter from {from} to {to}. He would welcome an escort."),
        ),
        HookKind::Guns(army) => (
            "Guns to spike",
            format!("{army} has its guns parked {at}, and the sentries drink."),
        ),
        HookKind::Camp(army) => (
            "A camp to scout",
            format!("The enemies of {army} would pay for a count of its tents {at}."),
        ),
        HookKind::Commander(army, commander) => (
            "A commander to seize",
            format!(
                "{commander}, who leads {army} {at}, rides out each morning with a small escort."
            ),
        ),
        HookKind::Night(army) => (
            "A night to ruin",
            format!(
                "{army} has its horse lines badly guarded {at}. A stampede would cost it its sleep."
            ),
        ),
    }
}
