//! `/campaign start`, and `/campaign scenario`, which writes what it can begin from.

use serenity::all::Attachment;

use super::cards;
use crate::options::choices;
use tercio::app::Failure;
use tercio::bot::call::{Answered, Call, Context};
use tercio::bot::reply::{Card, Reply, Tone};
use tercio::bot::upload;
use tercio::store::Scope;
use tercio::war::{self, MAX_SCENARIO_BYTES, ReadyWar, ScenarioFile, Settings, Step};

choices! {
    ReadyChoice for ReadyWar {
        Sample = "sample",
        Short = "short war for two",
        Large = "large war for three factions",
    }
}

/// GM: begin a new war in this channel and its threads
#[poise::command(slash_command)]
pub async fn start(
    ctx: Context<'_>,
    #[description = "The war's name. A scenario has its own"] name: Option<String>,
    #[description = "Set up a small war that is ready to play, with a map and armies to claim"]
    sample: Option<bool>,
    #[description = "Set up one of the wars that come with the bot"] scenario: Option<ReadyChoice>,
    #[description = "A scenario file, such as /campaign scenario writes"] file: Option<Attachment>,
    #[description = "Hide each faction's armies and orders from the others. On unless you say"]
    fog: Option<bool>,
) -> Answered {
    let call = Call::from(ctx);
    call.answer(async {
        let highest_war = call.expect_new_war().await?;
        let sample = (sample == Some(true)).then_some(ReadyWar::Sample);
        let text = match (sample, scenario.map(ReadyWar::from), file) {
            (None, None, None) => None,
            (Some(ready), None, None) | (None, Some(ready), None) => Some(ready.text().to_owned()),
            (None, None, Some(file)) => {
                free_channel(&call).await?;
                Some(scenario_text(&call, &file).await?)
            }
            _ => {
                return Err(Failure::refused(
                    "Give just one of sample, scenario and file.",
                ));
            }
        };
        let file = match text {
            Some(text) => Some(call.heavy(move || ScenarioFile::read(&text)).await??),
            None => None,
        };
        begin(&call, name, file, fog, highest_war).await
    })
    .await
}

/// A map from another tool is often too large or no text at all, and saving it again would not help.
async fn scenario_text(call: &Call, file: &Attachment) -> Result<String, Failure> {
    let name = file.filename.to_lowercase();
    let is_named_so = name.ends_with(".toml") || name.ends_with(".txt");
    let wrong_kind = || Failure::refused(ScenarioFile::WRONG_KIND);
    if !is_named_so && file.size > MAX_SCENARIO_BYTES {
        return Err(wrong_kind());
    }
    let bytes = upload::download(call, file, MAX_SCENARIO_BYTES).await?;
    upload::text(&bytes).map_err(|failure| if is_named_so { failure } else { wrong_kind() })
}

/// The settings of the war that this channel plays, if the caller may begin another in its place.
async fn free_channel(call: &Call) -> Result<Settings, Failure> {
    let present = call.app.wars.hold(call.scope().await?).await?;
    call.view(&present)
        .viewer()
        .require_gm("start a campaign")?;
    call.view(&present).require_outside_rooms()?;
    match present.settings.campaign.as_ref() {
        Some(running) if present.has_turns() => Err(Failure::refused(format!(
            "This channel plays {running}. Start the new war in another channel, or free this one \
             with /campaign channel war:default."
        ))),
        _ => Ok((*present.settings).clone()),
    }
}

async fn begin(
    call: &Call,
    name: Option<String>,
    file: Option<ScenarioFile>,
    fog: Option<bool>,
    highest_war: Option<u32>,
) -> Result<Reply, Failure> {
    let founding = call.app.wait_to_found(call.guild()?, call.user).await;
    let settings = free_channel(call).await?;
    let name = match (name, &file) {
        (Some(typed), _) => war::name("war's name", &typed)?,
        (None, Some(file)) => {
            // A name that will not do is listed with the file's other mistakes.
            let own = file.name().and_then(|own| war::name("name", own).ok());
            let server = call.app.servers.hold(Scope::server(call.guild()?)).await?;
            server.free_name(own.as_deref().unwrap_or("The War"))
        }
        (None, None) => return Err(Failure::refused("Give the war a name, in the name option.")),
    };
    let fog = fog.or_else(|| file.as_ref()?.fog()) != Some(false);
    let held = (call.app)
        .found(founding, name.clone(), call.home, highest_war)
        .await?;
    let action = move |step: &mut Step| {
        step.start_campaign(name, fog, &settings);
        if let Some(file) = &file {
            step.stage_scenario(file)?;
        }
        Ok(cards::started(
            step.view(),
            file.as_ref().and_then(ScenarioFile::about),
        ))
    };
    call.step(held, Box::new(action)).await
}

/// GM: get this war's present set-up as a file that anyone can begin a war from
#[poise::command(slash_command)]
pub async fn scenario(ctx: Context<'_>) -> Answered {
    Call::from(ctx)
        .look_heavy(|view| {
            let card = Card::new(Tone::Plain, format!("{}: the scenario", cards::title(view.settings())))
                .line(
                    "The map, rules, factions, armies and victory as they stand, with no players \
                     and no history. Armies begin at full Health.",
                )
                .line("Edit it in any editor, and begin it with `/campaign start`. It shows every side's secrets.");
            let reply = Reply::from(card).file("scenario.toml", view.scenario()?).private();
            Ok(move || Ok(reply))
        })
        .await
}
