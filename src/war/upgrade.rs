//! Brings what an earlier release stored or exported to the present format.
//!
//! A record is upgraded whenever it is read: as its war loads, as a before-image in an undo, or
//! from an imported file. The store keeps the old text until the record next changes.

use std::borrow::Cow;
use std::collections::BTreeMap;

use serde::Deserialize;
use serde::de::IgnoredAny;
use serde_json::{Value, json};

use super::War;
use super::log::{self, BeforeImages};
use tercio_ids::PieceId;
use tercio_rules::campaign::Sighting;
use tercio_store::table::kind_of;
use tercio_store::{Result, record};

/// Edits a record's data in place. Data of an unexpected shape is left for decoding to refuse.
type Edit = fn(&mut Value);

/// The kinds of key that changed from version 1 to 2 by more than a field with a default.
/// An edit sorts the fields of every object, so a rulebook, whose rows are ordered, can take none.
const FROM_VERSION_1: &[(&str, Edit)] = &[
    ("annal", annal),
    ("course", course),
    ("diary", diary),
    ("faction", drop_sightings),
];

/// The stored text of the record `key`, such as `army/12`, as this version reads it.
pub fn upgraded<'a>(key: &str, json: &'a str) -> Result<Cow<'a, str>> {
    let kind = kind_of(key);
    let Some((_, edit)) = FROM_VERSION_1.iter().find(|(known, _)| *known == kind) else {
        return Ok(json.into());
    };
    if record::version(json)? > 1 {
        return Ok(json.into());
    }
    let mut data = record::decode(json)?;
    edit(&mut data);
    Ok(record::encode(&data).into())
}

/// [`upgraded`], for a record that is about to be put into `war`. `None` is one to be deleted.
pub fn for_war<'a>(
    war: &mut War,
    key: &str,
    json: Option<&'a str>,
) -> Result<Option<Cow<'a, str>>> {
    if let Some(Ok(faction)) = key.strip_prefix("faction/").map(str::parse) {
        let campaign = &mut war.campaign;
        match json {
            None => campaign.set_sightings(faction, BTreeMap::new()),
            Some(json) if record::version(json)? == 1 => {
                let sightings = inline_sightings(json)?;
                // The faction must never be stored without its sightings, or they without it.
                campaign.factions.mark_upgraded(faction);
                for army in sightings.keys() {
                    campaign.sightings.mark_upgraded(*army);
                }
                campaign.set_sightings(faction, sightings);
            }
            Some(_) => {}
        }
    }
    if let Some(settings) = json.filter(|_| kind_of(key) == "settings") {
        war.has_unchecked_sides |= record::version(settings)? == 1;
    }
    json.map(|json| upgraded(key, json)).transpose()
}

/// In version 1 a faction's record held its sightings, each with a week.
fn inline_sightings(faction: &str) -> Result<BTreeMap<PieceId, Sighting>> {
    #[derive(Deserialize)]
    struct FactionV1 {
        sightings: BTreeMap<PieceId, Sighting>,
    }
    let FactionV1 { mut sightings } = record::decode(faction)?;
    for seen in sightings.values_mut().filter(|seen| seen.in_sight) {
        seen.week = Sighting::THIS_WEEK;
    }
    Ok(sightings)
}

fn drop_sightings(faction: &mut Value) {
    if let Value::Object(fields) = faction {
        fields.remove("sightings");
    }
}

/// In version 1 a log entry held its before-images.
#[derive(Deserialize)]
struct LogEntryV1<Image> {
    #[serde(default = "Vec::new")]
    before: Vec<(String, Image)>,
}

pub fn inline_before_images(entry: &str) -> Result<BeforeImages> {
    Ok(record::decode::<LogEntryV1<_>>(entry)?.before)
}

/// [`super::LogEntry::changed`], for an entry of version 1.
pub fn inline_changes(entry: &str) -> Result<Vec<String>> {
    let old: LogEntryV1<IgnoredAny> = record::decode(entry)?;
    let mut changed = log::changed(old.before.iter().map(|(key, _)| key.as_str()));
    if changed.iter().any(|key| kind_of(key) == "faction") {
        changed.push("sighting".to_owned());
    }
    Ok(changed)
}

fn annal(annal: &mut Value) {
    for list in ["news", "orders"] {
        let sentences = annal.get_mut(list).and_then(Value::as_array_mut);
        for sentence in sentences.into_iter().flatten() {
            into_event(sentence);
        }
    }
}

fn course(course: &mut Value) {
    if let Some(reason) = course.pointer_mut("/conclusion/reason") {
        into_event(reason);
    }
    if let Some(Value::Object(players)) = course.get_mut("beaten") {
        let beaten = players.values_mut();
        for epitaph in beaten.filter_map(|beaten| beaten.get_mut("epitaph")) {
            into_event(epitaph);
        }
    }
}

fn diary(diary: &mut Value) {
    let dispatches = diary.as_array_mut().into_iter().flatten();
    for dispatch in dispatches.filter_map(Value::as_object_mut) {
        if let Some(mut sentence) = dispatch.remove("text") {
            into_event(&mut sentence);
            dispatch.insert("event".into(), sentence);
        }
    }
}

/// Version 1 stored what happened in a campaign as sentences. Each becomes an event that holds text.
fn into_event(sentence: &mut Value) {
    *sentence = json!({ "text": sentence.take() });
}

#[cfg(test)]
mod tests {
    use crate::{SealedOrder, War};
    use tercio_ids::{PieceId, UserId};
    use tercio_rules::campaign::{ArmyEvent, PublicEvent, WarEnd};
    use tercio_store::table::Tables;

    #[test]
    fn the_sentences_of_version_1_become_events_that_hold_them() {
        let course = r#"{"conclusion":{"winners":[],"reason":"Peace."},
            "beaten":{"9":{"faction":1,"week":2,"epitaph":"Host melted away"}}}"#;
        let records = [
            ("course/0", course),
            (
                "annal/1",
                r#"{"news":["Breda falls."],"orders":["Host: Rest"]}"#,
            ),
            (
                "diary/2",
                r#"[{"week":1,"text":"rations","change":{"supplies":-3}}]"#,
            ),
        ];
        let stored =
            records.map(|(key, data)| (key.to_owned(), format!(r#"{{"v":1,"data":{data}}}"#)));
        let war = War::from_records(&stored).unwrap();

        let course = &war.campaign.course;
        let (conclusion, beaten) = (
            course.conclusion.as_ref().unwrap(),
            &course.beaten[&UserId(9)],
        );
        assert_eq!(conclusion.reason, WarEnd::Text("Peace.".into()));
        assert_eq!(beaten.epitaph, ArmyEvent::Text("Host melted away".into()));
        let annal = &war.annals[1];
        assert_eq!(annal.news, [PublicEvent::Text("Breda falls.".into())]);
        assert_eq!(annal.orders, [SealedOrder::Text("Host: Rest".into())]);
        let dispatch = &war.campaign.diaries[PieceId(2)][0];
        assert_eq!(dispatch.event, ArmyEvent::Text("rations".into()));
        assert_eq!(dispatch.change.supplies, -3);
    }
}
