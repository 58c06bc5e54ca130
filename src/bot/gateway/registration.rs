//! The registration of the commands.

use std::collections::{BTreeMap, HashMap};

use anyhow::Context;
use reqwest::Method;
use serde::Deserialize;
use serde_json::{Map, Value, json};
use serenity::all::{CommandId, InstallationContext, InteractionContext};

use super::application::Application;
use crate::bot::call::Command;
use crate::bot::rest::{Payload, RestClient};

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
    let wanted = json!(poise::builtins::create_application_commands(&*commands));
    let path = format!("applications/{}/commands", application.id);
    let in_full = format!("{path}?with_localizations=true");
    let mut stored: Value = rest.look_up(&in_full).await?;
    if definitions(&stored) != definitions(&wanted) {
        stored = rest
            .ask(Method::PUT, &path, &Payload::json(&wanted))
            .await?;
        tracing::info!("registered the commands");
    }
    let registered = Vec::<Registered>::deserialize(stored);
    let registered = registered.context("Discord's list of the commands is unreadable")?;
    Ok(registered
        .into_iter()
        .map(|one| (one.name, one.id))
        .collect())
}

/// Commands by name, in a form that is the same before and after Discord has stored them.
fn definitions(commands: &Value) -> BTreeMap<String, Value> {
    let definition = |command: &Value| {
        let mut fields = command.as_object().cloned().unwrap_or_default();
        fields.retain(|key, _| !STORED_KEYS.contains(&key.as_str()));
        (command["name"].to_string(), canonical(fields.into()))
    };
    let commands = commands.as_array().into_iter().flatten();
    commands.map(definition).collect()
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
        let stored = json!([{
            "id": "7", "application_id": "8", "version": "9", "type": 1, "name": "roll",
            "default_member_permissions": null, "dm_permission": true, "nsfw": false,
            "name_localizations": null, "options": [{"type": 4, "name": "times", "min_value": 1}],
        }]);
        let wanted = |required, min_value| {
            definitions(&json!([{
                "name": "roll", "name_localizations": {}, "options": [
                    {"type": 4, "name": "times", "min_value": min_value, "required": required, "choices": []},
                ],
            }]))
        };
        assert_eq!(definitions(&stored), wanted(false, 1.0));
        assert_ne!(definitions(&stored), wanted(true, 1.0));
        assert_ne!(definitions(&stored), wanted(false, 0.0));
    }
}
