//! Reading an order as a player types it.

use std::borrow::Cow;
use std::collections::HashSet;

use itertools::Itertools;
use strum::VariantArray;

use crate::refusal::line;
use crate::{Refusal, Result, View, name, refuse};
use tercio_ids::PieceId;
use tercio_rules::campaign::{Contact, Goal, TurnOrder, Verb};
use tercio_rules::map::Hex;
use tercio_text::{clip, fold, pick, same, suggestion};

pub const MAX_WORDS: usize = 500;

const SYNONYMS: [(&str, Verb); 15] = [
    ("embark", Verb::Sail),
    ("move", Verb::March),
    ("go", Verb::March),
    ("attack", Verb::March),
    ("stay", Verb::Hold),
    ("wait", Verb::Rest),
    ("entrench", Verb::Fortify),
    ("dig", Verb::Fortify),
    ("siege", Verb::Besiege),
    ("storm", Verb::Assault),
    ("mine", Verb::Sap),
    ("plunder", Verb::Loot),
    ("sack", Verb::Loot),
    ("detach", Verb::Split),
    ("join", Verb::Merge),
];

#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub struct TypedOrder {
    /// A verb, which the target may follow: `march to Breda`.
    pub what: String,
    pub target: Option<String>,
    /// A detachment's.
    pub name: Option<String>,
    /// Places or hexes, with commas.
    pub via: Option<String>,
    pub with: Option<String>,
    pub contact: Option<Contact>,
}

impl TypedOrder {
    pub const CANCEL: &str = "cancel";

    pub fn new(verb: Verb, target: Option<String>) -> Self {
        Self {
            what: verb.to_string(),
            target,
            ..Self::default()
        }
    }

    /// The verb, and whatever was typed after it.
    pub fn verb(&self) -> Result<(Verb, &str)> {
        let typed = self.what.trim();
        let (word, rest) = typed.split_once([' ', ':']).unwrap_or((typed, ""));
        let names = Verb::VARIANTS
            .iter()
            .map(|verb| fold(&verb.to_string()))
            .collect_vec();
        let verbs = names
            .iter()
            .map(String::as_str)
            .zip(Verb::VARIANTS.iter().copied())
            .chain(SYNONYMS);
        let verb = pick(word, verbs.map(|(name, verb)| (verb, name)))?.ok_or_else(|| {
            let hint = suggestion(word, names.iter().map(String::as_str));
            Refusal(format!(
                "\"{}\" is no order.{hint} An army can {}. For anything else use other, with \
                     your words as the target.",
                clip(typed, 60),
                names[..names.len() - 1].join(", ")
            ))
        })?;
        Ok((verb, rest.trim()))
    }
}

fn filled(option: &Option<String>) -> Option<&str> {
    option
        .as_deref()
        .map(str::trim)
        .filter(|typed| !typed.is_empty())
}

impl<'a> View<'a> {
    /// `None` withdraws the army's order.
    pub fn read_order(self, army: PieceId, typed: &TypedOrder) -> Result<Option<TurnOrder>> {
        if same(&typed.what, TypedOrder::CANCEL) {
            return Ok(None);
        }
        let (verb, rest) = typed.verb()?;
        let target = filled(&typed.target);
        let mut order = TurnOrder::here(verb);
        if let Some(list) = filled(&typed.via) {
            order.via = self.stops(list)?;
        }
        order.with = filled(&typed.with)
            .map(|name| self.companion(army, name))
            .transpose()?;
        order.contact = typed.contact.unwrap_or_default();
        if matches!(verb, Verb::Split | Verb::Other) {
            let words = target.or(Some(rest).filter(|rest| !rest.is_empty()));
            order.words = words
                .map(|words| line("target", words, MAX_WORDS))
                .transpose()?
                .unwrap_or_default();
            order.name = typed
                .name
                .as_deref()
                .map(|typed| name("name", typed))
                .transpose()?;
            return Ok(Some(order));
        }
        let (first, others) = rest.split_once(' ').unwrap_or((rest, ""));
        let rest = if ["to", "on", "at", "in", "with", "here"]
            .iter()
            .any(|word| same(word, first))
        {
            others
        } else {
            rest
        };
        let target = target.or(Some(rest).filter(|rest| !rest.is_empty()));
        order.goal = target
            .map(|target| self.goal(army, verb, target))
            .transpose()?;
        if verb == Verb::March {
            order.goal = order.goal.or(order.with.map(Goal::Army));
        }
        Ok(Some(order))
    }

    fn stops(self, list: &str) -> Result<Vec<Hex>> {
        // A place may have a comma in its name.
        let mut stops: Vec<Hex> = match self.war.campaign.place_named(list) {
            Some(hex) => vec![hex],
            None => {
                let names = list
                    .split([',', ';', '>', '→'])
                    .map(str::trim)
                    .filter(|name| !name.is_empty());
                names.map(|name| self.hex(name)).try_collect()?
            }
        };
        if stops.is_empty() {
            return refuse("Name the places or hexes to pass in via, with commas between them.");
        }
        stops.dedup();

        Ok(stops)
    }

    /// The other armies of an army's side, the nearest first.
    pub fn friends(self, army: PieceId) -> Vec<(PieceId, Cow<'a, str>)> {
        let board = self.war.board();
        let post = board.post(army);
        let friends = self
            .known_armies(army)
            .filter(|(id, ..)| board.sighting(post.faction, *id).is_none());
        let nearest = friends.sorted_by_key(|(.., hex)| board.distance(post.at, *hex));
        self.tell_apart(nearest.map(|(id, name, _)| (id, name)))
    }

    fn companion(self, army: PieceId, typed: &str) -> Result<PieceId> {
        if same(typed, &self.war.armies[army].name) {
            return refuse("An army cannot march with itself. Name another of your side.");
        }
        let friends = self.friends(army);
        let names = friends.iter().map(|(id, name)| (*id, name.as_ref()));
        pick(typed, names.clone())?.ok_or_else(|| {
            Refusal(format!(
                "No other army of your side is called \"{}\".{} Name one of your faction or of an ally.",
                clip(typed, 60),
                suggestion(typed, names.map(|(_, name)| name))
            ))
        })
    }

    /// The armies that an army's side knows of, apart from itself.
    pub(super) fn known_armies(
        self,
        army: PieceId,
    ) -> impl Iterator<Item = (PieceId, &'a str, Hex)> + Clone {
        let board = self.war.board();
        let faction = board.post(army).faction;
        let friends = board.posts().filter(move |(id, post)| {
            *id != army && board.campaign.are_friends(faction, post.faction)
        });
        let seen = board
            .sightings(faction)
            .map(|(id, seen)| (id, seen.name.as_str(), seen.at));
        seen.chain(friends.map(move |(id, post)| (id, board.army(id).name.as_str(), post.at)))
            .filter(move |(id, ..)| board.is_told_of(army, *id))
    }

    /// What an order of this kind could name, the nearest first.
    pub fn targets(self, army: PieceId, verb: Option<Verb>) -> Vec<Cow<'a, str>> {
        let board = self.war.board();
        let takes_army = |id: PieceId| match verb {
            None | Some(Verb::March | Verb::Harass | Verb::Merge) => true,
            Some(Verb::Parley) => board.check(army, &TurnOrder::on(Verb::Parley, id)).is_ok(),
            Some(_) => false,
        };
        let takes_places = !matches!(
            verb,
            Some(Verb::Harass | Verb::Merge | Verb::Split | Verb::Other)
        );
        let known = self.known_armies(army);
        let names = self.tell_apart(known.clone().map(|(id, name, _)| (id, name)));
        let armies = names
            .into_iter()
            .zip(known)
            .filter(|((id, _), _)| takes_army(*id));
        let armies = armies.map(|((_, name), (.., hex))| (name, hex));
        let places = self.places().filter(|_| takes_places);
        let places = places.map(|(hex, place)| (Cow::from(&place.name), hex));
        let at = board.post(army).at;
        armies
            .chain(places)
            .sorted_by_key(|(_, hex)| board.distance(at, *hex))
            .map(|(name, _)| name)
            .collect()
    }

    fn goal(self, army: PieceId, verb: Verb, typed: &str) -> Result<Goal> {
        let known = self.tell_apart(self.known_armies(army).map(|(id, name, _)| (id, name)));
        let armies = known
            .iter()
            .map(|(id, name)| (Goal::Army(*id), name.as_ref()));
        let places = self.places().map(|(hex, place)| (hex, place.name.as_str()));
        let seen = self.known_armies(army).map(|(_, name, hex)| (hex, name));
        let label = self.labelled(typed, seen)?.map(|hex| (hex, typed.trim()));
        let hexes = places
            .chain(label)
            .map(|(hex, name)| (Goal::Hex(hex), name));
        let mut goals = if matches!(verb, Verb::Harass | Verb::Merge) {
            armies.chain(hexes).collect_vec()
        } else {
            hexes.chain(armies).collect_vec()
        };
        // An order that cannot have such a target still finds it by its whole name, to say why not.
        let targets = self.targets(army, Some(verb));
        let possible: HashSet<&str> = targets.iter().map(Cow::as_ref).collect();
        goals.retain(|(_, name)| possible.contains(name) || same(name, typed));
        // A GM may send an army toward one that its own side has not seen.
        let stations = self.stations().filter(|_| verb == Verb::March);
        let stations =
            self.tell_apart(stations.map(|station| (station.army.id, station.army.name.as_str())));
        let unseen = stations
            .iter()
            .filter(|(id, name)| *id != army || same(name, typed));
        goals.extend(
            unseen.map(|(id, name)| (Goal::Hex(self.war.board().post(*id).at), name.as_ref())),
        );
        if let Some(map) = self.map() {
            let at = self.war.board().post(army).at;
            for region in map.regions() {
                let land = region.anchors.iter().filter(|hex| map.is_land(**hex));
                let nearest = land.min_by_key(|hex| hex.distance(at));
                goals.extend(nearest.map(|hex| (Goal::Hex(*hex), region.name.as_str())));
            }
        }
        pick(typed, goals)?.ok_or_else(|| {
            let hint = suggestion(typed, targets.iter().map(Cow::as_ref));
            let hexes = if self.map().is_some() {
                ", a hex of the map such as C7,"
            } else {
                ""
            };
            Refusal(format!(
                "Your side knows nothing called \"{}\".{hint} Name a place{hexes} or an army that \
                 you have seen.",
                clip(typed, 60)
            ))
        })
    }

    /// A hex that holds a place.
    pub fn place(self, typed: &str) -> Result<Hex> {
        match self.hex(typed)? {
            hex if self.war.board().place(hex).is_none() => refuse(format!(
                "There is no place at {hex}. /map show has them all."
            )),
            hex => Ok(hex),
        }
    }

    /// The hex of the map with this label. `Breda (C7)` is read as the cards write it, unless the
    /// name is that of a place, or of one of `armies`, somewhere else.
    fn labelled(
        self,
        typed: &str,
        armies: impl IntoIterator<Item = (Hex, &'a str)>,
    ) -> Result<Option<Hex>> {
        let bracketed = typed.trim().strip_suffix(')');
        let (name, label) = bracketed
            .and_then(|rest| rest.rsplit_once('('))
            .map_or(("", typed), |(name, label)| (name.trim(), label));
        let on_map = |hex: &Hex| self.map().is_some_and(|map| map.contains(*hex));
        let Some(hex) = label.parse().ok().filter(on_map) else {
            return Ok(None);
        };
        let places = self.places().map(|(hex, place)| (hex, place.name.as_str()));
        let known = places.chain(armies).collect_vec();
        let here = known.iter().copied().filter(|(at, _)| *at == hex);
        if name.is_empty() || pick(name, here)?.is_some() {
            return Ok(Some(hex));
        }
        if known.iter().any(|(_, known)| same(known, typed)) {
            return Ok(None);
        }
        let shown = clip(name, 60);
        if let Some(at) = pick(name, known.iter().copied())? {
            return refuse(format!(
                "{shown} is at {at}, not at {hex}. Give the name or the hex alone."
            ));
        }
        let elsewhere = known.iter().filter(|(at, _)| *at != hex);
        match suggestion(name, elsewhere.map(|(_, name)| *name)) {
            hint if hint.is_empty() => Ok(Some(hex)),
            hint => refuse(format!(
                "Nothing at {hex} is called \"{shown}\".{hint} Give the name or the hex alone."
            )),
        }
    }

    /// A place by its name, or a hex by its label.
    pub fn hex(self, typed: &str) -> Result<Hex> {
        let places = self.places().map(|(hex, place)| (hex, place.name.as_str()));
        let label = self.labelled(typed, [])?.map(|hex| (hex, typed.trim()));
        match pick(typed, places.chain(label))? {
            Some(hex) => Ok(hex),
            None => {
                let hint = suggestion(typed, self.places().map(|(_, place)| place.name.as_str()));
                let way_on = if self.map().is_some() {
                    "/map show has them all."
                } else {
                    "A GM can name one with /campaign place."
                };
                refuse(format!(
                    "There is no place called \"{}\".{hint} {way_on}",
                    clip(typed, 60)
                ))
            }
        }
    }
}
