//! The table in a terminal: a prompt with history and completion, or a script on standard input.

use std::io::{self, BufRead, IsTerminal, Write};
use std::ops::ControlFlow;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::time::Duration;

use anyhow::{Context, ensure};
use itertools::Itertools;
use rustyline::error::ReadlineError;
use rustyline::{CompletionType, Config, Editor, ExternalPrinter};
use tokio::runtime::Handle;

use super::message::{Component, SentFile, SentReply};
use super::print::Printer;
use super::state::State;
use super::{LocalTable, Loopback, OpenedThread};

const WELCOME: &str = "\
This is Tercio's table: the bot's own commands, with no Discord account. You are the GM.
Try /army create name:Swedes or /roll dice:4d6kh3. Tab completes, and help lists the lines.";

const HELP: &str = r#"/command option:value      a slash command; /help lists them, and @name is a person
? /command option:partial  the suggestions for the last option
click LABEL                the newest button of that name
select LABEL, LABEL        entries of the newest menu that has them
submit "Label=value" ...   fills in the open form; \n starts a new line
as NAME                    who acts; add manage, admin, dm, guild=N or role=NAME
in CHANNEL[/THREAD]        where they type
pins, threads              the pinned messages; the threads, and who is in each private one
attach PATH                lets a file option name that file
wait SECONDS               lets deadlines pass
# comment, help, quit"#;

/// The bot's own posts follow a reply closely, so a script ends after this long without one.
const QUIET: Duration = Duration::from_millis(300);

/// Plays the lines of standard input until they end. Files that the bot sends go in `files_dir`.
///
/// A script plays on past a line that cannot be played, and then fails.
pub async fn converse(loopback: &Loopback, files_dir: &Path) -> anyhow::Result<()> {
    loopback
        .ready()
        .await
        .context("the bot did not come to the table")?;
    std::fs::create_dir_all(files_dir)
        .with_context(|| format!("cannot create {}", files_dir.display()))?;
    let screen = Screen {
        loopback: loopback.clone(),
        files_dir: files_dir.to_owned(),
        styled: io::stdout().is_terminal() && std::env::var_os("NO_COLOR").is_none(),
        shown: Arc::default(),
    };
    let sitting = Prompt {
        table: loopback.table(),
        runtime: Handle::current(),
        screen,
        unplayed: 0,
    };
    let (done, outcome) = tokio::sync::oneshot::channel();
    // The runtime would wait at exit for a blocking task, which may itself be waiting for a key.
    std::thread::spawn(move || {
        done.send(if io::stdin().is_terminal() {
            sitting.prompt()
        } else {
            sitting.script()
        })
    });
    outcome.await?
}

/// Shows each version of each message once.
#[derive(Clone)]
struct Screen {
    loopback: Loopback,
    files_dir: PathBuf,
    styled: bool,
    shown: Arc<AtomicUsize>,
}

impl Screen {
    async fn has_news_within(&self, patience: Duration) -> bool {
        let news =
            |state: &State| (state.history.len() > self.shown.load(Ordering::SeqCst)).then_some(());
        self.loopback.shared.until(patience, news).await.is_some()
    }

    fn take_news(&self) -> String {
        self.loopback.shared.read(|state| {
            let printer = Printer {
                world: &state.world,
                styled: self.styled,
            };
            let news = &state.history[self.shown.swap(state.history.len(), Ordering::SeqCst)..];
            let mut text = String::new();
            for message in news {
                let post = state.posts.iter().find(|post| post.id == message.id);
                let place = &message.channel.path;
                if message.edited && state.pins.contains(&message.id) {
                    text += &format!("(the pinned message in {place} was edited; pins shows it)\n");
                    continue;
                }
                if post == Some(message) {
                    let privacy = if message.channel.is_private() {
                        ", a private thread"
                    } else {
                        ""
                    };
                    text += &format!("(posted in {place}{privacy})\n");
                }
                text += &printer.message(message);
                // A post's picture must not take the place of one that was just asked for.
                let prefix = post.map_or(String::new(), |post| format!("{}-", post.id));
                text.extend(message.files.iter().map(|file| self.save(file, &prefix)));
            }
            text
        })
    }

    fn pins(&self) -> String {
        let messages = self.loopback.pinned();
        let files = messages.iter().flat_map(|message| &message.files);
        let saved = files.map(|file| self.save(file, "pinned-")).join("");
        self.loopback.print(&SentReply {
            messages,
            ..SentReply::default()
        }) + &saved
    }

    fn threads(&self) -> String {
        let line = |state: &State, thread: &OpenedThread| {
            let mut members = thread
                .members
                .iter()
                .map(|user| state.world.mention("@", *user));
            if thread.channel.is_private() {
                format!("{} (private: {})\n", thread.channel.path, members.join(" "))
            } else {
                format!("{}\n", thread.channel.path)
            }
        };
        self.loopback.shared.read(|state| {
            let active = state.threads.iter().filter(|thread| !thread.is_archived);
            active.map(|thread| line(state, thread)).collect()
        })
    }

    fn save(&self, file: &SentFile, prefix: &str) -> String {
        let name = Path::new(&file.name).file_name().unwrap_or_default();
        let path = self.files_dir.join(format!("{prefix}{}", name.display()));
        match std::fs::write(&path, &file.bytes) {
            Ok(()) => format!("(saved as {})\n", path.display()),
            Err(error) => format!("(not saved as {}: {error})\n", path.display()),
        }
    }
}

struct Prompt {
    table: LocalTable,
    runtime: Handle,
    screen: Screen,
    unplayed: usize,
}

impl Prompt {
    fn script(mut self) -> anyhow::Result<()> {
        for line in io::stdin().lock().lines() {
            let line = line.context("cannot read the script, which must be UTF-8 text")?;
            let line = line.trim_start_matches('\u{feff}').trim();
            if line.is_empty() || line.starts_with('#') {
                continue;
            }
            writeln!(io::stdout(), "{}{line}", self.cue())?;
            if self.act(line)?.is_break() {
                break;
            }
        }
        while self.runtime.block_on(self.screen.has_news_within(QUIET)) {
            write!(io::stdout(), "{}", self.screen.take_news())?;
        }
        ensure!(
            self.unplayed == 0,
            "{} of the script's lines could not be played",
            self.unplayed
        );
        Ok(())
    }

    fn prompt(mut self) -> anyhow::Result<()> {
        let config = Config::builder()
            .auto_add_history(true)
            .completion_type(CompletionType::List)
            .build();
        let mut editor = Editor::<Tab, _>::with_config(config)?;
        let history = self.screen.files_dir.join(".history");
        // There is none on the first run.
        _ = editor.load_history(&history);
        if let Ok(printer) = editor.create_external_printer() {
            self.runtime.spawn(announce(self.screen.clone(), printer));
        }
        self.table.patience = Duration::ZERO;
        writeln!(io::stdout(), "{WELCOME}")?;
        loop {
            editor.set_helper(Some(Tab {
                table: self.table.clone(),
                runtime: self.runtime.clone(),
            }));
            let pasted = match editor.readline(&self.cue()) {
                Err(ReadlineError::Eof | ReadlineError::Interrupted) => return Ok(()),
                typed => typed?,
            };
            editor.append_history(&history)?;
            for line in pasted.lines() {
                if self.act(line)?.is_break() {
                    return Ok(());
                }
            }
        }
    }

    fn cue(&self) -> String {
        let LocalTable { seat, channel, .. } = &self.table;
        match (seat.guild, channel.as_str()) {
            (None, _) => format!("{} (dm)> ", seat.name),
            (_, "general") => format!("{}> ", seat.name),
            _ => format!("{} in {channel}> ", seat.name),
        }
    }

    fn act(&mut self, line: &str) -> io::Result<ControlFlow<()>> {
        let note = match line.trim() {
            "quit" | "exit" => return Ok(ControlFlow::Break(())),
            "help" => format!("{HELP}\n"),
            "pins" => self.screen.pins(),
            "threads" => self.screen.threads(),
            line => match self.runtime.block_on(self.table.play(line)) {
                Ok(reply) if line.starts_with('?') => suggestions(&reply),
                Ok(reply) => form(&reply),
                Err(error) => {
                    self.unplayed += 1;
                    format!("!! {error}\n")
                }
            },
        };
        write!(io::stdout(), "{}{note}", self.screen.take_news())?;
        Ok(ControlFlow::Continue(()))
    }
}

fn suggestions(reply: &SentReply) -> String {
    match &reply.suggestions()[..] {
        [] => "(no suggestions)\n".to_owned(),
        names => format!("suggests: {}\n", names.join(" | ")),
    }
}

fn form(reply: &SentReply) -> String {
    let Some(modal) = &reply.modal else {
        return String::new();
    };
    let blank =
        |input: &Component| format!("\"{}={}\"", input.label, input.value.replace('\n', "\\n"));
    format!(
        "(form: {})\nsubmit {}\n",
        modal.title,
        modal.inputs().map(blank).join(" ")
    )
}

/// Prints what the bot posts by itself, above the line being typed.
async fn announce(screen: Screen, mut printer: impl ExternalPrinter) {
    loop {
        screen.has_news_within(Duration::MAX).await;
        // Gives the prompt time to print the reply to a typed line, which belongs under that line.
        tokio::time::sleep(QUIET).await;
        let news = screen.take_news();
        if !news.is_empty() && printer.print(news).is_err() {
            return;
        }
    }
}

#[derive(rustyline::Helper, rustyline::Highlighter, rustyline::Hinter, rustyline::Validator)]
struct Tab {
    table: LocalTable,
    runtime: Handle,
}

impl rustyline::completion::Completer for Tab {
    type Candidate = String;

    fn complete(
        &self,
        line: &str,
        cursor: usize,
        _: &rustyline::Context<'_>,
    ) -> rustyline::Result<(usize, Vec<String>)> {
        Ok(self
            .runtime
            .block_on(self.table.completions(&line[..cursor])))
    }
}
