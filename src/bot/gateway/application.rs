//! The application's settings in Discord's developer portal, and the steps that they still need.

use serde::Deserialize;
use serenity::all::{ApplicationId, Permissions};

/// What posting reports and opening battle threads takes. Commands themselves need nothing.
pub const POSTING: Permissions = Permissions::VIEW_CHANNEL
    .union(Permissions::SEND_MESSAGES)
    .union(Permissions::EMBED_LINKS)
    .union(Permissions::ATTACH_FILES)
    .union(Permissions::CREATE_PUBLIC_THREADS)
    .union(Permissions::SEND_MESSAGES_IN_THREADS);
/// What opening a war room and posting in it takes.
pub const ROOM_KEEPING: Permissions = Permissions::VIEW_CHANNEL
    .union(Permissions::CREATE_PRIVATE_THREADS)
    .union(Permissions::SEND_MESSAGES_IN_THREADS);
const PERMISSIONS: Permissions = POSTING.union(ROOM_KEEPING);
/// serenity has no name for this permission, and drops it from those that it reads.
const PIN_MESSAGES: u64 = 1 << 51;

/// Adds the bot to a server with all that it needs, or grants it what it lacks there.
pub fn invite_link(application: ApplicationId) -> String {
    let permissions = PERMISSIONS.bits() | PIN_MESSAGES;
    format!(
        "https://discord.com/oauth2/authorize?client_id={application}&scope=bot+applications.commands&permissions={permissions}"
    )
}

/// Only the fields that are needed, so that no other can make the answer unreadable.
#[derive(Deserialize)]
pub struct Application {
    pub id: ApplicationId,
    interactions_endpoint_url: Option<String>,
    #[serde(default)]
    bot_public: bool,
    #[serde(default)]
    bot_require_code_grant: bool,
    custom_install_url: Option<String>,
    integration_types_config: Option<Installs>,
}

#[derive(Deserialize)]
struct Installs {
    #[serde(rename = "0")]
    guild: Option<Install>,
    #[serde(rename = "1")]
    user: Option<Install>,
}

#[derive(Deserialize)]
struct Install {
    oauth2_install_params: Option<InstallSettings>,
}

#[derive(Deserialize)]
struct InstallSettings {
    scopes: Vec<String>,
    permissions: Permissions,
}

impl Application {
    pub fn has_user_installs(&self) -> bool {
        let installs = self.integration_types_config.as_ref();
        installs.is_some_and(|installs| installs.user.is_some())
    }

    pub fn invite_link(&self) -> String {
        invite_link(self.id)
    }

    /// Whether no command could reach the bot until some of [`Self::steps`] are taken.
    pub fn is_unusable(&self) -> bool {
        self.has_endpoint() || self.lacks_guild_installs()
    }

    /// What the host has yet to do in the portal, the most pressing first. It is empty if nothing.
    pub fn steps(&self) -> String {
        let add_app = format!(
            "Installation: set Install Link to Discord Provided Link. Under Default Install \
             Settings, give Guild Install the scopes applications.commands and bot, and the \
             permissions {}, Pin Messages. Until then only the invite link adds the bot with all that it needs.",
            PERMISSIONS.get_permission_names().join(", ")
        );
        let steps = [
            self.has_endpoint().then_some(
                "General Information: clear Interactions Endpoint URL. Discord sends every \
                 command there, and none to this bot.",
            ),
            self.lacks_guild_installs().then_some(
                "Installation: under Installation Contexts, tick Guild Install. No server can add \
                 the bot without it.",
            ),
            self.bot_require_code_grant.then_some(
                "Bot: turn off Requires OAuth2 Code Grant. The invite link does not work while it \
                 is on.",
            ),
            self.needs_install_settings().then_some(add_app.as_str()),
            (!self.has_user_installs()).then_some(
                "Installation, if you like: under Installation Contexts, tick User Install, and \
                 start the bot again. Players can then take /roll to any server or chat.",
            ),
        ];
        let listed: String = (steps.into_iter().flatten())
            .map(|step| format!("- {step}\n"))
            .collect();
        if listed.is_empty() {
            return listed;
        }
        let id = self.id;
        format!("Steps still to take at https://discord.com/developers/applications/{id}\n{listed}")
    }

    fn has_endpoint(&self) -> bool {
        let url = self.interactions_endpoint_url.as_ref();
        url.is_some_and(|url| !url.is_empty())
    }

    fn lacks_guild_installs(&self) -> bool {
        let installs = self.integration_types_config.as_ref();
        installs.is_some_and(|installs| installs.guild.is_none() && installs.user.is_some())
    }

    /// A private bot can have no install link, and a custom link has settings of its own.
    fn needs_install_settings(&self) -> bool {
        let settings = (self.integration_types_config.as_ref())
            .and_then(|installs| installs.guild.as_ref()?.oauth2_install_params.as_ref());
        let suffice = settings.is_some_and(|settings| {
            settings.scopes.iter().any(|scope| scope == "bot")
                && (settings.permissions.contains(PERMISSIONS)
                    || settings.permissions.administrator())
        });
        self.bot_public && self.custom_install_url.is_none() && !suffice
    }
}

#[cfg(test)]
mod tests {
    use serde_json::{Value, json};

    use super::*;

    fn steps(bot_public: bool, scopes: &[&str], permissions: Permissions) -> String {
        let settings = json!({"scopes": scopes, "permissions": permissions.bits().to_string()});
        let application: Value = json!({
            "id": "1", "bot_public": bot_public, "interactions_endpoint_url": null,
            "integration_types_config": {"0": {"oauth2_install_params": settings}, "1": {}},
        });
        Application::deserialize(application).unwrap().steps()
    }

    #[test]
    fn a_public_bot_needs_install_settings_that_add_it_whole() {
        assert_eq!(steps(true, &["bot"], PERMISSIONS), "");
        assert_eq!(steps(true, &["bot"], Permissions::ADMINISTRATOR), "");
        assert_eq!(steps(false, &[], Permissions::empty()), "");
        for lacking in [
            steps(true, &["applications.commands"], PERMISSIONS),
            steps(true, &["bot"], Permissions::SEND_MESSAGES),
        ] {
            assert!(lacking.contains("Default Install Settings"), "{lacking}");
        }
    }
}
