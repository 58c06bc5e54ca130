//! Every registered command, autocomplete and control through the real binary, in a usual war and in
//! one ten times its size. The worst come first.
//! It reads the bot's CPU time from /proc, so it needs Linux.

#[allow(dead_code)]
#[path = "../tests/play/catalogue.rs"]
mod catalogue;
#[allow(dead_code)]
mod driver;
#[allow(dead_code)]
#[path = "../tests/play/game.rs"]
mod game;
#[allow(dead_code)]
#[path = "../tests/play/schema.rs"]
mod schema;

use std::collections::{HashSet, VecDeque};
use std::time::{Duration, Instant};

use catalogue::{CASES, Case, SCENES, Who, controls};
use driver::{completions, cpu_time, last_entry, rewind};
use game::{Game, is_refusal};
use tercio::terminal::SentReply;

/// Armies and log entries in each war.
const SIZES: [(u32, u32); 2] = [(20, 5_000), (200, 50_000)];
const RUNS: usize = 5;
/// What these controls do cannot be undone for the next run. `largest` times the first three.
const LEFT_OUT: [&str; 4] = ["Undo", "Privacy", "Import", "Delete"];
/// A slow command gets fewer runs.
const PATIENCE: Duration = Duration::from_secs(1);

#[derive(Clone, Copy, Default)]
struct Cost {
    cpu: Duration,
    wall: Duration,
}

async fn grown(armies: u32, entries: u32) -> Game {
    let mut game = Game::start().await;
    for (channel, scene) in SCENES {
        game.play(&format!("in {channel}\n{scene}")).await;
    }
    for channel in ["general", "war"] {
        for number in 0..armies {
            let faction = ["The Crown", "The League"][number as usize % 2];
            game.play(&format!(
                "in {channel}\n/army create name:Host {number} faction:{faction}"
            ))
            .await;
        }
        for number in armies..entries {
            game.play(&format!(
                "/army edit army:Host {} treasury:{}",
                number % armies,
                1_000 + number
            ))
            .await;
        }
    }
    catalogue::attach_export(&mut game).await;
    game
}

/// Plays a case up to its last line or tap, which is returned. What was rolled may not offer that.
async fn lead_up(game: &mut Game, case: &Case, taps: &[String]) -> Option<String> {
    game.table.script(case.before).await.unwrap();
    // A GM's tap would not say for which army it is.
    if case.who == Who::Player && !taps.is_empty() {
        game.table.play("as ann").await.unwrap();
    }
    let mut line = case.line.to_owned();
    for tap in taps {
        let reply = game.table.play(&line).await.ok()?;
        (_, line) = controls(&reply).into_iter().find(|(kind, _)| kind == tap)?;
    }
    Some(line)
}

/// The cost of a case or, with `taps`, of the last of the controls that follow it; and the reply.
async fn measure(game: &mut Game, case: &Case, taps: &[String]) -> Option<(Cost, SentReply)> {
    let (mut costs, mut reply, began) = (Vec::new(), SentReply::default(), Instant::now());
    game.table
        .play(&format!("in {}", case.channel))
        .await
        .unwrap();
    while costs.len() < RUNS && (costs.len() < 2 || began.elapsed() < PATIENCE) {
        let mark = last_entry(game).await;
        let Some(line) = lead_up(game, case, taps).await else {
            game.table.play("as gm").await.unwrap();
            rewind(game, case, mark).await;
            return None;
        };
        // A thread's CPU time is brought up to date when it sleeps.
        tokio::time::sleep(Duration::from_millis(2)).await;
        let (cpu, start) = (cpu_time(game), Instant::now());
        let played = game.table.play(&line).await;
        let wall = start.elapsed();
        tokio::time::sleep(Duration::from_millis(2)).await;
        costs.push(Cost {
            cpu: cpu_time(game).saturating_sub(cpu),
            wall,
        });
        game.table.play("as gm").await.unwrap();
        rewind(game, case, mark).await;
        reply = played.ok()?;
        if is_refusal(&reply) {
            assert!(!taps.is_empty(), "{}: {}", case.line, reply.text());
            return None;
        }
    }
    let median = |of: fn(&Cost) -> Duration| {
        *costs
            .iter()
            .map(of)
            .collect::<Vec<_>>()
            .select_nth_unstable(costs.len() / 2)
            .1
    };
    let cost = Cost {
        cpu: median(|cost| cost.cpu),
        wall: median(|cost| cost.wall),
    };
    Some((cost, reply))
}

#[tokio::main(flavor = "current_thread")]
async fn main() {
    catalogue::check_complete();
    let mut games = Vec::new();
    for (armies, entries) in SIZES {
        games.push(grown(armies, entries).await);
    }
    let (completions, mut timed, mut rows) = (completions(), HashSet::new(), Vec::new());
    let cases = CASES.iter().chain(&completions);
    let mut paths: VecDeque<_> = cases.map(|case| (case, Vec::new())).collect();
    while let Some((case, taps)) = paths.pop_front() {
        if taps.last().is_some_and(|tap| timed.contains(tap)) {
            continue;
        }
        let usual = measure(&mut games[0], case, &taps).await;
        let large = measure(&mut games[1], case, &taps).await;
        let Some(((usual, reply), (large, _))) = usual.zip(large) else {
            continue;
        };
        timed.extend(taps.last().cloned());
        for (kind, _) in controls(&reply) {
            if !LEFT_OUT.iter().any(|word| kind.contains(word)) {
                paths.push_back((case, [taps.clone(), vec![kind]].concat()));
            }
        }
        let what = taps.last().map_or(case.line.to_owned(), |tap| {
            format!("{tap}, after {}", case.line)
        });
        rows.push((what, usual, large));
    }
    rows.sort_by_key(|(.., large)| std::cmp::Reverse(large.cpu));
    println!(
        "{:>10} {:>10} {:>6} {:>10}  median CPU in the usual and the large war, their ratio, and \
         the large war's wall time",
        "usual", "large", "ratio", "wall"
    );
    for (line, usual, large) in rows {
        let ratio = large.cpu.as_secs_f64() / usual.cpu.as_secs_f64();
        println!(
            "{:>10.2?} {:>10.2?} {ratio:>6.2} {:>10.2?}  {line:.70}",
            usual.cpu, large.cpu, large.wall
        );
    }
}
