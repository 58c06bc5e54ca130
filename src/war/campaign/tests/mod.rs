//! The campaign's rules, played on a small map with loaded dice.

/// Asserts that an army's diary holds an event which fits a pattern.
macro_rules! assert_told {
    ($trial:expr, $army:expr, $($pattern:tt)+) => {{
        let diary = $trial.diary($army);
        assert!(diary.iter().any(|event| matches!(event, $($pattern)+)), "{diary:#?}");
    }};
}

mod couriers;
mod entries;
mod generalship;
mod ground;
mod lapses;
mod marches;
mod opponent;
mod orders;
mod party;
mod pay;
mod scripts;
mod sea;
mod sieges;
mod small_enemies;
mod victory;
mod wars;

use jiff::Timestamp;

use super::{PlaceEdit, Resolved, TypedOrder};
use crate::{Actor, Identity, Result, Settings, Step, View, Viewer, War};
use tercio_dice::Dice;
use tercio_ids::{ChannelId, PieceId, UserId};
use tercio_rules::army::parse_troops;
use tercio_rules::army::{Army, Objective, Recipe};
use tercio_rules::book::Rulebook;
use tercio_rules::campaign::{ArmyEvent, Holding, Lapse, Post, Verb};

const MAP: &str = "
    A   B   C   D   E   F   G   H   I   J   K   L
1   f   f   f   f   f   f   f   f   f   f   f   f
2   .=  .=  .=  .=  .=  .=  .=  .=  .=  .=  .=  .=
3   s   s   s   s   s   s   s   s   s   s   w   w
4   w   w   w   w   w   w   w   w   w   w   w   .

major Westburg A2
minor Mill B1
minor Tollen J1
major Eastburg L2
";

fn step<'a>(war: &'a mut War, dice: &'a mut dyn Dice) -> Step<'a> {
    Step::new(war, &Actor::timer(), dice, Timestamp::UNIX_EPOCH)
}

/// Each die shows its highest face, which brings no disease or mishap, unless it is set here.
#[derive(Default)]
struct Loaded(Vec<(u32, u32)>);

impl Dice for Loaded {
    fn die(&mut self, sides: u32) -> u32 {
        self.0
            .iter()
            .rev()
            .find(|(die, _)| *die == sides)
            .map_or(sides, |(_, face)| *face)
    }
}

/// Red holds Westburg and Mill, and Blue holds Eastburg. Battles are fought at once.
struct Trial {
    war: War,
    dice: Loaded,
}

impl Trial {
    fn new() -> Self {
        let mut trial = Self::with_no_map();
        let mut step = trial.step();
        *step.war.map.edit() = Some(MAP.parse().unwrap());
        step.map_changed(true);
        for (place, holder) in [("Westburg", "Red"), ("Mill", "Red"), ("Eastburg", "Blue")] {
            step.edit_place(
                place,
                &PlaceEdit {
                    holder: Some(holder.into()),
                    ..PlaceEdit::default()
                },
            )
            .unwrap();
        }
        trial
    }

    fn with_no_map() -> Self {
        let mut trial = Self {
            war: War::default(),
            dice: Loaded::default(),
        };
        trial
            .step()
            .start_campaign("Trial".into(), true, &Settings::default());
        trial.war.settings.edit().battles_by_plan = true;
        trial
    }

    fn step(&mut self) -> Step<'_> {
        step(&mut self.war, &mut self.dice)
    }

    fn step_as(&mut self, army: PieceId) -> Step<'_> {
        let actor = Actor {
            user: self.army(army).player,
            ..Actor::timer()
        };
        Step::new(&mut self.war, &actor, &mut self.dice, Timestamp::UNIX_EPOCH)
    }

    fn view_of(&self, army: PieceId) -> View<'_> {
        View::new(
            &self.war,
            Viewer {
                user: self.army(army).player,
                is_gm: false,
                channel: ChannelId(0),
            },
        )
    }

    fn load(&mut self, sides: u32, face: u32) {
        self.dice.0.push((sides, face));
    }

    /// The army of the published check, with 46 Health and 25 Supplies, under a player of its own.
    fn raise(&mut self, faction: &str, at: &str) -> PieceId {
        self.raise_with(
            faction,
            at,
            "2 light infantry, 3 heavy infantry, light cavalry, heavy cavalry",
        )
    }

    fn raise_with(&mut self, faction: &str, at: &str, list: &str) -> PieceId {
        let recipe = Recipe {
            int: Some(0),
            wis: Some(0),
            cha: Some(0),
            renown: Some(0),
            speciality: Some(None),
            funds: Some(50_000),
            troops: Some(parse_troops(Rulebook::standard(), list).unwrap()),
            ..Recipe::default()
        };
        let number = self.war.counters.last_id + 1;
        let identity = Identity {
            name: Some(format!("{faction} {number}")),
            faction: Some(faction.into()),
            ..Identity::default()
        };
        let loaded = std::mem::take(&mut self.dice);
        let mut step = self.step();
        let id = step
            .raise(&recipe, Some(UserId(number.into())), &identity)
            .unwrap()
            .army
            .id;
        // The map has no such place, so the objective is never met by chance.
        step.war.armies[id].objective =
            Some(Objective::parse("reach a strategic location").unwrap());
        step.muster();
        step.deploy(id, at).unwrap();
        // It stands as though it had marched there, in sight of its neighbours.
        step.war.campaign.posts[id].mustering = false;
        step.survey();
        self.dice = loaded;
        id
    }

    fn try_order(&mut self, army: PieceId, what: &str) -> Result<PieceId> {
        self.step().give_typed_order(
            army,
            &TypedOrder {
                what: what.into(),
                ..TypedOrder::default()
            },
        )
    }

    fn order(&mut self, army: PieceId, what: &str) {
        self.try_order(army, what).unwrap();
    }

    fn order_on(&mut self, army: PieceId, verb: &str, other: PieceId) {
        self.order(army, &format!("{verb} {}", self.army(other).name));
    }

    #[track_caller]
    fn refuses(&mut self, army: PieceId, what: &str, cause: &str) {
        let refusal = self.try_order(army, what).unwrap_err().0;
        assert!(refusal.contains(cause), "{refusal}");
    }

    fn week(&mut self) -> Resolved {
        self.step().advance_turn().unwrap()
    }

    fn weeks(&mut self, count: u32) {
        for _ in 0..count {
            self.week();
        }
    }

    fn army(&self, id: PieceId) -> &Army {
        &self.war.armies[id]
    }

    fn diary(&self, id: PieceId) -> Vec<ArmyEvent> {
        let diary = self.war.campaign.diaries.get(&id).into_iter().flatten();
        diary.map(|dispatch| dispatch.event.clone()).collect()
    }

    /// The verb of each order that an army has lost for good, with the cause.
    fn lapses(&self, id: PieceId) -> Vec<(Verb, Lapse)> {
        let lapses = self.diary(id).into_iter().filter_map(|event| match event {
            ArmyEvent::OrderLapsed(order, cause) => Some((order.0, cause)),
            _ => None,
        });
        lapses.collect()
    }

    /// Ends the open battle of an army in its favour.
    fn win(&mut self, id: PieceId) {
        let battle = self.war.battle_of(id).unwrap();
        let member = battle.fight.members().find(|member| member.id == id);
        let (battle, side) = (battle.id, member.unwrap().side);
        self.step().end_battle(battle, Some(side)).unwrap();
    }

    /// Splits an army by its order, which takes a week. Returns the detachment.
    fn split(&mut self, id: PieceId, troops: &str) -> PieceId {
        self.order(id, &format!("split {troops}"));
        self.week();
        let parts = self
            .war
            .armies
            .values()
            .filter(|army| army.origin == Some(id));
        parts.map(|army| army.id).max().unwrap()
    }

    fn in_threads(&mut self) {
        self.war.settings.edit().battles_by_plan = false;
    }

    fn morale(&self, id: PieceId) -> u32 {
        self.army(id).morale(self.war.rules())
    }

    fn post(&self, id: PieceId) -> &Post {
        &self.war.campaign.posts[id]
    }

    fn at(&self, id: PieceId) -> String {
        self.post(id).at.to_string()
    }

    fn place(&mut self, name: &str) -> &mut Holding {
        let hex = self.war.campaign.place_named(name).unwrap();
        &mut self.war.campaign.places[hex]
    }

    fn holder(&mut self, place: &str) -> Option<String> {
        let holder = self.place(place).holder?;
        Some(self.war.board().faction_name(holder).to_owned())
    }
}

/// A Red army at `at`, and a Blue one far out of its way.
fn lone(at: &str) -> (Trial, PieceId) {
    let mut trial = Trial::new();
    let red = trial.raise("Red", at);
    let blue = trial.raise("Blue", "L4");
    trial.war.armies[blue].supplies = 1_000;
    (trial, red)
}
