//! Requests to Discord that may have to be tried again. serenity cannot make these: it drops a 429's
//! `retry_after`, and gives every file of a raw message the same part name.

use std::sync::Arc;
use std::time::Duration;

use reqwest::multipart::{Form, Part};
use reqwest::{Client, Method, RequestBuilder, StatusCode, header};
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
use serenity::all::{CreateAttachment, GenericId, Http};

const LONGEST_WAIT: Duration = Duration::from_secs(3600);

#[derive(Debug, thiserror::Error)]
pub enum RestError {
    /// It had no effect, and may be tried after this long.
    #[error("rate limited")]
    Busy(Option<Duration>),
    /// It may or may not have had its effect.
    #[error("{0}")]
    Unsure(String),
    /// It had no effect, and trying again will not help.
    #[error("refused with {status}, code {code}")]
    Refused { status: StatusCode, code: i64 },
}

impl RestError {
    pub fn may_pass(&self) -> bool {
        !matches!(self, Self::Refused { .. })
    }

    /// The wait that Discord asked for, if that is longer than `usual`.
    pub fn wait(&self, usual: Duration) -> Duration {
        match self {
            Self::Busy(Some(asked)) => usual.max(*asked).min(LONGEST_WAIT),
            _ => usual,
        }
    }
}

/// The address of a request holds an interaction's token, so it is kept out of the log.
impl From<reqwest::Error> for RestError {
    fn from(error: reqwest::Error) -> Self {
        Self::Unsure(error.without_url().to_string())
    }
}

/// What is wanted of any answer: a message's or channel's id and type, or the details of an error.
#[derive(Debug, Default, Deserialize)]
#[serde(default)]
pub struct Receipt {
    pub id: Option<GenericId>,
    #[serde(rename = "type")]
    pub kind: Option<u8>,
    code: i64,
    retry_after: Option<f64>,
}

pub type RestResult = Result<Receipt, RestError>;

#[derive(Clone)]
pub struct RestClient {
    pub client: Client,
    pub http: Arc<Http>,
}

impl RestClient {
    pub async fn get(&self, path: &str) -> RestResult {
        deliver(self.request(Method::GET, path)).await
    }

    /// For a request whose answer is wanted as more than a [`Receipt`].
    pub async fn exchange<T: DeserializeOwned>(
        &self,
        method: Method,
        path: &str,
        body: Option<&serde_json::Value>,
    ) -> Result<T, RestError> {
        let mut request = self.request(method, path);
        if let Some(body) = body {
            request = request.json(body);
        }
        let response = request.send().await?;
        if response.status().is_success() {
            return Ok(response.json().await?);
        }
        Err(read_receipt(response).await.expect_err("it is no success"))
    }

    pub async fn send(
        &self,
        method: Method,
        path: &str,
        body: &impl Serialize,
        files: &[CreateAttachment],
    ) -> RestResult {
        let request = self.request(method, path);
        if files.is_empty() {
            return deliver(request.json(body)).await;
        }
        let json = serde_json::to_string(body).expect("messages are plain data");
        let mut form = Form::new().text("payload_json", json);
        for (index, file) in files.iter().enumerate() {
            let kind = mime_guess::from_path(&file.filename).first_or_octet_stream();
            let part = Part::bytes(file.data.clone()).file_name(file.filename.clone());
            form = form.part(format!("files[{index}]"), part.mime_str(kind.as_ref())?);
        }
        deliver(request.multipart(form)).await
    }

    fn request(&self, method: Method, path: &str) -> RequestBuilder {
        let origin = self.http.proxy.as_deref().unwrap_or("https://discord.com");
        let request = self
            .client
            .request(method, format!("{origin}/api/v10/{path}"));
        request
            .header(header::AUTHORIZATION, self.http.token())
            .header(header::USER_AGENT, serenity::constants::USER_AGENT)
    }
}

async fn deliver(request: RequestBuilder) -> RestResult {
    read_receipt(request.send().await?).await
}

async fn read_receipt(response: reqwest::Response) -> RestResult {
    let status = response.status();
    let receipt: Receipt = serde_json::from_slice(&response.bytes().await?).unwrap_or_default();
    match status {
        _ if status.is_success() => Ok(receipt),
        _ if status.is_server_error() => Err(RestError::Unsure(status.to_string())),
        StatusCode::TOO_MANY_REQUESTS => {
            let asked = receipt
                .retry_after
                .and_then(|seconds| Duration::try_from_secs_f64(seconds).ok());
            Err(RestError::Busy(asked))
        }
        _ => Err(RestError::Refused {
            status,
            code: receipt.code,
        }),
    }
}
