//! The bot on PostgreSQL. These tests need `TERCIO_TEST_DATABASE_URL`, with the password of a superuser.

mod offers;
mod outages;
mod processes;
mod relay;
mod round_trips;

use tempfile::TempDir;
use tokio_postgres::{NoTls, SimpleQueryMessage};
use url::Url;

use crate::game::{Game, skipped};

pub struct TestDatabase(Url);

impl TestDatabase {
    /// A new database on the test server, if there is one.
    pub async fn create() -> Option<Self> {
        let Ok(url) = std::env::var("TERCIO_TEST_DATABASE_URL") else {
            skipped("a PostgreSQL game: TERCIO_TEST_DATABASE_URL is unset");
            return None;
        };
        let mut database = Self(url.parse().unwrap());
        let name = format!("game_{}", rand::random::<u64>());
        database.run(&format!("CREATE DATABASE {name}")).await;
        database.0.set_path(&name);
        Some(database)
    }

    pub fn url(&self) -> Url {
        self.0.clone()
    }

    fn name(&self) -> &str {
        &self.0.path()[1..]
    }

    fn server(&self) -> (String, u16) {
        let port = self.0.port().unwrap_or(5432);
        (self.0.host_str().unwrap().into(), port)
    }

    /// Its address through a proxy on this machine.
    fn url_at(&self, host: &str, port: u16, parameters: &str) -> Url {
        let mut url = self.url();
        url.set_host(Some(host)).unwrap();
        url.set_port(Some(port)).unwrap();
        url.set_query(Some(parameters));
        url
    }

    /// Gives the first column of each row.
    pub async fn run(&self, sql: &str) -> Vec<String> {
        let (client, connection) = tokio_postgres::connect(self.0.as_str(), NoTls)
            .await
            .unwrap();
        tokio::spawn(connection);
        let messages = client.simple_query(sql).await.unwrap();
        let first = |message| match message {
            SimpleQueryMessage::Row(row) => row.get(0).map(String::from),
            _ => None,
        };
        messages.into_iter().filter_map(first).collect()
    }
}

pub async fn game_on(url: &Url) -> Game {
    Game::start_in(TempDir::new().unwrap(), &[("DATABASE_URL", url.as_str())]).await
}
