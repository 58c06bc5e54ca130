//! Reading the options and picks that several commands share.

use serenity::all::User;

use tercio::ids::UserId;
use tercio::war::{self, Refusal};

/// Declares the choices of an option that stands for an enum of the rules, each with the name that
/// Discord shows. A variant that is neither offered nor listed after `without` does not compile.
macro_rules! choices {
    ($vis:vis $choice:ident for $rule:ident $(without $left_out:ident)? {
        $($variant:ident = $name:tt,)+
    }) => {
        #[derive(Clone, Copy, poise::ChoiceParameter)]
        $vis enum $choice {
            $(#[name = $name] $variant,)+
        }

        impl From<$choice> for $rule {
            fn from(choice: $choice) -> Self {
                match choice {
                    $($choice::$variant => Self::$variant,)+
                }
            }
        }

        const _: fn($rule) = |($($rule::$variant)|+ $(| $rule::$left_out)?)| ();
    };
}
pub(super) use choices;

/// The id of a user option, which must be a person.
pub fn person(user: Option<&User>) -> war::Result<Option<UserId>> {
    match user {
        Some(user) if user.bot => war::refuse("A bot cannot play. Name a person."),
        user => Ok(user.map(|user| UserId(user.id.get()))),
    }
}

/// The id that a menu's choice holds.
pub fn picked_id<Id: std::str::FromStr>(value: &str) -> war::Result<Id> {
    value
        .parse()
        .map_err(|_| Refusal("Pick one from the menu.".into()))
}
