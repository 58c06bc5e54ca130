//! The lines of an army's diary.

use itertools::Itertools;

use super::{downfall, objective, order, pact};
use tercio::rules::army::Verdict;
use tercio::rules::campaign::{
    Addend, Adjustment, ArmyEvent, ArmyRef, Dispatch, FactionEvent, Lapse, Location,
    ParleyObstacle, SiegeEnd, Throw,
};
use tercio::text::{counted, thousands};

/// `The week's rations: -3 Supplies.`
pub fn dispatch(dispatch: &Dispatch) -> String {
    let event = army_event(&dispatch.event);
    if dispatch.change == Adjustment::NONE {
        format!("{event}.")
    } else {
        format!("{event}: {}.", adjustment(dispatch.change))
    }
}

/// `-2 Health, +1,500 gp`
pub fn adjustment(change: Adjustment) -> String {
    let parts = [
        (change.health, "Health"),
        (change.morale, "Morale"),
        (change.supplies, "Supplies"),
        (change.gold, "gp"),
    ];
    let signed = |(amount, what): (i64, &str)| {
        format!("{}{} {what}", only_if(amount > 0, "+"), thousands(amount))
    };
    let changed = parts.into_iter().filter(|(amount, _)| *amount != 0);
    changed.map(signed).join(", ")
}

/// A sentence without its full stop.
pub fn army_event(event: &ArmyEvent) -> String {
    use ArmyEvent::*;
    match event {
        Faction(event) => faction_event(event),
        Mustered(army, at) => mustered(army, at),
        Fell(army, how) => downfall(army, how),

        Marched(to) => format!("Marched to {to}"),
        MarchedToward(to, goal) => format!("Marched to {to}, on the way to {goal}"),
        TookShip(port) => format!("Took ship at {port}"),
        HeldInPort(port) => {
            format!("Could not take ship at {port}, for want of gold or of a friendly port")
        }
        AtSea(hex) => format!("At sea, at {hex}"),
        Landed(coast) => format!("Landed at {coast}"),
        FoughtOffTheBoats => "Went from the boats into battle, with every unit in disorder".into(),
        MarchedBehind(to, leader) => format!("Marched to {to}, following {leader}"),
        WaitedFor(friend) => format!("Waited for {friend}"),
        HaltedShortOf(enemy) => format!("Halted short of {enemy}"),
        TargetMovedOff => "The army that it marches on has moved off, and it will follow".into(),

        Fought(battle, Verdict::Won) => format!("Won the {battle}"),
        Fought(battle, Verdict::Drew) => format!("Fought the {battle}"),
        Fought(battle, Verdict::Lost) => format!("Lost the {battle}"),
        FellBack(to) => format!("Fell back to {to}"),
        NoRoomInBattle => "Stood by, as the field had no room for more armies".into(),
        NoEnemyLeft => "There was no battle, as no enemy was left to fight".into(),
        Resumed => "Went on with its order, as the enemy was too small to cost it the week".into(),

        Foraged {
            throw,
            picked_over,
            terrain,
            winter,
            shared,
        } => {
            let season = only_if(*winter, " in winter");
            let land = only_if(*picked_over, " on land picked over");
            let terrain = terrain.map_or_else(String::new, |(terrain, percent)| {
                format!(" ({} yields {percent}%)", terrain.name())
            });
            format!(
                "Foraged{season}{land}, {}{terrain}{}",
                working(throw),
                only_if(*shared, ", shared")
            )
        }
        ForagersShutIn => "A siege kept its foragers in".into(),
        Looted {
            place,
            gold,
            gp,
            supplies,
        } => {
            let (gold, supplies) = (working(gold), working(supplies));
            format!("Looted {place}, {gold} × {gp} gp and {supplies}")
        }
        NothingToLoot(at) => format!("Found nothing to loot {}", at.whereabouts()),
        MannedWalls { place, walls } => {
            format!("Manned the walls of {place}, which stand at {walls}")
        }
        DugIn { earthworks } => {
            format!("Dug in: enemy Shock rolls lose {earthworks} dice until it moves")
        }
        Rested(at) => format!("Rested {}", at.whereabouts()),
        Healed { throw, shared } => {
            let company = only_if(*shared, ", shared");
            format!("Rested in quarters, {}{company}", working(throw))
        }
        Recruited { units } => format!("Recruited {}", counted(*units, "unit", "units")),
        Dismissed(troops) => format!("Dismissed {troops}, for want of pay"),
        BoughtSupplies => "Bought Supplies".into(),
        Received(from) => format!("Received wagons from {from}"),
        LayInAmbush => "Lay in ambush, and nobody came".into(),
        Harassed(enemy, [own, theirs]) => format!("Harassed {enemy}, with hits {own} to {theirs}"),
        WasHarassed(enemy, [own, theirs]) => {
            format!("Was harassed by {enemy}, with hits {own} to {theirs}")
        }
        EnemyInBattle => "Its skirmishers could not reach the enemy, which was in battle".into(),
        EnemyOutOfReach => {
            "Its skirmishers could not reach the enemy, which had moved off or was behind walls"
                .into()
        }

        LaidSiege(place) => format!("Laid siege to {place}"),
        Bombarded {
            place,
            hits,
            dice,
            walls,
        } => {
            let (hits, dice) = (counted(*hits, "hit", "hits"), counted(*dice, "die", "dice"));
            format!("The guns at {place} made {hits} with {dice}: the walls stand at {walls}")
        }
        Blockaded => {
            "Kept up the blockade. The walls are down, so nothing would blunt an assault".into()
        }
        Mishap {
            source,
            d100,
            percent,
        } => format!(
            "{source} went wrong, d100 ({d100}) against {percent}, and the siege made no progress"
        ),
        MishapInOtherCamp => "A mishap in another camp cost the siege its week".into(),
        SprangMine { hits, dice } => {
            let dice = counted(*dice, "Shock die", "Shock dice");
            format!(
                "Sprang a mine: {} with {dice}",
                counted(*hits, "hit", "hits")
            )
        }
        HitByMine => "An enemy mine went up".into(),
        NoSiegeToMine => "Sprang no mine, as there is no siege".into(),
        NoMineLeft => "Sprang no mine, as its side has none left".into(),
        NoAssault => "Made no assault, as another battle was joined before the walls".into(),
        Took { place, stipend: 0 } => format!("Took {place}"),
        Took { place, stipend } => {
            let gp = thousands(*stipend);
            format!("Took {place}, which adds {gp} gp to its stipend")
        }

        Summoned {
            place,
            throw,
            target,
            opened,
        } => {
            let (throw, gates) = (working(throw), if *opened { "open" } else { "stay shut" });
            format!("Parleyed with {place}, {throw} against {target}: the gates {gates}")
        }
        SummonsTooSoon(place) => format!("{place} would not hear another parley yet"),
        LeftParleyToAnother => "Left the parley to the foremost commander before the gates".into(),
        SentEnvoy {
            to,
            throw,
            against,
            truce,
        } => format!("Parleyed with {to}, {}", parley(throw, *against, *truce)),
        HeardEnvoy {
            from,
            throw,
            against,
            truce,
        } => format!(
            "Heard an envoy of {from}, {}",
            parley(throw, *against, *truce)
        ),
        NoParley(obstacle) => format!("There was no parley, as {}", parley_obstacle(*obstacle)),

        Detached(army) => format!("Detached {army}"),
        CouldNotSplit(cause) => format!("Could not split. {}", without_stop(cause)),
        WaitedToMerge(army) => format!("Waited to merge with {army}, which is in battle"),
        MergedInto(army) => format!("Merged into {army}"),
        TookIn { army, lapsed } => match lapsed {
            Some(lapsed) => format!("Took in {army}, whose order lapsed ({})", order(lapsed)),
            None => format!("Took in {army}"),
        },
        TargetMerged { army, into } => {
            format!("{army} has merged into {into}, which it now makes for")
        }

        OrderLapsed(given, cause) => {
            format!("Its order lapsed ({}). {}", order(given), lapse(cause))
        }
        OrderNotCarriedOut(given, cause) => {
            let (given, cause) = (order(given), lapse(cause));
            format!("Its order was not carried out ({given}). {cause}")
        }
        OrderLostWithMap => "Its order lapsed. The war has moved to a new map".into(),
        MovedAshore(to) => format!("{}. It is now {}", lapse(&Lapse::NoLand), to.whereabouts()),
        Ruling(words) => format!("The GM rules: {}", without_stop(words)),
        ObjectiveMet(met) => format!("Met its objective ({})", objective(met)),
        ObjectiveGivenUp(void) => format!("Gave up its objective ({})", objective(void)),

        Rations => "The week's rations".into(),
        Hunger(throw) => format!("Went hungry, {}", working(throw)),
        Disease(throw) => format!("Disease struck, {}", working(throw)),
        SpiritsSettled => "Spirits settle".into(),
        Paid { stipend, cost } => format!("Pay day ({})", accounts(*stipend, *cost)),
        Unpaid { stipend, cost } => format!(
            "Went unpaid ({}), and recruits nobody until it has paid a month in full",
            accounts(*stipend, *cost)
        ),
        Monthly(text) => format!(
            "The month's event fell to this army. {}",
            without_stop(text)
        ),
        TroopsJoined { count, name } => format!("{count} {name} joined it"),

        Text(text) => text.clone(),
    }
}

fn faction_event(event: &FactionEvent) -> String {
    match event {
        FactionEvent::Mustered(army, at) => mustered(army, at),
        FactionEvent::Fell(army, how) => downfall(army, how),
        FactionEvent::PlaceLost(place) => format!("{place} is lost"),
        FactionEvent::SallyPutOff(place) => format!(
            "The garrison of {place} puts its sally off for a week, as others were fighting \
             before the walls"
        ),
        FactionEvent::SallyCancelled(place, end) => {
            let cause = match end {
                SiegeEnd::Lifted => "The siege is lifted",
                SiegeEnd::ChangedHands => "The place has changed hands",
            };
            format!("The garrison of {place} did not sally. {cause}")
        }
        FactionEvent::Pact(terms) => without_stop(&pact(terms)),
        FactionEvent::OfferDeclined(by) => format!("{by} turned down your faction's offer"),
        FactionEvent::TruceWon { by, from } => format!(
            "{by} has won a truce by parley. Any player of {from} may refuse it before the next \
             turn resolves"
        ),
    }
}

fn lapse(cause: &Lapse) -> String {
    match cause {
        Lapse::Refused(cause) => without_stop(cause),
        Lapse::WeekLostToBattle => "A battle took the rest of its week".into(),
        Lapse::MetInBattle => "The two have met in battle".into(),
        Lapse::LostTheField => "It did not hold the field".into(),
        Lapse::PlaceTaken(place) => format!("{place} is taken"),
        Lapse::GatesOpened(place) => format!("{place} has opened its gates"),
        Lapse::SiegeLifted => "The siege is lifted, and there is nobody to sally against".into(),
        Lapse::MergeNotMutual(army) => {
            format!("{army} is under another's command, and needs the same order to merge")
        }
        Lapse::TargetUnassailable => {
            "It has reached that army, and cannot bring it to battle. Behind walls, only a siege can reach an army".into()
        }
        Lapse::TargetNotFound => "That army is not where it was last seen".into(),
        Lapse::NoLand => "The map was changed, and there is no land where it stood".into(),
    }
}

fn parley_obstacle(obstacle: ParleyObstacle) -> &'static str {
    match obstacle {
        ParleyObstacle::EnemyGone => "its envoy found the enemy gone",
        ParleyObstacle::AtPeace => "the two factions were already at peace",
        ParleyObstacle::AlreadyHeard => "the enemy had already heard an envoy of its faction",
        ParleyObstacle::EnemyInBattle => "the enemy was in battle",
        ParleyObstacle::Assault => "an assault was under way between the two factions",
    }
}

fn mustered(army: &ArmyRef, at: &Location) -> String {
    format!("{army} has taken the field {}", at.whereabouts())
}

fn parley(throw: &Throw, against: i64, truce: bool) -> String {
    let upshot = if truce { "a truce" } else { "no truce" };
    format!("{} against {against}: {upshot}", working(throw))
}

fn accounts(stipend: u32, cost: u32) -> String {
    format!(
        "stipend {} gp, Cost {} gp",
        thousands(stipend),
        thousands(cost)
    )
}

/// `3d6 (2, 4, 5) + Skirmish 3 = 14`
fn working(throw: &Throw) -> String {
    let mut text = throw.dice.clone();
    if !throw.faces.is_empty() {
        text += &format!(" ({})", throw.faces.iter().join(", "));
    }
    for (addend, amount) in &throw.added {
        let sign = if *amount > 0 { '+' } else { '-' };
        let name = match addend {
            Addend::Skirmish => "Skirmish",
            Addend::Renown => "Renown",
            Addend::Boon => "Boon",
            Addend::Bane => "Bane",
            Addend::Saved => "saved",
        };
        text += &format!(" {sign} {name} {}", amount.unsigned_abs());
    }
    if !throw.added.is_empty() {
        text += &format!(" = {}", throw.total);
    }
    text
}

fn without_stop(sentence: &impl ToString) -> String {
    sentence.to_string().trim_end_matches('.').to_owned()
}

fn only_if(condition: bool, words: &str) -> &str {
    if condition { words } else { "" }
}
