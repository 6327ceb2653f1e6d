//! Request bodies, read within limits, and the forms in them.

use std::sync::{Arc, Mutex};
use std::task::Poll;
use std::time::Duration;

use axum::Form;
use axum::body::{Body, Bytes, HttpBody};
use axum::extract::{FromRequest, Multipart, Query, Request};
use axum::http::{Uri, header};
use axum::response::Response;
use bytesize::ByteSize;
use futures_util::{StreamExt, stream};
use tokio::time::{Instant, timeout, timeout_at};

use crate::contest::{Millis, Refusal, now};
use crate::files::cache::Key;
use crate::language::SourceFile;

/// For a request with an account behind it.
pub const BODY_LIMIT: usize = 4 << 20;
/// For an admin, who may send a problem's zip.
pub const UPLOAD_LIMIT: usize = 256 << 20;
pub const STRANGER_BODY_LIMIT: usize = 16 << 10;
const DISCARD_LIMIT: usize = 64 << 20;
const DISCARD_TIMEOUT: Duration = Duration::from_secs(10);
const BODY_TIMEOUT: Duration = Duration::from_secs(60);
const UPLOAD_TIMEOUT: Duration = Duration::from_secs(20 * 60);

/// A form, whether it came URL-encoded or in parts.
#[derive(Clone, Default)]
pub struct Fields {
    values: Vec<(String, String)>,
    pub files: Vec<SourceFile>,
    /// When its last byte came.
    pub received: Millis,
}

impl Fields {
    pub async fn read(request: Request, limit: usize) -> Result<Self, Refusal> {
        let (parts, body) = request.into_parts();
        let bytes = read_body(body, limit).await?;
        let mut fields = Self { received: now(), ..Self::default() };
        if bytes.is_empty() {
            return Ok(fields);
        }
        let kind = parts.headers.get(header::CONTENT_TYPE).map(|kind| kind.as_bytes().to_ascii_lowercase());
        let request = Request::from_parts(parts, Body::from(bytes));
        if kind.is_some_and(|kind| kind.starts_with(b"multipart/")) {
            fields.read_parts(request).await?;
        } else {
            fields.values = Form::from_request(request, &()).await.map_err(unreadable)?.0;
        }
        Ok(fields)
    }

    pub fn of_query(address: &Uri) -> Result<Self, Refusal> {
        Ok(Self { values: Query::try_from_uri(address).map_err(unreadable)?.0, ..Self::default() })
    }

    pub fn digest(&self) -> Key {
        Key::new()
            .with_all(self.values.iter().flat_map(|(name, value)| [name, value]))
            .with_files(&self.files)
    }

    pub fn has(&self, name: &str) -> bool {
        self.all(name).next().is_some()
    }

    async fn read_parts(&mut self, request: Request) -> Result<(), Refusal> {
        let mut parts = Multipart::from_request(request, &()).await.map_err(unreadable)?;
        while let Some(part) = parts.next_field().await.map_err(unreadable)? {
            let name = part.name().unwrap_or_default().to_owned();
            match part.file_name().map(str::to_owned) {
                // What a browser sends where no file was chosen.
                Some(file) if file.is_empty() => {}
                Some(file) => self.files.push(SourceFile::new(file, part.bytes().await.map_err(unreadable)?)),
                None => self.values.push((name, part.text().await.map_err(unreadable)?)),
            }
        }
        Ok(())
    }

    pub fn all(&self, name: &str) -> impl Iterator<Item = &str> {
        self.values.iter().filter(move |(key, _)| key == name).map(|(_, value)| value.as_str())
    }

    /// A field's text, which is empty if it is missing.
    pub fn text(&self, name: &str) -> &str {
        self.all(name).next().unwrap_or_default()
    }

    /// A field's text, unless it is blank.
    pub fn given(&self, name: &str) -> Option<&str> {
        Some(self.text(name)).filter(|text| !text.trim().is_empty())
    }

    pub fn number(&self, name: &str) -> Result<i64, Refusal> {
        self.text(name)
            .trim()
            .parse()
            .map_err(|_| Refusal::Invalid(format!("`{name}` must be a whole number")))
    }
}

pub fn unreadable(cause: impl std::fmt::Display) -> Refusal {
    Refusal::Invalid(format!("the request cannot be read ({cause}); send it again"))
}

pub async fn read_body(body: Body, limit: usize) -> Result<Bytes, Refusal> {
    let patience = if limit > BODY_LIMIT { UPLOAD_TIMEOUT } else { BODY_TIMEOUT };
    let read = timeout(patience, axum::body::to_bytes(body, limit)).await.map_err(unreadable)?;
    read.map_err(|_| Refusal::TooLarge(format!("the request is over {}; send less", ByteSize(limit as u64))))
}

/// Answers a request, and then throws away what is left of its body. A client that is cut off while it
/// sends would see a broken connection rather than the refusal.
pub async fn drain_body<F: Future<Output = Response>>(
    request: Request,
    answer: impl FnOnce(Request) -> F,
) -> Response {
    if request.body().is_end_stream() {
        return answer(request).await;
    }
    let (parts, body) = request.into_parts();
    let chunks = Arc::new(Mutex::new(body.into_data_stream().fuse()));
    let unread = move || {
        let chunks = Arc::clone(&chunks);
        stream::poll_fn(move |context| {
            chunks.lock().map_or(Poll::Ready(None), |mut it| it.poll_next_unpin(context))
        })
    };
    let response = answer(Request::from_parts(parts, Body::from_stream(unread()))).await;
    let (mut rest, mut size, deadline) = (unread(), 0, Instant::now() + DISCARD_TIMEOUT);
    while size < DISCARD_LIMIT
        && let Ok(Some(Ok(chunk))) = timeout_at(deadline, rest.next()).await
    {
        size += chunk.len();
    }
    response
}
