//! Who plays: joining and leaving, who speaks for a faction, and what each player is told.

pub(super) mod attendance;
pub(super) mod membership;
pub(super) mod notices;
pub(super) mod rights;
