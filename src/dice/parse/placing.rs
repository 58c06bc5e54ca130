//! Which modifiers can stand together on one term.

use super::modifier::DiceModifier;
use crate::error::DiceProblem;
use crate::limits;
use crate::term::{Amount, Die, ExplosionStyle, Keep, Term};
use crate::tree::Condition;

pub fn within_limit(number: i64) -> Result<(), DiceProblem> {
    if number.abs() <= limits::VALUE {
        Ok(())
    } else {
        Err(DiceProblem::TooLarge)
    }
}

pub fn place(term: &mut Term, modifier: DiceModifier) -> Result<(), DiceProblem> {
    fn once<T>(slot: &mut Option<T>, value: T, name: &'static str) -> Result<(), DiceProblem> {
        slot.replace(value)
            .map_or(Ok(()), |_| Err(DiceProblem::Twice(name)))
    }
    let number = match modifier {
        DiceModifier::Reroll(it) => once(&mut term.reroll, it, "a re-roll").and(Ok(it.on.number())),
        DiceModifier::Explode(it) => {
            once(&mut term.explode, it, "an explosion").and(Ok(it.on.number()))
        }
        DiceModifier::Floor(it) => once(&mut term.floor, it, "a floor").and(Ok(it)),
        DiceModifier::Cap(it) => once(&mut term.cap, it, "a cap").and(Ok(it)),
        DiceModifier::Keep(it) => match term.keep {
            Some(first) if first.drop && it.drop && first.highest != it.highest => {
                let [low, high] = if it.highest { [first, it] } else { [it, first] };
                term.keep = None;
                drop_both_ends(term, low.dice, high.dice).and(Ok(0))
            }
            _ => once(&mut term.keep, it, "a keep or a drop").and(Ok(0)),
        },
        DiceModifier::KeepMiddle(kept) => match term.amount {
            Amount::Fixed(dice) if kept > dice.into() => Err(DiceProblem::KeepsTooMany),
            Amount::Fixed(dice) => {
                let spare = dice - kept as u32;
                drop_both_ends(term, spare / 2, spare.div_ceil(2)).and(Ok(0))
            }
            Amount::Rolled(_) => Err(DiceProblem::NoMiddle),
        },
        DiceModifier::Implode(most) => {
            let most = u32::try_from(most).unwrap_or(u32::MAX);
            once(&mut term.implode, most, "an implosion").and(Ok(0))
        }
        DiceModifier::Hit(it) => once(&mut term.hit, it, "a count").and(Ok(it.number())),
        DiceModifier::Double(it, _) => {
            once(&mut term.double, it, "a double hit").and(Ok(it.number()))
        }
        DiceModifier::Fail(it, _) => once(&mut term.fail, it, "a failure").and(Ok(it.number())),
    };
    within_limit(number?)?;
    check(term)
}

fn drop_both_ends(term: &mut Term, lowest: u32, highest: u32) -> Result<(), DiceProblem> {
    match term.amount {
        _ if term.keep.is_some() || term.drop_highest > 0 => {
            Err(DiceProblem::Twice("a keep or a drop"))
        }
        Amount::Rolled(_) => Err(DiceProblem::NoMiddle),
        Amount::Fixed(dice) if lowest.saturating_add(highest) > dice => {
            Err(DiceProblem::KeepsTooMany)
        }
        Amount::Fixed(_) => {
            (term.keep, term.drop_highest) = (Some(Keep::for_advantage(lowest.into())), highest);
            Ok(())
        }
    }
}

fn can_implode(term: &Term, most: u32) -> bool {
    let explodes_apart = term.explode.is_none_or(|explode| {
        matches!(explode.style, ExplosionStyle::Chain | ExplosionStyle::Once)
            && matches!(explode.on, Condition::AtLeast(least) if least > most.into())
    });
    let otherwise = Term {
        explode: None,
        implode: None,
        ..term.clone()
    };
    matches!(term.die, Die::Sides(sides) if (1..sides).contains(&most))
        && explodes_apart
        && otherwise.is_plain()
}

fn check(term: &Term) -> Result<(), DiceProblem> {
    if term.implode.is_some_and(|most| !can_implode(term, most)) {
        return Err(DiceProblem::CannotImplode);
    }
    if term.drop_highest > 0 && term.explode.is_some() {
        return Err(DiceProblem::NoMiddle);
    }
    let standing = term.standing(0..term.die.faces());
    if term
        .reroll
        .is_some_and(|reroll| term.die.matching(reroll.on).is_empty())
    {
        return Err(DiceProblem::CannotFire);
    }
    if standing == 0 {
        return Err(DiceProblem::EndlessReroll);
    }
    if let Some(explode) = term.explode {
        let firing = term.standing(term.die.matching(explode.on));
        if firing == 0 {
            return Err(DiceProblem::CannotFire);
        }
        if explode.style != ExplosionStyle::Once && firing * 2 > standing {
            return Err(DiceProblem::EndlessChain);
        }
    }
    match (&term.amount, term.keep, term.floor.zip(term.cap)) {
        (Amount::Fixed(dice), Some(keep), _) if keep.dice > *dice => Err(DiceProblem::KeepsTooMany),
        (Amount::Fixed(1), Some(keep), _)
            if keep.drop && keep.dice == 1 && term.explode.is_none() =>
        {
            Err(DiceProblem::DropsOnlyDie)
        }
        (_, _, Some((floor, cap))) if floor > cap => Err(DiceProblem::FloorAboveCap),
        _ => Ok(()),
    }
}
