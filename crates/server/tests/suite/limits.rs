//! Sizes and timeouts. Those on time wait for the server to act, and measure nothing.

use std::io::ErrorKind::{BrokenPipe, ConnectionAborted, ConnectionReset};
use std::io::{Read, Write};
use std::net::{Shutdown, TcpStream};
use std::time::Duration;

use crate::common::{CONFORMANCE, FIXTURES, Running};
use serde_json::json;

const BODY_BYTES: usize = 1 << 20;
const UPLOAD_BUDGET: usize = 16 << 20;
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
fn a_browser_that_asks_for_an_unknown_address_gets_a_page() {
    let server = Running::start();
    let ask =
        |target| until_closed(&server, &format!("GET {target} HTTP/1.0\r\nAccept: text/html,*/*\r\n\r\n"));
    let page = ask("/nope/%3Cb%3E");
    assert!(
        page.starts_with("HTTP/1.0 404") && page.contains("text/html") && page.contains(r#"href="/""#),
        "{page}"
    );
    assert!(ask("/v1/nope").contains(r#""code":"not_found""#));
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

#[test]
fn a_client_that_half_closes_is_answered() {
    let (server, body) = (Running::start(), r#"{"game": "nim", "positions": [[2, 1, 1]]}"#);
    for request in [
        "GET /v1/probe?game=nim&piles=2,1,1 HTTP/1.1\r\n\r\n".to_owned(),
        "GET /v1/line?game=nim&piles=2,1,1 HTTP/1.1\r\n\r\n".to_owned(),
        format!("POST /v1/probe HTTP/1.1\r\nContent-Length: {}\r\n\r\n{body}", body.len()),
    ] {
        let mut stream = connect(&server);
        stream.write_all(request.as_bytes()).unwrap();
        stream.shutdown(Shutdown::Write).unwrap();
        let heard = std::io::read_to_string(stream).unwrap();
        assert!(heard.starts_with("HTTP/1.1 200") && heard.contains(r#""margin":2"#), "{request}: {heard}");
    }
}

#[test]
fn slow_downloads_keep_nobody_waiting_and_arrive_whole() {
    let server = Running::with(FIXTURES, Duration::from_secs(600));
    // Each reply is about 14 MB, which is more than a socket's buffers take.
    let request =
        format!("GET /v1/probe?game=nim&play=normal&piles=32768{} HTTP/1.0\r\n\r\n", ",0".repeat(200));
    let stalled = [(); 3].map(|()| {
        let (mut stream, mut status) = (connect(&server), [0; 12]);
        stream.write_all(request.as_bytes()).unwrap();
        stream.read_exact(&mut status).unwrap();
        assert_eq!(&status, b"HTTP/1.0 200");
        stream
    });
    assert_eq!(server.get("/v1/line?game=nim&piles=14,11,5").0, 200);
    for stream in stalled {
        assert!(std::io::read_to_string(stream).unwrap().ends_with("}]}\n"));
    }
}

#[test]
fn stalled_uploads_give_way_when_their_budget_is_spent() {
    let server = Running::with(CONFORMANCE, Duration::from_secs(10));
    let head = format!("POST /v1/probe HTTP/1.1\r\nContent-Length: {BODY_BYTES}\r\n\r\n");
    let (refusals, refused) = std::sync::mpsc::channel();
    for _ in 0..=UPLOAD_BUDGET / BODY_BYTES {
        let (mut stream, refusals) = (connect(&server), refusals.clone());
        stream.write_all((head.clone() + &" ".repeat(100_000)).as_bytes()).unwrap();
        std::thread::spawn(move || refusals.send(std::io::read_to_string(stream).unwrap_or_default()));
    }
    let first = refused.recv().unwrap();
    assert!(first.starts_with("HTTP/1.1 503") && first.contains(r#""code":"busy""#), "{first}");
    let batch = json!({"game": "nim", "positions": vec![[14, 11, 5]; 10_000]}).to_string();
    assert_eq!(server.ask("POST", "/v1/probe", &batch).0, 200);
}
