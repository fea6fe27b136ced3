//! A server on a free loopback port, over the conformance tables.

use std::net::SocketAddr;
use std::time::Duration;

use heapbase_engine::{Generator, Prover, QuotientFinder};
use heapbase_lookup::{Bounds, BuiltIn, Folder, Play, Rules};
use heapbase_server::Server;
use serde_json::Value;
use tempfile::TempDir;
use tokio::sync::oneshot;
use ureq::Agent;
use ureq::http::Request;

pub const CONFORMANCE: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/../lookup/tests/conformance");
pub const FIXTURES: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/../lookup/tests/fixtures/v1");

/// Stops when it is dropped.
pub struct Running {
    pub address: SocketAddr,
    agent: Agent,
    _stop: oneshot::Sender<()>,
    pub folder: Option<TempDir>,
}

impl Running {
    pub fn start() -> Self {
        Self::with(CONFORMANCE, Duration::from_secs(600))
    }

    /// Serves tables of searches and of proofs, and a table whose small positions have no move.
    pub fn wide() -> Self {
        let folder = tempfile::tempdir().unwrap();
        let rules = |name: &str| {
            let file = format!("{}/../../games/{name}.game", env!("CARGO_MANIFEST_DIR"));
            Rules::parse(name, &std::fs::read_to_string(file).unwrap()).unwrap()
        };
        for (game, piles) in [
            (rules("fibonacci-nim"), "20"),
            (rules("sides"), "14"),
            (rules("ends"), "3 9 1 2"),
            (rules("put-or-take"), "2"),
            (rules("divide"), "10^18"),
            (rules("any-set"), "3 3"),
            (rules("wide-queen"), "5 9"),
            (rules("wide-queen").with(&[("s", 1), ("t", 1)]).unwrap(), "5 9"),
        ] {
            Generator::reachable(&game, &piles.parse().unwrap()).folder(&folder).run().unwrap();
        }
        let built_in = |name: &str| name.parse::<BuiltIn>().unwrap();
        assert!(Prover::new(&BuiltIn::NIM, 3).play(Play::Normal).folder(&folder).run().unwrap().is_proved());
        QuotientFinder::new(&built_in("kayles")).folder(&folder).run().unwrap();
        Generator::new(&built_in("subtract:25"), Bounds::new(1, 100)).folder(&folder).run().unwrap();
        let server = Self::with(folder.path().to_str().unwrap(), Duration::from_secs(600));
        Self { folder: Some(folder), ..server }
    }

    pub fn with(folder: &str, patience: Duration) -> Self {
        let server = Server::bind("127.0.0.1:0").unwrap().patience(patience);
        let (address, folder) = (server.address(), Folder::open(folder).unwrap());
        let (stop, stopped) = oneshot::channel();
        std::thread::spawn(move || server.run(folder, async { _ = stopped.await }));
        let config = Agent::config_builder().http_status_as_error(false).proxy(None).max_idle_connections(0);
        Self { address, agent: config.build().into(), _stop: stop, folder: None }
    }

    /// The status, content type and text of a reply.
    pub fn fetch(&self, method: &str, target: &str, body: &str) -> (u16, String, String) {
        let request = Request::builder().method(method).uri(format!("http://{}{target}", self.address));
        let reply = match body {
            "" => self.agent.run(request.body(()).unwrap()),
            _ => self.agent.run(request.body(body).unwrap()),
        };
        let (head, mut body) = reply.unwrap().into_parts();
        let kind = head.headers["content-type"].to_str().unwrap().to_owned();
        (head.status.as_u16(), kind, body.read_to_string().unwrap())
    }

    /// The status and object of a reply, which must be JSON.
    pub fn ask(&self, method: &str, target: &str, body: &str) -> (u16, Value) {
        let (status, kind, text) = self.fetch(method, target, body);
        assert_eq!(kind, "application/json", "{method} {target}");
        (status, serde_json::from_str(&text).unwrap())
    }

    pub fn get(&self, target: &str) -> (u16, Value) {
        self.ask("GET", target, "")
    }
}
