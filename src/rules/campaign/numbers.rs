//! The numbers of `data/campaign.toml`, and the ranges within which they are safe to play.

use indexmap::IndexMap;
use serde::{Deserialize, Serialize};

use crate::army::{MAX_GOLD, Troop, TroopKind};
use crate::book::{Problem, Rulebook, formula_within, ranges, within};
use crate::map::PlaceKind;
use tercio_dice::Formula;
use tercio_text::suggestion;

const MAX_EVENTS: i64 = 100;
const MAX_EVENT_TEXT: i64 = 300;
const MAX_LISTED_UNITS: i64 = 20;

macro_rules! tables {
    ($($(#[$doc:meta])* $name:ident { $($(#[$field_doc:meta])* $field:ident: $type:ty),* $(,)? })*) => {$(
        $(#[$doc])*
        #[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
        #[serde(deny_unknown_fields)]
        pub struct $name { $($(#[$field_doc])* pub $field: $type),* }
    )*};
}

/// Keys of the soldier table, with counts.
pub type Levy = IndexMap<String, u32>;

tables! {
    CampaignRules {
        march: MarchNumbers,
        sea: SeaNumbers,
        sight: SightNumbers,
        couriers: CourierNumbers,
        orders: OrderNumbers,
        siege: SiegeNumbers,
        places: Strongholds,
        upkeep: UpkeepNumbers,
        objectives: ObjectiveNumbers,
        victory: VictoryNumbers,
        players: PlayerNumbers,
        party: PartyNumbers,
        winter: WinterNumbers,
        captains: CaptainNumbers,
        opponent: OpponentNumbers,
        events: IndexMap<String, MonthlyEvent>,
    }
    MarchNumbers {
        points: i32,
        per_mobility: i32,
        units_per_point: i32,
        small_enemy_percent: u32,
    }
    SeaNumbers { points_per_hex: u32, gp_per_unit: u32, landing_disorder: u32 }
    SightNumbers { hexes: u32, rough_health: u32, memory_weeks: u32 }
    CourierNumbers { hexes: u32, read_die: u32, read_chances: u32 }
    OrderNumbers {
        forage: Formula,
        forage_skirmish_percent: u32,
        foraged_weeks: u32,
        foraged_percent: u32,
        fortify_walls: u32,
        fortify_most_percent: u32,
        earthworks: u32,
        harass_hits_on: u32,
        harass_health_percent: u32,
        parley: Formula,
        parley_target: u32,
        parley_walls_percent: u32,
        parley_weeks: u32,
        truce_weeks: u32,
        loot: Formula,
        loot_supplies: Formula,
        looted_weeks: u32,
    }
    SiegeNumbers {
        hits_on: u32,
        infantry_per_die: u32,
        repair: u32,
        new_garrison_weeks: u32,
        resume_weeks: u32,
    }
    Strongholds { minor: Stronghold, fort: Stronghold, major: Stronghold }
    /// A kind of place that has walls.
    Stronghold {
        walls: u32,
        stores: u32,
        garrison: Levy,
        garrisoned_percent: u32,
        stipend: u32,
        loot_gp: u32,
    }
    UpkeepNumbers {
        hunger_morale: u32,
        hunger_health: Formula,
        disease_die: u32,
        disease_chances: u32,
        disease_chances_at_risk: u32,
        disease_health: Formula,
        least_stipend: u32,
        unpaid_morale: u32,
        unpaid_health_percent: u32,
        minor_levy: u32,
        major_levy: u32,
        supply_gp: u32,
        market_weeks: u32,
    }
    WinterNumbers { forage_percent: u32, lost_points: i32 }
    ObjectiveNumbers { morale: i32, range: u32, patience_weeks: u32 }
        PlayerNumbers { probation_turns: u32, absence_turns: u32 }
    PartyNumbers {
        points: u32,
        sight: u32,
        near_hexes: u32,
        rumour_hexes: u32,
        deed_weeks: u32,
    }
    VictoryNumbers {
        return_weeks: u32,
        comeback_weeks: u32,
        comeback_funds_percent: u32,
    }
    CaptainNumbers {
        forage_below_weeks: u32,
        retire_below_percent: u32,
        rest_until_percent: u32,
        watch_hexes: u32,
        attack_up_to_percent: u32,
        flee_above_percent: u32,
        storm_at_percent: u32,
    }
    OpponentNumbers {
        forecast_battles: u32,
        forecast_health: u32,
        route_searches: u32,
        memory_weeks: u32,
        support_hexes: u32,
        threat_hexes: u32,
        deficit_months: u32,
        most_supply_cost: u32,
        longest_truce: u32,
        worth: ErrandWorth,
        recruits: RecruitWorth,
        gentle: Skill,
        hard: Skill,
    }
    /// What a faction without players thinks that an errand is worth.
    ErrandWorth {
        place: u32,
        per_levy: u32,
        from_enemy: u32,
        for_victory: u32,
        objective: u32,
        battle: u32,
        guard_percent: u32,
        further_army_percent: u32,
        under_way_percent: u32,
    }
    /// What a point of each is worth in a recruit.
    RecruitWorth { shock: u32, skirmish: u32, health: u32, leadership: u32, morale: u32 }
    /// What sets one opponent apart from the other.
    Skill {
        attack_chance: u32,
        storm_chance: u32,
        flee_chance: u32,
        most_together: u32,
        most_lead: u32,
        hunts: bool,
        spend_percent: u32,
        supply_weeks: u32,
        objective_first: bool,
    }
    MonthlyEvent {
        weight: u32,
        text: String,
        raises: Option<Formula>,
        changes: Option<Fortune>,
        destroys: Option<u32>,
    }
    /// What an event does to one army.
    Fortune {
        health: Option<Formula>,
        morale: Option<Formula>,
        supplies: Option<Formula>,
        gold: Option<Formula>,
        #[serde(default)]
        troops: Levy,
    }
}

pub(super) fn troops_of(levy: &Levy) -> Vec<Troop> {
    let troop = |(key, count): (&String, &u32)| Troop {
        kind: TroopKind::Soldier,
        key: key.clone(),
        count: *count,
    };
    levy.iter().map(troop).collect()
}

impl CampaignRules {
    /// `None` for a bridge, a pass or a junction, which lie open.
    pub fn stronghold(&self, kind: PlaceKind) -> Option<&Stronghold> {
        match kind {
            PlaceKind::Major => Some(&self.places.major),
            PlaceKind::Minor => Some(&self.places.minor),
            PlaceKind::Fort => Some(&self.places.fort),
            PlaceKind::Bridge | PlaceKind::Pass | PlaceKind::Junction => None,
        }
    }

    pub fn validate(&self, rules: &Rulebook) -> Result<(), Problem> {
        ranges!("campaign.march", self.march; points, units_per_point => 1..=100; per_mobility => 0..=10; small_enemy_percent => 0..=100;);
        ranges!("campaign.sea", self.sea; points_per_hex => 1..=100; gp_per_unit => 0..=10_000; landing_disorder => 0..=3;);
        ranges!("campaign.sight", self.sight; hexes => 1..=10; rough_health, memory_weeks => 1..=1_000;);
        ranges!("campaign.couriers", self.couriers; hexes, read_die => 1..=100; read_chances => 0..=100;);
        ranges!("campaign.siege", self.siege; hits_on => 1..=6; infantry_per_die => 1..=100; repair, new_garrison_weeks, resume_weeks => 0..=1_000;);
        ranges!("campaign.objectives", self.objectives; morale => 0..=50; range, patience_weeks => 1..=1_000;);
        ranges!("campaign.victory", self.victory; return_weeks, comeback_weeks => 0..=1_000; comeback_funds_percent => 1..=100;);
        ranges!("campaign.captains", self.captains;
            forage_below_weeks, watch_hexes, retire_below_percent, rest_until_percent => 0..=100;
            attack_up_to_percent, flee_above_percent, storm_at_percent => 0..=1_000;
        );
        ranges!("campaign.players", self.players; probation_turns, absence_turns => 1..=1_000;);
        ranges!("campaign.party", self.party; points, near_hexes, rumour_hexes, deed_weeks => 1..=100; sight => 0..=10;);
        ranges!("campaign.winter", self.winter; forage_percent, lost_points => 0..=100;);
        self.opponent.validate()?;
        self.orders.validate()?;
        self.upkeep.validate()?;
        let Strongholds { minor, fort, major } = &self.places;
        for (kind, place) in [("minor", minor), ("fort", fort), ("major", major)] {
            let path = format!("campaign.places.{kind}");
            ranges!(path, place; walls, stores => 0..=1_000; garrisoned_percent => 0..=100; stipend, loot_gp => 0..=100_000;);
            check_levy(&format!("{path}.garrison"), &place.garrison, rules)?;
        }
        within("campaign.events", self.events.len() as i64, 0..=MAX_EVENTS)?;
        self.events
            .iter()
            .try_for_each(|(key, event)| event.validate(&format!("campaign.events.{key}"), rules))
    }
}

impl OrderNumbers {
    fn validate(&self) -> Result<(), Problem> {
        ranges!("campaign.orders", self;
            forage_skirmish_percent, foraged_percent, harass_health_percent, parley_walls_percent => 0..=100;
            foraged_weeks, fortify_walls, earthworks, parley_target, parley_weeks, looted_weeks => 0..=100;
            truce_weeks => 1..=100;
            fortify_most_percent => 100..=1_000;
            harass_hits_on => 1..=6;
        );
        let rolls = [
            ("forage", &self.forage),
            ("parley", &self.parley),
            ("loot", &self.loot),
            ("loot_supplies", &self.loot_supplies),
        ];
        rolls.into_iter().try_for_each(|(name, roll)| {
            formula_within(&format!("campaign.orders.{name}"), roll, 0..=1_000)
        })
    }
}

impl UpkeepNumbers {
    fn validate(&self) -> Result<(), Problem> {
        ranges!("campaign.upkeep", self;
            hunger_morale, unpaid_morale, unpaid_health_percent, disease_chances, disease_chances_at_risk => 0..=100;
            disease_die => 1..=100;
            least_stipend => 0..=MAX_GOLD.into();
            minor_levy, major_levy => 0..=1_000;
            supply_gp => 1..=10_000;
            market_weeks => 0..=100;
        );
        formula_within(
            "campaign.upkeep.hunger_health",
            &self.hunger_health,
            0..=1_000,
        )?;
        formula_within(
            "campaign.upkeep.disease_health",
            &self.disease_health,
            0..=1_000,
        )
    }
}

impl OpponentNumbers {
    fn validate(&self) -> Result<(), Problem> {
        ranges!("campaign.opponent", self;
            forecast_battles, deficit_months => 1..=100;
            forecast_health => 0..=10_000;
            route_searches, memory_weeks, most_supply_cost, longest_truce => 0..=1_000;
            support_hexes, threat_hexes => 0..=6;
        );
        ranges!("campaign.opponent.worth", self.worth;
            place, per_levy, from_enemy, for_victory, objective, battle => 0..=1_000;
            guard_percent, further_army_percent, under_way_percent => 0..=1_000;
        );
        ranges!("campaign.opponent.recruits", self.recruits; shock, skirmish, health, leadership, morale => 0..=100;);
        for (name, skill) in [("gentle", &self.gentle), ("hard", &self.hard)] {
            ranges!(format!("campaign.opponent.{name}"), skill;
                attack_chance, storm_chance, flee_chance, spend_percent, supply_weeks => 0..=100;
                most_together => 1..=6;
                most_lead => 0..=1_000;
            );
        }
        Ok(())
    }
}

impl MonthlyEvent {
    fn validate(&self, path: &str, rules: &Rulebook) -> Result<(), Problem> {
        ranges!(path, self; weight => 1..=1_000;);
        within(
            &format!("the length of {path}.text"),
            self.text.chars().count() as i64,
            1..=MAX_EVENT_TEXT,
        )?;
        let gold = i64::from(MAX_GOLD);
        if let Some(funds) = &self.raises {
            formula_within(&format!("{path}.raises"), funds, 1..=gold)?;
        }
        let Some(fortune) = &self.changes else {
            return Ok(());
        };
        let rolls = [
            ("health", &fortune.health, 1_000),
            ("morale", &fortune.morale, 50),
            ("supplies", &fortune.supplies, 10_000),
            ("gold", &fortune.gold, gold),
        ];
        for (name, roll, most) in rolls {
            roll.iter().try_for_each(|roll| {
                formula_within(&format!("{path}.changes.{name}"), roll, -most..=most)
            })?;
        }
        check_levy(&format!("{path}.changes.troops"), &fortune.troops, rules)
    }
}

fn check_levy(path: &str, levy: &Levy, rules: &Rulebook) -> Result<(), Problem> {
    if let Some(key) = levy.keys().find(|key| !rules.soldiers.contains_key(*key)) {
        let hint = suggestion(key, rules.soldiers.keys().map(String::as_str));
        return Err(Problem::new(
            path,
            format!("names no soldier \"{key}\".{hint}"),
        ));
    }
    within(
        path,
        levy.values().map(|count| i64::from(*count)).sum::<i64>(),
        0..=MAX_LISTED_UNITS,
    )
}
