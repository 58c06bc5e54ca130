//! The real binary, connected to the local table's loopback Discord.

use std::ffi::OsStr;
use std::io::Write;
use std::process::{Child, Command, Stdio};
use std::sync::OnceLock;

use tempfile::TempDir;
use tercio::terminal::{LocalTable, Loopback, Message, OpenedThread, SentReply, user_id};

/// The options of an army whose commander adds nothing.
pub const PLAIN: &str = "funds:20000 int:0 wis:0 cha:0 renown:3 speciality:none";
/// The troops of the published check.
pub const CHECK_TROOPS: &str = "2 light infantry, 3 heavy infantry, light cavalry, heavy cavalry";

pub struct Game {
    pub discord: Loopback,
    pub table: LocalTable,
    pub bot: Option<Process>,
    settings: Vec<(String, String)>,
    pub data: TempDir,
}

/// A benchmark's own way to run the binary: a program and its first arguments.
pub static LAUNCHER: OnceLock<Vec<String>> = OnceLock::new();

/// The binary, with none of the settings of whoever runs the tests.
pub fn tercio(data: &std::path::Path) -> Command {
    let launcher = LAUNCHER.get_or_init(|| vec![env!("CARGO_BIN_EXE_tercio").into()]);
    let mut command = Command::new(&launcher[0]);
    command
        .args(&launcher[1..])
        .env_clear()
        .env("TERCIO_DATA", data)
        .env("TERCIO_SEED", "1");
    command
}

/// `tercio run`, which is killed when this is dropped.
pub struct Process(pub Child);

impl Process {
    pub fn launch(
        discord: &Loopback,
        data: &std::path::Path,
        settings: &[(impl AsRef<OsStr>, impl AsRef<OsStr>)],
    ) -> Self {
        let mut command = tercio(data);
        command
            .arg("run")
            .env("DISCORD_TOKEN", discord.token())
            .env("DISCORD_API_URL", discord.origin())
            .env("RUST_LOG", "tercio=warn")
            .envs(settings.iter().map(|(name, value)| (name, value)));
        Self(command.stdout(Stdio::null()).spawn().unwrap())
    }
}

impl Drop for Process {
    fn drop(&mut self) {
        let _ = self.0.kill().and_then(|()| self.0.wait());
    }
}

/// Says what a run has left out. The test harness would swallow `eprintln!`.
pub fn skipped(what: &str) {
    let _ = writeln!(std::io::stderr(), "skipped {what}");
}

impl Game {
    /// It begins as `gm`, who has Manage Server, in `general` of server 1.
    pub async fn start() -> Self {
        Self::start_in(TempDir::new().unwrap(), &[]).await
    }

    /// `settings` are further environment variables.
    pub async fn start_in(data: TempDir, settings: &[(&str, &str)]) -> Self {
        let discord = Loopback::start().await.unwrap();
        let owned = |&(name, value): &(&str, &str)| (name.to_owned(), value.to_owned());
        let mut game = Self {
            table: discord.table(),
            bot: None,
            settings: settings.iter().map(owned).collect(),
            discord,
            data,
        };
        game.restart().await;
        game
    }

    /// `kill -9`
    pub fn kill(&mut self) {
        self.bot = None;
    }

    /// Asks the bot to stop, as a supervisor does, and waits for that.
    pub async fn stop(&mut self) {
        let Process(bot) = self.bot.as_mut().expect("the bot runs");
        let mut signal = Command::new("sh");
        signal.args(["-c", &format!("kill {}", bot.id())]);
        assert!(signal.status().unwrap().success());
        // The loopback runs on this thread, and must go on answering.
        while bot.try_wait().unwrap().is_none() {
            tokio::time::sleep(std::time::Duration::from_millis(10)).await;
        }
    }

    pub async fn restart(&mut self) {
        self.bot = Some(Process::launch(
            &self.discord,
            self.data.path(),
            &self.settings,
        ));
        tokio::time::sleep(std::time::Duration::from_millis(20)).await;
        self.discord.ready().await.unwrap();
    }

    /// `kill -9`, then a fresh start on the same data.
    pub async fn crash(&mut self) {
        self.kill();
        self.restart().await;
    }

    /// Plays the lines, and gives the last reply.
    pub async fn play(&mut self, lines: &str) -> SentReply {
        self.table
            .script(lines)
            .await
            .unwrap()
            .pop()
            .expect("a line that gets a reply")
    }

    /// Plays lines whose last must be refused in words that hold `cause`.
    pub async fn refused(&mut self, lines: &str, cause: &str) {
        let reply = self.play(lines).await;
        assert!(is_refusal(&reply), "{lines}\nnot refused: {}", reply.text());
        assert_refused(&reply, cause);
    }

    /// The sample war, in which Ann has the Crown's Royal Army and Bob the League's Blue Brigade.
    pub async fn sample() -> Self {
        let mut game = Self::start().await;
        game.play(
            "/campaign start name:River War sample:true
            as ann
            /campaign join army:Royal Army
            as bob
            /campaign join army:Blue Brigade
            as gm",
        )
        .await;
        game
    }

    /// Plays lines whose last must get a reply that holds `words`.
    pub async fn says(&mut self, lines: &str, words: &str) -> SentReply {
        let reply = self.play(lines).await;
        assert!(
            reply.text().contains(words),
            "{lines}\n\"{words}\" is not in: {}",
            reply.text()
        );
        reply
    }

    /// The pinned board, once it holds `words`. It is written last, so every post has then been sent.
    pub async fn board_with(&self, words: &str) -> Message {
        let found = || {
            self.discord
                .pinned()
                .into_iter()
                .find(|board| board.text().contains(words))
        };
        let board = self.discord.until(found).await;
        board.unwrap_or_else(|_| {
            panic!(
                "no board has \"{words}\": {:?}",
                self.discord.pinned().first().map(Message::text)
            )
        })
    }

    /// A faction's newest war room, once these are its only members.
    pub async fn room_with(&self, faction: &str, members: &[&str]) -> OpenedThread {
        let members = members.iter().map(|name| user_id(name)).collect();
        let found = || {
            let mut threads = self.discord.threads().into_iter();
            let room = threads.rfind(|thread| thread.name == format!("War room: {faction}"));
            room.filter(|room| room.members == members)
        };
        let room = self.discord.until(found).await;
        room.unwrap_or_else(|_| panic!("{faction} lacks {members:?}: {:?}", self.discord.threads()))
    }

    /// Ann's Swedes and Bob's Imperials, both the army of the published check.
    pub async fn with_two_armies() -> Self {
        let mut game = Self::start().await;
        for (player, name) in [("ann", "Swedes"), ("bob", "Imperials")] {
            game.play(&format!(
                "as {player}\n/army create name:{name} troops:{CHECK_TROOPS} {PLAIN}"
            ))
            .await;
        }
        game
    }
}

pub fn is_refusal(reply: &SentReply) -> bool {
    // A slow public reply follows a private "Done."
    reply.ephemeral() && reply.embeds().next().is_none() && reply.text() != "Done."
}

#[track_caller]
pub fn assert_refused(reply: &SentReply, cause: &str) {
    let text = reply.text();
    assert!(is_refusal(reply), "not refused: {text}");
    assert!(text.contains(cause), "\"{cause}\" is not in: {text}");
}

#[track_caller]
pub fn assert_says(reply: &SentReply, words: &str) {
    assert!(
        reply.text().contains(words),
        "\"{words}\" is not in: {}",
        reply.text()
    );
}

impl Drop for Game {
    /// Every game must also keep within Discord's rules.
    fn drop(&mut self) {
        self.kill();
        if !std::thread::panicking() {
            assert_eq!(self.discord.violations(), [""; 0]);
            assert!(!self.discord.pings().iter().any(|ping| ping == "@everyone"));
        }
    }
}

/// Plays a script through `tercio table`, and gives what it printed.
pub fn at_the_table(data: &std::path::Path, script: &str) -> String {
    let file = data.join("script.txt");
    std::fs::write(&file, script).unwrap();
    let output = tercio(data)
        .arg("table")
        .current_dir(data)
        .stdin(std::fs::File::open(file).unwrap())
        .output()
        .unwrap();
    let printed = String::from_utf8(output.stdout).unwrap();
    assert!(
        output.status.success(),
        "{printed}{}",
        String::from_utf8_lossy(&output.stderr)
    );
    printed
}
