//! The shards that one process serves. Discord sends each server's events to one shard.

use std::str::FromStr;

use tercio_ids::GuildId;

/// `first` to `last`, both included, of `total`.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Shards {
    pub first: u32,
    pub last: u32,
    pub total: u32,
}

impl Shards {
    pub fn all(total: u32) -> Self {
        let total = total.max(1);
        Self {
            first: 0,
            last: total - 1,
            total,
        }
    }

    pub fn serves(self, guild: GuildId) -> bool {
        let shard = (guild.0 >> 22) % u64::from(self.total);
        (self.first..=self.last).contains(&(shard as u32))
    }
}

impl FromStr for Shards {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let number = |text: &str| text.trim().parse::<u16>().ok().map(u32::from);
        let read = || {
            let (range, total) = text.split_once('/')?;
            let (first, last) = range.split_once('-').unwrap_or((range, range));
            Some(Self {
                first: number(first)?,
                last: number(last)?,
                total: number(total)?,
            })
        };
        match read() {
            None => Err("write the shards and their total, such as 0-3/8 or 2/4".into()),
            Some(shards) if shards.first > shards.last => Err("write the lower shard first".into()),
            Some(shards) if shards.last >= shards.total => {
                Err("shards count from 0, so each must be below the total".into())
            }
            Some(shards) => Ok(shards),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_range_includes_both_ends() {
        let shards: Shards = " 2 - 3/8".parse().unwrap();
        let served = (0..16).filter(|number| shards.serves(GuildId(number << 22)));
        assert_eq!(served.collect::<Vec<_>>(), [2, 3, 10, 11]);
        assert_eq!("0/1".parse(), Ok(Shards::all(1)));
    }

    #[test]
    fn impossible_ranges_are_refused() {
        for text in ["", "3", "0-3", "0-8/8", "3-1/8", "0/0", "-1/2", "a/2"] {
            assert!(text.parse::<Shards>().is_err(), "{text}");
        }
    }
}
