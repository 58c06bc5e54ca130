//! Each user's last rolls, for their own autocomplete. They are kept in memory alone, since a roll
//! writes nothing.

use quick_cache::sync::Cache;

use tercio_ids::UserId;

const USERS: usize = 10_000;
const ROLLS: usize = 5;
/// As long as a suggestion can be.
const LONGEST: usize = 100;

pub struct LastRolls(Cache<UserId, Vec<String>>);

impl Default for LastRolls {
    fn default() -> Self {
        Self(Cache::new(USERS))
    }
}

impl LastRolls {
    /// Newest first.
    pub fn of(&self, user: UserId) -> Vec<String> {
        self.0.get(&user).unwrap_or_default()
    }

    pub fn note(&self, user: UserId, typed: &str) {
        if typed.len() <= LONGEST {
            let mut rolls = self.of(user);
            rolls.retain(|roll| roll != typed);
            rolls.truncate(ROLLS - 1);
            rolls.insert(0, typed.to_owned());
            self.0.insert(user, rolls);
        }
    }

    pub(super) fn forget(&self, user: UserId) {
        self.0.remove(&user);
    }
}
