//! `/battle forecast`.

use super::battle::{SideChoice, mass_setup};
use super::complete;
use super::mass::RulesChoice;
use crate::commands::call::{Answered, Call, Context, Failure};
use crate::commands::cards::{self, battle as card};
use crate::commands::reply::Reply;
use crate::dice::Generator;
use crate::rules::army::Army;
use crate::rules::book::Rulebook;
use crate::rules::field::{FORECAST_BATTLES, FieldBattle, Side};
use crate::rules::mass::Fight;
use crate::text::listed;
use crate::war::{Result, Which, refuse};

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
    #[description = "By default field for armies, and war-roll for forces"] rules: Option<
        RulesChoice,
    >,
    #[description = "The side that lies in ambush"] ambush: Option<SideChoice>,
    #[description = "War Roll: multiply the losses by this"] multiplier: Option<u32>,
) -> Answered {
    let call = Call::from(ctx);
    let mut dice = call.app.dice();
    call.look_heavy(move |view| {
        let matchup = match (attacker.as_deref(), defender.as_deref()) {
            (None, None) => match view.mass_fight(Which::Only) {
                Ok(fight) => Matchup::Mass(fight.clone()),
                Err(_) => Matchup::Field(view.rest_of_battle(Which::Only)?, None),
            },
            (_, None) => return refuse("Name the defender too."),
            (attacker, Some(defender)) => match mass_setup(
                view,
                [attacker, Some(defender)],
                rules,
                ambush,
                multiplier,
                None,
            )? {
                Some(setup) => Matchup::Mass(view.mass_matchup([attacker, Some(defender)], setup)?),
                None => Matchup::Field(
                    view.matchup(attacker.map(str::to_owned), defender.to_owned())?,
                    Some(ambush.map(Side::from)),
                ),
            },
        };
        let (rules, is_secret) = (view.rulebook(), view.is_fogged());
        Ok(move || Ok(matchup.forecast(&rules, &mut dice)?.private_if(is_secret)))
    })
    .await
}

/// What a forecast fights many times.
enum Matchup {
    /// With the opening, if that is still to be rolled, and who lies in ambush in it.
    Field((FieldBattle, Vec<Army>), Option<Option<Side>>),
    Mass(Fight),
}

impl Matchup {
    fn forecast(self, rules: &Rulebook, dice: &mut Generator) -> Result<Reply, Failure> {
        match self {
            Self::Field((field, armies), opening) => {
                let names = Side::BOTH
                    .map(|side| listed(field.armies_of(side, &armies).map(|army| &army.name)));
                let forecast = field.forecast(rules, &armies, opening, FORECAST_BATTLES, dice);
                card::forecast(&names, &forecast, "Health", "Even orders")
            }
            Self::Mass(fight) => {
                let names = Side::BOTH.map(|side| cards::mass::troops(&fight, side));
                let odds = fight.forecast(&rules.mass, dice);
                card::forecast(
                    &names,
                    &odds.forecast,
                    cards::mass::loss_unit(&fight),
                    &cards::mass::forecast_basis(&fight, &odds),
                )
            }
        }
    }
}
