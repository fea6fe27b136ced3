//! The explorer's files, embedded. Their addresses, other than `/`, may change.

use axum::Router;
use axum::http::header::{CACHE_CONTROL, CONTENT_SECURITY_POLICY, CONTENT_TYPE, X_CONTENT_TYPE_OPTIONS};
use axum::routing::get;

macro_rules! embedded {
    ($($kind:literal: $($name:literal)+;)+) => {
        [$($((concat!("/explorer/", $name), $kind, include_str!(concat!("../explorer/", $name)))),+),+]
    };
}

const PAGE: (&str, &str, &str) = ("/", "text/html; charset=utf-8", include_str!("../explorer/index.html"));
const FILES: &[(&str, &str, &str)] = &embedded! {
    "text/javascript; charset=utf-8":
        "address.js" "api.js" "backend.js" "choices.js" "dom.js" "editor.js" "form.js" "game.js" "home.js"
        "lanes.js" "main.js" "picker.js" "play.js" "tables.js" "waiting.js" "words.js" "board/board.js"
        "board/chart.js" "board/drawing.js" "board/fields.js" "board/numbers.js" "board/piles.js"
        "board/pins.js" "board/pointing.js" "board/prompt.js" "board/slots.js" "board/style.js"
        "panels/about.js" "panels/ending.js" "panels/failure.js" "panels/map.js" "panels/moves.js"
        "panels/status.js" "panels/theorem.js";
    "text/css; charset=utf-8": "board.css" "counters.css" "page.css" "study.css";
    "image/svg+xml": "icon.svg" "pin.svg";
};

pub fn router<S: Clone + Send + Sync + 'static>() -> Router<S> {
    FILES.iter().chain([&PAGE]).fold(Router::new(), |router, &(address, kind, text)| {
        let headers = [
            (CONTENT_TYPE, kind),
            (CACHE_CONTROL, "no-cache"),
            (CONTENT_SECURITY_POLICY, "default-src 'self'; base-uri 'none'"),
            (X_CONTENT_TYPE_OPTIONS, "nosniff"),
        ];
        router.route(address, get(async move || (headers, text)))
    })
}
