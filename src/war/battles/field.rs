//! The actions of a field battle.

use itertools::Itertools;

use crate::{
    Battle, FieldReport, Fight, PieceKind, Progress, Refusal, Result, Roster, Step, View, War,
    Which, name, refuse,
};
use tercio_ids::{BattleId, ChannelId, PieceId};
use tercio_rules::army::Army;
use tercio_rules::book::Stance;
use tercio_rules::field::{
    FieldBattle, FieldEvent, Ground, GroundKind, MAX_PARTS, Modifier, Plan, Reaper, Side,
    StandingPlan,
};
use tercio_rules::orders::parse_allotments;
use tercio_text::same;

/// On one army in one battle.
const MAX_MODIFIERS: usize = 12;

impl War {
    /// The ground that an army of a campaign stands on.
    pub(super) fn ground_under(&self, army: PieceId) -> Option<GroundKind> {
        self.board().ground_at(self.campaign.posts.get(&army)?.at)
    }

    pub(crate) fn armies_in(&self, field: &FieldBattle) -> Vec<Army> {
        field
            .parts
            .iter()
            .map(|part| self.armies[part.army].clone())
            .collect()
    }
}

fn field_of(battle: &Battle) -> Result<&FieldBattle> {
    battle.fight.field().ok_or_else(|| {
        Refusal(format!(
            "That is for field battles, and {} is fought under other rules.",
            battle.name
        ))
    })
}

impl View<'_> {
    pub fn field_report(self, battle: &Battle) -> Result<FieldReport> {
        let field = field_of(battle)?;
        Ok(self.report_on(battle, field, self.war.armies_in(field), Vec::new()))
    }

    /// A field battle as it stands, to forecast.
    pub fn rest_of_battle(
        self,
        which: impl Into<Which<BattleId>>,
    ) -> Result<(FieldBattle, Vec<Army>)> {
        let mut field = field_of(self.battle(which)?)?.clone();
        let mut armies = self.war.armies_in(&field);
        for army in &mut armies {
            army.plan = None;
        }
        for part in &mut field.parts {
            part.withdrawing = false;
        }
        Ok((field, armies))
    }

    /// A battle between two armies as it would open, to forecast. Standing plans are their
    /// players' own business, so a forecast does without them.
    pub fn matchup(
        self,
        attacker: impl Into<Which>,
        defender: impl Into<Which>,
        ground: Option<GroundKind>,
    ) -> Result<(FieldBattle, Vec<Army>)> {
        let armies = [self.army(attacker)?, self.army(defender)?].map(|army| Army {
            plan: None,
            ..army.clone()
        });
        if let Some(army) = armies.iter().find(|army| army.is_destroyed()) {
            return refuse(format!("{} is destroyed and cannot fight.", army.name));
        }
        let field = FieldBattle::new(
            armies.iter().zip(Side::BOTH),
            self.settings().command_target,
            Ground::named(self.rules(), ground),
        );
        Ok((field, armies.into()))
    }
}

impl Step<'_> {
    /// Opens a battle between armies that are fit for one, with no questions about who may.
    pub fn open_field_battle(
        &mut self,
        id: BattleId,
        name: String,
        channel: ChannelId,
        armies: &[(PieceId, Side)],
        ground: Ground,
        ambusher: Option<Side>,
    ) -> FieldReport {
        for (army, _) in armies {
            self.enter_battle(*army);
        }
        let sides = armies
            .iter()
            .map(|(army, side)| (&self.war.armies[*army], *side));
        let mut field = FieldBattle::new(sides, self.war.settings.command_target, ground);
        for part in 0..armies.len() {
            self.count_waiting_deeds(&mut field, part);
        }
        let rules = self.rules();
        self.on_field(
            Battle::new(id, name, channel, Fight::Field(super::SealedBattle(field))),
            |field, armies, step| field.open(&rules, armies, ambusher, &mut step.dice),
        )
    }

    /// Runs one of the rules' steps on a field battle, and keeps all that it changed.
    pub(super) fn on_field(
        &mut self,
        mut battle: Battle,
        act: impl FnOnce(&mut FieldBattle, &mut [Army], &mut Self) -> Vec<FieldEvent>,
    ) -> FieldReport {
        let field = battle
            .fight
            .field_mut()
            .expect("only field battles come here");
        let mut armies = self.war.armies_in(field);
        self.ruled.extend(armies.iter().map(|army| army.id));
        let events = act(field, &mut armies, self);
        let field = field.clone();
        for army in &armies {
            self.war.armies.insert(army.id, army.clone());
        }
        match field.outcome {
            Some(outcome) => self.close_battle(&battle, outcome.winner()),
            None => self.keep_battle(&battle),
        }
        self.award_laurels(&field, &armies, &events);
        let sequel = field
            .outcome
            .map(|_| self.leave_field(&battle, &field, &events));
        FieldReport {
            entry: Some(self.war.counters.last_entry + 1),
            sequel: Box::new(sequel.unwrap_or_default()),
            ..self.view().report_on(&battle, &field, armies, events)
        }
    }

    pub(crate) fn fight_field(&mut self, battle: Battle, rounds: u32) -> FieldReport {
        let rules = self.rules();
        self.on_field(battle, |field, armies, step| {
            let mut events = Vec::new();
            for _ in 0..rounds {
                events.extend(field.fight_round(&rules, armies, &mut step.dice));
                if field.outcome.is_some() {
                    break;
                }
            }
            events
        })
    }

    /// Fights a battle that has just opened to its end, and tells it from its opening.
    pub(crate) fn fight_through(&mut self, opened: FieldReport) -> FieldReport {
        let Some(battle) = self.war.battles.get(&opened.id).cloned() else {
            return opened;
        };
        let fought = self.fight_field(battle, u32::MAX);
        FieldReport {
            events: [opened.events, fought.events].concat(),
            ..fought
        }
    }

    pub(crate) fn call_off_field(&mut self, battle: Battle, winner: Option<Side>) -> FieldReport {
        let rules = self.rules();
        self.on_field(battle, |field, armies, _| {
            field.call_off(&rules, armies, winner)
        })
    }

    /// Brings another army onto a side, before the first round or as a late arrival.
    pub fn join_field(
        &mut self,
        battle: impl Into<Which<BattleId>>,
        army: impl Into<Which>,
        side: Side,
    ) -> Result<FieldReport> {
        let mut battle = self.view().battle(battle)?.clone();
        if field_of(&battle)?.parts.len() >= MAX_PARTS {
            return refuse(format!("A battle can hold {MAX_PARTS} armies."));
        }
        if self.war.settings.is_campaign() {
            self.actor
                .require_gm("bring an army to a battle by hand in a campaign")?;
        }
        let id = self.command(army, &[PieceKind::Army])?;
        self.require_fit(id)?;
        self.enter_battle(id);
        if let Some(field) = battle.fight.field_mut() {
            field.add(&self.war.armies[id], side);
            let last = field.parts.len() - 1;
            self.count_waiting_deeds(field, last);
        }
        let rules = self.rules();
        Ok(self.on_field(battle, |field, armies, step| {
            field.arrive(&rules, armies, &mut step.dice)
        }))
    }

    /// The battle and part of an army that the actor commands and that is still on the field.
    fn standing_part(&mut self, army: impl Into<Which>) -> Result<(PieceId, BattleId, usize)> {
        let id = self.command(army, &[PieceKind::Army])?;
        let name = &self.war.armies[id].name;
        let battle = self.war.battle_of(id).ok_or_else(|| {
            Refusal(format!(
                "{name} is in no battle. Open one with /battle start."
            ))
        })?;
        let field = field_of(battle)?;
        match field
            .position(id)
            .filter(|part| field.parts[*part].fate.is_none())
        {
            Some(part) => Ok((id, battle.id, part)),
            None => refuse(format!("{name} has left the field.")),
        }
    }

    /// Declares that these armies withdraw in the next round, which a GM then fights at once.
    pub fn withdraw(
        &mut self,
        armies: impl IntoIterator<Item = Which>,
    ) -> Result<(Vec<PieceId>, Progress)> {
        let parts: Vec<_> = armies
            .into_iter()
            .map(|army| self.standing_part(army))
            .try_collect()?;
        let Some((_, battle, _)) = parts.first().copied() else {
            return refuse("Name the army that withdraws.");
        };
        for (_, battle, part) in parts.iter().copied() {
            if let Some(field) = self.war.battles[battle].fight.field_mut() {
                field.parts[part].withdrawing = true;
            }
        }
        let ids = parts.iter().map(|(id, ..)| *id).collect_vec();
        let progress = if self.actor.is_gm {
            Progress::Fought(self.fight(battle, 1))
        } else {
            self.get_ready(battle, &ids, 1)?
        };
        Ok((ids, progress))
    }

    /// Puts a named modifier on an army for this battle, in place of any of that name. 0 removes it.
    pub fn set_modifier(
        &mut self,
        army: impl Into<Which>,
        modifier: Modifier,
    ) -> Result<(PieceId, Modifier)> {
        self.actor.require_gm("add a modifier")?;
        let modifier = Modifier {
            name: name("modifier's name", &modifier.name)?,
            ..modifier
        };
        let (id, battle, part) = self.standing_part(army)?;
        if let Some(field) = self.war.battles[battle].fight.field_mut() {
            field.parts[part].put_modifier(modifier.clone());
            if modifier.amount != 0 && field.parts[part].modifiers.len() > MAX_MODIFIERS {
                return refuse(format!(
                    "An army can have {MAX_MODIFIERS} modifiers. An amount of 0 removes one."
                ));
            }
        }
        Ok((id, modifier))
    }

    /// A plan from what was typed for an army or a brigade. For an army, a stance's name alone means
    /// what its button does.
    pub fn typed_plan(
        &self,
        roster: &Roster,
        dice: Option<&str>,
        orders: Option<&str>,
    ) -> Result<Plan> {
        let is_named =
            |stance: &Stance| orders.is_some_and(|typed| same(typed, &stance.to_string()));
        let stance = Stance::ALL.into_iter().find(is_named);
        if let Some(stance) = stance.filter(|_| dice.is_none() && roster.kind == PieceKind::Army) {
            return Ok(Plan::Stance(stance));
        }
        let typed = parse_allotments(dice, orders, roster.units.len())?;
        Ok(Plan::ByHand(self.view().completed(roster.id, typed)?))
    }

    /// Leaves or lifts a standing plan, which spares the player the rounds. When it leaves nobody
    /// to wait for, the round is fought; and the whole battle, when every player has such a plan.
    pub fn set_plan(
        &mut self,
        army: PieceId,
        plan: Option<Plan>,
        reaper: Option<Reaper>,
    ) -> Result<Option<Progress>> {
        let id = self.command(army, &[PieceKind::Army])?;
        let army = &mut self.war.armies[id];
        let reaper = reaper
            .or(army.plan.as_ref().map(|standing| standing.reaper))
            .unwrap_or_default();
        let starts_standing = plan.is_some() && army.plan.is_none() && army.player.is_some();
        army.plan = plan.map(|plan| StandingPlan { plan, reaper });
        match self.standing_part(id).ok().filter(|_| starts_standing) {
            Some((_, battle, _)) => self.get_ready(battle, &[id], u32::MAX).map(Some),
            None => Ok(None),
        }
    }
}
