//! Bodies on their way in and out. A long body takes its memory from a [`BodyBudget`].

use std::error::Error;
use std::time::Duration;

use axum::RequestExt;
use axum::body::{Body, Bytes, HttpBody};
use axum::extract::Request;
use axum::http::header::{CONTENT_LENGTH, EXPECT};
use axum::response::{IntoResponse, Response};
use http_body_util::{BodyExt, Channel, LengthLimitError};
use tokio::time::timeout;
use tower_http::timeout::TimeoutError;

use crate::budget::{BodyBudget, Claim};
use crate::failure::Refusal;
use crate::limits::{BODY_BYTES, DOWNLOAD_BUDGET, FAIR_SHARE, SHORT_BYTES, UPLOAD_BUDGET};
use crate::reply::Json;

const PIECE_BYTES: usize = 1 << 16;

pub struct Transfers {
    uploads: BodyBudget,
    downloads: BodyBudget,
    patience: Duration,
}

/// A request's whole body.
pub struct Upload {
    bytes: Vec<u8>,
    _claim: Option<Claim>,
}

impl Upload {
    pub fn bytes(&self) -> &[u8] {
        &self.bytes
    }
}

impl Transfers {
    pub fn new(patience: Duration) -> Self {
        let budget = |bytes| BodyBudget::new(bytes, patience / FAIR_SHARE);
        Self { uploads: budget(UPLOAD_BUDGET), downloads: budget(DOWNLOAD_BUDGET), patience }
    }

    /// The whole body. The route's layers limit its size and its time.
    pub async fn receive(&self, request: Request) -> Result<Upload, Refusal> {
        let declared = request.body().size_hint().exact().unwrap_or(BODY_BYTES as u64);
        // A client that waits for "100 Continue" is spared the upload. Any other client is heard up to the
        // limit, since it may not look at a reply while it is still sending.
        if request.headers().contains_key(EXPECT) && declared > BODY_BYTES as u64 {
            return Err(too_large());
        }
        let (mut body, mut bytes) = (request.into_limited_body(), Vec::new());
        self.read(&mut body, &mut bytes, SHORT_BYTES).await?;
        if bytes.len() <= SHORT_BYTES {
            return Ok(Upload { bytes, _claim: None });
        }
        let length = declared.min(BODY_BYTES as u64) as usize;
        let mut claim =
            timeout(self.patience, self.uploads.claim(length)).await.map_err(|_| Refusal::busy())?;
        bytes.reserve_exact(length.saturating_sub(bytes.len()));
        claim.during(self.read(&mut body, &mut bytes, usize::MAX)).await.ok_or_else(Refusal::busy)??;
        Ok(Upload { bytes, _claim: Some(claim) })
    }

    /// Reads to the end of the body, or until `bytes` is longer than `enough`.
    async fn read(&self, body: &mut Body, bytes: &mut Vec<u8>, enough: usize) -> Result<(), Refusal> {
        while bytes.len() <= enough
            && let Some(frame) = body.frame().await
        {
            bytes.extend_from_slice(
                &frame.map_err(|error| self.refusal(&error))?.into_data().unwrap_or_default(),
            );
        }
        Ok(())
    }

    fn refusal(&self, error: &(dyn Error + 'static)) -> Refusal {
        match error.source() {
            _ if error.is::<LengthLimitError>() => too_large(),
            _ if error.is::<TimeoutError>() => {
                Refusal::new("timeout", format!("the body did not arrive within {:?}", self.patience))
            }
            Some(cause) => self.refusal(cause),
            None => Refusal::bad_request(format!("the body is broken: {error}")),
        }
    }

    /// Waits until the reply fits the budget. If the reply is evicted later, its connection ends short of the
    /// stated length.
    pub async fn send(&self, Json(bytes): Json) -> Response {
        if bytes.len() <= SHORT_BYTES {
            return Json(bytes).into_response();
        }
        let (length, mut claim) = (bytes.len(), self.downloads.claim(bytes.len()).await);
        let (mut feed, pieces) = Channel::<Bytes>::new(1);
        // Each piece is a copy, so that a stalled connection does not keep the whole reply alive.
        let feeding = async move {
            for piece in bytes.chunks(PIECE_BYTES) {
                feed.send_data(Bytes::copy_from_slice(piece)).await.ok()?;
            }
            Some(())
        };
        tokio::spawn(async move { claim.during(feeding).await });
        ([(CONTENT_LENGTH, length)], Json(Body::new(pieces))).into_response()
    }
}

fn too_large() -> Refusal {
    Refusal::new("too_large", format!("a body has at most {BODY_BYTES} bytes"))
}

#[cfg(test)]
mod tests {
    use axum::body::to_bytes;

    use super::*;

    #[tokio::test]
    async fn an_unread_reply_gives_way_when_the_budget_is_spent() {
        let long = 4 * PIECE_BYTES;
        let downloads = BodyBudget::new(2 * long, Duration::ZERO);
        let transfers = Transfers { downloads, ..Transfers::new(Duration::ZERO) };
        let mut unread = Vec::new();
        for _ in 0..3 {
            unread.push(transfers.send(Json(vec![7; long])).await);
        }
        let mut whole = Vec::new();
        for reply in unread {
            assert_eq!(reply.headers()[CONTENT_LENGTH], long.to_string());
            whole.push(to_bytes(reply.into_body(), usize::MAX).await.unwrap() == vec![7; long]);
        }
        assert_eq!(whole, [false, true, true]);
    }
}
