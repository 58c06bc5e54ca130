//! `/battle forecast`.

use super::mass::{self, RulesChoice};
use super::{SideChoice, cards, ground_named, mass_setup};
use crate::{complete, words};
use tercio::app::Failure;
use tercio::bot::call::{Answered, Call, Context};
use tercio::bot::reply::Reply;
use tercio::dice::Generator;
use tercio::rules::army::Army;
use tercio::rules::book::Rulebook;
use tercio::rules::field::{FORECAST_BATTLES, FieldBattle, Side};
use tercio::text::listed;
use tercio::war::{MassMatchup, Result, Setup, Terms, View, Which, refuse};

/// The chances, length and losses of a battle. It changes nothing
#[poise::command(slash_command)]
pub async fn forecast(
    ctx: Context<'_>,
    #[description = "Who attacks: an army, a force, or such as 100 snakes 5HD"]
    #[autocomplete = "complete::fighter"]
    attacker: Option<String>,
    #[description = "Who defends. Leave both out for the rest of this channel's battle"]
    #[autocomplete = "complete::fighter"]
    defender: Option<String>,
    #[description = "By default field for armies, and for forces what their stats ask for"]
    rules: Option<RulesChoice>,
    #[description = "The side that lies in ambush"] ambush: Option<SideChoice>,
    #[description = "The ground that the defender stands on"]
    #[autocomplete = "complete::ground"]
    ground: Option<String>,
    #[description = "War Roll: multiply the losses by this"] multiplier: Option<u32>,
) -> Answered {
    let call = Call::from(ctx);
    let mut dice = call.app.dice();
    call.look_heavy(move |view| {
        let (ambusher, ground) = (ambush.map(Side::from), ground_named(view, ground)?);
let terms = Terms::Field { ambusher, ground };
let matchup = match (attacker.as_deref(), defender.as_deref()) {
            (None, None) if terms != Terms::OPEN_FIELD => { return refuse("An ambush and ground are set as a battle opens. Name the attacker and the defender too.");
            }
            (None, None) => rest_of_battle(view, rules, multiplier)?,
            (_, None) => return refuse("Name the defender too."),
            (attacker, Some(defender)) => match mass_setup(
                view,
                [attacker, Some(defender)],
                rules, &terms, multiplier, None,
            )? {
                Some(setup) => Matchup::Mass(view.mass_matchup([attacker, Some(defender)], setup)?),
                None => Matchup::Field(
                    view.matchup(attacker.map(str::to_owned), defender.to_owned(), ground)?, Some(ambusher),
                ),
            },
        };
        let (rules, is_secret) = (view.rulebook(), view.is_fogged());
        Ok(move || Ok(matchup.forecast(&rules, &mut dice)?.private_if(is_secret)))
    })
    .await
}

/// This channel's battle as it stands, by its own rules or by those that were named.
fn rest_of_battle(
    view: View,
    rules: Option<RulesChoice>,
    multiplier: Option<u32>,
) -> Result<Matchup> {
    let battle = view.battle(Which::Only)?;
    let setup = Setup {
        rules: rules.and_then(RulesChoice::mass),
        multiplier,
        war_rolls: None,
    };
    let is_field = battle.fight.mass().is_none();
    if !is_field && rules == Some(RulesChoice::Field) {
        refuse(
            "This is a mass fight. For a field battle, name an army as attacker and as defender.",
        )
    } else if !is_field || setup.rules.is_some() {
        view.rest_as_mass(battle, setup).map(Matchup::Mass)
    } else if multiplier.is_some() {
        refuse("A multiplier needs rules:war-roll.")
    } else {
        Ok(Matchup::Field(view.rest_of_battle(battle.id)?, None))
    }
}

/// What a forecast fights many times.
enum Matchup {
    /// With the opening, if that is still to be rolled, and who lies in ambush in it.
    Field((FieldBattle, Vec<Army>), Option<Option<Side>>),
    Mass(MassMatchup),
}

impl Matchup {
    fn forecast(self, rules: &Rulebook, dice: &mut Generator) -> Result<Reply, Failure> {
        match self {
            Self::Field((field, armies), opening) => {
                let names = Side::BOTH
                    .map(|side| listed(field.armies_of(side, &armies).map(|army| &army.name)));
                let forecast = field.forecast(rules, &armies, opening, FORECAST_BATTLES, dice);
                cards::forecast(
                    &names,
                    &forecast,
                    "Health",
                    "Advised orders",
                    &words::ground(rules, &field.ground),
                )
            }
            Self::Mass(matchup) => {
                let fight = &matchup.fight;
                let names = Side::BOTH.map(|side| mass::cards::troops(fight, side));
                let odds = fight.forecast(&rules.mass, dice);
                cards::forecast(
                    &names,
                    &odds.forecast,
                    mass::cards::loss_unit(fight),
                    &mass::cards::forecast_basis(fight, &odds),
                    &mass::cards::forecast_notes(&matchup),
                )
            }
        }
    }
}
