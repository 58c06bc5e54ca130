//! `/campaign join` and `leave`.

pub mod cards;

use serenity::all::User;

use super::factions::{briefed, briefing_button};
use crate::options::person;
use crate::taps::TurnTap;
use crate::{campaign, complete, turn};
use tercio::bot::call::{Answered, Call, Context};
use tercio::bot::outbox;
use tercio::bot::reply::{Button, Reply};
use tercio::ids::{PieceId, RequestId, UserId};
use tercio::war::{Entrance, Joining, NewMember, Result, Step, refuse};

/// Join a faction, or take over an army that has no player
#[poise::command(slash_command)]
pub async fn join(
    ctx: Context<'_>,
    #[description = "Which faction"]
    #[autocomplete = "complete::faction"]
    faction: Option<String>,
    #[description = "Which army"]
    #[autocomplete = "complete::unclaimed"]
    army: Option<String>,
    #[description = "GM: sign up this player"] player: Option<User>,
) -> Answered {
    let call = Call::from(ctx);
    let caller = call.user;
    call.act(move |step| {
        if faction.is_none() && army.is_none() {
            if player.is_some() {
                return refuse("Name the faction or the army that the player is to have.");
            }
            if step.view().has_turns() {
                return turn::cards::newcomer(step.view());
            }
            return Ok(campaign::cards::status(
                step.view(),
                "Pick a faction or an army below, or raise your own.",
            )
            .private());
        }
        let army = army.map(|typed| step.unclaimed(&typed)).transpose()?;
        sign_up(
            step,
            person(player.as_ref())?.unwrap_or(caller),
            faction.as_deref(),
            army,
        )
    })
    .await
}

pub fn sign_up(
    step: &mut Step,
    user: UserId,
    faction: Option<&str>,
    army: Option<PieceId>,
) -> Result<Reply> {
    let joining = step.join(user, faction, army)?;
    answer(step, joining)
}

/// Join: the player's turn card, and for the channel, the side that they have landed on.
pub fn join_war(step: &mut Step, user: UserId) -> Result<Reply> {
    let was_member = step.view().settings().members.contains_key(&user);
    let id = match step.join_war()? {
        Entrance::Fielded(id) => id,
        Entrance::Asked(joining) => return answer(step, joining),
        Entrance::Unchanged => return turn::cards::own(step.view()),
    };
    let view = step.view();
    let army = view.army(id)?;
    let taken = cards::joined(view, user, army.faction.as_deref(), Some(&army.name)).cards;
    let reply = turn::cards::army(view, id, &cards::first_steps(army))?.logging(taken);
    if was_member {
        return Ok(reply);
    }
    Ok(briefed(view, reply).followed_by(cards::landed(view, user, army.faction.as_deref())))
}

fn answer(step: &mut Step, joining: Joining) -> Result<Reply> {
    let member = match joining {
        Joining::Joined(member) => member,
        Joining::Asked {
            request,
            hosts,
            is_new,
        } => {
            let pinged = if is_new { &hosts[..] } else { &[] };
            return Ok(cards::request(step.view(), &request, &hosts)
                .ping(pinged, "somebody asks to join you."));
        }
    };
    let (view, faction) = (step.view(), member.faction.as_deref());
    let (user, army) = (member.user, member.army);
    let (news, channel) = (welcome(step, &member), view.report_channel());
    let Some(id) = army.filter(|_| view.is_fogged()) else {
        return Ok(news);
    };
    // The channel learns the side, and only the player learns the army.
    let taken = cards::joined(view, user, faction, Some(&view.army(id)?.name)).cards;
    let reply = turn::cards::army(view, id, &taken[0].text)?.logging(taken);
    outbox::post(
        step,
        channel,
        &Reply {
            rows: Vec::new(),
            ..news
        },
    );
    Ok(briefed(step.view(), reply))
}

/// What the channel may know of a new player.
fn welcome(step: &Step, member: &NewMember) -> Reply {
    let view = step.view().public();
    let army = member.army.and_then(|id| view.army(id).ok());
    cards::joined(
        view,
        member.user,
        member.faction.as_deref(),
        army.map(|army| army.name.as_str()),
    )
}

pub fn let_in(step: &mut Step, request: RequestId) -> Result<Reply> {
    let member = step.let_in(request)?;
    let mut reply = welcome(step, &member).ping(&[member.user], "you are in.");
    if member.army.is_some() && step.view().has_turns() {
        reply.rows.clear();
        let turn = Button::primary("My turn", TurnTap::Show);
        reply = reply.buttons([turn].into_iter().chain(briefing_button(step.view())));
    }
    Ok(reply)
}

/// Leave this war. What you command stays in it without a player
#[poise::command(slash_command)]
pub async fn leave(
    ctx: Context<'_>,
    #[description = "GM: put this player out"] player: Option<User>,
) -> Answered {
    let call = Call::from(ctx);
    let user = player.map_or(call.user, |user| UserId(user.id.get()));
    call.act(move |step| {
        let faction = step.leave(user)?;
        let put_out = step.acted_for;
        Ok(cards::left(step.view(), user, faction.as_deref())
            .ping(put_out.as_slice(), "a GM has put you out of the war."))
    })
    .await
}
