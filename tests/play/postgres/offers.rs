//! PostgreSQL as providers offer it: behind a pooler, with a CA of their own, to a role with few rights.

use std::fs;
use std::path::Path;
use std::process::{Command, Stdio};

use backon::{ConstantBuilder, Retryable};
use futures::future::join_all;
use tempfile::TempDir;
use tokio::net::TcpStream;
use url::Url;

use super::{TestDatabase, game_on};
use crate::game::{Process, assert_says};
use crate::hosting::{assert_fails, cli, listen};

/// PgBouncer in transaction mode, with a certificate for `localhost` from the authority `ca.pem`.
struct Pooler {
    port: u16,
    _process: Process,
    folder: TempDir,
}

impl Pooler {
    async fn start(database: &TestDatabase) -> Self {
        let (folder, port) = (TempDir::new().unwrap(), listen().await.1.port());
        certify(folder.path(), "ca", "");
        certify(folder.path(), "other", "");
        let leaf = "-CA ca.pem -CAkey ca.key -addext basicConstraints=CA:FALSE -addext subjectAltName=DNS:localhost";
        certify(folder.path(), "server", leaf);
        let ((host, server_port), url) = (database.server(), database.url());
        let (user, password) = (url.username(), url.password().unwrap_or("none"));
        // With two server connections taken in turn, nothing may rely on its session.
        let settings = format!(
            "[databases]
* = host={host} port={server_port} user={user} password={password}
[pgbouncer]
listen_addr = 127.0.0.1
listen_port = {port}
unix_socket_dir =
auth_type = any
pool_mode = transaction
default_pool_size = 2
server_round_robin = 1
client_tls_sslmode = allow
client_tls_cert_file = server.pem
client_tls_key_file = server.key
"
        );
        fs::write(folder.path().join("pgbouncer.ini"), settings).unwrap();
        let mut command = Command::new("pgbouncer");
        command
            .args(["--quiet", "pgbouncer.ini"])
            .current_dir(&folder);
        #[cfg(unix)]
        leave_root(&mut command, folder.path());
        let process = Process(command.spawn().expect("pgbouncer is on the PATH"));
        let connect = || TcpStream::connect(("127.0.0.1", port));
        connect
            .retry(ConstantBuilder::new().with_max_times(30))
            .await
            .unwrap();
        Self {
            port,
            _process: process,
            folder,
        }
    }
}

fn certify(folder: &Path, name: &str, options: &str) {
    let arguments = format!(
        "req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -noenc -subj /CN={name} \
         -keyout {name}.key -out {name}.pem {options}"
    );
    let mut openssl = Command::new("openssl");
    openssl
        .args(arguments.split_whitespace())
        .current_dir(folder);
    assert!(openssl.stderr(Stdio::null()).status().unwrap().success());
}

/// PgBouncer will not run as root.
#[cfg(unix)]
fn leave_root(command: &mut Command, folder: &Path) {
    use std::os::unix::fs::{MetadataExt, chown};
    use std::os::unix::process::CommandExt;
    const NOBODY: u32 = 65534;
    if folder.metadata().unwrap().uid() == 0 {
        chown(folder, Some(NOBODY), None).unwrap();
        tercio::store::files::give_to_owner(folder).unwrap();
        command.uid(NOBODY);
    }
}

/// Opens the database, which creates the tables, and reads all of it.
fn back_up(url: &Url) -> Result<String, String> {
    let data = TempDir::new().unwrap();
    cli(data.path(), &["backup", "--database-url", url.as_str()])
}

#[tokio::test]
async fn wars_are_played_dumped_and_restored_through_pgbouncer() {
    let Some(database) = TestDatabase::create().await else {
        return;
    };
    let pooler = Pooler::start(&database).await;
    let url = database.url_at("127.0.0.1", pooler.port, "");
    let mut game = game_on(&url).await;
    let fight = async |guild| {
        let script = format!(
            "as gm manage guild={guild}
            /army create name:Swedes
            /army create name:Danes
            /battle start attacker:Swedes defender:Danes
            click Next round
            /log"
        );
        game.discord
            .table()
            .script(&script)
            .await
            .unwrap()
            .pop()
            .unwrap()
    };
    for log in join_all((1..=8).map(fight)).await {
        assert_says(&log, "ound 1");
    }
    game.kill();
    for action in [&["backup", "all.gz"][..], &["restore", "all.gz", "--force"]] {
        let arguments = [action, &["--database-url", url.as_str()]].concat();
        assert!(
            cli(game.data.path(), &arguments)
                .unwrap()
                .contains("8 wars")
        );
    }
    game.restart().await;
    game.says("/log", "ound 1").await;
}

#[tokio::test]
async fn a_certificate_is_checked_as_far_as_the_address_asks() {
    let Some(database) = TestDatabase::create().await else {
        return;
    };
    let pooler = Pooler::start(&database).await;
    let open = |host, mode: &str, root: &str| {
        let root = match root {
            "" | "system" => root.to_owned(),
            file => pooler.folder.path().join(file).display().to_string(),
        };
        let parameters = format!("sslmode={mode}&sslrootcert={root}");
        back_up(&database.url_at(host, pooler.port, &parameters))
    };
    open("127.0.0.1", "require", "").unwrap();
    open("127.0.0.1", "verify-ca", "ca.pem").unwrap();
    open("localhost", "verify-full", "ca.pem").unwrap();
    for (host, mode, root, cause) in [
        ("127.0.0.1", "verify-full", "ca.pem", "not valid for name"),
        ("localhost", "verify-full", "", "sslrootcert="),
        ("localhost", "verify-ca", "", "sslrootcert="),
        ("localhost", "prefer", "system", "UnknownIssuer"),
        ("localhost", "verify-full", "other.pem", "UnknownIssuer"),
        ("localhost", "require", "other.pem", "UnknownIssuer"),
        ("localhost", "verify-full", "missing.pem", "missing.pem"),
        ("localhost", "verify-full", "ca.key", "ca.key"),
    ] {
        assert_fails(open(host, mode, root), cause);
    }
}

/// Its name, and an address that logs in with it.
async fn new_role(database: &TestDatabase) -> (String, Url) {
    let (role, mut url) = (format!("role_{}", database.name()), database.url());
    let create = format!(
        "CREATE ROLE {role} LOGIN PASSWORD 'test'; REVOKE CREATE ON SCHEMA public FROM PUBLIC"
    );
    database.run(&create).await;
    url.set_username(&role).unwrap();
    url.set_password(Some("test")).unwrap();
    (role, url)
}

#[tokio::test]
async fn a_role_that_may_create_nothing_is_told_the_grant_that_cures_it() {
    let Some(database) = TestDatabase::create().await else {
        return;
    };
    let (_, url) = new_role(&database).await;
    let complaint = back_up(&url).unwrap_err();
    database.run(complaint.split_once("run: ").unwrap().1).await;
    game_on(&url)
        .await
        .says("/army create name:Swedes\n/army list", "Swedes")
        .await;
}

#[tokio::test]
async fn a_role_that_may_create_a_schema_makes_its_own() {
    let Some(database) = TestDatabase::create().await else {
        return;
    };
    let (role, url) = new_role(&database).await;
    database
        .run(&format!(
            "GRANT ALL ON DATABASE {} TO {role}",
            database.name()
        ))
        .await;
    let mut game = game_on(&url).await;
    game.play("/army create name:Swedes").await;
    game.crash().await;
    game.says("/army list", "Swedes").await;
}

#[tokio::test]
async fn a_role_plays_on_the_tables_of_another() {
    let Some(database) = TestDatabase::create().await else {
        return;
    };
    back_up(&database.url()).unwrap();
    let (role, url) = new_role(&database).await;
    assert_fails(back_up(&url), "SELECT, INSERT, UPDATE and DELETE");
    let grant = "GRANT SELECT, INSERT, UPDATE, DELETE ON ALL TABLES IN SCHEMA public";
    database.run(&format!("{grant} TO {role}")).await;
    game_on(&url)
        .await
        .says("/army create name:Swedes\n/army list", "Swedes")
        .await;
}
