//! Secret rolls, kept so that a GM can look at one later.

use serde::{Deserialize, Serialize};

use crate::{Refusal, Result, Server, Viewer};
use tercio_ids::UserId;

/// A server forgets all but this many of the latest.
pub const MAX_SECRET_ROLLS: usize = 200;

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct SecretRoll {
    pub roller: UserId,
    /// The result as it was shown.
    pub text: String,
}

impl Server {
    /// `id` rises with time, as an interaction's does.
    pub fn keep_secret(&mut self, id: u64, roll: SecretRoll) {
        self.secret_rolls.insert(id, roll);
        self.secret_rolls.keep_last(MAX_SECRET_ROLLS);
    }

    pub fn secret_roll(&self, id: u64, viewer: Viewer) -> Result<&SecretRoll> {
        let roll = self.secret_rolls.get(&id).ok_or_else(|| {
            Refusal(format!(
                "That roll is forgotten. A server keeps its last {MAX_SECRET_ROLLS} secret rolls."
            ))
        })?;
        if viewer.user != Some(roll.roller) {
            viewer.require_gm("see another player's secret roll")?;
        }
        Ok(roll)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_the_latest_are_kept() {
        let mut server = Server::default();
        for id in 0..=MAX_SECRET_ROLLS as u64 {
            let text = id.to_string();
            server.keep_secret(
                id,
                SecretRoll {
                    roller: UserId(7),
                    text,
                },
            );
        }
        let roller = Viewer {
            user: Some(UserId(7)),
            is_gm: false,
            channel: tercio_ids::ChannelId(1),
        };
        assert!(server.secret_roll(0, roller).is_err());
        assert_eq!(server.secret_roll(1, roller).unwrap().text, "1");
    }
}
