//! Sizes and timeouts. Those on time wait for the server to act, and measure nothing.

mod common;

use std::io::ErrorKind::{BrokenPipe, ConnectionAborted, ConnectionReset};
use std::io::{Read, Write};
use std::net::TcpStream;
use std::time::Duration;

use common::{CONFORMANCE, FIXTURES, Running};
use serde_json::json;

const BODY_BYTES: usize = 1 << 20;
const SHORT: Duration = Duration::from_secs(2);

fn connect(server: &Running) -> TcpStream {
    let stream = TcpStream::connect(server.address).unwrap();
    stream.set_read_timeout(Some(Duration::from_secs(120))).unwrap();
    stream
}

/// All that the server says before it hangs up.
fn until_closed(server: &Running, sent: &str) -> String {
    let (mut stream, mut heard) = (connect(server), String::new());
    stream.write_all(sent.as_bytes()).unwrap();
    stream.read_to_string(&mut heard).unwrap();
    heard
}

#[test]
fn a_batch_may_reach_both_limits_but_not_pass_them() {
    let server = Running::start();
    let mut body = json!({"game": "nim", "positions": vec![[14, 11, 5]; 10_000]}).to_string();
    body += &" ".repeat(BODY_BYTES - body.len());
    let (status, reply) = server.ask("POST", "/v1/probe", &body);
    assert_eq!((status, reply["results"].as_array().unwrap().len()), (200, 10_000));
    let (status, reply) = server.ask("POST", "/v1/probe", &(body + " "));
    assert_eq!((status, &reply["code"]), (413, &json!("too_large")));
}

#[test]
fn a_client_that_asks_first_is_refused_before_it_uploads() {
    let head = "POST /v1/probe HTTP/1.1\r\nExpect: 100-continue\r\nContent-Length: 9000000\r\n\r\n";
    let heard = until_closed(&Running::start(), head);
    assert!(heard.starts_with("HTTP/1.1 413") && heard.contains(r#""code":"too_large""#), "{heard}");
}

#[test]
fn silent_slow_and_idle_connections_are_closed() {
    let server = Running::with(CONFORMANCE, SHORT);
    assert_eq!(until_closed(&server, ""), "");
    assert_eq!(until_closed(&server, "GET /v1/tables HTTP/1.1\r\nHost:"), "");
    assert!(until_closed(&server, "GET /v1/tables HTTP/1.1\r\n\r\n").starts_with("HTTP/1.1 200"));
    let heard = until_closed(&server, "POST /v1/probe HTTP/1.1\r\nContent-Length: 50\r\n\r\n{");
    assert!(heard.starts_with("HTTP/1.1 408") && heard.contains(r#""code":"timeout""#), "{heard}");
}

#[test]
fn a_client_that_never_reads_is_dropped() {
    let server = Running::with(FIXTURES, SHORT);
    let mut stream = connect(&server);
    stream.set_write_timeout(Some(Duration::from_secs(120))).unwrap();
    let request = b"GET /v1/probe?game=nim&play=normal&piles=32768 HTTP/1.1\r\n\r\n";
    let error = std::iter::repeat_with(|| stream.write_all(request)).find_map(Result::err).unwrap();
    assert!(matches!(error.kind(), BrokenPipe | ConnectionAborted | ConnectionReset), "{error}");
}

#[test]
fn a_heavy_position_gets_all_its_moves() {
    let server = Running::with(FIXTURES, Duration::from_secs(600));
    let (status, reply) = server.get("/v1/probe?game=nim&play=normal&piles=32768");
    assert_eq!((status, reply["moves"].as_array().unwrap().len()), (200, 32_768));
}
