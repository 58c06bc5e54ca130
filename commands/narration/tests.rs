//! `events.json` holds every kind of event as it is stored. Stored wars must go on loading, so its
//! lines are added to and never changed.

use garde::Validate;
use serde::{Deserialize, Serialize};
use serde_json::Value;

use super::*;
use tercio::rules::campaign::ArmyEvent;

const STORED: &str = include_str!("events.json");

#[derive(Serialize, Deserialize)]
struct Events {
    public: Vec<PublicEvent>,
    army: Vec<ArmyEvent>,
    orders: Vec<SealedOrder>,
    ends: Vec<WarEnd>,
}

#[test]
fn every_kind_of_event_is_stored_and_worded_as_before() {
    let events: Events = serde_json::from_str(STORED).unwrap();
    let stored: Value = serde_json::from_str(STORED).unwrap();
    assert_eq!(serde_json::to_value(&events).unwrap(), stored);
    events.public.validate().unwrap();
    events.army.validate().unwrap();
    events.orders.validate().unwrap();
    events.ends.validate().unwrap();
    let lists = [
        events.public.iter().map(public_event).join("\n"),
        events.army.iter().map(army_event).join("\n"),
        events.orders.iter().map(sealed_order).join("\n"),
        events.ends.iter().map(war_end).join("\n"),
    ];
    insta::assert_snapshot!(lists.join("\n\n"));
}
