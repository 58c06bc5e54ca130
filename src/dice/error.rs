//! Why notation was refused, where, and what may have been meant.

use std::ops::Range;

use super::limits;

#[derive(Debug, Clone, PartialEq, thiserror::Error)]
#[error("{}", .0.problem)]
pub struct Error(Box<Details>);

#[derive(Debug, Clone, PartialEq)]
struct Details {
    problem: DiceProblem,
    place: Range<usize>,
    readings: Vec<String>,
    /// Whether the one reading is sure enough to roll without asking.
    restated: bool,
}

impl Error {
    #[cold]
    pub(super) fn new(problem: DiceProblem, place: Range<usize>) -> Self {
        Self(Box::new(Details {
            problem,
            place,
            readings: Vec::new(),
            restated: false,
        }))
    }

    pub(super) fn offering(mut self, readings: impl IntoIterator<Item = String>) -> Self {
        self.0.readings = readings.into_iter().collect();
        self
    }

    pub(super) fn restated(place: Range<usize>, readings: Vec<String>) -> Self {
        let mut error = Self::new(DiceProblem::InWords, place).offering(readings);
        error.0.restated = true;
        error
    }

    /// The input to read in place of the one that was refused.
    pub(super) fn restatement(&self) -> Option<&str> {
        let reading = self.0.readings.first().filter(|_| self.0.restated);
        reading.map(String::as_str)
    }

    pub fn problem(&self) -> DiceProblem {
        self.0.problem
    }

    /// The characters (not bytes) at fault. Empty where something is missing.
    pub fn place(&self) -> Range<usize> {
        self.0.place.clone()
    }

    /// The whole input, rewritten in each way that it may have been meant.
    pub fn readings(&self) -> &[String] {
        &self.0.readings
    }
}

/// No message quotes the input, so each is safe to show as it stands.
#[derive(Debug, Clone, Copy, PartialEq, Eq, thiserror::Error)]
pub enum DiceProblem {
    #[error("There are no dice to roll. Try `d20+5`, `4d6kh3` or `16d6 4+`.")]
    NoDice,
    #[error("Expected {0} here.")]
    Expected(&'static str),
    #[error("An operator is missing here. Join dice with `+`, or separate rolls with `;`.")]
    MissingOperator,
    #[error("This is not dice notation. If it is a label, put `#` before it.")]
    Leftover,
    #[error("This is not notation that Tercio knows. Spell it out, as in `4d6kh3` or `5d10 t8`.")]
    Unknown,
    #[error("This changes the roll, so it needs notation beside its dice, as in `4d6r1kh3`.")]
    InWords,
    #[error("A target has no dice. For an opposed roll, separate the two with `;`.")]
    SumAsTarget,
    #[error("Where low dice hit, that number takes in every face. Give a sign, as in `f=1`.")]
    EveryFace,
    #[error("That drops the only die.")]
    DropsOnlyDie,
    #[error("Arithmetic goes before this, not after it.")]
    LateArithmetic,
    #[error("Put the count in brackets to do arithmetic on it, as in `(10d6 4+)+1`.")]
    CountNeedsBrackets,
    #[error("After arithmetic, a modifier needs exactly one dice term. Put it beside its dice.")]
    NoSingleTerm,
    #[error("A group of rolls takes a keep, a drop or a count. Put this beside its dice.")]
    NotOnGroup,
    #[error("That game has no roll with these numbers.")]
    NotInGame,
    #[error("This is a whole roll, and cannot be a part of a sum.")]
    WholeRoll,
    #[error("A game's own roll takes no advantage. Spell out its dice, as in `2d8kh1`.")]
    AdvantageInGame,
    #[error("Only numbered dice implode, on some of their low faces, and with no rule but `!`.")]
    CannotImplode,
    #[error("The middle is kept of a set number of dice, none of which adds another.")]
    NoMiddle,
    #[error("These dice already have {0}, and can have only one.")]
    Twice(&'static str),
    #[error("`f`, `ds` and `tt` need a count of hits, as in `5d10 t8 f1`.")]
    NeedsCount,
    #[error("A die needs at least 1 side.")]
    NoSides,
    #[error("Repeat a roll at least once.")]
    NoRepeats,
    #[error("No face of this die can set that off.")]
    CannotFire,
    #[error("That re-rolls every face, so it would never end.")]
    EndlessReroll,
    #[error("Dice may chain on at most half their faces. `!o` explodes just once.")]
    EndlessChain,
    #[error("The floor is above the cap.")]
    FloorAboveCap,
    #[error("That keeps or drops more dice than are rolled.")]
    KeepsTooMany,
    #[error("The number of dice could be negative. Wrap it in `max(0, …)`.")]
    NegativeDice,
    #[error("That could divide by 0.")]
    DividesByZero,
    #[error("A formula is a plain sum, such as `2d10+5`: no repeat, test, label or Fudge die.")]
    NotPlain,
    #[error("Too long: the limit is {} characters.", limits::CHARACTERS)]
    TooLong,
    #[error("Too many dice: the limit is 1,000 dice in all.")]
    TooManyDice,
    #[error("Too many sides: the limit is 1,000,000 sides.")]
    TooManySides,
    #[error("Too many repeats: the limit is {} repeats.", limits::REPEATS)]
    TooManyRepeats,
    #[error("Too deep: the limit is {} nested brackets.", limits::BRACKETS)]
    TooDeep,
    #[error("Too large: the limit for any value is 10^15.")]
    TooLarge,
    #[error("Too fine a fraction: the limit is one part in 10^15.")]
    TooFine,
    #[error("That can be read in more than one way: {0}")]
    Ambiguous(Ambiguity),
}

/// Notation that dice bots disagree on.
#[derive(Debug, Clone, Copy, PartialEq, Eq, thiserror::Error)]
pub enum Ambiguity {
    #[error("do dice explode on that face alone or on higher ones too, and do they chain?")]
    ExplodeFace,
    #[error("does `x` multiply or explode?")]
    TimesOrExplode,
    #[error("does `x` multiply or repeat?")]
    TimesOrRepeat,
    #[error("does the number itself count as a hit?")]
    StrictCount,
    #[error("is the target for each die or for the total?")]
    CountOrTotal,
    #[error("does the arithmetic apply to each die, to the hits or to the total?")]
    CountAfterArithmetic,
    #[error("is that where dice explode, or the target?")]
    TriggerOrTarget,
    #[error("which dice are kept once some have exploded?")]
    KeepThenExplode,
    #[error("does the doubled sign apply once or to each die?")]
    DoubledSign,
    #[error("a leading sign means advantage or disadvantage only on a d20.")]
    LeadingSign,
    #[error("does the first number repeat the roll, or is it part of the sum?")]
    RepeatOrSum,
    #[error("is the second d20 the one that advantage or disadvantage adds?")]
    SecondDie,
    #[error("does this change the roll, or is it only a label?")]
    RuleOrLabel,
    #[error("do this macro's words change the roll? Save it again as the one that you mean.")]
    SavedWords,
    #[error("is that the least for each die or for the total?")]
    DieOrTotal,
    #[error("games differ on what this stands for.")]
    Game,
    #[error("is that a roll, or only a number?")]
    DieOrNumber,
    #[error("does that count the dice, or only mark them?")]
    CountOrMark,
    #[error("does the arithmetic change the target or the roll?")]
    TargetOrRoll,
}
