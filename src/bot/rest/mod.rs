//! The one way out to Discord's REST API. serenity's own drops a 429's `retry_after`, and gives
//! every file of a raw message the same part name.

mod rate;
#[cfg(test)]
pub(super) mod tests;
mod uplink;

use std::time::Duration;

use anyhow::anyhow;
use backon::{ExponentialBuilder, Retryable};
use reqwest::header::{self, HeaderMap, HeaderValue};
use reqwest::multipart::{Form, Part};
use reqwest::{Client, Method, RequestBuilder, StatusCode};
use serde::de::{DeserializeOwned, IgnoredAny};
use serde::{Deserialize, Serialize};
use serenity::all::{Http, HttpBuilder};
use tokio::sync::SetOnce;

use rate::RateLimits;
use tercio_ids::MessageId;
use uplink::{Uplink, timeout_for};

pub const REJECTED_TOKEN: &str =
    "Discord rejected the token. Copy a new one from the developer portal into DISCORD_TOKEN";
const LONGEST_WAIT: Duration = Duration::from_secs(3600);
/// After a 429 that does not say how long to wait.
const USUAL_WAIT: Duration = Duration::from_millis(500);

#[derive(Debug, thiserror::Error)]
pub enum RestError {
    /// It had no effect, and may be tried after this long.
    #[error("rate limited")]
    Busy(Duration),
    /// It may or may not have had its effect.
    #[error("{0}")]
    Unsure(String),
    /// It had no effect, and trying again will not help.
    #[error("refused with {status}, code {code}")]
    Refused { status: StatusCode, code: i64 },
    #[error("{REJECTED_TOKEN}")]
    TokenRejected,
}

impl RestError {
    pub fn may_pass(&self) -> bool {
        matches!(self, Self::Busy(_) | Self::Unsure(_))
    }

    /// The wait that Discord asked for, if that is longer than `usual`.
    pub fn wait(&self, usual: Duration) -> Duration {
        match self {
            Self::Busy(asked) => usual.max(*asked),
            _ => usual,
        }
    }

    /// Discord's own number for the cause of a refusal.
    pub fn code(&self) -> Option<i64> {
        match self {
            Self::Refused { code, .. } => Some(*code),
            _ => None,
        }
    }
}

/// The address of a request holds an interaction's token, so it is kept out of the log.
impl From<reqwest::Error> for RestError {
    fn from(error: reqwest::Error) -> Self {
        Self::Unsure(format!("{:#}", anyhow::Error::from(error.without_url())))
    }
}

pub type RestResult<T = ()> = Result<T, RestError>;

/// The body of a request.
#[derive(Default)]
pub struct Payload<'a> {
    json: String,
    /// The name and the bytes of each.
    pub files: Vec<(&'a str, &'a [u8])>,
    /// The id of the message that it writes is wanted.
    pub asks_for_id: bool,
}

impl Payload<'_> {
    pub fn json(body: &impl Serialize) -> Self {
        Self {
            json: serde_json::to_string(body).expect("requests are plain data"),
            ..Self::default()
        }
    }

    fn size(&self) -> usize {
        let files = self.files.iter().map(|(_, bytes)| bytes.len());
        self.json.len() + files.sum::<usize>()
    }

    fn fill(&self, request: RequestBuilder) -> reqwest::Result<RequestBuilder> {
        if self.json.is_empty() {
            // Discord wants a length on a PUT, even if it has no body.
            return Ok(request.header(header::CONTENT_LENGTH, 0));
        }
        if self.files.is_empty() {
            let request = request.header(header::CONTENT_TYPE, "application/json");
            return Ok(request.body(self.json.clone()));
        }
        let mut form = Form::new().text("payload_json", self.json.clone());
        for (index, &(name, bytes)) in self.files.iter().enumerate() {
            let kind = mime_guess::from_path(name).first_or_octet_stream();
            let part = Part::bytes(bytes.to_vec()).file_name(name.to_owned());
            form = form.part(format!("files[{index}]"), part.mime_str(kind.as_ref())?);
        }
        Ok(request.multipart(form))
    }
}

pub struct RestClient {
    client: Client,
    origin: String,
    authorization: HeaderValue,
    limits: RateLimits,
    uplink: Uplink,
    rejected: SetOnce<()>,
}

impl RestClient {
    /// `share` is the part of the bot's rate limit that this process may use, from 0 to 1.
    pub fn new(token: &str, api_url: Option<&str>, share: f64) -> RestResult<Self> {
        let token = format!("Bot {}", token.trim().trim_start_matches("Bot "));
        let mut authorization =
            HeaderValue::try_from(token).map_err(|_| RestError::TokenRejected)?;
        authorization.set_sensitive(true);
        let client = Client::builder()
            .user_agent(serenity::constants::USER_AGENT)
            .timeout(timeout_for(0));
        let origin = api_url.unwrap_or("https://discord.com");
        Ok(Self {
            client: client.build()?,
            origin: origin.trim_end_matches('/').to_owned(),
            authorization,
            limits: RateLimits::new(share),
            uplink: Uplink::default(),
            rejected: SetOnce::new(),
        })
    }

    /// poise needs one to run a command, and sends nothing through it.
    pub fn serenity_http(&self) -> Http {
        let http = HttpBuilder::new(self.token()).client(self.client.clone());
        // serenity's limiter ignores the proxy, and keeps a bucket for every interaction for ever.
        http.proxy(&self.origin).ratelimiter_disabled(true).build()
    }

    pub fn token(&self) -> &str {
        self.authorization.to_str().unwrap_or_default()
    }

    pub async fn get<T: DeserializeOwned>(&self, path: &str) -> RestResult<T> {
        self.send(Method::GET, path, &Payload::default()).await
    }

    /// Makes one try at a request in the bot's name. Where a rate limit would refuse it, it is not
    /// sent, and the error says how long to wait.
    pub async fn send<T: DeserializeOwned>(
        &self,
        method: Method,
        path: &str,
        payload: &Payload<'_>,
    ) -> RestResult<T> {
        let mut route = self.limits.route(&method, path).await?;
        // The turn comes first, or an answer's files would wait behind a post that cannot go yet.
        let _turn = self.limits.turn().await;
        let transfer = self.uplink.enter(payload.size()).await;
        self.limits.require_unpaused()?;
        if self.rejected.initialized() {
            return Err(RestError::TokenRejected);
        }
        let request = self
            .request(method, path)
            .header(header::AUTHORIZATION, self.authorization.clone());
        let answer = self.exchange(request, payload).await?;
        transfer.arrived();
        route.close_for(answer.route_closed_for());
        if answer.status == StatusCode::UNAUTHORIZED {
            _ = self.rejected.set(());
            return Err(RestError::TokenRejected);
        }
        let body = Some(answer.body()?).filter(|body| !body.is_empty());
        serde_json::from_slice(body.unwrap_or(b"null"))
            .map_err(|error| RestError::Unsure(format!("an unreadable answer: {error}")))
    }

    /// [`Self::send`], for a request whose answer holds nothing that is wanted.
    pub async fn call(&self, method: Method, path: &str, payload: &Payload<'_>) -> RestResult {
        self.send(method, path, payload).await.map(|IgnoredAny| ())
    }

    /// [`Self::send`], tried for half a minute, as a machine that has just booted may have no
    /// network yet.
    pub async fn ask<T: DeserializeOwned>(
        &self,
        method: Method,
        path: &str,
        payload: &Payload<'_>,
    ) -> anyhow::Result<T> {
        let backoff = ExponentialBuilder::new()
            .with_min_delay(Duration::from_millis(250))
            .with_max_times(7);
        let answer = (|| self.send(method.clone(), path, payload))
            .retry(backoff)
            .when(RestError::may_pass)
            .adjust(|error, usual| Some(error.wait(usual?)))
            .notify(
                |error, wait| tracing::warn!(%error, ?wait, "{method} /{path} will be tried again"),
            );
        answer.await.map_err(|error| match error {
            RestError::TokenRejected => error.into(),
            _ => anyhow!("cannot connect to Discord: {method} /{path}: {error}"),
        })
    }

    pub async fn look_up<T: DeserializeOwned>(&self, path: &str) -> anyhow::Result<T> {
        self.ask(Method::GET, path, &Payload::default()).await
    }

    /// Makes one try at a request with an interaction's token in its path. The bot's rate limits do
    /// not count these, and one without files waits for nothing. Returns the id that was asked for.
    pub async fn answer(
        &self,
        method: Method,
        path: &str,
        payload: &Payload<'_>,
    ) -> RestResult<Option<MessageId>> {
        let mut transfer = None;
        if !payload.files.is_empty() {
            transfer = Some(self.uplink.enter(payload.size()).await);
        }
        let answer = self.exchange(self.request(method, path), payload).await?;
        if let Some(transfer) = transfer {
            transfer.arrived();
        }
        let body = Some(answer.body()?).filter(|_| payload.asks_for_id);
        let written = body.and_then(|body| serde_json::from_slice(body).ok());
        Ok(written.map(Written::id))
    }

    /// Fetches an attachment of `size` bytes. Its host is not the API's, and gets no token.
    pub async fn download(&self, url: &str, size: usize) -> RestResult<Vec<u8>> {
        let response = self
            .client
            .get(url)
            .timeout(timeout_for(size))
            .send()
            .await?;
        let (mut response, mut file) = (response.error_for_status()?, Vec::with_capacity(size));
        // Each chunk is freed before the next is read, so that the connection reuses its buffer.
        while let Some(chunk) = response.chunk().await? {
            file.extend_from_slice(&chunk);
        }
        Ok(file)
    }

    /// Whether [`Self::answer`] would have sent this within `time`, on a slow line too.
    pub fn is_sent_within(&self, payload: &Payload, time: Duration) -> bool {
        payload.files.is_empty() || self.uplink.carries_within(payload.size(), time)
    }

    pub fn is_uploading(&self) -> bool {
        self.uplink.is_crowded()
    }

    /// Waits until Discord rejects the token, after which no request is made with it.
    pub async fn token_rejected(&self) -> RestError {
        self.rejected.wait().await;
        RestError::TokenRejected
    }

    fn request(&self, method: Method, path: &str) -> RequestBuilder {
        let url = format!("{}/api/v10/{path}", self.origin);
        self.client.request(method, url)
    }

    async fn exchange(&self, request: RequestBuilder, payload: &Payload<'_>) -> RestResult<Answer> {
        let request = payload.fill(request)?.timeout(timeout_for(payload.size()));
        let mut response = request.send().await?;
        let answer = Answer {
            status: response.status(),
            headers: std::mem::take(response.headers_mut()),
            body: response.bytes().await?.into(),
        };
        if answer.closes_every_route() {
            self.limits.pause_for(answer.retry_after());
        }
        Ok(answer)
    }
}

/// The answer to a request that writes a message.
#[derive(Deserialize)]
#[serde(untagged)]
pub enum Written {
    Message { id: serenity::all::MessageId },
    Response { resource: Resource },
}

#[derive(Deserialize)]
pub struct Resource {
    message: Box<Written>,
}

impl Written {
    pub fn id(self) -> MessageId {
        match self {
            Self::Message { id } => MessageId(id.get()),
            Self::Response { resource } => resource.message.id(),
        }
    }
}

struct Answer {
    status: StatusCode,
    headers: HeaderMap,
    body: Vec<u8>,
}

/// The body of an error from Discord itself.
#[derive(Default, Deserialize)]
#[serde(default)]
struct ErrorBody {
    code: i64,
    retry_after: Option<f64>,
    global: bool,
}

impl Answer {
    fn body(&self) -> RestResult<&[u8]> {
        match self.status {
            status if status.is_success() => Ok(&self.body),
            status if status.is_server_error() => Err(RestError::Unsure(status.to_string())),
            StatusCode::TOO_MANY_REQUESTS => Err(RestError::Busy(self.retry_after())),
            status => Err(RestError::Refused {
                status,
                code: self.error().unwrap_or_default().code,
            }),
        }
    }

    fn error(&self) -> Option<ErrorBody> {
        serde_json::from_slice(&self.body).ok()
    }

    fn number(&self, header: &str) -> Option<f64> {
        self.headers.get(header)?.to_str().ok()?.parse().ok()
    }

    fn retry_after(&self) -> Duration {
        let exact = self.error().and_then(|error| error.retry_after);
        wait_of(exact.or(self.number("retry-after")))
    }

    /// A 429 that is not JSON is Cloudflare's, which shuts out the whole address.
    fn closes_every_route(&self) -> bool {
        self.status == StatusCode::TOO_MANY_REQUESTS
            && self.error().is_none_or(|error| error.global)
    }

    fn route_closed_for(&self) -> Duration {
        if self.status == StatusCode::TOO_MANY_REQUESTS {
            self.retry_after()
        } else if self.number("x-ratelimit-remaining") == Some(0.0) {
            wait_of(self.number("x-ratelimit-reset-after"))
        } else {
            Duration::ZERO
        }
    }
}

fn wait_of(seconds: Option<f64>) -> Duration {
    let wait = seconds.and_then(|seconds| Duration::try_from_secs_f64(seconds).ok());
    wait.unwrap_or(USUAL_WAIT).min(LONGEST_WAIT)
}
