//! Imports run one way.

use std::path::{Path, PathBuf};

/// Each may name those after it. The commands are the binary, which the library cannot name.
const LAYERS: [&str; 9] = [
    "terminal", "bot", "app", "war", "draw", "rules", "table", "store", "dice",
];

fn sources(path: &Path) -> Vec<PathBuf> {
    let Ok(entries) = path.read_dir() else {
        return vec![path.with_extension("rs")];
    };
    entries
        .flat_map(|entry| sources(&entry.unwrap().path()))
        .collect()
}

#[test]
fn no_layer_names_one_above_it_and_only_the_edge_knows_serenity() {
    for (depth, layer) in LAYERS.iter().enumerate() {
        let mut forbidden: Vec<_> = LAYERS[..depth]
            .iter()
            .map(|above| format!("crate::{above}::"))
            .collect();
        if !["terminal", "bot"].contains(layer) {
            forbidden.extend(["serenity::", "poise::"].map(String::from));
        }
        let files = sources(&Path::new("src").join(layer));
        for file in files.iter().filter(|file| file.exists()) {
            let text = std::fs::read_to_string(file).unwrap();
            let named = forbidden.iter().find(|path| text.contains(*path));
            assert_eq!(named, None, "{}", file.display());
        }
        assert!(files.iter().any(|file| file.exists()), "{layer} has moved");
    }
}
