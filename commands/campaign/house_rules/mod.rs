//! `/campaign rules`: handing out a war's rules, and taking edited ones back.

pub mod cards;

use serenity::all::Attachment;

use self::cards::{hand_out, listing};
use crate::taps::CampaignTap;
use crate::words::player;
use tercio::app::Failure;
use tercio::bot::call::{Answered, Call, Context};
use tercio::bot::reply::Reply;
use tercio::bot::upload;
use tercio::ids::RequestId;
use tercio::rules::book::{MAX_FILE_BYTES, Rulebook, STANDARD_TEXT};
use tercio::war::{Result, Step};

const EXAMPLE: &str = include_str!("../../../data/examples/legions.toml");

#[derive(poise::ChoiceParameter)]
enum Preset {
    #[name = "standard"]
    Standard,
    #[name = "legions"]
    Legions,
}

/// Get this war's rules as a file. A GM can send an edited one back
#[poise::command(slash_command)]
pub async fn rules(
    ctx: Context<'_>,
    #[description = "GM: the edited rules. You see what changes before it applies"] file: Option<
        Attachment,
    >,
    #[description = "GM: go back to the standard rules, or try the Punic Wars example"]
    preset: Option<Preset>,
) -> Answered {
    let call = Call::from(ctx);
    call.answer(async {
        let text = match (file, preset) {
            (None, None) => return Ok(hand_out(call.view(&*call.hold().await?))),
            (Some(_), Some(_)) => return Err(Failure::refused("Give either a file or a preset.")),
            (None, Some(Preset::Standard)) => STANDARD_TEXT.to_owned(),
            (None, Some(Preset::Legions)) => {
                Rulebook::standard()
                    .amended(STANDARD_TEXT, EXAMPLE)
                    .map_err(anyhow::Error::from)?
                    .1
            }
            (Some(file), None) => {
                call.view(&*call.hold().await?)
                    .viewer()
                    .require_gm("change the rules")?;
                upload::text(&upload::download(&call, &file, MAX_FILE_BYTES).await?)?
            }
        };
        call.step(
            call.hold_heavy().await?,
            Box::new(move |step| propose(step, &text)),
        )
        .await
    })
    .await
}

fn propose(step: &mut Step, file: &str) -> Result<Reply> {
    let (id, differences) = step.propose_rules(file)?;
    Ok(Reply::confirm(
        listing("Apply these house rules?", &differences),
        "Apply",
        CampaignTap::AdoptRules(id),
    ))
}

pub fn adopt(step: &mut Step, id: RequestId) -> Result<Reply> {
    let differences = step.adopt_rules(id)?;
    Ok(listing("House rules", &differences)
        .line(format!("Set by GM {}.", player(step.actor().user)))
        .into())
}
