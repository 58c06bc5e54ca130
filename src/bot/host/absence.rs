//! Purging the servers that have removed the bot.
//!
//! Once a day the stored servers are compared with Discord's list of the bot's own. An outage does
//! not take a server off that list, and a day on which the list cannot be had changes nothing.

use std::collections::HashSet;
use std::convert::Infallible;
use std::time::Duration;

use itertools::Itertools;
use jiff::{SignedDuration, Timestamp};
use serde::Deserialize;

use crate::rest::RestClient;
use tercio_app::App;
use tercio_ids::GuildId;
use tercio_store::Scope;
use tercio_store::backups::DAY;

const KEPT_FOR: SignedDuration = SignedDuration::from_hours(30 * 24);
const PAGE: usize = 200;
const BETWEEN_PAGES: Duration = Duration::from_secs(1);

pub async fn keep_purging(app: &App, rest: &RestClient) -> Infallible {
    loop {
        if let Err(error) = check_once(app, rest).await {
            tracing::warn!(%error, "could not check which servers have removed the bot");
        }
        tokio::time::sleep(DAY.unsigned_abs()).await;
    }
}

async fn check_once(app: &App, rest: &RestClient) -> anyhow::Result<()> {
    let scopes = app.store.scopes(None).await?.into_iter();
    let stored = scopes
        .filter(|scope| !scope.is_user())
        .map(|scope| scope.guild)
        .dedup()
        .collect_vec();
    if stored.is_empty() {
        return Ok(());
    }
    let joined = joined_servers(rest).await?;
    for guild in stored {
        if let Err(error) = review(app, guild, joined.contains(&guild), Timestamp::now()).await {
            tracing::warn!(%guild, %error, "could not review a server");
        }
    }
    Ok(())
}

async fn joined_servers(rest: &RestClient) -> anyhow::Result<HashSet<GuildId>> {
    #[derive(Deserialize)]
    struct PartialGuild {
        id: serenity::all::GuildId,
    }
    let mut joined = HashSet::new();
    let mut path = format!("users/@me/guilds?limit={PAGE}");
    loop {
        let page: Vec<PartialGuild> = rest.look_up(&path).await?;
        joined.extend(page.iter().map(|guild| GuildId(guild.id.get())));
        match page.iter().map(|guild| guild.id).max() {
            Some(last) if page.len() == PAGE => {
                path = format!("users/@me/guilds?limit={PAGE}&after={last}")
            }
            _ => return Ok(joined),
        }
        tokio::time::sleep(BETWEEN_PAGES).await;
    }
}

async fn review(
    app: &App,
    guild: GuildId,
    is_joined: bool,
    now: Timestamp,
) -> tercio_store::Result<()> {
    let mut server = app.servers.hold(Scope::server(guild)).await?;
    let absent_since = (!is_joined).then(|| server.absent_since.unwrap_or(now));
    if absent_since.is_none_or(|since| now.duration_since(since) < KEPT_FOR) {
        return server.set_absent_since(absent_since).await;
    }
    // The server's own scope goes last, as its date lets an interrupted purge go on.
    for war in app
        .store
        .scopes(Some(guild))
        .await?
        .into_iter()
        .filter(|scope| scope.is_war())
    {
        let _withdrawn = app.wars.withdraw(war).await;
        app.store.purge(war).await?;
    }
    server.edit();
    app.store.purge(Scope::server(guild)).await?;
    tracing::info!(%guild, "purged a server that removed the bot");
    Ok(())
}

#[cfg(test)]
mod tests {
    use super::*;
    use tercio_store::Commit;

    const WAR: Scope = Scope {
        guild: GuildId(7),
        war: 1,
    };

    #[tokio::test]
    async fn only_thirty_days_of_absence_in_a_row_purge_a_server() {
        let folder = tempfile::TempDir::new().unwrap();
        let app = App::new(tercio_store::open(folder.path(), None).await.unwrap(), None);
        let neighbour = Scope::war(GuildId(WAR.guild.0 + 1), 1);
        for scope in [WAR, neighbour] {
            app.store.commit(Commit::blank(scope, 0)).await.unwrap();
        }
        let on = |day| Timestamp::UNIX_EPOCH + DAY * day;
        for (day, is_joined) in [
            (0, false),
            (29, false),
            (40, true),
            (41, false),
            (70, false),
        ] {
            review(&app, WAR.guild, is_joined, on(day)).await.unwrap();
            assert_eq!(app.store.load(WAR).await.unwrap().revision, 1, "day {day}");
        }
        review(&app, WAR.guild, false, on(71)).await.unwrap();
        assert_eq!(app.store.scopes(None).await, Ok(vec![neighbour]));
    }
}
