//! An army as the engine sees it: plain numbers, worked out once from the rulebook.

use super::{Fate, Part, Side, StandingPlan};
use crate::army::Army;
use crate::book::{BattleNumbers, Effect, Mishap, Rulebook, Soldier, Stance, Stat};
use crate::orders::{MAX_ORDERS, Order, Orders, Share, Wishes};
use crate::scaled;
use tercio_ids::PieceId;
use tercio_text::name_key;

#[derive(Debug, Clone, Copy)]
pub(super) struct BattalionState {
    pub shock: u32,
    pub skirmish: u32,
    pub disorder: u32,
    /// By stance, what each of its orders of that kind earns if the stance is the better one.
    pub stance_dice: [u32; 3],
}

impl BattalionState {
    /// What a battalion does with an order that the player left unnamed.
    pub fn habit(shock: u32, skirmish: u32) -> Order {
        if skirmish > shock {
            Order::Fire
        } else {
            Order::Attack
        }
    }

    pub fn habits(&self) -> Wishes {
        [Self::habit(self.shock, self.skirmish); MAX_ORDERS].into()
    }
}

/// What a round's orders add up to.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub struct Tally {
    pub attack: u32,
    pub fire: u32,
    pub form: u32,
    pub moves: u32,
    /// The Shock dice that they earn if theirs is the better stance.
    pub stance: u32,
}

impl std::ops::AddAssign for Tally {
    fn add_assign(&mut self, other: Self) {
        self.attack += other.attack;
        self.fire += other.fire;
        self.form += other.form;
        self.moves += other.moves;
        self.stance += other.stance;
    }
}

/// All that a battle changes in a combatant, but its battalions' disorder.
#[derive(Debug, Clone, Copy)]
pub(super) struct CombatantState {
    /// By [`Stat`].
    pub stats: [i32; 6],
    pub health: u32,
    pub rerolls_used: u32,
    pub surprised: bool,
    pub withdrawing: bool,
    pub has_shocked: bool,
    pub fate: Option<Fate>,
    pub tally: Tally,
    pub stance: Option<Stance>,
    pub has_better_stance: bool,
}

#[derive(Debug, Clone)]
pub(super) struct Combatant<'r> {
    pub side: Side,
    pub family: PieceId,
    pub max_health: u32,
    pub state: CombatantState,
    pub battalions: Vec<BattalionState>,
    /// The units that are not in reserve, the strongest first.
    pub line: Vec<usize>,
    pub plan: StandingPlan,
    /// Only an army that has no standing plan follows it.
    pub temperament: Option<Stance>,
    pub orders: Option<Orders>,
    pub rerolls: u32,
    pub notice_ambush: i32,
    pub tonics: Vec<(&'r str, i32)>,
    pub mishaps: Vec<(&'r str, &'r Mishap)>,
    pub base_mobility: i32,
    least_mobility: i32,
    religion: Option<String>,
    zeal: i32,
    friendly_morale: i32,
    enemy_morale: i32,
}

impl<'r> Combatant<'r> {
    pub fn muster(rules: &'r Rulebook, army: &Army, part: &Part) -> Self {
        let mut stats = Stat::ALL.map(|stat| match stat {
            Stat::Morale => army.morale(rules) as i32,
            _ => army.stat(rules, stat) as i32,
        });
        for modifier in &part.modifiers {
            stats[modifier.stat as usize] += modifier.amount;
        }
        let battalion = |(soldier, disorder): (&Soldier, u32)| BattalionState {
            shock: army.unit_shock(rules, soldier),
            skirmish: soldier.skirmish as u32,
            disorder,
            stance_dice: Stance::ALL.map(|stance| {
                if soldier.made_for() == Some(stance) {
                    rules.battle.made_for_dice
                } else {
                    rules.battle.stance_dice
                }
            }),
        };
        let disorder = army.units.iter().map(|unit| unit.disorder);
        let battalions: Vec<_> = army.soldiers(rules).zip(disorder).map(battalion).collect();

        let mishaps = army
            .entries(rules)
            .filter_map(|(entry, _)| Some((entry.name.as_str(), entry.mishap.as_ref()?)));
        Self {
            side: part.side,
            family: army.family(),
            max_health: army.max_health,
            state: CombatantState {
                stats,
                health: army.health,
                rerolls_used: part.rerolls_used,
                surprised: part.surprised,
                withdrawing: part.withdrawing,
                has_shocked: part.has_shocked,
                fate: part.fate,
                tally: Tally::default(),
                stance: None,
                has_better_stance: false,
            },
            battalions,
            line: Vec::new(),
            plan: army.plan.clone().unwrap_or_default(),
            temperament: army.temperament(rules).filter(|_| army.plan.is_none()),
            orders: part.orders.clone(),
            rerolls: army.bonus(rules, Effect::ShockRerolls) as u32,
            notice_ambush: army.bonus(rules, Effect::NoticeAmbush),
            tonics: army.sources(rules, Effect::Tonic).collect(),
            mishaps: mishaps.collect(),
            base_mobility: rules.raising.base_mobility,
            least_mobility: rules.raising.least_mobility,
            religion: army.religion.as_deref().map(name_key),
            zeal: army.bonus(rules, Effect::MoraleAgainstOtherReligion),
            friendly_morale: army.bonus(rules, Effect::FriendlyMorale),
            enemy_morale: army.bonus(rules, Effect::EnemyMorale),
        }
    }

    pub fn return_to(self, army: &mut Army, part: &mut Part) {
        army.health = self.state.health;
        for (unit, battalion) in army.units.iter_mut().zip(self.battalions) {
            unit.disorder = battalion.disorder;
        }
        part.rerolls_used = self.state.rerolls_used;
        part.surprised = self.state.surprised;
        part.withdrawing = self.state.withdrawing;
        part.has_shocked = self.state.has_shocked;
        part.fate = self.state.fate;
        part.orders = self.orders;
    }

    /// Goes back to `start` without allocating, for the next battle of a forecast.
    pub fn reset(&mut self, start: &Self) {
        self.state = start.state;
        self.battalions.copy_from_slice(&start.battalions);
    }

    #[inline]
    pub fn is_standing(&self) -> bool {
        self.state.fate.is_none()
    }

    #[inline]
    pub fn stands_for(&self, side: Side) -> bool {
        self.side == side && self.is_standing()
    }

    #[inline]
    pub fn stat(&self, stat: Stat) -> u32 {
        let least = if stat == Stat::Mobility {
            self.least_mobility
        } else {
            0
        };
        self.state.stats[stat as usize].max(least) as u32
    }

    #[inline]
    pub fn scaled(&self, dice: u32) -> u32 {
        scaled(dice, self.state.health, self.max_health)
    }

    /// What a round costs to work out beside its dice, in dice or their like.
    pub fn round_effort(&self) -> u64 {
        100 + self.line.len() as u64 * u64::from(self.stat(Stat::Leadership))
    }

    /// This army's Morale, which already has its own friendly effects, plus the effects of its
    /// allies and enemies.
    pub fn battle_morale(&self, all: &[Self]) -> u32 {
        let others = all
            .iter()
            .filter(|other| other.is_standing() && !std::ptr::eq(*other, self));
        let (mut morale, mut zeal) = (self.state.stats[Stat::Morale as usize], 0);
        for other in others {
            if other.side == self.side {
                morale += other.friendly_morale;
            } else {
                morale += other.enemy_morale;
                if matches!((&self.religion, &other.religion), (Some(own), Some(theirs)) if own != theirs)
                {
                    zeal = self.zeal;
                }
            }
        }
        (morale + zeal).max(1) as u32
    }

    #[inline]
    pub fn obey(&mut self, share: &Share, numbers: &BattleNumbers) {
        let (unit, tally) = (
            &mut self.battalions[share.given.unit],
            &mut self.state.tally,
        );
        let mut has_attacked = false;
        for order in share.orders() {
            if let Some(stance) = self.state.stance.filter(|stance| stance.order() == order) {
                tally.stance += unit.stance_dice[stance as usize];
            }
            match order {
                Order::Attack => {
                    tally.attack += unit.shock;
                    unit.disorder =
                        (unit.disorder + u32::from(has_attacked)).min(numbers.max_disorder);
                    has_attacked = true;
                }
                Order::Fire => tally.fire += unit.skirmish * numbers.skirmish_dice_per_fire,
                Order::Form | Order::Change(_) => tally.form += unit.shock,
                Order::Rally => unit.disorder = 0,
                Order::Move | Order::MoveIn(_) => tally.moves += 1,
            }
        }
    }
}
