//! Raising an army: rolling whatever its player left open, and spending the funds.

use super::{
    Abilities, Army, ArmyError, Commander, Enlisted, Objective, Scale, Troop, TroopKind,
    commander_name,
};
use crate::book::{Rulebook, offered};
use tercio_dice::{Dice, Formula, Rolled};

/// What a player has decided about a new army. The rest is rolled.
#[derive(Debug, Clone, Default)]
pub struct Recipe {
    pub int: Option<i32>,
    pub wis: Option<i32>,
    pub cha: Option<i32>,
    pub scale: Scale,
    pub renown: Option<u32>,
    /// `Some(None)` is a commander without one.
    pub speciality: Option<Option<String>>,
    pub funds: Option<u32>,
    /// Without a list of troops, the funds buy a balanced force.
    pub troops: Option<Vec<Troop>>,
    pub assets: Vec<String>,
}

impl Recipe {
    /// The names of the values that the recipe sets in place of a roll.
    pub fn by_hand(&self) -> Vec<String> {
        let values = [
            ("Int", self.int.is_some()),
            ("Wis", self.wis.is_some()),
            ("Cha", self.cha.is_some()),
            ("Renown", self.renown.is_some()),
            ("speciality", self.speciality.is_some()),
            ("funds", self.funds.is_some()),
        ];
        let set = values.into_iter().filter(|(_, is_set)| *is_set);
        set.map(|(name, _)| name.to_owned()).collect()
    }
}

#[derive(Debug, Clone, PartialEq)]
pub struct Raised {
    /// The army has no id, name or allegiance yet.
    pub army: Army,
    pub rolls: Vec<(&'static str, Rolled)>,
    pub enlisted: Vec<Enlisted>,
    /// What the rolled funds or Renown did not stretch to.
    pub left_out: Vec<String>,
}

/// A refusal never depends on a roll, as the player could then roll again.
pub fn raise(rules: &Rulebook, recipe: &Recipe, dice: &mut dyn Dice) -> Result<Raised, ArmyError> {
    let mut army = Army {
        by_hand: recipe.by_hand(),
        ..Army::default()
    };
    if let Some(troops) = &recipe.troops {
        army.check_room(rules, troops)?;
        if !troops.iter().any(|troop| troop.has_hit_die(rules)) {
            return Err(ArmyError::NoHitDie);
        }
    }
    let mut rolls = Vec::new();
    let mut roll = |name, formula: &Formula, dice: &mut dyn Dice| {
        let rolled = formula.roll(dice);
        let total = rolled.total as i32;
        rolls.push((name, rolled));
        total
    };
    let raising = &rules.raising;
    let mut ability = |name, typed: Option<i32>| {
        let scale = recipe.scale;
        typed.unwrap_or_else(|| scale.modifier(raising, roll(name, &raising.ability, dice)))
    };
    let abilities = Abilities {
        int: ability("Int", recipe.int),
        wis: ability("Wis", recipe.wis),
        cha: ability("Cha", recipe.cha),
    };
    let renown = recipe
        .renown
        .unwrap_or_else(|| (roll("Renown", &raising.renown, dice) + abilities.cha).max(0) as u32);
    let speciality = recipe.speciality.clone();
    army.commander = Commander {
        abilities,
        renown,
        speciality: speciality.unwrap_or_else(|| roll_speciality(rules, dice)),
        name: commander_name(dice),
        ..Commander::default()
    };
    let rolled_funds = || roll("Funds", &raising.funds, dice) as u32;
    army.treasury = recipe.funds.unwrap_or_else(rolled_funds);
    army.stipend = army.treasury.max(rules.campaign.upkeep.least_stipend);
    army.objective = Some(Objective::roll(dice));

    let (troops, mut left_out) = match (&recipe.troops, recipe.funds) {
        (Some(troops), Some(_)) => (troops.clone(), Vec::new()),
        (Some(troops), None) => what_fits(rules, troops, army.treasury),
        (None, _) => (balanced_force(rules, &army), Vec::new()),
    };
    let enlisted = army.recruit(rules, &troops, dice)?;
    army.supplies = roll("Supplies", &raising.supplies, dice) as u32;
    if recipe.renown.is_some() {
        army.choose_assets(rules, &recipe.assets)?;
    } else {
        for key in &recipe.assets {
            if !army.try_asset(rules, key) {
                left_out.push(rules.assets[key].name.clone());
            }
        }
    }
    Ok(Raised {
        army,
        rolls,
        enlisted,
        left_out,
    })
}

fn roll_speciality(rules: &Rulebook, dice: &mut dyn Dice) -> Option<String> {
    let keys: Vec<_> = offered(&rules.specialities).map(|(key, _)| key).collect();
    (!keys.is_empty()).then(|| keys[dice.pick(keys.len())].clone())
}

/// The troops that `funds` pay for, in the order asked, and the names of the rest.
fn what_fits(rules: &Rulebook, troops: &[Troop], funds: u32) -> (Vec<Troop>, Vec<String>) {
    // One unit with a hit die is set aside first, so that what is left is still an army.
    let backbone = troops.iter().position(|troop| troop.has_hit_die(rules));
    let mut left = funds.saturating_sub(backbone.map_or(0, |index| troops[index].price(rules)));
    let (mut bought, mut left_out) = (Vec::new(), Vec::new());
    for (index, troop) in troops.iter().enumerate() {
        let paid = u32::from(backbone == Some(index));
        let more = (troop.count - paid).min(left / troop.price(rules));
        left -= more * troop.price(rules);
        let count = paid + more;
        bought.extend((count > 0).then(|| troop.times(count)));
        left_out
            .extend((count < troop.count).then(|| troop.times(troop.count - count).label(rules)));
    }
    (bought, left_out)
}

fn balanced_force(rules: &Rulebook, army: &Army) -> Vec<Troop> {
    let one = |key: &String| Troop::new(TroopKind::Soldier, key, 1);
    let mut list: Vec<Troop> = rules.raising.balanced.iter().map(one).collect();
    list.retain(|troop| !troop.is_retired(rules));
    // House rules may have removed all that the list names.
    if !list.iter().any(|troop| troop.has_hit_die(rules)) {
        list = offered(&rules.soldiers).map(|(key, _)| one(key)).collect();
    }
    let (mut left, mut bought, mut next) = (army.treasury, Vec::new(), 0);
    for _ in 0..army.room_for(TroopKind::Soldier) {
        let fits = |troop: &Troop| {
            troop.price(rules) <= left && (!bought.is_empty() || troop.has_hit_die(rules))
        };
        let mut round = (next..list.len()).chain(0..next);
        let Some(place) = round.find(|place| fits(&list[*place])) else {
            break;
        };
        (left, next) = (left - list[place].price(rules), place + 1);
        list[place].clone().add_to(&mut bought);
    }
    if bought.is_empty() {
        // Recruiting the cheapest soldier then gives the refusal that names the price.
        let soldiers = list.into_iter().filter(|troop| troop.has_hit_die(rules));
        bought.extend(soldiers.min_by_key(|troop| troop.price(rules)));
    }
    bought
}

impl Army {
    fn try_asset(&mut self, rules: &Rulebook, key: &str) -> bool {
        let wanted = [self.assets.as_slice(), &[key.to_owned()]].concat();
        self.choose_assets(rules, &wanted).is_ok()
    }

    /// Spends the free Renown on assets picked at random, for an army that no player builds.
    pub fn pick_assets(&mut self, rules: &Rulebook, dice: &mut dyn Dice) {
        let mut keys: Vec<_> = offered(&rules.assets).map(|(key, _)| key).collect();
        keys.retain(|key| !self.assets.contains(key));
        while !keys.is_empty() {
            self.try_asset(rules, keys.swap_remove(dice.pick(keys.len())));
        }
    }
}
