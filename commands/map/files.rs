//! What a GM attaches to `/map edit`: a map of Tercio's or of another tool's, and a picture.

use serenity::all::Attachment;

use super::cards::line_up;
use super::cards::preview::{self, Reading};
use super::{change, summary};
use crate::taps::{CampaignTap, Corner, Look, Nudge};
use tercio::app::Failure;
use tercio::bot::call::{Action, Call};
use tercio::bot::reply::{Button, Reply};
use tercio::bot::upload;
use tercio::draw::map::PictureFrame;
use tercio::draw::picture::{MAP_SIDE, Picture, is_picture};
use tercio::ids::{PictureId, RequestId};
use tercio::rules::map::import::{FittedMap, MAX_MAP_BYTES, MapFile};
use tercio::rules::map::{Map, MapRules};
use tercio::war::{MapExtras, Result, Step, refuse};

pub struct MapUpload {
    pub file: Option<Attachment>,
    pub around: Option<String>,
    pub picture: Option<Attachment>,
    pub replace: bool,
}

enum ReadMap {
    Own(Map),
    Foreign(Box<(FittedMap, Reading)>),
}

impl MapUpload {
    pub async fn run(self, call: &Call) -> Result<Reply, Failure> {
        let Self {
            file,
            around,
            picture,
            replace,
        } = self;
        let mut map = None;
        if let Some(file) = file {
            let rules = call.view(&*call.hold().await?).rulebook();
            let read = move |bytes: Vec<u8>| Ok(read(&bytes, around.as_deref(), &rules.map)?);
            map = Some(upload::read(call, &file, MAX_MAP_BYTES, read).await?);
        }
        let picture = match picture {
            Some(file) => Some(upload::picture(call, &file, MAP_SIDE).await?),
            None => None,
        };
        let action: Action = match (map, picture) {
            (Some(ReadMap::Own(map)), None) => {
                return change(call, Look::default(), move |step| {
                    set_own(step, map, replace)
                })
                .await;
            }
            (Some(ReadMap::Own(map)), Some(picture)) => Box::new(move |step| {
                let told = set_own(step, map, replace)?;
                let offer = offer_picture(step, picture, replace)?;
                Ok(offer.logging(told.cards.clone()).followed_by(told))
            }),
            (Some(ReadMap::Foreign(read)), picture) => {
                Box::new(move |step| propose(step, *read, picture))
            }
            (None, Some(picture)) => Box::new(move |step| offer_picture(step, picture, replace)),
            (None, None) => unreachable!("the command has a file or a picture"),
        };
        call.step(call.hold_heavy().await?, action).await
    }
}

fn read(file: &[u8], around: Option<&str>, rules: &MapRules) -> Result<ReadMap> {
    if is_picture(file) {
        return refuse(
            "That is a picture, and colours do not tell terrain. Attach it as the picture option, \
             and it goes under the hexes. For the terrain, attach the map's own file, such as a .wxx or a .map.",
        );
    }
    match MapFile::read(file, rules)? {
        MapFile::Own(_) if around.is_some() => {
            refuse("A map in Tercio's own text is taken whole. Leave out the around option.")
        }
        MapFile::Own(map) => Ok(ReadMap::Own(map)),
        MapFile::Foreign(survey) => {
            let fitted = survey.fit(around)?;
            let reading = Reading::new(*survey, &fitted);
            Ok(ReadMap::Foreign(Box::new((fitted, reading))))
        }
    }
}

fn set_own(step: &mut Step, map: Map, replace: bool) -> Result<Reply> {
    let old = step.view().map().map_or(&[][..], Map::places);
    let is_foreign = !old.is_empty() && old.iter().all(|place| map.place(&place.name).is_none());
    let is_new = step.set_map(map, is_foreign, replace)?;

    summary(step, is_new, "From a file.")
}

fn offer_picture(step: &mut Step, picture: Picture, replace: bool) -> Result<Reply> {
    let picture = step.keep_picture(picture);
    line_up::offer(step.view(), picture, replace)
}

pub fn use_picture(step: &mut Step, picture: PictureId, replace: bool) -> Result<Reply> {
    let frame = step.set_backdrop(picture, replace)?.frame;
    let news = "It is under the map now, for every player.";
    Ok(line_up::card(step.view(), news, frame, Nudge::Long, Corner::All)?.replacing())
}

fn propose(
    step: &mut Step,
    (fitted, reading): (FittedMap, Reading),
    picture: Option<Picture>,
) -> Result<Reply> {
    let frame = PictureFrame::between(fitted.canvas, reading.is_turned);
    let proposal = step.propose_map(fitted.map, fitted.realms, frame, picture)?;
    Ok(preview::card(step.view(), &proposal, &reading))
}

pub async fn adopt(call: &Call, id: RequestId, extras: MapExtras) -> Result<Reply, Failure> {
    change(call, Look::default(), move |step| {
        let proposal = step.adopt_map(id, extras)?;
        let join =
            (!proposal.factions.is_empty()).then(|| Button::primary("Join", CampaignTap::JoinWar));
        Ok(summary(step, proposal.is_new, &preview::adopted(&proposal))?.buttons(join))
    })
    .await
}
