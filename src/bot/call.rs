//! One interaction, whether typed, tapped or filled in, and the way from it to a war and back.

use std::collections::BTreeSet;
use std::convert::Infallible;
use std::panic::AssertUnwindSafe;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, Mutex, MutexGuard, OnceLock, PoisonError};
use std::time::Instant;

use futures::FutureExt;
use futures::future::BoxFuture;
use serenity::all::{
    ActionRowComponent, CommandDataOption, CommandDataOptionValue, CommandInteraction,
    ComponentInteraction, ComponentInteractionDataKind, InteractionId, MessageFlags,
    ModalInteraction, Permissions,
};

use super::gateway::{DiscordClock, ROOM_KEEPING};
use super::host::metrics;
use super::reply::hints::shield_names;
use super::reply::{Card, Reply, Tone, WaitingNote};
use super::respond::Responder;
use super::rest::RestClient;
use super::{last_card, outbox};
use tercio_app::{App, Failure, Held, OutputRoom, Played, Worker, within_command};
use tercio_ids::{ChannelId, GuildId, RoleId, UserId};
use tercio_store::{Scope, StoreError};
use tercio_war::{
    Actor, BattleCard, Bulletin, DEFAULT_WAR, Personal, PostedCard, Room, SentPost, Server, Step,
    View, War,
};

pub type Context<'a> = poise::Context<'a, Arc<Data>, Infallible>;
/// A handler cannot fail: whatever goes wrong is answered.
pub type Answered = Result<(), Infallible>;

/// In bytes. Reading this much of a stat block takes about 2 ms.
const LONG_TEXT: usize = 150;

/// Players get advice, and faults go to the log. A redelivery gets nothing.
fn reply_to(failure: Failure) -> Option<Reply> {
    let words = match &failure {
        Failure::Refused(refusal) => return Some(Reply::refusal(&refusal.0)),
        Failure::Store(StoreError::Duplicate) => return None,
        Failure::Store(StoreError::Conflict) => {
            "The war changed at that very moment, so nothing was saved. Try again."
        }
        Failure::Store(StoreError::Newer(_)) => {
            "This was saved by a newer Tercio, and is left as it is. Ask the bot's host to \
                 upgrade."
        }
        Failure::Store(StoreError::Damaged(_)) => {
            "A stored record here is damaged, and is left as it is. Ask the bot's host to \
                 restore a backup."
        }
        Failure::Store(StoreError::Unconfirmed(_)) => {
            "The bot lost its storage while saving, so that may or may not have counted. Look \
                 at /log in a minute."
        }
        Failure::Store(StoreError::Full) => {
            "The bot's disk is full, so nothing was saved. Tell the bot's host."
        }
        Failure::Store(_) => {
            "The bot cannot reach its storage, so nothing was saved. Try again in a minute."
        }
        Failure::Fault(_) => "Sorry, that went wrong on the bot's side. Nothing was changed.",
    };
    tracing::error!(error = format!("{failure:#}"), "a command failed");
    Some(Reply::refusal(words))
}

/// One action on a war, and the reply that tells of it.
pub type Action = Box<dyn FnOnce(&mut Step) -> tercio_war::Result<Reply> + Send>;

/// What the bot is handed at start-up, so that it knows no command itself.
pub struct Handlers {
    pub commands: fn() -> Vec<Command>,
    /// Runs a button, menu or form, by its `custom_id`.
    pub tap: fn(Call, &str) -> BoxFuture<'static, Answered>,
    /// The step that a war takes when its timer is due.
    pub ring: fn(&mut Step) -> tercio_war::Result<Reply>,
    /// Runs at the end of every step that is not refused.
    pub after_step: fn(&mut Step, &mut Reply),
    /// Words a bulletin and its enclosure, from what all its readers may know.
    pub bulletin: fn(View, &Bulletin, Option<Reply>) -> Reply,
    pub board: fn(View) -> Reply,
}

/// What every call shares.
pub struct Data {
    pub app: Arc<App>,
    pub rest: Arc<RestClient>,
    pub clock: DiscordClock,
    pub handlers: &'static Handlers,
}

impl Data {
    /// Takes a step in a war, which is then to be committed.
    pub(super) async fn step(
        self: Arc<Self>,
        held: Held<War>,
        actor: Actor,
        action: Action,
    ) -> Result<Played<Reply>, Failure> {
        let war = held.scope().war;
        let play = move |held| {
            self.app.play(held, &actor, |step| {
                let mut reply =
                    action(step).map_err(|refusal| shield_names(refusal, step.view()))?;
                step.check_rooms()?;
                (self.handlers.after_step)(step, &mut reply);
                outbox::settle_pings(step, &mut reply);
                Ok(reply.in_war(war).by_gm(actor.user, step.acted_for))
            })
        };
        held.run(play).await?
    }
}

pub struct Call {
    pub app: Arc<App>,
    data: Arc<Data>,
    pub responder: Responder,
    pub user: UserId,
    pub actor: Actor,
    /// Also `None` in a server that has not added the bot.
    pub guild: Option<GuildId>,
    /// The channel that decides the war: for a thread or a forum post, its parent.
    pub home: ChannelId,
    /// The war that a button was drawn for, which wins over the channel's.
    pub war: Option<u32>,
    /// What the bot may do in the channel.
    pub(super) permissions: Permissions,
    /// What was picked in a menu, or typed into a modal's inputs in order.
    pub values: Vec<String>,
    /// The title and footer of the last card of the message that was tapped.
    pub source: Option<Card>,
    /// It has a text that may take many milliseconds to read, such as a pasted stat block.
    has_long_text: bool,
    /// The command's name, for the metrics.
    name: String,
    /// The war that it has held.
    touched: OnceLock<Scope>,
    /// If it was made in a war room of that war.
    room_members: Mutex<Option<BTreeSet<UserId>>>,
    /// The log entry of its step, if an undo is to mark its answer.
    retractable_entry: OnceLock<u64>,
    /// Its server has failed posts to tell a GM of.
    has_notices: AtomicBool,
    /// It has told the bot to post in its channel.
    will_post: AtomicBool,
    /// Kept until the reply has been sent.
    output_room: Mutex<Option<OutputRoom>>,
}

/// The three kinds of interaction have these fields alike, but no trait for them.
macro_rules! call {
    ($data:expr, $interaction:expr, $source:expr, $values:expr, $holds_pick:expr) => {{
        let (interaction, source): (_, Option<&serenity::all::Message>) = ($interaction, $source);
        let (member, user) = (
            interaction.member.as_ref(),
            UserId(interaction.user.id.get()),
        );
        let thread = interaction
            .channel
            .as_ref()
            .filter(|channel| channel.thread_metadata.is_some());
        let permissions = member
            .and_then(|member| member.permissions)
            .unwrap_or_default();
        let source_is_private = source.map(|message| {
            message
                .flags
                .is_some_and(|flags| flags.contains(MessageFlags::EPHEMERAL))
        });
        Call {
            app: $data.app.clone(),
            data: $data.clone(),
            responder: Responder {
                rest: $data.rest.clone(),
                application: interaction.application_id,
                caller: user,
                created: $data.clock.start_of(interaction.id),
                id: interaction.id,
                token: interaction.token.clone(),
                source_is_private,
                holds_pick: $holds_pick,
                card_message: OnceLock::new(),
            },
            user,
            actor: Actor {
                user: Some(user),
                roles: member
                    .iter()
                    .flat_map(|member| &member.roles)
                    .map(|role| RoleId(role.get()))
                    .collect(),
                manages_server: permissions.manage_guild() || permissions.administrator(),
                channel: ChannelId(interaction.channel_id.get()),
            },
            guild: interaction.guild_id.map(|guild| GuildId(guild.get())),
            home: ChannelId(
                thread
                    .and_then(|thread| thread.parent_id)
                    .unwrap_or(interaction.channel_id)
                    .get(),
            ),
            war: None,
            permissions: interaction.app_permissions.unwrap_or_default(),
            values: $values,
            source: source.and_then(heading),
            has_long_text: false,
            name: "tap".to_owned(),
            touched: OnceLock::new(),
            room_members: Mutex::default(),
            retractable_entry: OnceLock::new(),
            has_notices: AtomicBool::new(false),
            will_post: AtomicBool::new(false),
            output_room: Mutex::default(),
        }
    }};
}

fn has_long_text(options: &[CommandDataOption]) -> bool {
    options.iter().any(|option| match &option.value {
        CommandDataOptionValue::String(text) => text.len() > LONG_TEXT,
        CommandDataOptionValue::SubCommand(options) => has_long_text(options),
        _ => false,
    })
}

fn heading(message: &serenity::all::Message) -> Option<Card> {
    let embed = message.embeds.last()?;
    let card = Card::new(Tone::Plain, embed.title.as_deref().unwrap_or_default());
    Some(card.footer(&embed.footer.as_ref()?.text))
}

impl From<Context<'_>> for Call {
    fn from(ctx: Context<'_>) -> Self {
        let Context::Application(slash) = ctx else {
            unreachable!("there are only slash commands")
        };
        Self {
            name: ctx.command().qualified_name.to_string(),
            ..Self::typed(ctx.data(), slash.interaction)
        }
    }
}

impl Call {
    pub fn typed(data: &Arc<Data>, typed: &CommandInteraction) -> Self {
        Self {
            has_long_text: has_long_text(&typed.data.options),
            ..call!(data, typed, None, Vec::new(), false)
        }
    }

    pub fn tapped(data: &Arc<Data>, tapped: &ComponentInteraction) -> Self {
        let values = match &tapped.data.kind {
            ComponentInteractionDataKind::StringSelect { values } => values.clone(),
            _ => Vec::new(),
        };
        let is_pick = !matches!(tapped.data.kind, ComponentInteractionDataKind::Button);
        call!(data, tapped, Some(&tapped.message), values, is_pick)
    }

    pub fn submitted(data: &Arc<Data>, filled: &ModalInteraction) -> Self {
        let inputs = filled
            .data
            .components
            .iter()
            .flat_map(|row| &row.components);
        let values = inputs.filter_map(|input| match input {
            ActionRowComponent::InputText(input) => Some(input.value.clone().unwrap_or_default()),
            _ => None,
        });
        // A menu that opened the form could not be redrawn then, as a form is the whole response.
        let source = filled.message.as_deref();
        let rows = source.iter().flat_map(|message| &message.components);
        let has_menu = rows
            .flat_map(|row| &row.components)
            .any(|control| matches!(control, ActionRowComponent::SelectMenu(_)));
        let values: Vec<_> = values.collect();
        Self {
            has_long_text: values.iter().any(|value| value.len() > LONG_TEXT),
            ..call!(data, filled, source, values, has_menu)
        }
    }

    pub fn id(&self) -> u64 {
        InteractionId::get(self.responder.id)
    }

    /// What was typed into one input of a form.
    pub fn value(&self, input: usize) -> &str {
        self.values.get(input).map_or("", String::as_str)
    }

    /// The one thing picked in a menu.
    pub fn picked(&self) -> String {
        self.values.first().cloned().unwrap_or_default()
    }

    pub fn guild(&self) -> Result<GuildId, Failure> {
        self.guild.ok_or_else(|| {
            Failure::refused(
                "Wars are fought in servers that have added Tercio. Here you can use /roll, /odds and /macro.",
            )
        })
    }

    /// The war that this call is about.
    pub async fn scope(&self) -> Result<Scope, Failure> {
        let guild = self.guild()?;
        let war = match self.war {
            Some(war) => war,
            None => {
                self.app.catch_up(guild, self.home, 0, |_| None).await?;
                let mut server = self.app.servers.hold(Scope::server(guild)).await?;
                // A server can use the commands without having the bot as a member.
                server.set_absent_since(None).await?;
                self.has_notices
                    .store(!server.undelivered.is_empty(), Ordering::Relaxed);
                server.war_in(self.home)
            }
        };
        Ok(Scope::war(guild, war))
    }

    /// For a command that will hold a second war, so that a shared store is asked once for both.
    pub async fn expect_war(
        &self,
        number: impl FnOnce(&Server) -> Option<u32>,
    ) -> Result<(), Failure> {
        self.app
            .catch_up(self.guild()?, self.home, 0, number)
            .await?;
        Ok(())
    }

    /// For a command that may add a war. It gives what [`App::found`] takes as `highest_war`.
    pub async fn expect_new_war(&self) -> Result<Option<u32>, Failure> {
        let caught_up = self.app.catch_up(self.guild()?, self.home, 0, |_| None);
        Ok(caught_up.await?.map(|caught_up| caught_up.highest_war))
    }

    /// Waits for this call's turn at its war, and for a thread if the war is large.
    pub async fn hold(&self) -> Result<Held<War>, Failure> {
        self.hold_weighed(|_| false).await
    }

    /// [`Self::hold`], for work that may take more than a millisecond or so in any war.
    pub async fn hold_heavy(&self) -> Result<Held<War>, Failure> {
        self.hold_weighed(|_| true).await
    }

    /// [`Self::hold_heavy`], for an undo that is likely to read this many `entries` of the log.
    pub async fn hold_to_undo(&self, entries: usize) -> Result<Held<War>, Failure> {
        let caught_up = self
            .app
            .catch_up(self.guild()?, self.home, entries, |_| None)
            .await?;
        let history = caught_up.map(|caught_up| caught_up.history);
        Ok(self.hold_heavy().await?.with_history(history))
    }

    async fn hold_weighed(
        &self,
        is_heavy: impl FnOnce(View) -> bool,
    ) -> Result<Held<War>, Failure> {
        let scope = self.scope().await?;
        self.touched.get_or_init(|| scope);
        let held = self
            .app
            .hold_war(scope, Some(self.user), |war| {
                self.has_long_text || is_heavy(self.view(war))
            })
            .await?;
        if scope.war != DEFAULT_WAR && held.is_deleted() {
            return Err(Failure::refused(
                "That is from a war that has been deleted.",
            ));
        }
        self.note_room(&held);
        Ok(held)
    }

    fn note_room(&self, war: &War) {
        *self.room_members() = war.room_at(self.actor.channel).map(Room::members);
    }

    fn room_members(&self) -> MutexGuard<'_, Option<BTreeSet<UserId>>> {
        self.room_members
            .lock()
            .unwrap_or_else(PoisonError::into_inner)
    }

    /// A redelivery may be refused because of its own first delivery, which another process may be
    /// about to answer. It must not get in first and say that nothing happened.
    async fn explain(&self, failure: Failure) -> Option<Reply> {
        if let (Failure::Refused(_), Some(&scope)) = (&failure, self.touched.get())
            && self.app.store.has_committed(scope, self.id()).await == Ok(true)
        {
            return None;
        }
        reply_to(failure)
    }

    pub fn view<'a>(&self, war: &'a War) -> View<'a> {
        View::of(war, &self.actor)
    }

    /// Takes a step in a war that is already held, and commits it.
    pub async fn step(&self, held: Held<War>, action: Action) -> Result<Reply, Failure> {
        let (data, actor) = (self.data.clone(), self.actor.clone());
        let before = held.post_sources(self.actor.channel);
        let action = self.minding_permissions(held.scope().guild, action);
        let played = data.step(held, actor, action).await?;
        self.note_room(played.war());
        let entry = played.war().counters.last_entry;
        if played.war().post_sources(self.actor.channel) > before {
            self.expect_posts();
        }
        let committed = played.commit(&self.app, Some(self.id()), Reply::picture_ids);
        let (reply, pictures) = committed.await?;
        if reply.is_retractable {
            self.retractable_entry.get_or_init(|| entry);
        }
        Ok(reply.with_pictures(&pictures))
    }

    /// Has a step learn whether the bot may open war rooms, and give a GM the link if it may not.
    fn minding_permissions(&self, guild: GuildId, action: Action) -> Action {
        let (home, application) = (self.home, self.responder.application);
        let may_open_rooms =
            self.permissions.contains(ROOM_KEEPING) || self.permissions.administrator();
        Box::new(move |step| {
            let reply = action(step)?;
            step.note_permission(home, may_open_rooms);
            if reply.modal.is_none()
                && reply.follow_up.is_none()
                && reply.note.is_none()
                && step.take_link()
            {
                return Ok(reply.followed_by(outbox::link_to_permissions(application, guild)));
            }
            Ok(reply)
        })
    }

    /// Keeps the id of an answer that an undo is to mark.
    async fn remember_answer(&self) -> Result<(), Failure> {
        let (Some(&entry), Some(&message)) = (
            self.retractable_entry.get(),
            self.responder.card_message.get(),
        ) else {
            return Ok(());
        };
        let mut held = self.hold().await?;
        held.edit().remember_post(SentPost {
            entry,
            channel: self.actor.channel,
            message,
            is_bulletin: false,
            opened_thread: None,
        });
        Ok(held.commit(None).await?)
    }

    /// Has the reply name the permissions that the bot lacks to post in this channel.
    pub fn expect_posts(&self) -> &Self {
        self.will_post.store(true, Ordering::Relaxed);
        self
    }

    /// Takes a step in the war, commits it and answers.
    pub fn act(
        &self,
        action: impl FnOnce(&mut Step) -> tercio_war::Result<Reply> + Send + 'static,
    ) -> BoxFuture<'_, Answered> {
        self.act_weighed(|_| false, action)
    }

    /// [`Self::act`], for a step that may take more than a millisecond or so in a small war too.
    pub fn act_weighed<'a>(
        &'a self,
        is_heavy: impl FnOnce(View) -> bool + Send + 'a,
        action: impl FnOnce(&mut Step) -> tercio_war::Result<Reply> + Send + 'static,
    ) -> BoxFuture<'a, Answered> {
        self.act_boxed(Box::new(is_heavy), Box::new(action))
    }

    fn act_boxed<'a>(
        &'a self,
        is_heavy: Box<dyn FnOnce(View) -> bool + Send + 'a>,
        action: Action,
    ) -> BoxFuture<'a, Answered> {
        self.answer(async move { self.step(self.hold_weighed(is_heavy).await?, action).await })
    }

    /// Reads what the caller may see of the war.
    pub async fn read<T: Send + 'static>(
        &self,
        read: impl FnOnce(View) -> T + Send + 'static,
    ) -> Result<T, Failure> {
        let held = self.hold().await?;
        let actor = self.actor.clone();
        held.run(move |held| read(View::of(&held, &actor))).await
    }

    /// Answers from what the caller may see, and changes nothing.
    pub fn look(
        &self,
        look: impl FnOnce(View) -> tercio_war::Result<Reply> + Send + 'static,
    ) -> BoxFuture<'_, Answered> {
        self.answer(async move {
            let shielded = |view: View| look(view).map_err(|refusal| shield_names(refusal, view));
            let reply = self.read(shielded).await??;
            let scope = self.touched.get().expect("the war was held");
            Ok(reply.in_war(scope.war))
        })
    }

    /// Makes a picture or a forecast. `look` takes what that needs from the war, which is free
    /// again before the job that `look` returns begins.
    pub async fn read_heavy<F>(
        &self,
        look: impl FnOnce(View) -> tercio_war::Result<F> + Send + 'static,
    ) -> Result<Reply, Failure>
    where
        F: FnOnce() -> Result<Reply, Failure>,
    {
        let scope = self.scope().await?;
        self.touched.get_or_init(|| scope);
        // The thread comes first, so that a call that waits keeps no copy of the war.
        let worker = self.picture_worker().await?;
        let held = self.app.wars.hold(scope).await?;
        self.note_room(&held);
        let actor = self.actor.clone();
        let work = move || {
            let view = View::of(&held, &actor);
            let job = look(view).map_err(|refusal| shield_names(refusal, view))?;
            drop(held);
            Ok(job()?.in_war(scope.war))
        };
        worker.run(work).await?
    }

    /// Runs a job that needs no war. The caller must hold none.
    pub async fn heavy<T: Send + 'static>(
        &self,
        job: impl FnOnce() -> T + Send + 'static,
    ) -> Result<T, Failure> {
        self.picture_worker().await?.run(job).await
    }

    /// Edits what the caller keeps across servers on a worker thread, and commits. The caller must
    /// hold no scope.
    pub async fn change_own<T: Send + 'static>(
        &self,
        edit: impl FnOnce(&mut Personal) -> tercio_war::Result<T> + Send + 'static,
    ) -> Result<T, Failure> {
        let worker = self.picture_worker().await?;
        let mut own = self.app.people.hold(Scope::user(self.user)).await?;
        let edited = worker.run(move || edit(own.edit()).map(|done| (own, done)));
        let (mut own, done) = edited.await??;
        own.commit(Some(self.id())).await?;
        Ok(done)
    }

    async fn picture_worker(&self) -> Result<Worker, Failure> {
        let kept = || {
            self.output_room
                .lock()
                .unwrap_or_else(PoisonError::into_inner)
        };
        // Calls that each kept one room while they waited for another could wait for ever.
        *kept() = None;
        let (worker, room) = self.app.workers.for_picture(self.guild, self.user).await?;
        *kept() = Some(room);
        Ok(worker)
    }

    /// Answers with [`Self::read_heavy`].
    pub fn look_heavy<F>(
        &self,
        look: impl FnOnce(View) -> tercio_war::Result<F> + Send + 'static,
    ) -> BoxFuture<'_, Answered>
    where
        F: FnOnce() -> Result<Reply, Failure> + 'static,
    {
        self.answer(self.read_heavy(look))
    }

    /// Sends whatever `work` comes to, be it a refusal or a panic. Every interaction ends here.
    pub fn answer<'a>(
        &'a self,
        work: impl Future<Output = Result<Reply, Failure>> + Send + 'a,
    ) -> BoxFuture<'a, Answered> {
        self.answer_boxed(work.boxed())
    }

    /// Follows up a reply that was a battle's `card`, or that had a `note` for one.
    async fn tend_last_card(&self, card: Option<BattleCard>, note: Option<WaitingNote>) {
        let (app, rest) = (&self.app, &self.data.rest);
        let sent = card.zip(self.responder.card_message.get());
        match (self.touched.get(), sent, note) {
            (Some(&scope), Some((card, &message)), _) => {
                let channel = self.actor.channel;
                last_card::keep(
                    app,
                    rest,
                    scope,
                    PostedCard {
                        card,
                        channel,
                        message,
                    },
                )
                .await
            }
            (Some(&scope), _, Some(note)) => last_card::note(app, rest, scope, note).await,
            _ => {}
        }
    }

    fn answer_boxed<'a>(
        &'a self,
        work: BoxFuture<'a, Result<Reply, Failure>>,
    ) -> BoxFuture<'a, Answered> {
        Box::pin(async move {
            let started = Instant::now();
            let _working = self.app.working().await;
            let (mut card, mut note, mut status) = (None, None, None);
            let reply = async {
                let result = AssertUnwindSafe(within_command(started, work))
                    .catch_unwind()
                    .await;
                let result =
                    result.unwrap_or_else(|_| Err(anyhow::anyhow!("a handler panicked").into()));
                let mut reply = match result {
                    Ok(reply) => reply,
                    Err(failure) => return self.explain(failure).await,
                };
                if let Some(&war) = self.touched.get() {
                    reply = reply.with_stored_pictures(&*self.app.store, war).await;
                }
                reply = reply.drawn(&self.app.workers, self.guild, self.user).await;
                if self.will_post.load(Ordering::Relaxed) {
                    reply = outbox::name_lacking_permissions(self, reply);
                }
                if self.responder.source_is_private == Some(false) {
                    reply = reply.noted_on_tapped_card();
                }
                (card, note) = (reply.sent_battle_card(), reply.note.take());
                status = reply.status_card.take();
                Some(reply.confined_to(self.room_members().as_ref()))
            };
            let lost = self.responder.respond(reply).await;
            self.tend_last_card(card, note).await;
            let is_outsider = self
                .room_members()
                .as_ref()
                .is_some_and(|members| !members.contains(&self.user));
            if let (Some(&scope), Some(status)) = (self.touched.get(), status) {
                last_card::redraw(&self.app, &self.data.rest, scope, *status).await;
            }
            let afterwards = if !lost.is_empty() && self.guild.is_some() {
                outbox::post_instead(self, lost).await
            } else if is_outsider {
                outbox::expel_outsider(self).await
            } else if self.has_notices.load(Ordering::Relaxed) {
                outbox::tell_gm(self).await
            } else {
                Ok(())
            };
            if let Err(error) = afterwards.and(self.remember_answer().await) {
                tracing::warn!(%error, "a post or a notice was not stored");
            }
            metrics::note_command(&self.name, started);
            Ok(())
        })
    }
}

pub type Command = poise::Command<Arc<Data>, Infallible>;
