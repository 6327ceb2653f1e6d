//! Errors as HTTP statuses. A layer further out dresses them as a page or as JSON.

use axum::Extension;
use axum::http::{StatusCode, header};
use axum::response::{IntoResponse, Response};

use crate::contest::{Refusal, is_storage_fault};

pub type Reply<T = Response> = Result<T, Failure>;

pub struct Failure(anyhow::Error);

impl<E: Into<anyhow::Error>> From<E> for Failure {
    fn from(error: E) -> Self {
        Self(error.into())
    }
}

impl Failure {
    /// For a reply that is already under way, and can only be broken off.
    pub fn into_error(self) -> anyhow::Error {
        self.0
    }
}

/// The message of a failed response.
#[derive(Clone)]
struct Complaint(String);

impl Failure {
    fn status_and_message(&self) -> (StatusCode, String) {
        let Some(refusal) = self.0.downcast_ref::<Refusal>() else {
            tracing::error!("{:#}", self.0);
            return if is_storage_fault(&self.0) {
                let message =
                    "nothing was saved: the server's disk is full or failing; tell an admin, and try again";
                (StatusCode::SERVICE_UNAVAILABLE, message.into())
            } else {
                (
                    StatusCode::INTERNAL_SERVER_ERROR,
                    "the server failed, and its log says why; tell an admin".into(),
                )
            };
        };
        let status = match refusal {
            Refusal::Invalid(_) => StatusCode::BAD_REQUEST,
            Refusal::WrongPassword | Refusal::SignedOut => StatusCode::UNAUTHORIZED,
            Refusal::Forbidden(_) => StatusCode::FORBIDDEN,
            Refusal::Missing(_) => StatusCode::NOT_FOUND,
            Refusal::TooLarge(_) => StatusCode::PAYLOAD_TOO_LARGE,
            Refusal::TooFast { .. } => StatusCode::TOO_MANY_REQUESTS,
        };
        (status, refusal.to_string())
    }
}

impl IntoResponse for Failure {
    fn into_response(self) -> Response {
        let (status, message) = self.status_and_message();
        let retry_after = match self.0.downcast_ref() {
            Some(Refusal::TooFast { wait, .. }) => Some([(header::RETRY_AFTER, wait.as_secs() + 1)]),
            _ => None,
        };
        (status, retry_after, Extension(Complaint(message.clone())), message).into_response()
    }
}

/// Gives a failed response the body that `dress` makes of its message. Any other passes as it is.
pub fn dressed<B: IntoResponse>(response: Response, dress: impl FnOnce(StatusCode, String) -> B) -> Response {
    let status = response.status();
    if !status.is_client_error() && !status.is_server_error() {
        return response;
    }
    let (mut parts, _) = response.into_parts();
    let reason = || status.canonical_reason().unwrap_or_default().to_lowercase();
    let message = parts.extensions.remove::<Complaint>().map_or_else(reason, |complaint| complaint.0);
    parts.headers.remove(header::CONTENT_TYPE);
    parts.headers.remove(header::CONTENT_LENGTH);
    (parts, dress(status, message)).into_response()
}
