//! A map's text is refused in words, or the map prints as text that reads back the same.
#![no_main]

use tercio::rules::map::Map;

libfuzzer_sys::fuzz_target!(|text: &str| {
    match text.parse::<Map>() {
        Ok(map) => assert_eq!(
            map.to_string().parse::<Map>().ok().as_ref(),
            Some(&map),
            "{map}"
        ),
        Err(error) => assert!(error.to_string().len() < 1000),
    }
});
