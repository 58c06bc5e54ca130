//! The labels that games give their stats. `data/stat-labels.toml` says what each list is for.

use std::sync::LazyLock;

use serde::Deserialize;

pub static LABELS: LazyLock<Labels> = LazyLock::new(|| {
    toml::from_str(include_str!("../../../../data/stat-labels.toml"))
        .expect("a test reads this file")
});

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Labels {
    pub hd: Vec<String>,
    pub hp: Vec<String>,
    pub ac: Vec<String>,
    pub ascending_ac: Vec<String>,
    pub descending_ac: Vec<String>,
    pub attack: Vec<String>,
    pub base_attack: Vec<String>,
    pub attacks: Vec<String>,
    pub thac0: Vec<String>,
    pub damage: Vec<String>,
    pub save: Vec<String>,
    pub initiative: Vec<String>,
    pub morale: Vec<String>,
    pub count: Vec<String>,
    pub size: Vec<String>,
    pub other_ac: Vec<String>,
    pub headings: Vec<String>,
    pub unused: Vec<String>,
    pub movement: Vec<String>,
    pub no_morale: Vec<String>,
    pub no_armour: Vec<String>,
    pub advanced: Vec<String>,
    pub openers: Vec<String>,
    pub prose: Vec<String>,
    pub classes: Vec<String>,
    pub short_abilities: Vec<String>,
    pub character_classes: Vec<String>,
    pub not_misspelt: Vec<String>,
    pub current: Vec<String>,
    pub temporary: Vec<String>,
    pub spell_difficulty: Vec<String>,
    pub attack_headings: Vec<String>,
    pub attack_filler: Vec<String>,
}

impl Labels {
    /// The lists whose words end a name or a remark.
    pub fn all(&self) -> [&[String]; 16] {
        [
            &self.hd,
            &self.hp,
            &self.ac,
            &self.ascending_ac,
            &self.descending_ac,
            &self.attack,
            &self.base_attack,
            &self.attacks,
            &self.thac0,
            &self.damage,
            &self.save,
            &self.initiative,
            &self.count,
            &self.size,
            &self.unused,
            &self.prose,
        ]
    }
}
