//! Errors as clients get them, and the status of each.

use axum::http::StatusCode;
use axum::response::{IntoResponse, Response};
use heapbase_lookup::internal::Failure;
use heapbase_lookup::{Error, ErrorKind, PositionError};

use crate::reply;

/// A request that is answered with an error.
#[derive(Debug)]
pub struct Refusal(pub Failure);

/// Whether errors may name the server's files and folders.
#[derive(Clone, Copy, Debug)]
pub enum Paths {
    Shown,
    Hidden,
}

impl Refusal {
    pub fn new(code: &'static str, error: impl ToString) -> Self {
        Self(heapbase_view::failure(code, error))
    }

    pub fn bad_request(error: impl ToString) -> Self {
        Self(heapbase_view::bad_request(error))
    }

    pub fn busy() -> Self {
        Self::new("busy", "the server is busy with other large requests: try again")
    }

    pub fn is(&self, kind: ErrorKind) -> bool {
        self.0.code == kind.code()
    }

    pub fn of_lookup(error: Error, paths: Paths) -> Self {
        let mut failure = Failure::from(error.clone());
        if let (Paths::Hidden, Some(path)) = (paths, error.path()) {
            failure.error = failure.error.replacen(&format!("{}: ", path.display()), "", 1);
            // The flag with the path comes last in a command.
            if let Some(command) = &mut failure.generate
                && let Some(end) =
                    [" --dir ", " --output "].iter().filter_map(|flag| command.find(flag)).min()
            {
                failure.error = failure.error.replace(&command.split_off(end), "");
            }
        }
        if matches!(error.kind(), ErrorKind::AmbiguousGame | ErrorKind::WrongGame) {
            failure.error += "; over HTTP, add the game_id that /v1/tables gives for the table";
        }
        Self(failure)
    }

    fn status(&self) -> StatusCode {
        match self.0.code {
            "bad_request" | "bad_position" | "rising_row" | "line_too_long" => StatusCode::BAD_REQUEST,
            "not_found" | "unknown_game" | "no_table" | "outside_table" | "no_opening" => {
                StatusCode::NOT_FOUND
            }
            "method_not_allowed" => StatusCode::METHOD_NOT_ALLOWED,
            "timeout" => StatusCode::REQUEST_TIMEOUT,
            "ambiguous_game" | "wrong_game" => StatusCode::CONFLICT,
            "too_large" => StatusCode::PAYLOAD_TOO_LARGE,
            "rules_unknown" | "too_many_moves" | "bad_rules" => StatusCode::UNPROCESSABLE_ENTITY,
            "busy" | "changed" => StatusCode::SERVICE_UNAVAILABLE,
            _ => StatusCode::INTERNAL_SERVER_ERROR,
        }
    }
}

impl From<Failure> for Refusal {
    fn from(failure: Failure) -> Self {
        Self(failure)
    }
}

impl From<PositionError> for Refusal {
    fn from(error: PositionError) -> Self {
        Self(error.into())
    }
}

impl IntoResponse for Refusal {
    fn into_response(self) -> Response {
        (self.status(), reply::json(&self.0)).into_response()
    }
}

#[cfg(test)]
mod tests {
    use heapbase_lookup::{Folder, Query};

    use super::*;

    #[test]
    fn hidden_paths_leave_the_reason_and_the_command() {
        let path = concat!(env!("CARGO_MANIFEST_DIR"), "/../lookup/tests/conformance");
        let folder = Folder::open(path).unwrap();
        for (game, piles, command) in [
            ("nim", [16, 1], "heapbase generate nim --piles 2 --height 16"),
            ("chomp", [2, 1], "heapbase generate chomp --piles 3 --height 3"),
        ] {
            let error = folder.probe(&Query::new(game), &piles).unwrap_err();
            assert!(Refusal::of_lookup(error.clone(), Paths::Shown).0.error.contains("conformance"));
            let Refusal(hidden) = Refusal::of_lookup(error, Paths::Hidden);
            assert!(!hidden.error.contains("conformance") && hidden.error.ends_with(command), "{hidden:?}");
            assert_eq!(hidden.generate.as_deref(), Some(command));
        }
    }
}
