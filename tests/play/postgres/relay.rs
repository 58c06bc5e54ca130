//! A line to the database that counts round trips, and can be slow, silent or cut.

use std::io;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering::SeqCst};
use std::time::Duration;

use tokio::io::{AsyncRead, AsyncReadExt, AsyncWrite, AsyncWriteExt};
use tokio::net::{TcpListener, TcpStream};
use tokio::task::JoinSet;
use url::Url;

use super::TestDatabase;

#[derive(Default)]
pub struct Line {
    /// How long each new connection takes.
    pub delay: Duration,
    /// Nothing that the bot sends arrives.
    pub is_silent: AtomicBool,
    /// While silent it keeps a command waiting and cuts off all else, as PgBouncer does when its
    /// database has stopped.
    pub is_pooler: bool,
    /// The next commit arrives, and the connection is cut before its answer.
    pub cuts_next_commit: AtomicBool,
    /// The lists of scopes that the timers and the dumps ask for are left out.
    pub round_trips: AtomicUsize,
    /// While this is set, a request waits if it would take `round_trips` beyond two.
    pub allows_two: AtomicBool,
}

pub struct Relay {
    pub line: Arc<Line>,
    pub url: Url,
    server: (String, u16),
    task: JoinSet<()>,
}

impl Relay {
    pub async fn start(database: &TestDatabase, line: Line) -> Self {
        let (listener, address) = crate::hosting::listen().await;
        let mut relay = Self {
            line: Arc::new(line),
            url: database.url_at("127.0.0.1", address.port(), "sslmode=disable"),
            server: database.server(),
            task: JoinSet::new(),
        };
        relay.serve(listener);
        relay
    }

    pub async fn cut(&mut self) {
        self.task.shutdown().await;
    }

    pub async fn mend(&mut self) {
        let address = ("127.0.0.1", self.url.port().unwrap());
        self.serve(TcpListener::bind(address).await.unwrap());
    }

    fn serve(&mut self, listener: TcpListener) {
        let (line, server) = (self.line.clone(), self.server.clone());
        self.task.spawn(async move {
            let mut connections = JoinSet::new();
            while let Ok((bot, _)) = listener.accept().await {
                let server = TcpStream::connect(server.clone()).await.unwrap();
                connections.spawn(line.clone().join(bot, server));
            }
        });
    }
}

impl Line {
    async fn join(self: Arc<Self>, mut bot: TcpStream, mut server: TcpStream) -> io::Result<()> {
        tokio::time::sleep(self.delay).await;
        bot.set_nodelay(true)?;
        server.set_nodelay(true)?;
        let ((from_bot, mut to_bot), (mut from_server, to_server)) = (bot.split(), server.split());
        tokio::select! {
            ended = self.pass_requests(from_bot, to_server) => ended,
            ended = tokio::io::copy(&mut from_server, &mut to_bot) => ended.map(drop),
        }
    }

    /// Each message has a type and then its length, but for the first, which has no type.
    async fn pass_requests(
        &self,
        mut bot: impl AsyncRead + Unpin,
        mut server: impl AsyncWrite + Unpin,
    ) -> io::Result<()> {
        let (mut kind, mut request) = (None, Vec::new());
        loop {
            let length = bot.read_u32().await?;
            let mut body = vec![0; length as usize - 4];
            bot.read_exact(&mut body).await?;
            request.extend(kind.into_iter().chain(length.to_be_bytes()).chain(body));
            // After any other message than Parse, Bind, Describe and Execute, the bot awaits an answer.
            if !matches!(kind, Some(b'P' | b'B' | b'D' | b'E')) {
                let has = |sql: &str| String::from_utf8_lossy(&request).contains(sql);
                if matches!(kind, Some(b'S' | b'Q' | b'H')) && !has("SELECT guild, war FROM") {
                    while self.allows_two.load(SeqCst) && self.round_trips.load(SeqCst) >= 2 {
                        tokio::time::sleep(Duration::from_millis(5)).await;
                    }
                    self.round_trips.fetch_add(1, SeqCst);
                }
                if !self.is_silent.load(SeqCst) {
                    server.write_all(&request).await?;
                } else if self.is_pooler && !has("tercio_records") {
                    return Ok(());
                }
                if has("INSERT INTO tercio_log") && self.cuts_next_commit.swap(false, SeqCst) {
                    return Ok(());
                }
                request.clear();
            }
            kind = Some(bot.read_u8().await?);
        }
    }
}
