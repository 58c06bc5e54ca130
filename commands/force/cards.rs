//! A force's sheet, what it comes to under each rule set, and the list of forces.

use itertools::Itertools;

use crate::battle;
use crate::battle::mass::cards::{armour_class, attack, pool_of, signed};
use crate::character::cards::{name_input, stats_input};
use crate::taps::MassTap;
use crate::words::{Page, bold, facts, player, when};
use tercio::bot::reply::{Button, Card, Modal, Reply, Tone, escape, mention};
use tercio::ids::PieceId;
use tercio::rules::field::Side;
use tercio::rules::mass::{Force, Group, Profile, Remarks, RuleSet, Size, Source};
use tercio::text::{counted, listed, thousands};
use tercio::war::{ChangedForce, FIGHTERS, PieceKind, Result, View, Which};

const ON_A_PAGE: usize = 15;

fn saves(profile: &Profile) -> String {
    let mut saves = vec![profile.save.to_string()];
    for (threat, save) in &profile.ready {
        saves.push(format!("{} {save}", escape(threat)));
    }
    saves.join(", ")
}

/// `gaps` are the stats that the rulebook supplied.
fn defaults(gaps: &[&str]) -> String {
    match gaps {
        [] => String::new(),
        [gap] => format!("Its {gap} was not given, so it has the default."),
        _ => format!(
            "Its {} were not given, so it has the defaults.",
            listed(gaps)
        ),
    }
}

fn muster(view: View, force: &Force, rules: RuleSet) -> Group {
    let source = Source::Force(force.id);
    Group::muster(force, source, Side::Attacker, &view.rules().mass, rules)
}

fn war_die(view: View, group: &Group) -> String {
    let (table, is_long) = (&view.rules().mass.war_roll, view.settings().long_chain);
    format!("1d{}", table.die(group.profile.hd, is_long))
}

fn head(view: View, force: &Force, news: &str) -> Card {
    let battle = view.battle_of(force.id);
    let facts = facts([
        counted(force.count, "member", "members"),
        when(force.fallen > 0, thousands(force.fallen) + " fallen"),
        player(force.player),
        battle.map_or(String::new(), |battle| {
            format!("in {}", escape(&battle.name))
        }),
    ]);
    Card::new(Tone::Army, escape(&force.name))
        .line(news)
        .line(facts)
}

/// One member's stats, and a line for each rule set.
pub fn sheet(view: View, id: PieceId, news: &str, remarks: &Remarks) -> Result<Reply> {
    let force = view.force(id)?;
    let numbers = &view.rules().mass;
    let own = if force.stats.size.is_some() {
        RuleSet::Creature
    } else {
        RuleSet::Swarm
    };
    let member = force.stats.profile(numbers, own);
    let as_fought = |rules: RuleSet| {
        let group = muster(view, force, rules);
        let attack = attack(group.strength(numbers, rules));
        let size = group
            .size
            .map_or(String::new(), |size| format!("{}, ", size.name()));
        match rules {
            RuleSet::WarRoll => format!("{}: {}", rules.name(), war_die(view, &group)),
            RuleSet::Creature => format!("Creature: {size}{attack}, {}", pool_of(&group, rules)),
            _ => format!("{}: {attack}, {}", rules.name(), pool_of(&group, rules)),
        }
    };
    let logged = head(view, force, news).line(format!(
        "HD {}, HP {}, AC {}, {}",
        member.hd,
        member.hp,
        armour_class(view, member.ac),
        attack((member.attack, member.damage))
    ));
    let gaps = [RuleSet::Hd, RuleSet::Swarm]
        .map(|rules| force.stats.gaps(rules))
        .concat();
    let card = head(view, force, news)
        .line(battle::mass::cards::remarks(remarks))
        .stat("Count", thousands(force.count))
        .stat("HD", member.hd)
        .stat("HP", format!("{} each", thousands(member.hp)))
        .stat("AC", armour_class(view, member.ac))
        .stat("Attack", format!("{:+}", member.attack))
        .stat("Damage", member.damage)
        .stat("Save", saves(&member))
        .stat(
            "Morale",
            member
                .morale
                .map_or(String::new(), |score| score.to_string()),
        )
        .field("In a fight", RuleSet::ALL.map(as_fought).join("\n"))
        .footer(defaults(&gaps.into_iter().unique().collect_vec()));
    Ok(Reply::from(card)
        .buttons([Button::new("Mend", MassTap::Mend(id))])
        .logging(vec![logged])
        .private_if(view.is_fogged()))
}

/// The form for a force's stat block. With no id, the force is new.
pub fn form(id: Option<PieceId>, name: &str, stats: &str) -> Reply {
    Reply::from(Modal {
        title: "A force".to_owned(),
        tap: MassTap::Described(id).into(),
        inputs: vec![
            name_input("Name, unless the stats begin with it", name, false),
            stats_input("Stats of one member, after any count", stats, true),
        ],
    })
}

pub fn mending(view: View, id: PieceId) -> Result<Reply> {
    let force = view.force(view.commanded(id, &[PieceKind::Force])?.id)?;
    Ok(form(
        Some(id),
        &force.name,
        &force.stats.line(view.armour()),
    ))
}

pub fn changed(view: View, force: &ChangedForce, news: &str) -> Result<Reply> {
    let mut news = news.to_owned();
    for name in force.lapsed.iter().map(|name| bold(name)) {
        news += &format!(" The challenge {name} is off, as the force has changed.");
    }
    sheet(view, force.id, &news, &force.remarks)
}

/// A force or an army as one rule set sees it, or else a force's sheet.
pub fn show(view: View, which: Which, rules: Option<RuleSet>) -> Result<Reply> {
    let kinds = if which == Which::Only {
        &[PieceKind::Force]
    } else {
        FIGHTERS
    };
    let piece = view.find(which, kinds)?;
    let (force, rules, footer) = match (view.force(piece.id), rules) {
        (Ok(_), None) => return sheet(view, piece.id, "", &Remarks::default()),
        (Ok(force), Some(rules)) => (force.clone(), rules, defaults(&force.stats.gaps(rules))),
        (Err(_), rules) => {
            let (army, rules) = (view.army(piece.id)?, rules.unwrap_or(RuleSet::Creature));
            rules.check_fits_army(army)?;
            let footer = "The conversion from an army is ours.".to_owned();
            (Force::of_army(army, view.rules()), rules, footer)
        }
    };
    let group = muster(view, &force, rules);
    let (attack, damage) = group.strength(&view.rules().mass, rules);
    let card = head(view, &force, &format!("**{}**", rules.name())).footer(footer);
    let pool = if rules == RuleSet::Hd { "Pool" } else { "HP" };
    let card = match rules {
        RuleSet::WarRoll => card
            .stat("Die", war_die(view, &group))
            .stat("HD", group.profile.hd)
            .stat("Count", thousands(force.count)),
        _ => card
            .stat("Attack", signed(attack))
            .stat("Damage", damage)
            .stat(pool, pool_of(&group, rules))
            .stat("AC", armour_class(view, group.profile.ac))
            .stat("Save", saves(&group.profile))
            .stat("Size", group.size.map_or("", |size| size.name())),
    };
    Ok(Reply::from(card).private_if(view.is_fogged()))
}

pub fn list(view: View, page: usize) -> Reply {
    let page = Page::of(page, ON_A_PAGE, view.forces().count());
    let line = |force: &Force| {
        let facts = facts([
            thousands(force.count),
            force
                .stats
                .hd
                .map_or(String::new(), |hd| format!("{hd} HD")),
            force.stats.size.map_or("", Size::name).to_owned(),
            force.player.map_or(String::new(), mention),
            when(view.battle_of(force.id).is_some(), "in battle"),
        ]);
        format!("{}: {facts}", bold(&force.name))
    };
    let lines = page.slice(view.forces()).map(line).join("\n");
    let none = "None yet. `/force create` keeps one, and `/battle quick` fights without any.";
    let card = Card::new(Tone::Army, "Forces")
        .line(if lines.is_empty() { none } else { &lines })
        .footer(page.footer());
    let turns = page
        .turns()
        .map(|(label, page)| Button::new(label, MassTap::Forces(page)));
    Reply::from(card)
        .buttons(turns)
        .private_if(view.is_fogged())
}
