//! From an interaction on the gateway to its command, button or form.

use std::convert::Infallible;
use std::net::Ipv4Addr;
use std::sync::atomic::AtomicBool;
use std::sync::{Arc, OnceLock};
use std::time::Duration;

use anyhow::anyhow;

use poise::{FrameworkContext, FrameworkError, FrameworkOptions};
use reqwest::Method;
use serde::Deserialize;
use serenity::all::{
    AuthorizingIntegrationOwner, AuthorizingIntegrationOwners, CommandInteraction, Context,
    CreateAutocompleteResponse, CreateInteractionResponse, FullEvent, GatewayIntents, Http,
    Interaction, InteractionId, InteractionType, Shard, ShardId, ShardInfo, ShardManager,
    ShardManagerOptions, ShardMessenger, ShardRunner, ShardRunnerOptions, UserId,
};
use tokio::net::TcpListener;

use super::clock::created_at;
use super::socket::GatewayMessage;
use crate::call::{Call, Command, Data};
use crate::reply::{Outgoing, Reply};
use crate::rest::{Payload, RestResult};
use tercio_app::Failure;

/// After this the player has been shown "did not respond", and may do the same again.
const TOO_OLD: Duration = Duration::from_secs(3);

pub struct Dispatcher {
    pub data: Arc<Data>,
    bot: UserId,
    options: FrameworkOptions<Arc<Data>, Infallible>,
    context: Context,
    manager: Arc<ShardManager>,
}

/// What decides whether an interaction is run. serenity drops the installs from a form's.
#[derive(Deserialize)]
struct InteractionHead {
    id: InteractionId,
    token: String,
    #[serde(rename = "type")]
    kind: InteractionType,
    #[serde(default, rename = "authorizing_integration_owners")]
    installs: AuthorizingIntegrationOwners,
}

impl Dispatcher {
    pub async fn new(
        data: Arc<Data>,
        bot: UserId,
        mut commands: Vec<Command>,
    ) -> anyhow::Result<Self> {
        poise::set_qualified_names(&mut commands);
        let (context, manager) = detached_context(data.rest.serenity_http().into()).await?;
        Ok(Self {
            data,
            bot,
            options: FrameworkOptions {
                commands,
                on_error: |error| Box::pin(on_error(error)),
                manual_cooldowns: true,
                ..Default::default()
            },
            context,
            manager,
        })
    }

    pub fn live(self: &Arc<Self>, event: &GatewayMessage) {
        if let Some(late) = self.run_if_fresh(event) {
            let this = self.clone();
            // Only Discord can tell whether it is the clock that is wrong, by taking an answer.
            tokio::spawn(async move {
                let words = "That reached the bot too late to act on. Try again.";
                if this.refuse(&late, words).await {
                    this.data.clock.set_back(created_at(late.id));
                }
            });
        }
    }

    /// For what a resumed session has missed, which is late as a matter of course.
    pub fn replayed(self: &Arc<Self>, event: &GatewayMessage) {
        self.run_if_fresh(event);
    }

    /// Gives back an interaction that is too old.
    fn run_if_fresh(self: &Arc<Self>, event: &GatewayMessage) -> Option<InteractionHead> {
        let unreadable =
            |error: &serde_json::Error| tracing::error!(%error, "an interaction could not be read");
        let head: InteractionHead = event.data().inspect_err(unreadable).ok()?;
        let age = self.data.clock.observe(created_at(head.id));
        if age > TOO_OLD && head.kind != InteractionType::Autocomplete {
            tracing::warn!(?age, "an interaction came too late, and was not acted on");
            return Some(head);
        }
        let this = self.clone();
        if let Ok(mut interaction) = read(event, head.kind).inspect_err(unreadable) {
            if let [AuthorizingIntegrationOwner::UserInstall(_)] = head.installs.0[..] {
                forget_server(&mut interaction);
            }
            tokio::spawn(async move { this.run(interaction).await });
        } else {
            let words = "The bot could not read that, so nothing was changed. Tell its host.";
            tokio::spawn(async move { this.refuse(&head, words).await });
        }
        None
    }

    async fn run(&self, interaction: Interaction) {
        let data = &self.data;
        let (call, custom_id) = match &interaction {
            Interaction::Component(tapped) => (Call::tapped(data, tapped), &tapped.data.custom_id),
            Interaction::Modal(filled) => (Call::submitted(data, filled), &filled.data.custom_id),
            Interaction::Autocomplete(typing) => return Box::pin(self.suggest(typing)).await,
            _ => {
                let event = FullEvent::InteractionCreate { interaction };
                return Box::pin(poise::dispatch_event(self.framework(), event)).await;
            }
        };
        let Ok(()) = (data.handlers.tap)(call, custom_id).await;
    }

    fn framework(&self) -> FrameworkContext<'_, Arc<Data>, Infallible> {
        FrameworkContext {
            serenity_context: &self.context,
            bot_id: self.bot,
            options: &self.options,
            user_data: &self.data,
            shard_manager: &self.manager,
        }
    }

    /// poise would send the suggestions through serenity's client. They get one try, as the next
    /// keystroke outdates them.
    async fn suggest(&self, typing: &CommandInteraction) {
        let suggestions = self.suggestions(typing).await.unwrap_or_default();
        let response = Payload::json(&CreateInteractionResponse::Autocomplete(suggestions));
        if let Err(error) = self.call_back(typing.id, &typing.token, &response).await {
            tracing::warn!(%error, "suggestions were not delivered");
        }
    }

    /// `None` for a command or an option that the bot no longer has.
    async fn suggestions(&self, typing: &CommandInteraction) -> Option<CreateAutocompleteResponse> {
        let (focused, options) = (typing.data.autocomplete()?, typing.data.options());
        let answered = AtomicBool::new(false);
        let (nothing, mut path) = (tokio::sync::Mutex::new(Box::new(()) as _), Vec::new());
        let found = poise::extract_command_and_run_checks(
            self.framework(),
            typing,
            poise::CommandInteractionType::Autocomplete,
            &answered,
            &nothing,
            &options,
            &mut path,
        );
        let ctx = found.await.ok()?;
        let mut parameters = ctx.command().parameters.iter();
        let parameter = parameters.find(|parameter| parameter.name == focused.name)?;
        Some((parameter.autocomplete_callback?)(ctx, focused.value).await)
    }

    async fn call_back(
        &self,
        id: InteractionId,
        token: &str,
        response: &Payload<'_>,
    ) -> RestResult {
        let path = format!("interactions/{id}/{token}/callback");
        self.data
            .rest
            .answer(Method::POST, &path, response)
            .await
            .map(drop)
    }

    /// Tells whether Discord took the answer.
    async fn refuse(&self, to: &InteractionHead, words: &str) -> bool {
        let refusal = Outgoing::new(Reply::refusal(words), None);
        let sent = self.call_back(to.id, &to.token, &refusal.response()).await;
        sent.is_ok()
    }
}

/// serenity builds a tree of JSON to find an interaction's kind, which doubles the cost of reading it.
fn read(event: &GatewayMessage, kind: InteractionType) -> serde_json::Result<Interaction> {
    match kind {
        InteractionType::Command => event.data().map(Interaction::Command),
        InteractionType::Autocomplete => event.data().map(Interaction::Autocomplete),
        _ => event.data(),
    }
}

/// A server that has not added the bot is played like a direct message, so nothing is kept for it.
fn forget_server(interaction: &mut Interaction) {
    match interaction {
        Interaction::Command(typed) | Interaction::Autocomplete(typed) => typed.guild_id = None,
        Interaction::Component(tapped) => tapped.guild_id = None,
        Interaction::Modal(filled) => filled.guild_id = None,
        _ => {}
    }
}

/// poise runs a command only with these two, and serenity makes them only from a shard with an open
/// WebSocket. So one is opened within this process, and closed again.
async fn detached_context(http: Arc<Http>) -> anyhow::Result<(Context, Arc<ShardManager>)> {
    let listener = TcpListener::bind((Ipv4Addr::LOCALHOST, 0)).await?;
    let ws_url = Arc::new(tokio::sync::Mutex::new(format!(
        "ws://{}",
        listener.local_addr()?
    )));
    let (id, intents) = (ShardId(0), GatewayIntents::empty());
    let info = ShardInfo { id, total: 1 };
    let (shard, _peer) = tokio::try_join!(
        async { anyhow::Ok(Shard::new(ws_url.clone(), "", info, intents, None).await?) },
        async { anyhow::Ok(tokio_tungstenite::accept_async(listener.accept().await?.0).await?) },
    )?;
    let (manager, _) = ShardManager::new(ShardManagerOptions {
        data: Arc::default(),
        event_handlers: Vec::new(),
        raw_event_handlers: Vec::new(),
        framework: Arc::new(OnceLock::new()),
        shard_index: 0,
        shard_init: 0,
        shard_total: 0,
        ws_url,
        http: http.clone(),
        intents,
        presence: None,
    });
    let runner = ShardRunner::new(ShardRunnerOptions {
        data: Arc::default(),
        event_handlers: Vec::new(),
        raw_event_handlers: Vec::new(),
        framework: None,
        manager: manager.clone(),
        shard,
        http: http.clone(),
    });
    let context = Context {
        data: Arc::default(),
        shard: ShardMessenger::new(&runner),
        shard_id: id,
        http,
    };
    Ok((context, manager))
}

/// Commands answer their own failures, so what comes here went wrong before one could run.
async fn on_error(error: FrameworkError<'_, Arc<Data>, Infallible>) {
    let outdated = || Failure::refused("That command has just changed. Type it again.");
    let (call, failure) = match error {
        FrameworkError::CommandPanic { ctx, payload, .. } => (
            Call::from(ctx),
            Failure::Fault(anyhow!(payload.unwrap_or_default())),
        ),
        FrameworkError::UnknownInteraction {
            framework,
            interaction,
            ..
        } => (Call::typed(framework.user_data, interaction), outdated()),
        other => match other.ctx() {
            Some(ctx) => (Call::from(ctx), outdated()),
            None => return tracing::error!(%other, "event failed"),
        },
    };
    let Ok(()) = call.answer(async { Err(failure) }).await;
}
