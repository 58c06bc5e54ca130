//! The lines that a person types at the table, and what Discord's client would send for each.

use std::collections::HashMap;
use std::path::Path;
use std::time::Duration;

use axum::body::Bytes;
use itertools::Itertools;
use serde_json::{Value, json};

use super::interaction::{Act, InteractionKind};
use super::loopback::GRACE;
use super::message::{
    BUTTON, Component, Message, STRING_SELECT, SentChoice, SentReply, TEXT_INPUT,
};
use super::slash::{Resolver, first_word};
use super::state::State;
use super::world::{ADMINISTRATOR, EVERYDAY, MANAGE_GUILD, Seat, guild_id};
use super::{Error, Loopback, refuse};

const LONGEST_WAIT: Duration = Duration::from_secs(600);

/// Who is typing, and where. A clone types on its own, at the same Discord.
#[derive(Debug, Clone)]
pub struct LocalTable {
    pub(super) loopback: Loopback,
    pub(super) seat: Seat,
    pub(super) channel: String,
    pub(super) cast: HashMap<String, Seat>,
    pub(super) files: HashMap<String, Bytes>,
    /// How long to wait for a button or select, which may be on a post that is still on its way.
    pub(super) patience: Duration,
}

impl LocalTable {
    pub(super) fn new(loopback: Loopback) -> Self {
        let seat = loopback.shared.change(|state| {
            let seat = state.world.seat("gm", Some(guild_id(1)));
            seat.permissions |= MANAGE_GUILD;
            seat.clone()
        });
        let cast = HashMap::from([(seat.name.clone(), seat.clone())]);
        Self {
            loopback,
            seat,
            channel: "general".to_owned(),
            cast,
            files: HashMap::new(),
            patience: GRACE,
        }
    }

    /// Acts out one line, and waits until the reply to it is complete.
    pub async fn play(&mut self, line: &str) -> Result<SentReply, Error> {
        let line = line.trim();
        let (verb, rest) = first_word(line);
        match verb.to_lowercase().as_str() {
            _ if line.starts_with('/') => {
                return self.command(line, InteractionKind::Command).await;
            }
            "?" => return self.command(rest, InteractionKind::Autocomplete).await,
            "click" => {
                return self
                    .on_latest(&format!("button {rest}"), |on| click(on, rest))
                    .await;
            }
            "select" => return self.select(rest).await,
            "submit" => return self.submit(rest).await,
            "as" => self.sit(rest)?,
            "in" if !rest.is_empty() => self.channel = rest.trim_start_matches('#').to_owned(),
            "attach" => self.attach_path(rest)?,
            "wait" => tokio::time::sleep(pause(rest)?).await,
            _ if line.is_empty() || line.starts_with('#') => {}
            _ => return refuse("a command starts with /, and help lists the other lines"),
        }
        Ok(SentReply::default())
    }

    /// Plays each line in turn, and gives the bot's replies. A refusal names its line.
    pub async fn script(&mut self, lines: &str) -> Result<Vec<SentReply>, Error> {
        let mut replies = Vec::new();
        for line in lines.lines() {
            match self.play(line).await {
                Ok(reply) => replies.extend((reply.id != 0).then_some(reply)),
                Err(Error::Refused(why)) => return refuse(format!("{}: {why}", line.trim())),
                Err(error) => return Err(error),
            }
        }
        Ok(replies)
    }

    /// Presses a button as it was on that version of a message, whatever has happened since.
    pub async fn click_on(&self, message: &Message, label: &str) -> Result<SentReply, Error> {
        let is_seen = |state: &State| state.is_seen(message, self.seat.user(), self.seat.guild);
        let seen = self.loopback.shared.read(is_seen);
        match click(message, label).filter(|_| seen) {
            Some(data) => self.use_component(message.clone(), data).await,
            None => refuse(format!("{} sees no button {label} there", self.seat.name)),
        }
    }

    /// Lets an attachment option name this file.
    pub fn attach(&mut self, name: &str, bytes: impl Into<Bytes>) {
        self.files.insert(name.to_owned(), bytes.into());
    }

    fn attach_path(&mut self, path: &str) -> Result<(), Error> {
        let path = Path::new(path.trim_matches(['"', '\'']));
        let bytes =
            std::fs::read(path).or_else(|error| refuse(format!("{}: {error}", path.display())))?;
        self.attach(
            &path.file_name().unwrap_or_default().to_string_lossy(),
            bytes,
        );
        Ok(())
    }

    /// A person keeps their standing until a later `as` gives them flags again.
    fn sit(&mut self, text: &str) -> Result<(), Error> {
        let words = words(text)?;
        let Some((name, flags)) = words.split_first() else {
            return refuse("as needs a name, such as: as ann");
        };
        let name = name.trim_start_matches('@').to_lowercase();
        if !flags.is_empty() || !self.cast.contains_key(&name) {
            let seat = self
                .loopback
                .shared
                .change(|state| new_seat(state, &name, flags))?;
            self.cast.insert(name.clone(), seat);
        }
        self.seat = self.cast[&name].clone();
        Ok(())
    }

    pub(super) async fn command(
        &self,
        line: &str,
        kind: InteractionKind,
    ) -> Result<SentReply, Error> {
        let seat = self.seat.clone();
        let (data, channel) = self.loopback.shared.change(|state| {
            let channel = match seat.guild {
                Some(guild) if state.world.guilds.contains(&guild) => {
                    state.world.channel(&self.channel, guild)
                }
                Some(_) => return refuse("the bot is not in this server"),
                None => state.world.direct_channel(&seat.name),
            };
            if !state.may_read(&channel, seat.user()) {
                return refuse(format!("{} is not in that private thread", seat.name));
            }
            let data = Resolver::new(state, &seat, &self.files)
                .command(line, kind == InteractionKind::Autocomplete)?;
            Ok((data, channel))
        })?;
        self.loopback
            .perform(Act {
                kind,
                data,
                seat,
                channel,
                source: None,
            })
            .await
    }

    /// The messages that this person can see, newest first. Those of a private thread come last,
    /// unless the person is typing there.
    pub(super) fn seen<'a>(&self, state: &'a State) -> impl Iterator<Item = &'a Message> + use<'a> {
        let (user, guild) = (self.seat.user(), self.seat.guild);
        let seen = state
            .messages
            .values()
            .rev()
            .filter(|message| state.is_seen(message, user, guild));
        seen.sorted_by_key(|message| {
            message.channel.is_private()
                && message.viewer.is_none()
                && !message.channel.path.eq_ignore_ascii_case(&self.channel)
        })
    }

    async fn latest<T>(
        &self,
        what: &str,
        fits: impl Fn(&Message) -> Option<T>,
    ) -> Result<(Message, T), Error> {
        let look = |state: &State| {
            self.seen(state)
                .find_map(|on| fits(on).map(|found| (on.clone(), found)))
        };
        match self.loopback.shared.until(self.patience, look).await {
            Some(found) => Ok(found),
            None => refuse(format!("{} sees no {what}", self.seat.name)),
        }
    }

    async fn on_latest(
        &self,
        what: &str,
        fits: impl Fn(&Message) -> Option<Value>,
    ) -> Result<SentReply, Error> {
        let (message, data) = self.latest(what, fits).await?;
        self.use_component(message, data).await
    }

    async fn use_component(&self, message: Message, data: Value) -> Result<SentReply, Error> {
        let (seat, channel) = (self.seat.clone(), message.channel.clone());
        self.loopback
            .perform(Act {
                kind: InteractionKind::Component,
                data,
                seat,
                channel,
                source: Some(message),
            })
            .await
    }

    async fn select(&self, text: &str) -> Result<SentReply, Error> {
        let offering = |on: &Message| {
            let mut selects = on
                .components()
                .filter(|part| !part.is_button() && !part.disabled);
            selects.find_map(|menu| Some((menu.clone(), picks(menu, text)?)))
        };
        let (message, (menu, picks)) = self
            .latest(&format!("select with {text}"), offering)
            .await?;
        let (least, most) = (menu.min_values.unwrap_or(1), menu.max_values.unwrap_or(1));
        if !(least..=most).contains(&picks.len()) || !picks.iter().all_unique() {
            return refuse(format!("pick from {least} to {most} different entries"));
        }
        let data =
            json!({"component_type": STRING_SELECT, "custom_id": menu.custom_id, "values": picks});
        self.use_component(message, data).await
    }

    async fn submit(&self, text: &str) -> Result<SentReply, Error> {
        let opened = self.loopback.shared.read(|state| {
            let mut mine = state.interactions.values().rev().filter(|one| {
                one.act.seat.name == self.seat.name && one.act.seat.guild == self.seat.guild
            });
            mine.find_map(|one| Some((one.act.clone(), one.reply.modal.clone()?)))
        });
        let Some((act, modal)) = opened else {
            return refuse("no form is open");
        };
        let mut inputs: Vec<Component> = modal.inputs().cloned().collect();
        for answer in words(text)? {
            let (label, value) = answer.split_once('=').unwrap_or((&answer, ""));
            let Some(input) = inputs.iter_mut().find(|input| is_called(input, label)) else {
                let labels = modal.inputs().map(Component::name).join(", ");
                return refuse(format!("the form has no {label}, only {labels}"));
            };
            input.value = value.replace("\\n", "\n");
        }
        let rows = inputs
            .iter()
            .map(filled_row)
            .collect::<Result<Value, _>>()?;
        let data = json!({"custom_id": modal.custom_id, "components": rows});
        self.loopback
            .perform(Act {
                kind: InteractionKind::ModalSubmit,
                data,
                seat: self.seat.clone(),
                ..act
            })
            .await
    }
}

fn words(text: &str) -> Result<Vec<String>, Error> {
    shlex::split(text).map_or_else(|| refuse("a quote is not closed"), Ok)
}

fn pause(seconds: &str) -> Result<Duration, Error> {
    let pause = seconds
        .parse()
        .ok()
        .and_then(|seconds| Duration::try_from_secs_f64(seconds).ok());
    pause
        .filter(|pause| *pause <= LONGEST_WAIT)
        .map_or_else(|| refuse("wait takes from 0 to 600 seconds"), Ok)
}

fn new_seat(state: &mut State, name: &str, flags: &[String]) -> Result<Seat, Error> {
    let (mut guild, mut permissions, mut roles) = (Some(guild_id(1)), EVERYDAY, Vec::new());
    for flag in flags {
        match flag.split_once('=').unwrap_or((flag, "")) {
            ("manage", "") => permissions |= MANAGE_GUILD,
            ("admin", "") => permissions |= ADMINISTRATOR | MANAGE_GUILD,
            ("dm", "") => guild = None,
            ("guild", number) if let Ok(number) = number.parse() => guild = Some(guild_id(number)),
            ("role", role) if !role.is_empty() => roles.push(role),
            _ => {
                return refuse(format!(
                    "{flag} is none of manage, admin, dm, guild=N, role=NAME"
                ));
            }
        }
    }
    state.world.guilds.extend(guild);
    let roles = roles
        .into_iter()
        .filter_map(|role| Some(state.world.role(role, guild?)))
        .collect();
    let seat = state.world.seat(name, guild);
    (seat.permissions, seat.roles) = (permissions, roles);
    Ok(seat.clone())
}

fn is_called(part: &Component, name: &str) -> bool {
    part.name().to_lowercase() == name.to_lowercase() || part.custom_id == name
}

fn click(on: &Message, label: &str) -> Option<Value> {
    let mut usable = on
        .components()
        .filter(|part| part.is_button() && !part.disabled && !part.custom_id.is_empty());
    let button = usable.find(|button| is_called(button, label))?;
    Some(json!({"component_type": BUTTON, "custom_id": button.custom_id}))
}

/// What `text` picks from a menu, if the menu offers it all. A label may itself hold a comma.
fn picks(menu: &Component, text: &str) -> Option<Vec<String>> {
    let listed = text
        .split(',')
        .map(str::trim)
        .filter(|pick| !pick.is_empty());
    let value = |pick: &str| {
        let fits = |option: &&SentChoice| {
            option.name.to_lowercase() == pick.to_lowercase() || option.value == pick
        };
        menu.options.iter().find(fits).map(SentChoice::typed)
    };
    value(text)
        .map(|whole| vec![whole])
        .or_else(|| listed.map(value).collect())
}

fn filled_row(input: &Component) -> Result<Value, Error> {
    let most = input.max_length.unwrap_or(4000);
    match input.value.chars().count() {
        0 if input.required != Some(false) => refuse(format!("{} is required", input.label)),
        length if length > most => {
            refuse(format!("{} holds at most {most} characters", input.label))
        }
        _ => {
            let filled =
                json!({"type": TEXT_INPUT, "custom_id": input.custom_id, "value": input.value});
            Ok(json!({"type": 1, "components": [filled]}))
        }
    }
}
