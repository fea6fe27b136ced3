//! The routes.

use std::sync::Arc;
use std::time::Duration;

use axum::Router;
use axum::extract::{DefaultBodyLimit, Request, State};
use axum::http::header::{ACCEPT, CONTENT_SECURITY_POLICY};
use axum::http::{HeaderMap, Method, StatusCode, Uri};
use axum::response::{Html, IntoResponse, Response};
use axum::routing::{get, post};
use heapbase_lookup::internal::Summary;
use heapbase_lookup::{Folder, Position, Table};
use heapbase_view::Fields;
use serde::Serialize;
use tower_http::timeout::RequestBodyDeadlineLayer;

use crate::failure::{Paths, Refusal};
use crate::limits::BODY_BYTES;
use crate::reply::{Json, exact, json};
use crate::request::{Batch, Explored, Question, Subject};
use crate::served::{Served, Source};
use crate::transfer::Transfers;
use crate::work::{self, Turns};
use crate::{answers, assets, explorer};

type Reply = Result<Response, Refusal>;
/// One of the explorer's questions, and how long it may take.
type Explore = fn(&Source, &Fields, Duration) -> Result<Json, Refusal>;

struct Api {
    served: Served,
    patience: Duration,
    turns: Turns,
    transfers: Transfers,
}

#[derive(Serialize)]
struct Tables<'a> {
    tables: Vec<Listed<'a>>,
}

#[derive(Serialize)]
struct Listed<'a> {
    #[serde(flatten)]
    summary: Summary<'a>,
    #[serde(skip_serializing_if = "Option::is_none")]
    game_id: Option<&'a str>,
}

pub fn router(folder: Folder, paths: Paths, patience: Duration) -> Router {
    let served = Served::new(folder, paths);
    let api = Api { served, patience, turns: Turns::new(), transfers: Transfers::new(patience) };
    let body_limits = (RequestBodyDeadlineLayer::new(patience), DefaultBodyLimit::max(BODY_BYTES));
    Router::new()
        .route("/v1/probe", post(batch).route_layer(body_limits).get(probe))
        .route("/v1/line", get(line))
        .route("/v1/tables", get(tables))
        .route("/v1/openapi.json", get(async || Json(include_str!("openapi.json"))))
        .route("/explorer/games.json", get(games))
        .route("/explorer/position.json", get(position))
        .merge(heavy_questions())
        .merge(assets::router())
        .fallback(not_found)
        .method_not_allowed_fallback(async |method: Method, uri: Uri| {
            Refusal::new("method_not_allowed", format!("{} does not take {method}", uri.path()))
        })
        .with_state(Arc::new(api))
}

async fn probe(State(api): State<Arc<Api>>, Question { subject, position }: Question) -> Reply {
    let patience = api.patience;
    api.by_weight(subject, position, move |source, table, position| {
        answers::probe(source, table, position, patience)
    })
    .await
}

async fn batch(State(api): State<Arc<Api>>, request: Request) -> Reply {
    let body = api.transfers.receive(request).await?;
    api.heavily(move |api| {
        let batch = Batch::parse(body.bytes())?;
        api.served.with(&batch.subject, |source| answers::batch(source, &batch))
    })
    .await
}

async fn line(State(api): State<Arc<Api>>, Question { subject, position }: Question) -> Reply {
    api.heavily(move |api| api.served.with(&subject, |source| answers::line(source, &position, api.patience)))
        .await
}

async fn tables(State(api): State<Arc<Api>>) -> Result<Json, Refusal> {
    let snapshot = api.served.all()?;
    let tables = snapshot.tables().map(|(table, game_id)| Listed { summary: Summary(table), game_id });
    Ok(json(&Tables { tables: tables.collect() }))
}

/// A person who mistypes an address gets a page, and a program gets JSON.
async fn not_found(uri: Uri, headers: HeaderMap) -> Response {
    let accepted = headers.get(ACCEPT).and_then(|accepted| accepted.to_str().ok()).unwrap_or_default();
    if accepted.contains("text/html") && !uri.path().starts_with("/v1/") {
        let policy = [(CONTENT_SECURITY_POLICY, "default-src 'self'")];
        return (StatusCode::NOT_FOUND, policy, Html(include_str!("not_found.html"))).into_response();
    }
    Refusal::new("not_found", "there is no such route: see /v1/openapi.json").into_response()
}

// The next three serve the explorer alone, and may change with it.

async fn games(State(api): State<Arc<Api>>) -> Result<Json, Refusal> {
    let snapshot = api.served.all()?;
    let list = || exact(&explorer::Games::new(&snapshot)).0;
    Ok(Json(tokio::task::block_in_place(|| snapshot.games.get_or_init(list).clone())))
}

async fn position(State(api): State<Arc<Api>>, Explored(fields): Explored) -> Reply {
    let patience = api.patience;
    api.by_weight(Subject::of(&fields)?, fields.drawn_position()?, move |source, table, position| {
        explorer::position(source, table, position, patience)
    })
    .await
}

fn heavy_questions() -> Router<Arc<Api>> {
    let questions: [(&str, Explore); 6] = [
        ("theorem", |source, fields, _| explorer::theorem(source, fields.text("table"))),
        ("about", |source, _, _| explorer::about(source)),
        ("opening", |source, fields, _| {
            explorer::opening(source, fields.text("table"), fields.number("seed")?)
        }),
        ("move", |source, fields, patience| {
            explorer::typed_move(source, &fields.drawn_position()?, &fields.needed("to")?.parse()?, patience)
        }),
        ("longest", |source, fields, patience| {
            explorer::longest(source, &fields.drawn_position()?, patience)
        }),
        ("map", |source, fields, patience| {
            explorer::map(source, &fields.drawn_position()?, fields.axes()?, patience)
        }),
    ];
    questions.into_iter().fold(Router::new(), |router, (name, answer)| {
        let handler = async move |State(api): State<Arc<Api>>, Explored(fields): Explored| {
            let subject = Subject::of(&fields)?;
            api.heavily(move |api| api.served.with(&subject, |source| answer(source, &fields, api.patience)))
                .await
        };
        router.route(&format!("/explorer/{name}.json"), get(handler))
    })
}

impl Api {
    /// Answers at once if the position's moves are few, and otherwise as a heavy request.
    async fn by_weight(
        self: &Arc<Self>,
        subject: Subject,
        position: Position,
        answer: impl Fn(&Source, &Table, &Position) -> Result<Json, Refusal> + Send + 'static,
    ) -> Reply {
        let light = self.served.with(&subject, |source| {
            let table = source.table_for(&position)?;
            work::is_light(table, &position).then(|| answer(source, table, &position)).transpose()
        })?;
        if let Some(reply) = light {
            return Ok(reply.into_response());
        }
        self.heavily(move |api| {
            api.served.with(&subject, |source| answer(source, source.table_for(&position)?, &position))
        })
        .await
    }

    /// The request's turn ends when its reply fits the budget, and not when the client has read the reply.
    async fn heavily(
        self: &Arc<Self>,
        work: impl FnOnce(&Self) -> Result<Json, Refusal> + Send + 'static,
    ) -> Reply {
        let api = Arc::clone(self);
        let (reply, _turn) = self.turns.run(self.patience, move || work(&api)).await?;
        Ok(self.transfers.send(reply?).await)
    }
}
