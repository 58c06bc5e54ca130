//! Connections to the database, and what happens when it falls silent.
//!
//! A query is one round trip and leaves nothing in the session, not even a prepared statement. So
//! PgBouncer may hand each transaction to another server process.

use std::error::Error as _;
use std::io;
use std::iter::successors;
use std::sync::Arc;
use std::time::Duration;

use backon::{ConstantBuilder, Retryable};
use deadpool_postgres::{
    Manager, Object, Pool, PoolError, QueueMode, Runtime, TimeoutType, Timeouts,
};
use itertools::Itertools;
use tokio::sync::watch;
use tokio::time::error::Elapsed;
use tokio::time::{sleep, timeout};
use tokio_postgres::error::{Severity, SqlState};
use tokio_postgres::types::{ToSql, Type};
use tokio_postgres::{Config, Row};
use tokio_postgres_rustls::MakeRustlsConnect;

use super::address;
use crate::{Result, StoreError};

const CONNECTIONS: usize = 8;
/// For a new connection, or a query that moves little data.
pub const PROMPTLY: Duration = Duration::from_secs(5);
/// For any other query, and for the first connection: a hosted database may have to wake up.
pub const PATIENTLY: Duration = Duration::from_secs(30);

pub type Parameter<'a> = (&'a (dyn ToSql + Sync), Type);

#[derive(Clone)]
pub struct Database {
    pool: Pool,
    config: Arc<Config>,
    tls: MakeRustlsConnect,
    /// From a timeout until the next answer, every request fails at once. Otherwise the commands
    /// that queue for a war would each wait out a timeout in turn.
    is_silent: watch::Sender<bool>,
}

impl Database {
    pub async fn connect(address: &str) -> Result<Self> {
        let (config, certificates) = address::parse(address)?;
        let tls = certificates.connector()?;
        let pool = Pool::builder(Manager::new(config.clone(), tls.clone()))
            .max_size(CONNECTIONS)
            .queue_mode(QueueMode::Lifo)
            .runtime(Runtime::Tokio1)
            .build()
            .expect("the runtime is given");
        let each_second = ConstantBuilder::new().with_max_times(5);
        let first = (|| pool.get()).retry(each_second).when(is_starting);
        drop(timeout(PATIENTLY, first).await.map_err(|_| silence())??);
        Ok(Self {
            pool,
            config: Arc::new(config),
            tls,
            is_silent: watch::Sender::new(false),
        })
    }

    pub async fn connection(&self) -> Result<Connection> {
        let limits = Timeouts {
            wait: Some(PATIENTLY),
            create: Some(PROMPTLY),
            recycle: None,
        };
        match self.unless_silent(self.pool.timeout_get(&limits)).await? {
            Err(PoolError::Timeout(TimeoutType::Create)) => Err(self.note_silence()),
            client => Ok(Connection {
                client: Some(client?),
                database: self.clone(),
                patience: PATIENTLY,
                is_unanswered: false,
                is_in_transaction: false,
            }),
        }
    }

    async fn unless_silent<T>(&self, work: impl Future<Output = T>) -> Result<T> {
        let mut is_silent = self.is_silent.subscribe();
        tokio::select! {
            biased;
            _ = is_silent.wait_for(|is_silent| *is_silent) => Err(silence()),
            done = work => Ok(done),
        }
    }

    fn note_silence(&self) -> StoreError {
        self.is_silent.send_replace(true);
        silence()
    }

    /// Tries the database outside the pool, all of whose connections may be stuck. A pooler accepts
    /// connections while its database is away, so this takes a query.
    async fn probe(&self, within: Duration) -> Result<Result<(), tokio_postgres::Error>, Elapsed> {
        let attempt = async {
            let (client, connection) = self.config.connect(self.tls.clone()).await?;
            tokio::select! {
                answer = client.batch_execute("SELECT") => answer,
                ended = connection => ended,
            }
        };
        timeout(within, attempt).await
    }

    /// Tells a lost request from a long one: it returns once a probe fails too.
    async fn until_unreachable(&self) {
        loop {
            sleep(PROMPTLY).await;
            match self.probe(PROMPTLY).await {
                Ok(Ok(())) => {}
                Ok(Err(error)) if error.code() == Some(&SqlState::TOO_MANY_CONNECTIONS) => {}
                _ => return,
            }
        }
    }

    /// Ends each silence once the database answers again, if only with an error.
    pub async fn keep_probing(self) {
        let mut is_silent = self.is_silent.subscribe();
        while is_silent.wait_for(|is_silent| *is_silent).await.is_ok() {
            // The idle connections may be as dead as the one that timed out.
            self.pool.retain(|_, _| false);
            if self.probe(2 * PROMPTLY).await.is_ok() {
                self.is_silent.send_replace(false);
            }
        }
    }
}

pub struct Connection {
    /// Only `drop` takes it.
    client: Option<Object>,
    database: Database,
    patience: Duration,
    is_unanswered: bool,
    is_in_transaction: bool,
}

impl Connection {
    /// Sets how long each answer may take.
    pub fn within(mut self, patience: Duration) -> Self {
        self.patience = patience;
        self
    }

    /// Whether nothing is known of what became of the last request.
    pub fn is_unanswered(&self) -> bool {
        self.is_unanswered
    }

    pub async fn query(&mut self, sql: &str, parameters: &[Parameter<'_>]) -> Result<Vec<Row>> {
        self.is_unanswered = true;
        let answer = self.in_time(self.client().query_typed(sql, parameters));
        let answer = answer.await?;
        self.note(answer)
    }

    /// Runs statements that have no parameters.
    pub async fn script(&mut self, sql: &str) -> Result<()> {
        self.is_unanswered = true;
        let answer = self.in_time(self.client().batch_execute(sql)).await?;
        self.note(answer)
    }

    /// The server ends the transaction if this process freezes, which frees its locks for others.
    pub async fn begin_writing(self) -> Result<Self> {
        let sql = format!(
            "BEGIN ISOLATION LEVEL READ COMMITTED; SET LOCAL idle_in_transaction_session_timeout = {}",
            self.patience.as_millis()
        );
        self.begin(&sql).await
    }

    /// Every query in the transaction sees the same moment.
    pub async fn begin_reading(self) -> Result<Self> {
        self.begin("BEGIN ISOLATION LEVEL REPEATABLE READ READ ONLY")
            .await
    }

    /// Dropping the connection before [`Self::commit`] rolls the transaction back.
    async fn begin(mut self, sql: &str) -> Result<Self> {
        self.is_in_transaction = true;
        self.script(sql).await?;
        Ok(self)
    }

    pub async fn commit(mut self) -> Result<()> {
        self.is_in_transaction = false;
        self.script("COMMIT").await
    }

    fn client(&self) -> &Object {
        self.client.as_ref().expect("it has not been dropped")
    }

    async fn in_time<T>(&self, request: impl Future<Output = T>) -> Result<T> {
        // Boxed, or every query's future would have room for a TLS handshake.
        let unreachable = Box::pin(self.database.until_unreachable());
        tokio::select! {
            biased;
            answer = self.database.unless_silent(request) => answer,
            _ = timeout(self.patience, unreachable) => Err(self.database.note_silence()),
        }
    }

    fn note<T>(&mut self, answer: Result<T, tokio_postgres::Error>) -> Result<T> {
        // PgBouncer reports the loss of its own connection as a violation of the protocol.
        let is_refusal = |error: &tokio_postgres::Error| {
            error.as_db_error().is_some_and(|error| {
                error.parsed_severity() == Some(Severity::Error)
                    && *error.code() != SqlState::PROTOCOL_VIOLATION
            })
        };
        self.is_unanswered = answer.as_ref().is_err_and(|error| !is_refusal(error));
        Ok(answer?)
    }
}

impl Drop for Connection {
    fn drop(&mut self) {
        let Some(client) = self.client.take() else {
            return;
        };
        if self.is_unanswered {
            drop(Object::take(client));
        } else if self.is_in_transaction {
            tokio::spawn(async move {
                let rolled_back = timeout(PROMPTLY, client.batch_execute("ROLLBACK")).await;
                if !matches!(rolled_back, Ok(Ok(()))) {
                    drop(Object::take(client));
                }
            });
        }
    }
}

fn silence() -> StoreError {
    StoreError::Unavailable("PostgreSQL does not answer".into())
}

fn io_cause(error: &tokio_postgres::Error) -> Option<&io::Error> {
    error.source()?.downcast_ref()
}

/// A database that was started together with the bot may need a moment more.
fn is_starting(error: &PoolError) -> bool {
    let PoolError::Backend(error) = error else {
        return false;
    };
    error.code() == Some(&SqlState::CANNOT_CONNECT_NOW)
        || io_cause(error).is_some_and(|cause| cause.kind() == io::ErrorKind::ConnectionRefused)
}

impl From<PoolError> for StoreError {
    fn from(error: PoolError) -> Self {
        match error {
            PoolError::Backend(error) => error.into(),
            _ => silence(),
        }
    }
}

impl From<tokio_postgres::Error> for StoreError {
    fn from(error: tokio_postgres::Error) -> Self {
        if let Some(error) = error.as_db_error() {
            return match *error.code() {
                SqlState::DISK_FULL => Self::Full,
                // A write to two scopes fails on purpose with a division by zero.
                SqlState::T_R_SERIALIZATION_FAILURE | SqlState::DIVISION_BY_ZERO => Self::Conflict,
                SqlState::INSUFFICIENT_PRIVILEGE => Self::Unavailable(format!(
                    "{}. The role needs CONNECT on the database, and SELECT, INSERT, UPDATE and \
                     DELETE on the tercio_* tables. To upgrade them, start once as their owner",
                    error.message()
                )),
                _ => Self::Unavailable(error.message().into()),
            };
        }
        let causes = successors(error.source(), |&cause| cause.source());
        let causes = causes.map(|cause| format!(": {cause}")).join("");
        let tls = io_cause(&error).and_then(|cause| cause.get_ref()?.downcast_ref());
        let cure = match tls {
            Some(rustls::Error::InvalidCertificate(rustls::CertificateError::UnknownIssuer)) => {
                ". Download the CA certificate of the database's provider, and name it in the \
                 address: sslrootcert=/path/to/ca.pem"
            }
            _ => "",
        };
        Self::Unavailable(format!("{error}{causes}{cure}"))
    }
}
