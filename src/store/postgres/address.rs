//! Reads a database's address as libpq does. tokio-postgres's own parser knows neither the `PG*`
//! variables nor the parameters for certificates.

use std::collections::BTreeMap;
use std::fmt::Display;

use itertools::Itertools;
use percent_encoding::percent_decode_str;
use tokio_postgres::Config;
use url::Url;

use super::tls::Certificates;
use crate::{Result, StoreError};

/// Each parameter that is understood, and the variable that gives it where the address does not.
const PARAMETERS: [(&str, Option<&str>); 21] = [
    ("host", Some("PGHOST")),
    ("hostaddr", Some("PGHOSTADDR")),
    ("port", Some("PGPORT")),
    ("dbname", Some("PGDATABASE")),
    ("user", Some("PGUSER")),
    ("password", Some("PGPASSWORD")),
    ("options", Some("PGOPTIONS")),
    ("application_name", Some("PGAPPNAME")),
    ("sslmode", Some("PGSSLMODE")),
    ("sslrootcert", Some("PGSSLROOTCERT")),
    ("sslcert", Some("PGSSLCERT")),
    ("sslkey", Some("PGSSLKEY")),
    ("sslnegotiation", Some("PGSSLNEGOTIATION")),
    ("channel_binding", Some("PGCHANNELBINDING")),
    ("target_session_attrs", Some("PGTARGETSESSIONATTRS")),
    ("connect_timeout", Some("PGCONNECT_TIMEOUT")),
    ("tcp_user_timeout", None),
    ("keepalives", None),
    ("keepalives_idle", None),
    ("keepalives_interval", None),
    ("keepalives_retries", None),
];

const DEFAULTS: [(&str, &str); 4] = [
    ("host", "/var/run/postgresql,localhost"),
    ("application_name", "tercio"),
    ("sslmode", "prefer"),
    // Home routers and cloud gateways forget a connection that is silent for a few minutes.
    ("keepalives_idle", "30"),
];

pub fn parse(address: &str) -> Result<(Config, Certificates)> {
    let mut settings = BTreeMap::from(DEFAULTS.map(|(key, value)| (key, value.to_owned())));
    for (key, variable) in PARAMETERS {
        let value = variable.and_then(|variable| std::env::var(variable).ok());
        settings.extend(value.filter(|value| !value.is_empty()).map(|it| (key, it)));
    }
    settings.extend(given_in(address)?);

    let mode = settings["sslmode"].to_lowercase();
    let root = settings.remove("sslrootcert");
    let is_public = root.as_deref() == Some("system");
    let certificates = Certificates {
        checks_issuer: mode.starts_with("verify") || root.is_some(),
        // Anyone can get a certificate from a public authority, so there the name must match too.
        checks_name: mode == "verify-full" || is_public || root.is_none(),
        authority: root.filter(|_| !is_public),
        client: settings.remove("sslcert").zip(settings.remove("sslkey")),
    };
    let encryption = match mode.as_str() {
        "disable" => "disable",
        "allow" | "prefer" if !is_public => "prefer",
        "allow" | "prefer" | "require" | "verify-ca" | "verify-full" => "require",
        _ => {
            return Err(unusable(
                "sslmode must be disable, prefer, require, verify-ca or verify-full",
            ));
        }
    };
    settings.insert("sslmode", encryption.into());

    let quoted = |value: &str| value.replace('\\', r"\\").replace('\'', r"\'");
    let mut pairs = (settings.iter()).map(|(key, value)| format!("{key}='{}'", quoted(value)));
    Ok((pairs.join(" ").parse()?, certificates))
}

fn given_in(address: &str) -> Result<Vec<(&'static str, String)>> {
    if !address.starts_with("postgres://") && !address.starts_with("postgresql://") {
        return Err(unusable("it must start with postgres://"));
    }
    let misread = |why: &dyn Display| {
        unusable(format!(
            "{why}. In a password, write # as %23, / as %2F and ? as %3F"
        ))
    };
    let url = Url::parse(address).map_err(|error| misread(&error))?;
    if url.fragment().is_some() {
        return Err(misread(&"it holds a #"));
    }
    let port = url.port().map(|port| port.to_string()).unwrap_or_default();
    let host = url.host_str().unwrap_or_default();
    let parts = [
        ("host", host.trim_matches(['[', ']'])),
        ("port", &port),
        ("user", url.username()),
        ("password", url.password().unwrap_or_default()),
        ("dbname", url.path().trim_start_matches('/')),
    ];
    let decoded = |text| percent_decode_str(text).decode_utf8_lossy().into_owned();
    let mut given = parts.map(|(key, text)| (key, decoded(text))).to_vec();
    for (key, value) in url.query_pairs() {
        if let Some((key, _)) = PARAMETERS.iter().find(|(known, _)| *known == key) {
            given.push((key, value.into_owned()));
        } else if key.to_lowercase().starts_with("ssl") || key.starts_with("options") {
            // Without it the connection might be less safe, or reach other tables.
            return Err(unusable(format!(
                "{key} is not supported. Use sslmode, sslrootcert, sslcert, sslkey or options"
            )));
        } else {
            // Providers add parameters for other drivers, such as pgbouncer=true.
            tracing::warn!("the parameter {key} of the database's address is ignored");
        }
    }
    given.retain(|(_, value)| !value.is_empty());
    Ok(given)
}

fn unusable(why: impl Display) -> StoreError {
    StoreError::Unavailable(format!("the database's address cannot be used: {why}"))
}

#[cfg(test)]
mod tests {
    use tokio_postgres::config::{ChannelBinding, Host, SslMode};

    use super::*;

    #[test]
    fn an_address_is_read_as_a_provider_gives_it() {
        let address = "postgresql://a%40b:it's%20%5C%23@[::1]:6543/wars?pgbouncer=true&channel_binding=require&sslrootcert=system";
        let (config, certificates) = parse(address).unwrap();
        assert_eq!(config.get_user(), Some("a@b"));
        assert_eq!(config.get_password(), Some(&br"it's \#"[..]));
        assert_eq!(config.get_hosts(), [Host::Tcp("::1".into())]);
        assert_eq!(config.get_ports(), [6543]);
        assert_eq!(config.get_dbname(), Some("wars"));
        assert_eq!(config.get_channel_binding(), ChannelBinding::Require);
        assert_eq!(config.get_ssl_mode(), SslMode::Require);
        assert!(certificates.checks_issuer && certificates.checks_name);
        assert_eq!(certificates.authority, None);
    }

    #[test]
    fn a_bad_address_is_explained_without_its_password() {
        for (address, cause) in [
            ("mysql://me:hunter2@db", "must start with postgres://"),
            ("postgres://me:hunter2/x@db", "%2F"),
            ("postgres://me:12#hunter2@db", "%23"),
            ("postgres://me:hunter2@db?sslmode=on", "sslmode must be"),
            ("postgres://db?sslpassword=hunter2", "sslpassword is not"),
            ("postgres://me:hunter2@db?port=x", "`port`"),
        ] {
            let said = parse(address).err().unwrap().to_string();
            assert!(said.contains(cause) && !said.contains("hunter2"), "{said}");
        }
    }
}
