//! `/campaign export`, `import` and `delete`.

mod buttons;

use std::sync::Arc;

use itertools::Itertools;
use jiff::Timestamp;
use serenity::all::Attachment;
use tokio::sync::Semaphore;

use crate::deadline;
use crate::taps::{ArchiveTap, LogTap, Stage};
use crate::words::player;
use tercio::app::{CheckedImport, DeletableWar, Failure, ImportedCampaign, in_background};
use tercio::bot::call::{Answered, Call, Context};
use tercio::bot::reply::{Button, Card, Reply, Tone, escape};
use tercio::bot::upload;
use tercio::text::{clip, counted};
use tercio::war::{self, Import, MAX_EXPORT_BYTES, Packed, Settings, Step};

/// Room for an export that was unzipped or saved again on the way.
const MAX_IMPORT_BYTES: u32 = 25 << 20;
const BESIDE_THE_FILE: usize = 16 << 10;

/// Files that are being fetched, or wait in memory for their turn.
static UPLOADS: Semaphore = Semaphore::const_new(2);

/// GM: get this whole war and its log as a file, secrets included
#[poise::command(slash_command)]
pub async fn export(ctx: Context<'_>) -> Answered {
    let call = Call::from(ctx);
    call.answer(export_war(&call)).await
}

async fn export_war(call: &Call) -> Result<Reply, Failure> {
    let held = call.hold_heavy().await?;
    let (name, now) = (file_stem(call.view(&held).settings()), Timestamp::now());
    let Packed {
        bytes,
        extension,
        entries,
        left_out,
    } = held
        .export(&call.actor, now, MAX_EXPORT_BYTES - BESIDE_THE_FILE)
        .await?;
    let mut card = Card::new(Tone::Plain, "The war, as a file")
        .line(
            "It holds every secret, so keep it from the players. `/campaign import` takes it, in \
             any server and on any host.",
        )
        .stat("Log", log_entries(entries));
    if left_out > 0 {
        card = card.line(format!(
            "**The oldest {} did not fit.** The bot's host can move all with `tercio backup`.",
            log_entries(left_out)
        ));
    }
    Ok(Reply::from(card)
        .export(&format!("{name}-{}.{extension}", now.strftime("%F")), bytes)
        .private())
}

/// Letters and digits only, as a name is a user's text.
fn file_stem(settings: &Settings) -> String {
    let name = clip(settings.campaign.as_deref().unwrap_or_default(), 40).to_lowercase();
    let words = name.split(|letter: char| !letter.is_ascii_alphanumeric());
    ["tercio"]
        .into_iter()
        .chain(words.filter(|word| !word.is_empty()))
        .join("-")
}

fn log_entries(count: usize) -> String {
    counted(count as i64, "entry", "entries")
}

/// GM: have this channel play a war from a file, in place of its own. /undo takes it back
#[poise::command(slash_command)]
pub async fn import(
    ctx: Context<'_>,
    #[description = "A file from /campaign export"] file: Attachment,
) -> Answered {
    let call = Arc::new(Call::from(ctx));
    call.answer(async {
        let highest_war = call.expect_new_war().await?;
        call.view(&*call.hold().await?)
            .viewer()
            .require_gm("import a war")?;
        let _upload = UPLOADS.acquire().await;
        in_background(import_war(call.clone(), file, highest_war)).await
    })
    .await
}

async fn import_war(
    call: Arc<Call>,
    file: Attachment,
    highest_war: Option<u32>,
) -> Result<Reply, Failure> {
    let bytes = upload::download(&call, &file, MAX_IMPORT_BYTES).await?;
    let checked = call
        .app
        .check_import(call.guild()?, call.home, call.user, bytes);
    let CheckedImport {
        import,
        new_war,
        turn: _turn,
    } = checked.await?;
    if let Some(ImportedCampaign {
        founding,
        name,
        settings,
    }) = new_war
    {
        let first = move |step: &mut Step| {
            step.inherit_gms(&settings);
            adopt(step, import)
        };
        let held = call
            .app
            .found(founding, name, call.home, highest_war)
            .await?;
        return call.step(held, Box::new(first)).await;
    }
    let held = call.hold_heavy().await?;
    let scope = held.scope();
    let reply = call
        .step(held, Box::new(|step| adopt(step, import)))
        .await?;
    call.app.relist(scope).await;
    Ok(reply)
}

fn adopt(step: &mut Step, import: Import) -> war::Result<Reply> {
    let (exported, entries) = (import.exported.as_second(), log_entries(import.entries()));
    let name = import.campaign().map_or("a war".into(), escape);
    step.import(import)?;
    step.keep_time();
    let note = Card::new(Tone::Triumph, format!("Imported {name}"))
        .line(format!(
            "GM {} brought it in, and this channel now plays it.",
            player(step.actor().user)
        ))
        .field("Exported", format!("<t:{exported}:f>"))
        .field("Log", entries)
        .field(
            "Deadline",
            deadline::cards::due(step.view(), None).unwrap_or_default(),
        );
    let undo = LogTap::Undo(1, step.view().last_entry() + 1, Some(step.view().last_id()));
    Ok(Reply::from(note).buttons([Button::new("Undo the import", undo)]))
}

/// GM: remove this channel's war and its log for good. It asks first
#[poise::command(slash_command)]
pub async fn delete(ctx: Context<'_>) -> Answered {
    let call = Call::from(ctx);
    call.answer(async {
        let scope = call.scope().await?;
        let war = call.app.check_deletion(scope, &call.actor).await?;
        let (title, stage) = (title(war.as_ref()), war.map(|war| war.stage));
        let question = Card::new(Tone::Battle, format!("Delete {title}?")).line(
            "Its armies, battles, map and log go for good: `/undo` cannot bring them back. \
             `/campaign export` gives you a copy first. Only its part of the roll of honour stays.",
        );
        Ok(Reply::confirm(question, "Delete", ArchiveTap::Delete(stage)).in_war(scope.war))
    })
    .await
}

fn title(war: Option<&DeletableWar>) -> String {
    match war.map(|war| &war.settings.campaign) {
        None => "this damaged war".into(),
        Some(None) => "this server's war".into(),
        Some(Some(name)) => escape(name),
    }
}

async fn delete_war(call: &Call, asked_at: Option<Stage>) -> Result<Reply, Failure> {
    let scope = call.scope().await?;
    call.expect_war(|_| Some(scope.war)).await?;
    let deleted = call.app.delete_war(scope, &call.actor, asked_at);
    let title = title(deleted.await?.as_ref());
    let note = format!("GM {} deleted it, with its log.", player(Some(call.user)));
    Ok(Card::new(Tone::Plain, format!("Deleted {title}"))
        .line(note)
        .into())
}
