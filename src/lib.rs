//! Tercio runs wars for tabletop games. `docs/architecture.md` is the map of this code.

pub use tercio_dice as dice;
pub use tercio_draw as draw;
pub use tercio_ids as ids;
pub use tercio_rules as rules;
pub use tercio_store as store;
pub use tercio_text as text;
pub use tercio_war as war;

#[cfg(feature = "bot")]
pub use {tercio_app as app, tercio_bot as bot, tercio_terminal as terminal};
