//! A roll in plain words, so that whoever typed it can see how it was read.

use super::games::FaceBonus;
use super::term::{Amount, Die, ExplosionStyle, Keep, Term};
use super::text::Text;
use super::tree::{Condition, Expr, Function, Operator, Roll};

impl Roll {
    /// Such as "16 dice of 6 sides, hits on 4+". It holds none of the user's own text.
    pub fn words(&self) -> String {
        let mut text = Text::default();
        self.write_words(&mut text);
        text.into()
    }

    pub(super) fn write_words(&self, text: &mut Text) {
        if self.repeats > 1 {
            text.number(self.repeats).put(" rolls of ");
        }
        sum(text, &self.sum, true);
        if let Some(test) = self.test {
            let tested = if self.counts_hits() {
                "; passes on hits of "
            } else {
                "; passes on a total of "
            };
            condition(text.put(tested), test);
        }
    }

    /// Whether the total is a number of hits and nothing else.
    pub fn counts_hits(&self) -> bool {
        match &self.sum {
            Expr::Game(game) => game.shorthand.counts_hits,
            Expr::Group(group) => group.hit.is_some(),
            sum => sum.lone_term().is_some_and(|term| term.hit.is_some()),
        }
    }
}

impl Condition {
    /// Such as "4+" or "2 or less".
    pub fn words(self) -> String {
        let mut text = Text::default();
        condition(&mut text, self);
        text.into()
    }
}

/// `alone` says that nothing follows which could be taken for more of a term's modifiers.
fn sum(text: &mut Text, expr: &Expr, alone: bool) {
    match expr {
        Expr::Number { .. } => text.constant(expr),
        Expr::Dice(dice) if alone || (dice.is_plain() && dice.kept().is_some()) => term(text, dice),
        Expr::Dice(_) | Expr::Brackets(_) => bracketed(text, expr),
        Expr::Negate(inner) => sum(text.put("minus "), inner, false),
        Expr::Tagged(inner, _) => sum(text, inner, alone),
        Expr::Group(_) | Expr::Game(_) if !alone => bracketed(text, expr),
        Expr::Game(game) => {
            text.put(game.shorthand.game.as_deref().unwrap_or_default());
            sum(text.put(": "), &game.sum, alone);
            text.put(match game.shorthand.bonus {
                None => "",
                Some(FaceBonus::Pairs) => ", 2 more for each pair of top faces",
                Some(FaceBonus::Extra) => ", 1 more for each further top face",
                Some(FaceBonus::Cancel) => ", each top face cancels a 1",
            });
        }
        Expr::Group(group) => {
            let mut before = "(";
            for member in &group.members {
                sum(text.put(before), member, true);
                before = "; ";
            }
            text.put(")");
            if let Some(keep) = group.keep {
                kept(text, keep);
            }
            if let Some(hit) = group.hit {
                condition(text.put(", hits on "), hit);
            }
        }
        Expr::Binary(operator, sides) => {
            sum(text, &sides[0], false);
            text.put(match operator {
                Operator::Add => " plus ",
                Operator::Subtract => " minus ",
                Operator::Multiply => " times ",
                _ => " divided by ",
            });
            sum(text, &sides[1], false);
            if *operator == Operator::DivideDown {
                text.put(" (rounded down)");
            }
        }
        Expr::Call(function, inner) => {
            bracketed(text, inner);
            text.put(match function {
                Function::Floor => " rounded down",
                Function::Ceil => " rounded up",
                Function::Round => " rounded to the nearest",
                Function::Abs => " without its sign",
            });
        }
        Expr::Pick(operator, choices) => {
            let mut before = match operator {
                Operator::Min => "the lowest of (",
                _ => "the highest of (",
            };
            for choice in choices {
                sum(text.put(before), choice, true);
                before = "; ";
            }
            text.put(")");
        }
    }
}

fn bracketed(text: &mut Text, expr: &Expr) {
    let inner = match expr {
        Expr::Brackets(inner) => inner,
        _ => expr,
    };
    sum(text.put("("), inner, true);
    text.put(")");
}

fn term(text: &mut Text, term: &Term) {
    match &term.amount {
        Amount::Fixed(dice) => _ = text.number(*dice),
        Amount::Rolled(dice) => {
            sum(text, dice, true);
            text.put(", then that many");
        }
    }
    let (dice, plural) = match term.amount {
        Amount::Fixed(1) => (" die", ""),
        _ => (" dice", "s"),
    };
    match term.die {
        Die::Sides(1) => text.put(dice).put(" of 1 side"),
        Die::Sides(sides) => text.put(dice).put(" of ").number(sides).put(" sides"),
        Die::Fudge => text.put(" Fudge").put(dice).put(" (−1, 0 or +1)"),
        Die::Digits(2) => text
            .put(" d66")
            .put(plural)
            .put(" (a d6 each for tens and units)"),
        Die::Digits(_) => text.put(" d666").put(plural).put(" (a d6 for each digit)"),
    };
    if let Some(reroll) = term.reroll {
        face(text.put(", re-roll "), reroll.on, term.die);
        text.put(if reroll.until_clear {
            " until clear"
        } else {
            " once"
        });
    }
    if let Some(explode) = term.explode {
        face(text.put(", explode on "), explode.on, term.die);
        text.put(match explode.style {
            ExplosionStyle::Chain => " and chain",
            ExplosionStyle::Once => " once",
            ExplosionStyle::Compound => " and chain onto the same die",
            ExplosionStyle::Penetrate => " and chain with −1 on each added die",
        });
    }
    for (words, number) in [
        (", each at least ", term.floor),
        (", each at most ", term.cap),
    ] {
        if let Some(number) = number {
            text.put(words).number(number);
        }
    }
    if let Some(most) = term.implode {
        let on = Condition::AtMost(most.into());
        face(text.put(", take off another die on "), on, term.die);
    }
    if let Some(keep) = term.keep {
        kept(text, keep);
    }
    if term.drop_highest > 0 {
        kept(text, Keep::for_advantage(-i64::from(term.drop_highest)));
    }
    for (words, on) in [
        (", hits on ", term.hit),
        (", two hits on ", term.double),
        (", one hit lost on ", term.fail),
    ] {
        if let Some(on) = on {
            condition(text.put(words), on);
        }
    }
}

fn kept(text: &mut Text, keep: Keep) {
    text.put(if keep.drop {
        ", drop the "
    } else {
        ", keep the "
    });
    text.put(if keep.highest { "highest" } else { "lowest" });
    if keep.dice != 1 {
        text.put(" ").number(keep.dice);
    }
}

/// "6" rather than "6+" where no other face qualifies.
fn face(text: &mut Text, on: Condition, die: Die) {
    let faces = die.matching(on);
    match faces.len() {
        1 => _ = text.number(die.value(faces.start)),
        _ => condition(text, on),
    }
}

fn condition(text: &mut Text, condition: Condition) {
    match condition {
        Condition::AtLeast(number) => text.number(number).put("+"),
        Condition::AtMost(number) => text.number(number).put(" or less"),
        Condition::Exactly(number) => text.put("exactly ").number(number),
    };
}
