//! What the largest legal war costs the bot, and every other server. It builds the war through the
//! real binary and plays every command in it. It needs Linux, for /proc and `prlimit`.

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

use std::cmp::Reverse;
use std::fs::File;
use std::io::{BufReader, Write};
use std::iter::repeat_n;
use std::process::{Command, Stdio};
use std::time::{Duration, Instant};

use catalogue::{CASES, Case, SCENES};
use clap::Parser;
use driver::{answering_time, bot_id, last_entry, peak_memory, reset_peak_memory};
use flate2::Compression;
use flate2::read::GzDecoder;
use flate2::write::GzEncoder;
use game::{Game, LAUNCHER, is_refusal, tercio};
use rand::SeedableRng;
use rand::seq::SliceRandom;
use serde_json::Value;
use tempfile::TempDir;
use tercio::rules::map::{MAX_SIDE, Map};
use tercio::terminal::SentReply;
use tokio::task::JoinSet;
use tokio::time::sleep;

const FACTIONS: usize = 20;
/// Left for the pieces that the catalogue's scenes and cases make.
const SPARE_PIECES: usize = 20;
/// Without these house rules, hunger and disease leave few armies after a year.
const HARDY: &str = "only_changes = true
[campaign.upkeep]
hunger_morale = 0
hunger_health = \"0\"
disease_health = \"1\"";
const MAP_SEED: u64 = 1;
/// A thread's CPU time is brought up to date when it sleeps.
const SETTLE: Duration = Duration::from_millis(3);

#[derive(Parser)]
struct Options {
    /// The armies in each war to measure
    #[arg(default_values_t = [200, 2_000])]
    sizes: Vec<usize>,
    #[arg(long, default_value_t = 52)]
    turns: usize,
    #[arg(long, default_value = env!("CARGO_BIN_EXE_tercio"))]
    binary: String,
    /// Megabytes past which the binary's allocations fail; 0 for no cap
    #[arg(long, default_value_t = 512)]
    cap: u64,
    /// How many of the worst commands to list
    #[arg(long, default_value_t = 8)]
    worst: usize,
    /// Leave out the twenty maps and the catalogue of commands
    #[arg(long)]
    limits_only: bool,
    /// Cargo passes this to every benchmark
    #[arg(long, hide = true)]
    bench: bool,
}

struct Cost {
    what: String,
    answering: Duration,
    wall: Duration,
    megabytes: u64,
}

impl Cost {
    fn print(&self) {
        println!(
            "  {:>5} MB {:>9.1?} answering {:>9.1?} wall  {:.70}",
            self.megabytes, self.answering, self.wall, self.what
        );
    }
}

struct Run {
    game: Game,
    costs: Vec<Cost>,
    /// What was refused or failed, and so was not measured in full.
    remarks: Vec<String>,
}

impl Run {
    /// Plays one line. If the cap ends the bot, that is noted and the bot is started again.
    async fn measure(&mut self, line: &str) -> SentReply {
        let mut table = self.game.table.clone();
        let reply = self.watch(line, table.play(line)).await;
        match reply {
            Ok(reply) if !is_refusal(&reply) || line.starts_with('?') => return reply,
            Ok(reply) => self.remark(line, &reply.text()),
            Err(error) => self.remark(line, &error.to_string()),
        }
        SentReply::default()
    }

    async fn watch<T>(&mut self, what: &str, work: impl Future<Output = T>) -> T {
        sleep(SETTLE).await;
        reset_peak_memory(bot_id(&self.game));
        let (before, start) = (answering_time(&self.game), Instant::now());
        let outcome = work.await;
        let wall = start.elapsed();
        sleep(SETTLE).await;
        if let Some(megabytes) = peak_memory(bot_id(&self.game)) {
            self.costs.push(Cost {
                what: what.to_owned(),
                answering: answering_time(&self.game) - before,
                wall,
                megabytes,
            });
        } else {
            self.remark(what, "THE BOT DIED");
            self.game.crash().await;
        }
        outcome
    }

    fn remark(&mut self, what: &str, why: &str) {
        self.remarks.push(format!("{what:.60}: {why:.90}"));
    }

    async fn must(&mut self, lines: &str) {
        for reply in self.game.table.script(lines).await.unwrap() {
            assert!(!is_refusal(&reply), "{lines}: {}", reply.text());
        }
    }

    /// The catalogue's sample war, moved to a map that has about two hexes for each army.
    /// Returns the number of steps since the first turn began.
    async fn build(&mut self, armies: usize, turns: usize) -> u64 {
        for (channel, scene) in SCENES {
            self.must(&format!("in {channel}\n{scene}")).await;
        }
        let side = ((armies * 9 / 5).isqrt() as u8).clamp(12, MAX_SIDE);
        let map = Map::generate(MAP_SEED, side, side).unwrap();
        self.must("in war\n/campaign victory condition:none").await;
        self.game.table.attach("hardy.toml", HARDY);
        self.must("/campaign rules file:hardy.toml\nclick Apply")
            .await;
        let generate = format!("/map generate seed:{MAP_SEED} width:{side} height:{side}");
        self.measure(&format!("{generate} replace:true")).await;
        for (place, name) in map.places().iter().zip(["Richeroy", "Bergmond"]) {
            self.must(&format!("/map edit hex:{} place:{name}", place.hex))
                .await;
        }
        let mut factions = vec!["The Crown".to_owned(), "The League".to_owned()];
        factions.extend((2..FACTIONS).map(|side| format!("Realm {side}")));
        self.must(&format!(
            "/campaign settings factions:{}",
            factions.join(", ")
        ))
        .await;
        let mut land: Vec<_> = map.hexes().filter(|hex| map.is_land(*hex)).collect();
        land.shuffle(&mut rand_chacha::ChaCha8Rng::seed_from_u64(MAP_SEED));
        let hexes = land.iter().cycle().take(armies - SPARE_PIECES);
        for (number, hex) in hexes.enumerate() {
            let side = number % FACTIONS;
            let faction = &factions[side];
            // Armies without a player march and fight, and the others last the whole war.
            let player = if number % 101 == 100 {
                String::new()
            } else {
                format!("player:@lord{side}")
            };
            self.must(&format!(
                "/army create name:Host {number} faction:{faction} funds:900000 \
                 troops:6 tercios, 2 dragoons {player}
                /campaign deploy army:Host {number} at:{hex}"
            ))
            .await;
        }
        let start = last_entry(&mut self.game).await;
        for _ in 0..turns {
            self.measure("/turn advance").await;
        }
        // The cases need these two armies, which are refused where they have survived.
        let fallen = "/army create name:Royal Army faction:The Crown player:@ann
            /army create name:Old Tercios faction:The Crown";
        self.game.play(fallen).await;
        last_entry(&mut self.game).await - start
    }

    /// Every case is played in the large war, apart from those that make a war of their own.
    async fn play_catalogue(&mut self) {
        self.wait_for_posts().await;
        let completions = driver::completions();
        // The campaign's own battles are not in this channel, so a command finds the one of its case.
        self.must("in arena\n/campaign channel war:Sample").await;
        for (channel, scene) in SCENES {
            let is_staged = !["empty", "war"].contains(&channel);
            let here = if is_staged { "arena" } else { channel };
            self.must(&format!("in {here}")).await;
            let start = last_entry(&mut self.game).await;
            if here != channel {
                self.must(&in_large_war(scene)).await;
            }
            let staged = last_entry(&mut self.game).await - start;
            let cases = CASES.iter().chain(&completions);
            for case in cases.filter(|case| case.channel == channel) {
                self.play_case(case).await;
            }
            driver::undo(&mut self.game, staged).await;
        }
        self.must("in war").await;
    }

    async fn play_case(&mut self, case: &Case) {
        let mark = last_entry(&mut self.game).await;
        self.game
            .table
            .script(&in_large_war(case.before))
            .await
            .unwrap();
        self.measure(&in_large_war(case.line)).await;
        driver::rewind(&mut self.game, case, mark).await;
    }

    /// The longest waits in another server: for a Ready, and for one that resolves the turn.
    async fn ready_among_maps(&mut self) -> [Duration; 2] {
        let mut other = self.game.table.clone();
        let scene = "as host manage guild=2\n/campaign start name:Small sample:true
            as eve guild=2\n/campaign join army:Royal Army
            as max guild=2\n/campaign join army:Blue Brigade";
        other.script(scene).await.unwrap();
        let mut maps = JoinSet::new();
        for side in 0..FACTIONS {
            let mut table = self.game.table.clone();
            maps.spawn(async move { table.script(&format!("as lord{side}\n/map show")).await });
        }
        let readies = async {
            let mut longest = [Duration::ZERO; 2];
            // Few enough that the small war cannot end.
            for _ in 0..5 {
                for (player, longest) in ["eve", "max"].into_iter().zip(&mut longest) {
                    sleep(Duration::from_millis(20)).await;
                    let start = Instant::now();
                    let ready = other.script(&format!("as {player}\n/turn ready")).await;
                    *longest = start.elapsed().max(*longest);
                    assert!(!is_refusal(&ready.unwrap()[0]));
                }
            }
            for map in maps.join_all().await {
                assert!(map.is_ok_and(|replies| !is_refusal(&replies[0])));
            }
            longest
        };
        let longest = self.watch("20 maps at once", readies).await;
        // The answering thread's time was that of thirty commands.
        self.costs.last_mut().unwrap().answering /= 30;
        longest
    }

    /// Otherwise the posts that earlier turns left waiting count towards the next measure.
    async fn wait_for_posts(&self) {
        loop {
            let before = answering_time(&self.game);
            sleep(Duration::from_secs(1)).await;
            if answering_time(&self.game) - before < Duration::from_millis(1) {
                return;
            }
        }
    }

    /// `tercio backup` has the running bot write the dump, as the bot does each day.
    async fn dump_and_restore(&mut self) {
        self.wait_for_posts().await;
        let folder = TempDir::new().unwrap();
        let dump = folder.path().join("dump.gz");
        let mut backup = tercio(self.game.data.path());
        let backup = run_to_end(backup.arg("backup").arg(&dump));
        if self.watch("the daily dump", backup).await.is_none() {
            return self.remark("the daily dump", "FAILED");
        }
        let (mut restore, start) = (tercio(&folder.path().join("data")), Instant::now());
        match run_to_end(restore.arg("restore").arg(&dump)).await {
            Some(megabytes) => self.costs.push(Cost {
                what: "a restore".to_owned(),
                answering: Duration::ZERO,
                wall: start.elapsed(),
                megabytes,
            }),
            None => self.remark("a restore", "FAILED"),
        }
    }

    /// Fills the cache with copies of the war in other servers, and then imports a file that is at
    /// the limits for its records and its log.
    async fn import_largest(&mut self, export: &[u8]) {
        let mut war: Value = if export.starts_with(b"{") {
            serde_json::from_slice(export).unwrap()
        } else {
            serde_json::from_reader(BufReader::new(GzDecoder::new(export))).unwrap()
        };
        let Value::Array(log) = war["log"].take() else {
            panic!("an export has a log");
        };
        for (guilds, records, entries) in [(&[3, 4][..], 19, 0), (&[5], 32, 95), (&[5], 32, 94)] {
            let (war, log) = (war.clone(), log.clone());
            // This thread must go on answering the bot's heartbeats.
            let pad = move || padded(war, (records << 20) - 10_000, &log, entries << 20);
            let file = tokio::task::spawn_blocking(pad).await.unwrap();
            self.game.table.attach("large.json.gz", file);
            for guild in guilds {
                self.must(&format!("as gm manage guild={guild}")).await;
                self.measure("/campaign import file:large.json.gz").await;
                self.costs.last_mut().unwrap().what =
                    format!("an import of {records} MB of records and {entries} MB of log");
            }
        }
        self.measure("click Undo the import").await;
        self.must("as gm manage guild=1\nin war").await;
    }

    /// Lord 0 has armies in every war, and is named throughout their logs.
    async fn forget_a_player(&mut self) {
        self.must("as lord0\n/privacy\nclick Remove all my data")
            .await;
        let mut table = self.game.table.clone();
        match self
            .watch("/privacy, over the whole store", table.play("click Remove"))
            .await
        {
            Ok(reply) if !is_refusal(&reply) => {}
            _ => self.remark("/privacy", "FAILED"),
        }
        self.must("as gm manage").await;
    }

    /// A file that wastes this much takes months of play, so a hole at its end stands in for that.
    async fn compact(&mut self) {
        let folders = self.game.data.path().read_dir().unwrap().flatten();
        let mut files = folders.map(|folder| folder.path().join("db"));
        let db = files.find(|db| db.exists()).unwrap();
        let file = File::options().write(true).open(&db).unwrap();
        let (bot, length) = (bot_id(&self.game), file.metadata().unwrap().len());
        let compacted = async {
            while db.exists() && peak_memory(bot).is_some() {
                file.set_len(8 * length + (64 << 20)).unwrap();
                sleep(Duration::from_millis(100)).await;
            }
        };
        self.watch("a compaction", compacted).await;
    }

    fn list_worst<K: Ord>(&mut self, count: usize, by: fn(&Cost) -> K) {
        self.costs.sort_by_key(|cost| Reverse(by(cost)));
        let mut listed = std::collections::HashSet::new();
        let worst = self.costs.iter().filter(|cost| listed.insert(&cost.what));
        for cost in worst.take(count) {
            cost.print();
        }
    }
}

/// A gzipped export of `war`, with its diaries and its log repeated to fill so many bytes.
fn padded(mut war: Value, record_bytes: usize, log: &[Value], log_bytes: usize) -> Vec<u8> {
    let mut bytes = war["records"].to_string().len();
    let records = war["records"].as_object_mut().unwrap();
    let diaries = records.iter().filter(|(key, _)| key.starts_with("diary/"));
    let dispatches = diaries.flat_map(|(_, diary)| diary.as_array().unwrap());
    let dispatches: Vec<_> = dispatches.take(100).cloned().collect();
    let diary: Value = dispatches.into_iter().cycle().take(1000).collect();
    let size = diary.to_string().len() + 20;
    // The keys differ from file to file, so that one imported over another changes every diary.
    while bytes + size < record_bytes {
        bytes += size;
        records.insert(
            format!("diary/{}", bytes + (log_bytes >> 20)),
            diary.clone(),
        );
    }
    war.as_object_mut().unwrap().remove("log");
    let head = war.to_string();
    let mut file = GzEncoder::new(Vec::new(), Compression::default());
    write!(file, "{},\"log\":[", &head[..head.len() - 1]).unwrap();
    let mut written = 0;
    // Runs of one entry keep the file small enough to attach.
    let entries = log
        .iter()
        .cycle()
        .flat_map(|entry| repeat_n(entry.clone(), 20));
    for (number, mut entry) in (1..=200_000).zip(entries) {
        entry["number"] = number.into();
        let json = format!("{}{entry}", if number == 1 { "" } else { "," });
        written += json.len();
        if written > log_bytes {
            break;
        }
        file.write_all(json.as_bytes()).unwrap();
    }
    file.write_all(b"]}").unwrap();
    file.finish().unwrap()
}

/// The catalogue's lines, with the large war's factions and places for those of their own scenes.
fn in_large_war(lines: &str) -> String {
    let changes = [
        ("/campaign start name:Flanders", ""),
        ("create name:Swedes", "create faction:Spain name:Swedes"),
        ("create name:Danes", "create faction:Spain name:Danes"),
        (
            "create name:Imperials",
            "create faction:States name:Imperials",
        ),
        ("create name:Bandits", "create faction:States name:Bandits"),
        ("Spain", "The Crown"),
        ("States", "The League"),
        ("Breda", "Bergmond"),
        ("Antwerp", "Richeroy"),
        ("kind:major", "garrison:true"),
    ];
    let change = |lines: String, (old, new)| lines.replace(old, new);
    changes.into_iter().fold(lines.to_owned(), change)
}

/// The process's peak memory, if it succeeds.
async fn run_to_end(command: &mut Command) -> Option<u64> {
    let (mut child, mut peak) = (command.stdout(Stdio::null()).spawn().unwrap(), 0);
    loop {
        peak = peak_memory(child.id()).unwrap_or(peak);
        if let Some(status) = child.try_wait().unwrap() {
            return status.success().then_some(peak);
        }
        sleep(SETTLE).await;
    }
}

async fn report(armies: usize, options: &Options) {
    let began = Instant::now();
    let mut run = Run {
        game: Game::start_in(TempDir::new().unwrap(), &[("TERCIO_BACKUP_DAYS", "0")]).await,
        costs: Vec::new(),
        remarks: Vec::new(),
    };
    let progress = |done: &str| eprintln!("{:>6.0?} {done}", began.elapsed());
    let steps = run.build(armies, options.turns).await;
    let list = run.measure("/army list").await;
    let entries = last_entry(&mut run.game).await;
    let left = list.embeds().next().map_or("", |card| &card.title);
    progress("built the war");
    run.game.crash().await;
    run.measure("/army show army:Royal Army").await;
    run.costs.last_mut().unwrap().what = "a cold load".to_owned();
    let mut readies = None;
    if !options.limits_only {
        readies = Some(run.ready_among_maps().await);
    }
    let export = run.measure("/campaign export").await;
    let export = &export.files().next().expect("the war is exported").bytes;
    run.game.table.attach("war.json", export.clone());
    if !options.limits_only {
        run.play_catalogue().await;
    }
    progress("played every command");
    run.dump_and_restore().await;
    progress("dumped and restored");
    run.measure(&format!("/undo steps:{steps}")).await;
    run.measure("click Undo").await;
    progress("undid every turn");
    let played = std::mem::take(&mut run.costs);
    run.import_largest(export).await;
    run.forget_a_player().await;
    run.compact().await;
    progress("imported, forgot a player and compacted");
    let at_the_limits = std::mem::replace(&mut run.costs, played);

    println!(
        "\nA war of {armies} armies and {FACTIONS} factions, with {left} and {entries} log entries \
         after {} turns",
        options.turns
    );
    println!("Peak memory, under a cap of {} MB:", options.cap);
    run.list_worst(options.worst, |cost| cost.megabytes);
    println!("Time on the answering thread:");
    run.list_worst(options.worst, |cost| cost.answering);
    println!("Time until the answer:");
    run.list_worst(options.worst, |cost| cost.wall);
    if let Some([ready, resolving]) = readies {
        println!(
            "/turn ready in another server, while {FACTIONS} maps are asked for: {ready:.1?}, and \
             {resolving:.1?} where it resolves the turn"
        );
    }
    println!("Beside a full cache:");
    for cost in at_the_limits {
        cost.print();
    }
    println!("Refused or failed:\n  {}\n", run.remarks.join("\n  "));
}

#[tokio::main(flavor = "current_thread")]
async fn main() {
    let options = Options::parse();
    let mut launcher = vec![options.binary.clone()];
    if options.cap > 0 {
        let cap = format!("--data={}", options.cap << 20);
        launcher.splice(..0, ["prlimit".to_owned(), cap]);
    }
    LAUNCHER.set(launcher).unwrap();
    catalogue::check_complete();
    for &armies in &options.sizes {
        report(armies, &options).await;
    }
}
