//! A stat line is refused in words, or its stats are within the limits and read back from print.
#![no_main]

use tercio::rules::mass::{Armour, MAX_MEMBERS, StatLine};

libfuzzer_sys::fuzz_target!(|text: &str| {
    let armour = Armour {
        descending: text.len() % 2 == 1,
        sum: 19,
    };
    match StatLine::read(text, armour) {
        Ok(StatLine { count, stats, .. }) => {
            assert!(count.is_none_or(|count| (1..=MAX_MEMBERS).contains(&count)));
            if let Some(hd) = stats.hd {
                assert_eq!(hd.to_string().parse().ok(), Some(hd));
            }
            if let Some(damage) = stats.damage {
                assert_eq!(damage.to_string().parse().ok(), Some(damage));
            }
        }
        Err(error) => assert!(error.to_string().len() < 1000),
    }
});
