//! The registration of the commands.

use std::collections::{BTreeSet, HashMap};

use anyhow::Context;
use reqwest::Method;
use serde::{Deserialize, Serialize};
use serde_json::value::RawValue;
use serde_json::{Map, Value, json};
use serenity::all::{CommandId, InstallationContext, InteractionContext};

use super::application::Application;
use crate::call::Command;
use crate::rest::{Payload, RestClient};

/// What Discord adds to a command when it stores it.
const STORED_KEYS: [&str; 6] = [
    "id",
    "application_id",
    "version",
    "type",
    "dm_permission",
    "default_permission",
];

#[derive(Deserialize)]
struct Registered {
    name: String,
    id: CommandId,
}

/// Registers the commands unless Discord has them as they are, and gives the id of each by its name.
pub async fn register(
    rest: &RestClient,
    application: &Application,
    commands: &mut [Command],
) -> anyhow::Result<HashMap<String, CommandId>> {
    if !application.has_user_installs() {
        for command in &mut *commands {
            command.install_context = Some(vec![InstallationContext::Guild]);
            if let Some(contexts) = &mut command.interaction_context {
                // Only a user install reaches a chat that the bot is no part of.
                contexts.retain(|context| *context != InteractionContext::PrivateChannel);
            }
        }
    }
    let wanted = poise::builtins::create_application_commands(&*commands);
    let path = format!("applications/{}/commands", application.id);
    let in_full = format!("{path}?with_localizations=true");
    let mut stored: Vec<Box<RawValue>> = rest.look_up(&in_full).await?;
    if definitions(&stored)? != definitions(&wanted)? {
        stored = rest
            .ask(Method::PUT, &path, &Payload::json(&wanted))
            .await?;
        tracing::info!("registered the commands");
    }
    let ids = stored.iter().map(|command| {
        serde_json::from_str(command.get()).map(|Registered { name, id }| (name, id))
    });
    let ids: serde_json::Result<_> = ids.collect();
    ids.context("Discord's list of the commands is unreadable")
}

/// The commands in a form that is the same before and after Discord has stored them. That form is
/// text, as the trees of all the commands at once would be a fifth of an idle bot's memory.
fn definitions(commands: &[impl Serialize]) -> serde_json::Result<BTreeSet<String>> {
    let definition = |command| {
        let mut fields: Map<_, _> = serde_json::from_str(&serde_json::to_string(command)?)?;
        fields.retain(|key, _| !STORED_KEYS.contains(&key.as_str()));
        let mut definition = canonical(fields.into());
        definition.sort_all_objects();
        Ok(definition.to_string())
    };
    commands.iter().map(definition).collect()
}

/// Discord leaves out what is false or empty, and may write 1.0 as 1. The last digits of a large
/// number do not survive parsing.
fn canonical(value: Value) -> Value {
    match value {
        Value::Number(number) => json!(number.as_f64().map(|number| number as f32)),
        Value::Array(items) => items.into_iter().map(canonical).collect(),
        Value::Object(fields) => {
            let unset = [Value::Null, json!(false), json!([]), Map::new().into()];
            let set = fields
                .into_iter()
                .filter(|(_, value)| !unset.contains(value));
            set.map(|(key, value)| (key, canonical(value))).collect()
        }
        plain => plain,
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_a_real_change_tells_a_stored_command_from_a_wanted_one() {
        let stored = definitions(&[json!({
            "id": "7", "application_id": "8", "version": "9", "type": 1, "name": "roll",
            "default_member_permissions": null, "dm_permission": true, "nsfw": false,
            "name_localizations": null, "options": [{"type": 4, "name": "times", "min_value": 1}],
        })])
        .unwrap();
        let wanted = |required, min_value| {
            definitions(&[json!({
                "name": "roll", "name_localizations": {}, "options": [
                    {"type": 4, "name": "times", "min_value": min_value, "required": required, "choices": []},
                ],
            })]).unwrap()
        };
        assert_eq!(stored, wanted(false, 1.0));
        assert_ne!(stored, wanted(true, 1.0));
        assert_ne!(stored, wanted(false, 0.0));
    }
}
