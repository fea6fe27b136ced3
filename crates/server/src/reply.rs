//! Replies in JSON.

use axum::body::Body;
use axum::http::HeaderValue;
use axum::http::header::CONTENT_TYPE;
use axum::response::{IntoResponse, Response};
use serde::Serialize;

/// One line of JSON, byte for byte as the command prints it.
pub struct Json<B = Vec<u8>>(pub B);

pub fn json(value: &impl Serialize) -> Json {
    let mut bytes = Vec::with_capacity(2048);
    // Writing to memory fails only on a map whose keys are not text, and no reply has one.
    _ = serde_json::to_writer(&mut bytes, value);
    bytes.push(b'\n');
    Json(bytes)
}

/// For the explorer, whose JavaScript would round a large number.
pub fn exact(value: &impl Serialize) -> Json {
    Json(heapbase_view::exact_json(value))
}

impl<B: Into<Body>> IntoResponse for Json<B> {
    fn into_response(self) -> Response {
        ([(CONTENT_TYPE, HeaderValue::from_static("application/json"))], self.0.into()).into_response()
    }
}
