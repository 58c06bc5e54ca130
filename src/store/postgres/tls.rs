//! Checks the server's certificate as far as the address asks.

use std::fmt::Display;
use std::sync::Arc;

use rustls::client::danger::{HandshakeSignatureValid, ServerCertVerified, ServerCertVerifier};
use rustls::client::{verify_server_cert_signed_by_trust_anchor, verify_server_name};
use rustls::crypto::{self, WebPkiSupportedAlgorithms};
use rustls::pki_types::pem::{self, PemObject};
use rustls::pki_types::{CertificateDer, PrivateKeyDer, ServerName, UnixTime};
use rustls::server::ParsedCertificate;
use rustls::{ClientConfig, DigitallySignedStruct, Error, RootCertStore, SignatureScheme};
use tokio_postgres_rustls::MakeRustlsConnect;

use crate::{Result, StoreError};

pub struct Certificates {
    pub checks_issuer: bool,
    /// The name is checked only if the issuer is.
    pub checks_name: bool,
    /// A file of the only issuers that are trusted, in place of the public ones.
    pub authority: Option<String>,
    /// The files of the bot's own certificate and key.
    pub client: Option<(String, String)>,
}

impl Certificates {
    pub fn connector(&self) -> Result<MakeRustlsConnect> {
        #[allow(deprecated, reason = "the connections to Discord use ring too")]
        let provider = Arc::new(crypto::ring::default_provider());
        let verifier = Verifier {
            roots: self.checks_issuer.then(|| self.roots()).transpose()?,
            checks_name: self.checks_name,
            algorithms: provider.signature_verification_algorithms,
        };
        let builder = ClientConfig::builder_with_provider(provider)
            .with_safe_default_protocol_versions()
            .expect("ring supports the default versions")
            .dangerous()
            .with_custom_certificate_verifier(Arc::new(verifier));
        let mut config = match &self.client {
            None => builder.with_no_client_auth(),
            Some((chain, path)) => {
                let key =
                    PrivateKeyDer::from_pem_file(path).map_err(|why| unreadable(path, why))?;
                let config = builder.with_client_auth_cert(certificates_in(chain)?, key);
                config.map_err(|why| unreadable(path, why))?
            }
        };
        // With sslnegotiation=direct the server insists on this.
        config.alpn_protocols = vec![b"postgresql".to_vec()];
        Ok(MakeRustlsConnect::new(config))
    }

    fn roots(&self) -> Result<RootCertStore> {
        let Some(path) = &self.authority else {
            return Ok(webpki_roots::TLS_SERVER_ROOTS.iter().cloned().collect());
        };
        let mut roots = RootCertStore::empty();
        roots.add_parsable_certificates(certificates_in(path)?);
        Ok(roots)
    }
}

fn certificates_in(path: &str) -> Result<Vec<CertificateDer<'static>>> {
    let read: Result<Vec<_>, _> = CertificateDer::pem_file_iter(path).and_then(Iterator::collect);
    match read {
        Ok(found) if found.is_empty() => Err(unreadable(path, pem::Error::NoItemsFound)),
        read => read.map_err(|why| unreadable(path, why)),
    }
}

fn unreadable(path: &str, why: impl Display) -> StoreError {
    StoreError::Unavailable(format!("cannot use {path} as a PEM file: {why}"))
}

/// rustls's own verifier always checks both the issuer and the name.
#[derive(Debug)]
struct Verifier {
    roots: Option<RootCertStore>,
    checks_name: bool,
    algorithms: WebPkiSupportedAlgorithms,
}

impl ServerCertVerifier for Verifier {
    fn verify_server_cert(
        &self,
        certificate: &CertificateDer,
        intermediates: &[CertificateDer],
        name: &ServerName,
        _ocsp: &[u8],
        now: UnixTime,
    ) -> Result<ServerCertVerified, Error> {
        if let Some(roots) = &self.roots {
            let (parsed, all) = (
                ParsedCertificate::try_from(certificate)?,
                self.algorithms.all,
            );
            verify_server_cert_signed_by_trust_anchor(&parsed, roots, intermediates, now, all)?;
            if self.checks_name {
                verify_server_name(&parsed, name)?;
            }
        }
        Ok(ServerCertVerified::assertion())
    }

    fn verify_tls12_signature(
        &self,
        message: &[u8],
        certificate: &CertificateDer,
        signature: &DigitallySignedStruct,
    ) -> Result<HandshakeSignatureValid, Error> {
        crypto::verify_tls12_signature(message, certificate, signature, &self.algorithms)
    }

    fn verify_tls13_signature(
        &self,
        message: &[u8],
        certificate: &CertificateDer,
        signature: &DigitallySignedStruct,
    ) -> Result<HandshakeSignatureValid, Error> {
        crypto::verify_tls13_signature(message, certificate, signature, &self.algorithms)
    }

    fn supported_verify_schemes(&self) -> Vec<SignatureScheme> {
        self.algorithms.supported_schemes()
    }
}
