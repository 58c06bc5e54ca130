//! Rolling and assigning command dice, alike for an army in battle, an army at drill and a brigade.

use crate::{PieceKind, Result, Step, View, Which, refuse};
use tercio_dice::{Dice, Fixed};
use tercio_ids::{BattleId, PieceId};
use tercio_rules::army::Army;
use tercio_rules::book::Stat;
use tercio_rules::field::{ByStances, FieldBattle, Ground, Mix, Plan, Side, army_allotments};
use tercio_rules::orders::{
    self, Allotment, MAX_ORDERS, Order, Orders, OrdersError, Pool, dice_in, parse_counts,
    split_for_needs, while_successes_last,
};

pub const ORDERED: &[PieceKind] = &[PieceKind::Army, PieceKind::Brigade];

/// A force as command dice see it.
#[derive(Debug, Clone, PartialEq)]
pub struct Roster {
    pub id: PieceId,
    pub kind: PieceKind,
    pub name: String,
    /// Its battalions' names.
    pub units: Vec<String>,
    pub disorder: Vec<u32>,
    /// The battalions that are not in an army's line.
    pub reserve: Vec<usize>,
    pub command: u32,
    pub target: u32,
    pub orders: Option<Orders>,
    pub battle: Option<BattleId>,
    /// It is neither caught in an ambush nor gone from the field.
    pub can_be_ordered: bool,
    pub is_withdrawing: bool,
    /// The rounds that are over, which a button carries.
    pub rounds: u32,
}

impl Roster {
    /// Its roll, while the dice are still to be assigned.
    pub fn open_roll(&self) -> Option<&Orders> {
        self.orders
            .as_ref()
            .filter(|orders| orders.shares.is_none())
    }

    pub fn has_assigned(&self) -> bool {
        self.orders.is_some() && self.open_roll().is_none()
    }
}

#[derive(Debug, Clone, PartialEq)]
pub enum Wanted {
    Typed {
        dice: Option<String>,
        orders: Option<String>,
    },
    Plan(Plan),
    /// What its player has tapped in.
    Draft,
}

/// A force after its roll. The roster's disorder is that which the re-rolls were made against.
#[derive(Debug, Clone, PartialEq)]
pub struct Given {
    pub roster: Roster,
    /// Dice that were asked for before the roll, and that its successes did not reach.
    pub short: u32,
}

#[derive(Debug, Clone, PartialEq)]
pub struct Advice {
    pub roster: Roster,
    /// The successes rolled or, before the roll, the likeliest number.
    pub successes: u32,
    pub split: Vec<Allotment>,
    /// The orders that each battalion needs, and the chance that all get them.
    pub goal: Option<(Vec<u32>, f64)>,
    /// For an army in battle. `split` is then for the commonest stance of the mix.
    pub stances: Option<StanceAdvice>,
}

#[derive(Debug, Clone, PartialEq)]
pub struct StanceAdvice {
    /// Of winning the round, by the army's stance and then the enemy's.
    pub chances: ByStances,
    pub mix: Mix,
}

/// A force with the orders that are being tapped in for it.
#[derive(Debug, Clone, PartialEq)]
pub struct Commanded {
    pub roster: Roster,
    pub draft: Vec<Allotment>,
}

impl<'a> View<'a> {
    /// An army's battle, armies and place in them. An army at drill stands alone on an empty field.
    fn field_of(self, army: &Army) -> (FieldBattle, Vec<Army>, usize) {
        let field = self
            .battle_of(army.id)
            .and_then(|battle| battle.fight.field())
            .cloned();
        let drill = || {
            FieldBattle::new(
                [(army, Side::Attacker)],
                self.settings().command_target,
                Ground::default(),
            )
        };
        let field = field.unwrap_or_else(drill);
        let part = field.position(army.id).unwrap_or_default();
        let armies = self.war.armies_in(&field);
        (field, armies, part)
    }

    /// For a piece that the viewer commands.
    pub fn roster(self, which: impl Into<Which>) -> Result<Roster> {
        let piece = self.commanded(which, ORDERED)?;
        let (id, kind, name) = (piece.id, piece.kind, piece.name.to_owned());
        if let Some(brigade) = self.war.brigades.get(&id) {
            let (units, disorder) = brigade
                .battalions
                .iter()
                .map(|unit| (unit.name.clone(), unit.disorder))
                .unzip();
            let (command, target, orders) = (
                brigade.command_dice(),
                self.settings().command_target,
                brigade.orders.clone(),
            );
            return Ok(Roster {
                id,
                kind,
                name,
                units,
                disorder,
                reserve: Vec::new(),
                command,
                target,
                orders,
                battle: None,
                can_be_ordered: true,
                is_withdrawing: false,
                rounds: brigade.rounds,
            });
        }
        let army = &self.war.armies[id];
        let (field, armies, part) = self.field_of(army);
        let battle = self
            .battle_of(id)
            .filter(|battle| battle.fight.field().is_some())
            .map(|battle| battle.id);
        Ok(Roster {
            id,
            kind,
            name,
            units: army.unit_names(self.rules()),
            disorder: army.units.iter().map(|unit| unit.disorder).collect(),
            reserve: field.reserves(self.rules(), &armies).swap_remove(part),
            command: field.stats(self.rules(), &armies, Stat::Leadership)[part],
            target: field.command_target,
            orders: if battle.is_some() {
                field.parts[part].orders.clone()
            } else {
                self.war.drills.get(&id).cloned()
            },
            battle,
            can_be_ordered: !field.parts[part].surprised && field.parts[part].fate.is_none(),
            is_withdrawing: field.parts[part].withdrawing,
            rounds: field.rounds,
        })
    }

    fn planned(
        self,
        roster: &Roster,
        plan: &Plan,
        successes: u32,
        dice: &mut dyn Dice,
    ) -> Vec<Allotment> {
        match (self.war.armies.get(&roster.id), plan) {
            (Some(army), _) if roster.battle.is_some() || *plan != Plan::Advised => {
                let (field, armies, part) = self.field_of(army);
                field.planned(self.rules(), &armies, part, plan, successes, dice)
            }
            (_, Plan::Advised | Plan::Stance(_)) => {
                split_for_needs(successes, &roster.disorder, roster.target, &[]).0
            }
            (_, Plan::ByHand(wanted)) => while_successes_last(wanted, successes).collect(),
            (_, Plan::Even) => orders::deal(0..roster.units.len(), successes).collect(),
        }
    }

    fn stance_advice(self, army: PieceId, successes: Option<u32>) -> StanceAdvice {
        let (field, armies, part) = self.field_of(&self.war.armies[army]);
        StanceAdvice {
            chances: field.round_chances(self.rules(), &armies, part, successes),
            mix: field.mixes(self.rules(), &armies)[field.parts[part].side.index()],
        }
    }

    /// Names every order of an army, and leaves a brigade's as they are.
    pub(crate) fn completed(self, id: PieceId, typed: Vec<Allotment>) -> Result<Vec<Allotment>> {
        match self.war.armies.get(&id) {
            Some(army) => Ok(army_allotments(self.rules(), army, &typed)?),
            None => Ok(typed),
        }
    }

    /// `needs` gives the orders that each battalion must get, such as `2 2 0 0`.
    pub fn advise(
        self,
        which: impl Into<Which>,
        needs: Option<&str>,
        successes: Option<u32>,
    ) -> Result<Advice> {
        let roster = self.roster(which)?;
        let likeliest = (roster.command + 1) * (7 - roster.target) / 6;
        let known = successes.or(roster.open_roll().map(|orders| orders.successes));
        let successes = known.unwrap_or(likeliest);
        let Some(needs) = needs else {
            if !roster.can_be_ordered {
                return refuse(format!("{} can give no orders this round.", roster.name));
            }
            let stances = roster.battle.map(|_| self.stance_advice(roster.id, known));
            let plan = stances.as_ref().map_or(Plan::Advised, |stances| {
                Plan::Stance(stances.mix.commonest())
            });
            return Ok(Advice {
                // Only Advised in a battle draws a die.
                split: self.planned(&roster, &plan, successes, &mut Fixed::new([])),
                roster,
                successes,
                goal: None,
                stances,
            });
        };
        let needs = parse_counts(needs, roster.units.len())?;
        if needs.iter().any(|need| *need as usize > MAX_ORDERS) {
            return refuse("A battalion takes three orders at most, so a need runs from 0 to 3.");
        }
        let (split, chance) = split_for_needs(successes, &roster.disorder, roster.target, &needs);
        Ok(Advice {
            roster,
            successes,
            split,
            goal: Some((needs, chance)),
            stances: None,
        })
    }

    pub fn commanded_by_hand(self, id: PieceId) -> Result<Commanded> {
        let roster = self.roster(id)?;
        let mut draft = self.war.drafts.get(&id).cloned().unwrap_or_default();
        draft.retain(|given| given.unit < roster.units.len());
        Ok(Commanded { roster, draft })
    }
}

impl Step<'_> {
    pub fn roll_orders(&mut self, which: impl Into<Which>) -> Result<Roster> {
        self.take_roll(which, None)
    }

    /// Rolls, unless a brigade's player has rolled real dice and counted their `successes`.
    pub fn take_roll(&mut self, which: impl Into<Which>, successes: Option<u32>) -> Result<Roster> {
        let id = self.command(which, ORDERED)?;
        let roster = self.view().roster(id)?;
        if successes.is_some() && roster.kind != PieceKind::Brigade {
            return refuse(
                "Only a brigade takes successes from real dice. The bot rolls for an army.",
            );
        }
        if successes > Some(roster.command) {
            return refuse(format!(
                "{} rolls {} dice, so it has no more successes than that.",
                roster.name, roster.command
            ));
        }
        if roster.open_roll().is_some() {
            return refuse(format!(
                "{} has already rolled this round. Share out its dice with /orders assign.",
                roster.name
            ));
        }
        self.war.drafts.remove(&id);
        if let Some(battle) = roster.battle {
            self.roll_in_battle(battle, &roster)?;
        } else {
            if roster.kind == PieceKind::Brigade {
                self.activate(id)?;
            } else {
                self.require_unchallenged(id)?;
            }
            let (count, target) = (roster.command, roster.target);
            let roll = match successes {
                Some(hits) => Pool {
                    count,
                    target,
                    hits,
                    faces: Vec::new(),
                },
                None => Pool::roll(count, target, &mut self.dice),
            };
            self.keep_orders(&roster, roll.into());
        }
        self.view().roster(id)
    }

    fn roll_in_battle(&mut self, battle: BattleId, roster: &Roster) -> Result<()> {
        let (mut field, armies, part) = self.view().field_of(&self.war.armies[roster.id]);
        let name = &roster.name;
        match &field.parts[part] {
            part if part.fate.is_some() => return refuse(format!("{name} has left the field.")),
            part if part.surprised => {
                return refuse(format!(
                    "{name} was ambushed, and has no orders this round. Go on with /battle round."
                ));
            }
            part if part.orders.is_some() => {
                return refuse(format!(
                    "{name} has already rolled and given its orders this round. Go on with \
                     /battle round."
                ));
            }
            _ => field.roll_command(&self.rules(), &armies, part, &mut self.dice),
        }
        self.war.battles[battle].fight = crate::Fight::Field(super::SealedBattle(field));
        Ok(())
    }

    fn keep_orders(&mut self, roster: &Roster, orders: Orders) {
        if let Some(field) = roster
            .battle
            .and_then(|battle| self.war.battles[battle].fight.field_mut())
        {
            for part in field.parts.iter_mut().filter(|part| part.army == roster.id) {
                part.orders = Some(orders.clone());
            }
        } else if roster.kind == PieceKind::Brigade {
            let brigade = &mut self.war.brigades[roster.id];
            brigade.orders = Some(orders);
            brigade.carry_out_orders();
        } else {
            self.war.drills.insert(roster.id, orders);
        }
    }

    /// Rolls first if need be. What is typed is checked before that, so no refusal wastes a roll.
    pub fn assign_orders(&mut self, which: impl Into<Which>, wanted: &Wanted) -> Result<Given> {
        let id = self.command(which, ORDERED)?;
        let Commanded { roster, draft } = self.view().commanded_by_hand(id)?;
        let standing = || {
            self.war
                .armies
                .get(&id)
                .and_then(|army| army.plan.clone())
                .unwrap_or_default()
                .plan
        };
        let plan = match wanted {
            Wanted::Typed {
                dice: None,
                orders: None,
            } => standing(),
            Wanted::Typed { dice, orders } => {
                self.typed_plan(&roster, dice.as_deref(), orders.as_deref())?
            }
            Wanted::Plan(plan) => plan.clone(),
            Wanted::Draft => Plan::ByHand(self.view().completed(id, draft)?),
        };
        if roster.is_withdrawing && matches!(plan, Plan::Stance(_)) {
            return refuse(format!(
                "{} withdraws this round. To stay and fight, first take that back with /undo.",
                roster.name
            ));
        }
        let asked = if let Plan::ByHand(asked) = &plan {
            dice_in(asked)
        } else {
            0
        };
        let is_typed =
            matches!(wanted, Wanted::Typed { dice, orders } if dice.is_some() || orders.is_some());
        if let Some(orders) = roster
            .open_roll()
            .filter(|orders| is_typed && asked > orders.successes)
        {
            return Err(OrdersError::TooManyDice {
                asked,
                successes: orders.successes,
            }
            .into());
        }
        let mut roster = if roster.open_roll().is_some() {
            roster
        } else {
            self.roll_orders(id)?
        };
        let mut orders = roster.orders.take().unwrap_or_default();
        let view = View::new(self.war, self.actor);
        let allotments = view.planned(&roster, &plan, orders.successes, &mut self.dice);
        orders.assign(&allotments, |unit| roster.disorder[unit], &mut self.dice);
        self.keep_orders(&roster, orders.clone());
        self.war.drafts.remove(&id);
        roster.orders = Some(orders);
        Ok(Given {
            roster,
            short: asked.saturating_sub(dice_in(&allotments)),
        })
    }

    /// Adds one die to a unit in the draft, with an order for it unless it is a spare.
    pub fn draft_die(&mut self, id: PieceId, unit: usize, order: Option<Order>) -> Result<()> {
        let Commanded { roster, mut draft } = self.view().commanded_by_hand(id)?;
        let Some(orders) = roster.open_roll().filter(|_| unit < roster.units.len()) else {
            return refuse("Those dice are already assigned.");
        };
        let place = draft
            .iter()
            .position(|given| given.unit == unit)
            .unwrap_or_else(|| {
                draft.push(Allotment {
                    unit,
                    ..Allotment::default()
                });
                draft.len() - 1
            });
        draft[place].dice += 1;
        if order
            .and_then(|order| draft[place].wishes.try_push(order))
            .is_some()
        {
            return refuse(
                "A battalion takes three orders at most. A spare die guards them against disorder.",
            );
        }
        if dice_in(&draft) > orders.successes {
            return Err(OrdersError::TooManyDice {
                asked: dice_in(&draft),
                successes: orders.successes,
            }
            .into());
        }
        self.view().completed(id, draft.clone())?;
        // The units stay in the order tapped, as a tie between stances goes to the one given first.
        self.war.drafts.insert(id, draft);
        Ok(())
    }

    pub fn clear_draft(&mut self, id: PieceId) -> Result<()> {
        self.view().roster(id)?;
        self.war.drafts.remove(&id);
        Ok(())
    }
}
