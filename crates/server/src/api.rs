//! The routes.

use std::sync::Arc;
use std::time::Duration;

use axum::Router;
use axum::extract::{DefaultBodyLimit, Request, State};
use axum::http::{Method, Uri};
use axum::response::{IntoResponse, Response};
use axum::routing::{get, post};
use heapbase_lookup::Folder;
use heapbase_lookup::internal::Summary;
use serde::Serialize;
use tower_http::timeout::RequestBodyDeadlineLayer;

use crate::failure::{Paths, Refusal};
use crate::limits::BODY_BYTES;
use crate::reply::{Json, json};
use crate::request::{Batch, Question};
use crate::served::{Served, Source};
use crate::transfer::Transfers;
use crate::work::{self, Turns};
use crate::{about, answers, assets};

type Reply = Result<Response, Refusal>;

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
        .route("/explorer/value.json", get(value))
        .route("/explorer/longest.json", get(longest))
        .merge(assets::router())
        .fallback(async || Refusal::new("not_found", "there is no such route: see /v1/openapi.json"))
        .method_not_allowed_fallback(async |method: Method, uri: Uri| {
            Refusal::new("method_not_allowed", format!("{} does not take {method}", uri.path()))
        })
        .with_state(Arc::new(api))
}

async fn probe(State(api): State<Arc<Api>>, question: Question) -> Reply {
    let light = api.ask(&question, |source, piles| {
        work::is_light(source.table_for(piles)?, piles).then(|| answers::probe(source, piles)).transpose()
    })?;
    match light {
        Some(reply) => Ok(reply.into_response()),
        None => api.heavily(move |api| api.ask(&question, answers::probe)).await,
    }
}

async fn batch(State(api): State<Arc<Api>>, request: Request) -> Reply {
    let body = api.transfers.receive(request).await?;
    api.heavily(move |api| {
        let batch = Batch::parse(body.bytes())?;
        api.served.with(&batch.subject, |source| answers::batch(source, &batch))
    })
    .await
}

async fn line(State(api): State<Arc<Api>>, question: Question) -> Reply {
    api.heavily(move |api| api.ask(&question, |source, piles| answers::line(source, piles, api.patience)))
        .await
}

async fn tables(State(api): State<Arc<Api>>) -> Result<Json, Refusal> {
    let snapshot = api.served.all()?;
    let tables = snapshot.tables().map(|(table, game_id)| Listed { summary: Summary(table), game_id });
    Ok(json(&Tables { tables: tables.collect() }))
}

// The next three serve the explorer alone, and may change with it.

async fn games(State(api): State<Arc<Api>>) -> Result<Json, Refusal> {
    Ok(json(&about::games(&*api.served.all()?)))
}

async fn value(State(api): State<Arc<Api>>, question: Question) -> Result<Json, Refusal> {
    api.ask(&question, |source, piles| Ok(json(&answers::value(source, piles)?)))
}

async fn longest(State(api): State<Arc<Api>>, question: Question) -> Reply {
    api.heavily(move |api| api.ask(&question, |source, piles| answers::longest(source, piles, api.patience)))
        .await
}

impl Api {
    fn ask<T>(
        &self,
        question: &Question,
        answer: impl Fn(&Source, &[u32]) -> Result<T, Refusal>,
    ) -> Result<T, Refusal> {
        self.served.with(&question.subject, |source| answer(source, &question.piles))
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
