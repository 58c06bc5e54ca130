//! `/campaign`: a war as a whole, its channels, settings and players.

pub mod archive;
mod buttons;
pub mod cards;
pub mod chronicle;
pub mod factions;
mod honour;
pub mod house_rules;
pub mod membership;
pub mod pact;
pub mod staging;
mod start;

use serenity::all::{CreateAutocompleteResponse, Role, User};

use self::house_rules::rules;
use super::options::{choices, person};
use super::{army, complete, words};

use tercio::bot::call::{Answered, Call, Context};
use tercio::bot::reply::{Card, Tone, escape};
use tercio::ids::{RoleId, UserId};
use tercio::rules::army::Scale;
use tercio::rules::campaign::Opponent;
use tercio::store::Scope;
use tercio::text::same;
use tercio::war::{DEFAULT_WAR, Server, SettingsEdit, Step, View, refuse};

/// A war as a whole
#[poise::command(
    slash_command,
    subcommands(
        "start::start",
        "status",
        "membership::join",
        "membership::leave",
        "settings",
        "rules",
        "channel",
        "bring",
        "chronicle::chronicle",
        "start::scenario",
        "archive::export",
        "archive::import",
        "archive::delete",
        "staging::place",
        "staging::deploy",
        "pact::pact",
        "staging::victory",
        "staging::end"
    )
)]
pub async fn campaign(_: Context<'_>) -> Answered {
    Ok(())
}

/// How the war stands, and how to join it
#[poise::command(slash_command)]
async fn status(ctx: Context<'_>) -> Answered {
    Call::from(ctx)
        .look(|view| Ok(cards::status(view, "")))
        .await
}

choices! {
    ScaleChoice for Scale {
        Classic = "classic",
        Modern = "modern",
    }
}

choices! {
    OpponentChoice for Opponent {
        Gentle = "gentle",
        Hard = "hard",
    }
}

#[derive(Clone, Copy, poise::ChoiceParameter)]
enum BattlesChoice {
    #[name = "players"]
    Players,
    #[name = "plans"]
    Plans,
    #[name = "table"]
    Table,
}

/// This war's settings. A GM can change them
#[poise::command(slash_command)]
#[allow(clippy::too_many_arguments)]
async fn settings(
    ctx: Context<'_>,
    #[description = "All factions, with commas; none allows any"] factions: Option<String>,
    #[description = "Make this user a GM of the war"] gm: Option<User>,
    #[description = "Make everyone with this role a GM of the war"] gm_role: Option<Role>,
    #[description = "This user is no longer a GM"] remove_gm: Option<User>,
    #[description = "This role no longer makes GMs"] remove_gm_role: Option<Role>,
    #[description = "How many armies a player may have"]
    #[max = 1000]
    armies_per_player: Option<u32>,
    #[description = "Command dice succeed on 4+, or on 3+"]
    #[min = 3]
    #[max = 4]
    command_dice: Option<u32>,
    #[description = "Ability modifiers: classic runs -3 to +3, modern is (score - 10) / 2"]
    modifiers: Option<ScaleChoice>,
    #[description = "Forces are typed and shown with descending armour class"]
    descending_ac: Option<bool>,
    #[description = "War Rolls also use d14, d16, d24 and d30"] long_chain: Option<bool>,
    #[description = "Hide each faction's armies and orders from the others"] fog: Option<bool>,
    #[description = "Letters take time to arrive, and enemies may read them"] couriers: Option<
        bool,
    >,
    #[description = "The date of turn 1, such as 1631-09-01, which brings seasons; or none"]
    start_date: Option<String>,
    #[description = "How well the armies without a player are led"] opponent: Option<
        OpponentChoice,
    >,
    #[description = "Players fight battles in threads or on a real table, or standing plans fight them at once"]
    battles: Option<BattlesChoice>,
    #[description = "Only a GM can sign up a new player"] by_invitation: Option<bool>,
) -> Answered {
    Call::from(ctx)
        .act(move |step| {
            let edit = SettingsEdit {
                factions,
                add_gm: person(gm.as_ref())?,
                remove_gm: remove_gm.map(|user| UserId(user.id.get())),
                add_gm_role: gm_role.map(|role| RoleId(role.id.get())),
                remove_gm_role: remove_gm_role.map(|role| RoleId(role.id.get())),
                armies_per_player,
                scale: modifiers.map(Scale::from),
                command_target: command_dice,
                descending_ac,
                long_chain,
                fog,
                start_date,
                opponent: opponent.map(Opponent::from),
                couriers,
                by_invitation,
                battles_by_plan: battles.map(|choice| matches!(choice, BattlesChoice::Plans)),
                battles_on_table: battles.map(|choice| matches!(choice, BattlesChoice::Table)),
            };
            if edit == SettingsEdit::default() {
                return Ok(cards::settings(step.view(), "").private());
            }
            step.change_settings(&edit)?;
            Ok(cards::settings(
                step.view(),
                &format!("Changed by {}.", words::player(step.actor().user)),
            ))
        })
        .await
}

/// What `/campaign channel` calls the war of every unbound channel.
const DEFAULT: &str = "default";

async fn complete_war(ctx: Context<'_>, typed: &str) -> CreateAutocompleteResponse {
    let call = Call::from(ctx);
    let server = async { call.app.servers.hold(Scope::server(call.guild?)).await.ok() }.await;
    let names = server
        .iter()
        .flat_map(|server| server.wars.values())
        .map(|listing| listing.name.as_str());
    complete::suggest(complete::matching(typed, names.chain([DEFAULT])))
}

/// GM: choose which of the server's wars this channel plays
#[poise::command(slash_command)]
async fn channel(
    ctx: Context<'_>,
    #[description = "A campaign, or default for the server's open war"]
    #[autocomplete = "complete_war"]
    war: String,
) -> Answered {
    let call = Call::from(ctx);
    call.answer(async {
        let guild = call.guild()?;
        let named = |server: &Server| {
            if same(&war, DEFAULT) {
                Ok(DEFAULT_WAR)
            } else {
                server.war_named(&war)
            }
        };
        call.expect_war(|server| named(server).ok()).await?;
        let mut server = call.app.servers.hold(Scope::server(guild)).await?;
        let wanted = named(&server)?;
        for number in [server.war_in(call.home), wanted] {
            let held = call.app.wars.hold(Scope::war(guild, number)).await?;
            call.view(&held)
                .viewer()
                .require_gm("move a channel from one war to another, and must be a GM of both")?;
        }
        server.edit().bind(call.home, wanted);
        server.commit(Some(call.id())).await?;
        call.expect_posts();
        let name = server.wars.get(&wanted).map_or_else(
            || "the server's open war".to_owned(),
            |listing| escape(&listing.name),
        );
        Ok(
            Card::new(Tone::Plain, format!("This channel now plays {name}"))
                .line("Its threads follow it.")
                .into(),
        )
    })
    .await
}

async fn complete_outside(ctx: Context<'_>, typed: &str) -> CreateAutocompleteResponse {
    let mut call = Call::from(ctx);
    call.war = Some(DEFAULT_WAR);
    let armies = |view: View, typed: &str| {
        complete::matching(typed, view.armies().map(|army| army.name.as_str()))
    };
    complete::from_war_of(&call, typed.to_owned(), Box::new(armies)).await
}

/// GM: copy an army from the server's open war into this campaign
#[poise::command(slash_command)]
async fn bring(
    ctx: Context<'_>,
    #[description = "Which army"]
    #[autocomplete = "complete_outside"]
    army: String,
    #[description = "The faction that it joins"]
    #[autocomplete = "complete::faction"]
    faction: Option<String>,
) -> Answered {
    let call = Call::from(ctx);
    call.answer(async {
        call.expect_war(|_| Some(DEFAULT_WAR)).await?;
        let open = call
            .app
            .wars
            .hold(Scope::war(call.guild()?, DEFAULT_WAR))
            .await?;
        let mut army = call.view(&open).army(army).cloned();
        if let Ok(army) = &mut army {
            army.note_prices(open.rules());
        }
        drop(open);
        let action = move |step: &mut Step| {
            if !step.view().settings().is_campaign() {
                return refuse(
                    "Use this in a campaign's channel, to bring in an army from the server's open \
                     war.",
                );
            }
            let id = step.bring(&army?, faction)?;
            army::cards::changed(
                step.view(),
                id,
                "is brought in",
                "Brought into the campaign by a GM.",
            )
        };
        call.step(call.hold().await?, Box::new(action)).await
    })
    .await
}
