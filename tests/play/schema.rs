//! The commands as they are registered with Discord.

use std::sync::LazyLock;

use serde::Deserialize;

use crate::game::Game;

pub const SUBCOMMAND: u8 = 1;
pub const INTEGER: u8 = 4;
pub const BOOLEAN: u8 = 5;
pub const USER: u8 = 6;
pub const ROLE: u8 = 8;
pub const ATTACHMENT: u8 = 11;

/// A command, a subcommand, an option or a choice.
#[derive(Clone, Default, Deserialize)]
#[serde(default)]
pub struct Node {
    pub name: String,
    pub description: String,
    #[serde(rename = "type")]
    pub kind: Option<u8>,
    pub required: bool,
    pub autocomplete: bool,
    pub min_value: Option<f64>,
    pub max_value: Option<f64>,
    pub max_length: Option<usize>,
    pub choices: Vec<Node>,
    pub options: Vec<Node>,
}

/// As the binary sends them. The caller may be within a runtime, so this has a thread of its own.
static REGISTERED: LazyLock<Vec<Node>> = LazyLock::new(|| {
    #[tokio::main(flavor = "current_thread")]
    async fn registered() -> Vec<Node> {
        let game = Game::start().await;
        serde_json::from_value(game.discord.registrations().remove(0)).unwrap()
    }
    std::thread::spawn(registered).join().unwrap()
});

/// Every command that can be run, named in full: `/army create`.
pub fn commands() -> Vec<Node> {
    let mut top = REGISTERED.clone();
    top.sort_by(|a, b| a.name.cmp(&b.name));
    let leaves = |command: Node| match command.options.first() {
        Some(first) if first.kind == Some(SUBCOMMAND) => {
            let named = |sub: &Node| Node {
                name: format!("/{} {}", command.name, sub.name),
                ..sub.clone()
            };
            command.options.iter().map(named).collect()
        }
        _ => vec![Node {
            name: format!("/{}", command.name),
            ..command
        }],
    };
    top.into_iter().flat_map(leaves).collect()
}
