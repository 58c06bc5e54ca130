//! Rolls in braces, or in brackets with commas, and what is kept or counted of them.

use super::modifier::DiceModifier;
use super::placing::{place, within_limit};
use super::{DiceReader, scan};
use crate::error::{Ambiguity, DiceProblem, Error};
use crate::group::RollGroup;
use crate::term::{Amount, Die, Term};
use crate::tree::{Condition, Expr};

impl DiceReader<'_> {
    /// Reads on from the end of the group's `members`.
    pub(super) fn group(&mut self, mut members: Vec<Expr>, in_braces: bool) -> Result<Expr, Error> {
        let mut rules = Term::new(Amount::Fixed(members.len() as u32), Die::Sides(1));
        // The keep of `{4d6}kh3` is for its dice, as there is no other roll to choose from.
        if let [Expr::Dice(term)] = &members[..]
            && term.is_plain()
        {
            rules.amount = term.amount.clone();
        }
        self.cursor.take(scan::sort_flag);
        let start = self.cursor.at();
        self.group_modifiers(&mut rules)?;
        // Avrae's `k>3` keeps by value.
        let selects = self.cursor.last().is_some_and(scan::is_letter);
        if (selects || members.len() == 1 && in_braces) && self.cursor.sees(scan::comparison) {
            return Err(self.cursor.refuse_next(DiceProblem::Unknown));
        }
        if members.len() == 1 {
            let mut only = members.remove(0);
            match &mut only {
                _ if rules.is_plain() => {}
                Expr::Dice(term) if term.is_plain() && rules.hit.is_none() => {
                    term.keep = rules.keep;
                }
                _ => return Err(self.cursor.refuse(DiceProblem::NoSingleTerm, start)),
            }
            return Ok(Expr::Brackets(Box::new(only)));
        }
        if in_braces && rules.hit.is_none() && rules.kept() != Some(1) {
            rules.hit = self.group_count()?;
        }
        Ok(Expr::Group(Box::new(RollGroup {
            members,
            keep: rules.keep,
            hit: rules.hit,
        })))
    }

    fn group_modifiers(&mut self, rules: &mut Term) -> Result<(), Error> {
        loop {
            let before = self.cursor;
            self.cursor.skip_spaces();
            let start = self.cursor.at();
            let found = if self.sees_times() {
                None
            } else {
                self.modifier(rules)?
            };
            let placed = match found {
                None => {
                    self.cursor = before;
                    return Ok(());
                }
                Some(DiceModifier::Keep(_)) if rules.keep.is_some() => {
                    Err(DiceProblem::Twice("a keep or a drop"))
                }
                Some(modifier @ (DiceModifier::Keep(_) | DiceModifier::Hit(_))) => {
                    place(rules, modifier)
                }
                Some(_) => Err(DiceProblem::NotOnGroup),
            };
            placed.map_err(|problem| self.cursor.refuse(problem, start))?;
        }
    }

    /// `{d20,d20}>=10` counts the rolls that reach 10.
    fn group_count(&mut self) -> Result<Option<Condition>, Error> {
        let start = self.cursor.at();
        let Some(((), found)) = self.cursor.take((scan::spaces, scan::comparison)) else {
            return Ok(None);
        };
        let hit = found.condition;
        within_limit(hit.number()).map_err(|problem| self.cursor.refuse(problem, start))?;
        if !found.strict {
            return Ok(Some(hit));
        }
        let readings = [hit.loosened(), hit].map(|hit| format!(" t{}", hit.notation()));
        let problem = DiceProblem::Ambiguous(Ambiguity::StrictCount);
        Err(self.cursor.offer(problem, start, &readings))
    }
}
