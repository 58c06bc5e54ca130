//! What holds for every reader of another tool's maps.

use tercio::rules::book::Rulebook;
use tercio::rules::map::import::MapFile;

/// The file is refused in a few words, or gives a map that prints as text which reads back the same.
pub fn check(file: &[u8]) {
    let survey = match MapFile::read(file, &Rulebook::standard().map) {
        Ok(MapFile::Foreign(survey)) => survey,
        Ok(MapFile::Own(_)) => return,
        Err(error) => return assert!(error.to_string().chars().count() < 2000),
    };
    for around in [None, Some("A1")] {
        match survey.fit(around) {
            Ok(fitted) => assert_eq!(fitted.map.to_string().parse(), Ok(fitted.map)),
            Err(error) => assert!(error.to_string().chars().count() < 2000),
        }
    }
}
