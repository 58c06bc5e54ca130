//! Three scripted players against the opponent, in the sample war.
//!
//! `TERCIO_TRIAL_RULES` names a file of house rules to try, and `TERCIO_TRIAL_WARS` how many wars to play.

use std::ops::Range;

use itertools::Itertools;
use jiff::Timestamp;

use super::step;
use crate::{Actor, ReadyWar, ScenarioFile, Settings, Step, War};
use tercio_dice::Generator;
use tercio_ids::{FactionId, PieceId, UserId};
use tercio_rules::book::Stat;
use tercio_rules::campaign::{Board, Opponent, TurnOrder, Verb};
use tercio_rules::map::Hex;
use tercio_store::table::Tables;

#[derive(Debug, Clone, Copy, PartialEq)]
enum Script {
    /// Each army makes for the nearest place that no comrade has chosen, and storms it once its
    /// Shock outweighs the walls.
    Rush,
    /// The same, but it batters the walls down before it storms.
    PatientRush,
    /// The same, but it storms at once, and again after every defeat.
    RecklessRush,
    /// The same, but it never storms, and starves each garrison out.
    Blockade,
    /// A rush that buys light infantry, at the start and in every settlement that it can pay them in.
    RecruitingRush,
    /// The three armies march in company.
    Stack,
    /// The three armies merge into one.
    Merged,
    /// Each army sends off two detachments, and all rush.
    Detachments,
    /// Each army mans the walls where it starts.
    SitStill,
}

const SCRIPTS: [Script; 9] = [
    Script::Rush,
    Script::PatientRush,
    Script::RecklessRush,
    Script::Blockade,
    Script::RecruitingRush,
    Script::Stack,
    Script::Merged,
    Script::Detachments,
    Script::SitStill,
];

struct Game {
    war: War,
    dice: Generator,
    faction: FactionId,
}

/// Has a new war play by the house rules that are on trial, if there are any.
pub(super) fn adopt_trial_rules(step: &mut Step) {
    if let Ok(path) = std::env::var("TERCIO_TRIAL_RULES") {
        let (request, _) = step
            .propose_rules(&std::fs::read_to_string(path).unwrap())
            .unwrap();
        step.adopt_rules(request).unwrap();
    }
}

impl Game {
    /// The players take each faction in turn.
    fn new(seed: u64, opponent: Opponent) -> Self {
        let (mut war, mut dice) = (War::default(), Generator::seeded(seed));
        let mut step = step(&mut war, &mut dice);
        step.start_campaign("Sample".into(), true, &Settings::default());
        adopt_trial_rules(&mut step);
        step.stage_scenario(&ScenarioFile::read(ReadyWar::Sample.text()).unwrap())
            .unwrap();
        war.settings.edit().battles_by_plan = true;
        war.campaign.course.edit().opponent = opponent;
        let faction = *war.campaign.factions.keys().nth(seed as usize % 2).unwrap();
        let mut game = Self { war, dice, faction };
        for id in game.armies() {
            game.war.armies[id].player = Some(UserId(id.0.into()));
        }
        game
    }

    fn step(&mut self) -> Step<'_> {
        step(&mut self.war, &mut self.dice)
    }

    fn armies(&self) -> Vec<PieceId> {
        let posts = self.war.board().posts();
        posts
            .filter(|(_, post)| post.faction == self.faction)
            .map(|(id, _)| id)
            .collect()
    }

    /// As far as the army's gold, its stipend and the levy go.
    fn recruit(&mut self, id: PieceId, troops: &str) {
        let player = Actor {
            user: self.war.armies[id].player,
            ..Actor::timer()
        };
        let can_pay = |war: &War| war.armies[id].cost(war.rules()) < war.armies[id].stipend;
        while can_pay(&self.war)
            && Step::new(
                &mut self.war,
                &player,
                &mut self.dice,
                Timestamp::UNIX_EPOCH,
            )
            .recruit(id, troops)
            .is_ok()
        {}
    }

    fn give_orders(&mut self, script: Script) {
        // An army that an event has raised is left to its captain.
        let mut armies = self.armies();
        armies.retain(|id| self.war.armies[*id].player.is_some());
        let mut chosen = Vec::new();
        for id in armies.iter().copied() {
            if script == Script::RecruitingRush {
                self.recruit(id, "light infantry");
            } else if self.war.campaign.turn() == 1 {
                self.recruit(id, "heavy infantry");
                self.recruit(id, "light infantry");
            }
            let board = self.war.board();
            let (army, first) = (board.army(id), armies[0]);
            let is_hungry =
                army.weeks_of_supply(board.rules) == Some(0) && !board.is_quartered(board.post(id));
            let detachment = |words: &str| TurnOrder {
                words: words.into(),
                ..TurnOrder::here(Verb::Split)
            };
            let wishes = match script {
                Script::SitStill => vec![TurnOrder::here(Verb::Fortify)],
                _ if is_hungry => vec![TurnOrder::here(Verb::Forage)],
                Script::Detachments if board.turn() <= 2 && army.origin.is_none() => {
                    vec![
                        detachment("2 heavy infantry"),
                        detachment("3 light infantry"),
                        detachment("2 light infantry"),
                    ]
                }
                Script::Merged if armies.len() > 1 => {
                    vec![TurnOrder::on(
                        Verb::Merge,
                        if id == first { armies[1] } else { first },
                    )]
                }
                Script::Stack => {
                    let next = armies
                        .iter()
                        .copied()
                        .cycle()
                        .skip_while(|other| *other != id)
                        .nth(1);
                    let goal = nearest_prize(board, first, &[]);
                    let with = next.filter(|next| *next != id);
                    let orders = goal
                        .map(|hex| attack(board, id, hex, script))
                        .unwrap_or_default();
                    orders
                        .into_iter()
                        .map(|order| TurnOrder { with, ..order })
                        .collect()
                }
                _ => {
                    let goal = nearest_prize(board, id, &chosen).or(nearest_prize(board, id, &[]));
                    chosen.extend(goal);
                    goal.map(|hex| attack(board, id, hex, script))
                        .unwrap_or_default()
                }
            };
            let order = wishes
                .into_iter()
                .find(|order| board.check(id, order).is_ok());
            self.step().give_order(id, order).unwrap();
        }
    }

    /// Returns whether the players won.
    fn play(mut self, script: Script) -> bool {
        while !self.war.campaign.is_over() {
            self.give_orders(script);
            self.step().advance_turn().unwrap();
            self.war.take_changes();
        }
        self.war
            .campaign
            .course
            .conclusion
            .as_ref()
            .unwrap()
            .winners
            == [self.faction]
    }
}

fn nearest_prize(board: Board, id: PieceId, except: &[Hex]) -> Option<Hex> {
    let post = board.post(id);
    let prizes = board
        .places()
        .filter(|(hex, place)| board.is_prize(post.faction, place) && !except.contains(hex));
    prizes
        .map(|(hex, _)| hex)
        .min_by_key(|hex| hex.distance(post.at))
}

/// The orders that would take a place, the best first.
fn attack(board: Board, id: PieceId, hex: Hex, script: Script) -> Vec<TurnOrder> {
    let walls = board.campaign.places[hex].walls;
    let waits = match script {
        Script::PatientRush => walls > 0,
        Script::RecklessRush => false,
        Script::Blockade => true,
        _ => walls + 5 > board.army(id).stat(board.rules, Stat::Shock),
    };
    let storms = board.post(id).at == hex && !waits;
    let verbs = [Verb::Assault, Verb::Besiege, Verb::March]
        .into_iter()
        .skip(usize::from(!storms));
    verbs.map(|verb| TurnOrder::at(verb, hex)).collect_vec()
}

/// In percent.
fn players_win(script: Script, opponent: Opponent, seeds: Range<u64>) -> u64 {
    let wars = seeds.end - seeds.start;
    let won = seeds
        .filter(|seed| Game::new(*seed, opponent).play(script))
        .count() as u64;
    println!("{script:?} against {opponent}: won {won} of {wars}");
    100 * won / wars
}

fn all_seeds() -> Range<u64> {
    0..std::env::var("TERCIO_TRIAL_WARS").map_or(200, |wars| wars.parse().unwrap())
}

#[test]
fn a_rush_does_worse_against_hard_than_against_gentle() {
    let rate = |opponent| players_win(Script::Rush, opponent, 0..5);
    assert!(rate(Opponent::Hard) < rate(Opponent::Gentle));
}

/// The other scripts are only printed. A reckless rush breaks its armies on walls, whoever holds them.
#[test]
#[ignore = "plays 1,800 wars"]
fn a_rush_beats_gentle_in_over_seven_wars_of_ten() {
    let [rush, patient, ..] =
        SCRIPTS.map(|script| players_win(script, Opponent::Gentle, all_seeds()));
    assert!(rush > 70 && patient > 70);
}

#[test]
#[ignore = "plays 1,800 wars"]
fn no_simple_script_beats_hard_in_four_wars_of_ten() {
    let rates = SCRIPTS.map(|script| players_win(script, Opponent::Hard, all_seeds()));
    assert!(rates.iter().all(|rate| *rate < 40));
}
