//! A type for each kind of id, so that one never fits where another belongs. Each is stored as its number.

use std::fmt;
use std::num::ParseIntError;
use std::str::FromStr;

use garde::{Path, Report};
use serde::{Deserialize, Serialize};

macro_rules! ids {
    ($($(#[$doc:meta])* $name:ident($number:ty);)*) => {$(
        $(#[$doc])*
        #[derive(Debug, Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
        #[serde(transparent)]
        pub struct $name(pub $number);

        impl fmt::Display for $name {
            fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
                self.0.fmt(out)
            }
        }

        impl FromStr for $name {
            type Err = ParseIntError;

            fn from_str(text: &str) -> Result<Self, ParseIntError> {
                text.parse().map(Self)
            }
        }
    )*};
}

// A war numbers all of these in one sequence.
ids! {
    /// An army, a brigade or a force.
    PieceId(u32);
    /// A battle, or the challenge that will become one.
    BattleId(u32);
    FactionId(u32);
    /// Something that waits for a yes: a request to join, or a file of house rules.
    RequestId(u32);
    LetterId(u32);
    /// What a log entry is about: a piece or a battle.
    Subject(u32);
}

ids! {
    /// The length and the checksum of a picture's bytes.
    PictureId(u64);
}

ids! {
    /// A faction's war room.
    RoomId(u32);
}

// These are Discord's.
ids! {
        GuildId(u64);
    UserId(u64);
    ChannelId(u64);
    MessageId(u64);
    RoleId(u64);
}

impl From<PieceId> for Subject {
    fn from(id: PieceId) -> Self {
        Self(id.0)
    }
}

impl From<BattleId> for Subject {
    fn from(id: BattleId) -> Self {
        Self(id.0)
    }
}

impl garde::Validate for UserId {
    type Context = ();

    fn validate_into(&self, _: &(), path: &mut dyn FnMut() -> Path, report: &mut Report) {
        if self.0 == 0 {
            report.append(path(), garde::Error::new("must be a Discord id"));
        }
    }
}
