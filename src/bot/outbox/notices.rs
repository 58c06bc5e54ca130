//! Telling people that the bot cannot post: before it has to, and after it has failed.

use serenity::all::{ApplicationId, Permissions};

use crate::call::Call;
use crate::gateway::{POSTING, invite_link};
use crate::reply::{Card, Reply, Tone, escape};
use tercio_app::Failure;
use tercio_ids::GuildId;
use tercio_store::Scope;
use tercio_text::listed;
use tercio_war::{Obstacle, Undelivered};

/// Adds a card if the bot lacks what it takes to post in the caller's channel.
pub fn name_lacking_permissions(call: &Call, reply: Reply) -> Reply {
    let mut lacking = POSTING - call.permissions;
    if call.actor.channel != call.home {
        lacking -= Permissions::SEND_MESSAGES | Permissions::CREATE_PUBLIC_THREADS;
    }
    if lacking.is_empty() || call.permissions.administrator() {
        return reply;
    }
    let advice = format!(
        "It lacks **{}** here. Commands work all the same, but until it is granted, reports, \
         reminders or battle threads may fail.",
        listed(lacking.get_permission_names())
    );
    reply.card(Card::new(Tone::Battle, "The bot needs a permission").line(advice))
}

/// For a GM in a server that has not let the bot open war rooms or pin the board.
pub fn link_to_permissions(application: ApplicationId, guild: GuildId) -> Reply {
    let link = format!("{}&guild_id={guild}", invite_link(application));
    let card = Card::new(Tone::Plain, "War rooms and a pinned board")
        .line(
            "With **Create Private Threads** the bot gives each faction a war room, and with \
             **Pin Messages** it pins the war board. Until then the war goes on with private cards.",
        )
        .line(format!(
            "[Grant them]({link}), which takes Manage Server. If this channel denies them, allow \
             them there too."
        ));
    Reply::from(card).private()
}

/// Tells the caller of the posts that failed in the wars that they are a GM of, once. It is kept by
/// the server, as the war's own channel may be the one that is gone.
pub async fn tell_gm(call: &Call) -> Result<(), Failure> {
    let scope = Scope::server(call.guild()?);
    let server = call.app.servers.hold(scope).await?;
    let failed: Vec<_> = server
        .undelivered
        .iter()
        .map(|(war, what)| (*war, what.clone()))
        .collect();
    drop(server);
    for (war, undelivered) in failed {
        let held = call.app.wars.hold(Scope::war(scope.guild, war)).await?;
        let (is_gm, name) = (
            call.view(&held).viewer().is_gm,
            held.settings.campaign.clone(),
        );
        drop(held);
        if is_gm
            && call
                .responder
                .follow_up(notice(name, &undelivered))
                .await
                .is_ok()
        {
            let mut server = call.app.servers.hold(scope).await?;
            server.edit().undelivered.remove(&war);
            server.commit(None).await?;
        }
    }
    Ok(())
}

fn notice(campaign: Option<String>, undelivered: &Undelivered) -> Reply {
    let channel = format!("<#{}>", undelivered.channel);
    let advice = match undelivered.obstacle {
        Obstacle::ChannelGone => format!(
            "The channel {channel} was deleted. If it was the war's own, use `/campaign channel` \
             and then `/turn deadline here:true` in another."
        ),
        Obstacle::NoPermission => format!(
            "The bot has lost permission to post in {channel}. It needs View Channel, Send \
             Messages, Send Messages in Threads, Embed Links and Attach Files there."
        ),
        Obstacle::NoThreads => format!(
            "The bot could not open a battle's thread in {channel}, so the battle is fought in \
             the channel. It needs the Create Public Threads permission."
        ),
        Obstacle::Rejected => {
            format!("Discord rejected a post in {channel}. Is it locked, or does AutoMod block it?")
        }
    };
    let war = campaign.map_or_else(|| "this server's war".to_owned(), |name| escape(&name));
    let card = Card::new(Tone::Plain, format!("Could not post for {war}")).line(advice);
    Reply::from(card.line("The war has gone on, and `/log` has all that happened.")).private()
}
