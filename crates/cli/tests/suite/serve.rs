//! `heapbase serve` as a process. The routes are tested in the server's crate.

use std::io::{BufRead, BufReader, Write};
use std::net::TcpStream;
use std::path::Path;
use std::process::{Child, Command, Stdio};

use serde_json::{Value, json};

const CONFORMANCE: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/../lookup/tests/conformance");

struct Serving {
    child: Child,
    address: String,
}

fn heapbase(dir: impl AsRef<Path>) -> Command {
    let mut command = Command::new(env!("CARGO_BIN_EXE_heapbase"));
    command.arg("--dir").arg(dir.as_ref()).stdout(Stdio::piped()).stderr(Stdio::piped());
    command
}

impl Serving {
    fn start(dir: impl AsRef<Path>) -> Self {
        Self::with(dir, &[])
    }

    fn with(dir: impl AsRef<Path>, flags: &[&str]) -> Self {
        let mut child = heapbase(dir).args(["serve", "--port", "0"]).args(flags).spawn().unwrap();
        let mut url = String::new();
        BufReader::new(child.stdout.as_mut().unwrap()).read_line(&mut url).unwrap();
        let address = url.trim_start_matches("http://").trim_end_matches("/\n").to_owned();
        let serving = Self { child, address };
        assert!(url.starts_with("http://127.0.0.1:"), "{url}");
        serving
    }

    fn exchange(&self, request: &str) -> String {
        let mut stream = TcpStream::connect(&self.address).unwrap();
        write!(stream, "{request}\r\n\r\n").unwrap();
        std::io::read_to_string(stream).unwrap()
    }

    fn get(&self, target: &str) -> String {
        self.exchange(&format!("GET {target} HTTP/1.0")).split_once("\r\n\r\n").unwrap().1.to_owned()
    }

    fn json(&self, target: &str) -> Value {
        serde_json::from_str(&self.get(target)).unwrap()
    }

    fn batch(&self, batch: &Value) -> Value {
        // `exchange` ends the body with four more bytes.
        let length = batch.to_string().len() + 4;
        let reply =
            self.exchange(&format!("POST /v1/probe HTTP/1.0\r\nContent-Length: {length}\r\n\r\n{batch}"));
        serde_json::from_str(reply.split_once("\r\n\r\n").unwrap().1).unwrap()
    }

    /// Ends the server, and gives its standard error.
    fn notes(mut self) -> String {
        self.child.kill().unwrap();
        std::io::read_to_string(self.child.stderr.take().unwrap()).unwrap()
    }
}

impl Drop for Serving {
    fn drop(&mut self) {
        _ = self.child.kill();
        _ = self.child.wait();
    }
}

#[test]
fn a_probe_gives_the_bytes_that_the_command_prints() {
    let server = Serving::start(CONFORMANCE);
    for (game, piles) in [("nim", "14,11,5"), ("waldo", "4x4"), ("euler260", "3,1,3"), ("nim", "16,1")] {
        let printed = heapbase(CONFORMANCE).args(["probe", game, piles, "--json"]).output().unwrap().stdout;
        let served = server.get(&format!("/v1/probe?game={game}&piles={piles}"));
        assert_eq!(served, String::from_utf8(printed).unwrap());
    }
}

#[test]
fn only_the_origins_named_may_read_replies_and_errors() {
    const SITE: &str = "https://example.org";
    for (flags, allowed) in [
        (&[][..], None),
        (&["--allow-origin", "https://example.com"], None),
        (&["--allow-origin", "https://example.com", "--allow-origin", "https://example.org/"], Some(SITE)),
        (&["--allow-origin", "*"], Some("*")),
    ] {
        let server = Serving::with(CONFORMANCE, flags);
        for request in ["GET /v1/tables", "GET /v1/probe", "GET /none", "OPTIONS /v1/probe"] {
            let asking = "Access-Control-Request-Method: POST";
            let reply = server.exchange(&format!("{request} HTTP/1.0\r\nOrigin: {SITE}\r\n{asking}"));
            let told = reply.lines().find_map(|line| line.strip_prefix("access-control-allow-origin: "));
            assert_eq!(told, allowed, "{flags:?} {request}");
            if allowed.is_some() && request.starts_with("OPTIONS") {
                assert!(
                    reply.starts_with("HTTP/1.0 200") && reply.contains("headers: content-type"),
                    "{reply}"
                );
            }
        }
    }
}

fn generate(dir: &Path, words: &str) {
    let output = heapbase(dir).current_dir(dir).arg("generate").args(words.split(' ')).output().unwrap();
    assert!(output.status.success(), "{output:?}");
}

/// Windows refuses to overwrite a mapped file.
#[cfg(unix)]
#[test]
fn each_request_sees_the_folder_as_it_is() {
    let folder = tempfile::tempdir().unwrap();
    let (dir, file) = (folder.path(), folder.path().join("t.hbt"));
    let server = Serving::start(dir);
    let probe = || server.json("/v1/probe?game=nim&play=normal&piles=90,80,7");
    assert_eq!(probe()["code"], "no_table");
    generate(dir, "nim --piles 3 --height 100 --play normal --metric outcome --output t.hbt");
    assert_eq!(probe()["outcome"], "win");
    generate(dir, "nim --piles 3 --height 100 --play normal --metric grundy --output t.hbt --force");
    assert_eq!(probe()["grundy"], 13);

    for (other, field, expected) in [
        ("moore:2 --piles 3 --height 100", "code", json!("no_table")),
        ("nim --piles 3 --height 100", "grundy", json!(13)),
        ("nim --piles 3 --height 5", "code", json!("outside_table")),
    ] {
        let spare = tempfile::tempdir().unwrap();
        generate(spare.path(), &format!("{other} --play normal --metric grundy --output t.hbt"));
        std::fs::set_permissions(&file, std::os::unix::fs::PermissionsExt::from_mode(0o644)).unwrap();
        std::fs::write(&file, std::fs::read(spare.path().join("t.hbt")).unwrap()).unwrap();
        let batch = json!({"game": "nim", "play": "normal", "positions": [[90, 80, 7]]});
        assert_eq!((&server.batch(&batch)["results"][0][field], &probe()[field]), (&expected, &expected));
    }
    std::fs::remove_file(file).unwrap();
    assert_eq!(server.json("/v1/tables"), json!({"tables": []}));
}

#[test]
fn a_name_never_means_two_games_and_an_id_reaches_each() {
    let folder = tempfile::tempdir().unwrap();
    let dir = folder.path();
    let (server, one, any) = (Serving::start(dir), "a -> a - 1", "a -> a - k");
    let add = |file: &str, rules: &str, flags: &str| {
        std::fs::create_dir_all(dir.join(file).parent().unwrap()).unwrap();
        std::fs::write(dir.join(file), rules).unwrap();
        generate(dir, &format!("{file} {flags} --height 9 --metric remoteness"));
    };
    add("edited.game", one, "--piles 1");
    assert_eq!(server.json("/v1/probe?game=edited&piles=4")["remoteness"], 4);
    std::fs::write(dir.join("edited.game"), any).unwrap();
    assert_eq!(server.json("/v1/probe?game=edited&piles=4")["code"], "wrong_game");

    add("x/t.game", one, "--piles 1");
    assert_eq!(server.json("/v1/probe?game=t&piles=4")["remoteness"], 4);
    add("y/t.game", any, "--piles 2 --output y.hbt");
    add("x/nim.game", one, "--piles 1");
    assert!(server.exchange("GET /v1/line?game=t&piles=4 HTTP/1.0").starts_with("HTTP/1.0 409"));
    assert_eq!(server.batch(&json!({"game": "t", "positions": [[4]]}))["code"], "ambiguous_game");
    let tables = server.json("/v1/tables")["tables"].as_array().unwrap().clone();
    assert_eq!(tables.len(), 4);
    for table in tables {
        let [game, id, rules] = ["game", "game_id", "rules"].map(|field| table[field].as_str().unwrap());
        let moves = if rules.trim() == one { 4 } else { 1 };
        for route in ["probe", "line"] {
            assert_eq!(
                server.json(&format!("/v1/{route}?game={game}&game_id={id}&piles=4"))["remoteness"],
                moves
            );
        }
        let batch = json!({"game": game, "game_id": id, "positions": [[4]]});
        assert_eq!(server.batch(&batch)["results"][0]["remoteness"], moves);
        assert_eq!(
            server.json(&format!("/v1/probe?game=chomp&game_id={id}&piles=4"))["code"],
            "unknown_game"
        );
    }
}

#[test]
fn the_id_of_a_programs_table_reaches_that_table() {
    let server = Serving::start(CONFORMANCE);
    let tables = server.json("/v1/tables");
    let table =
        tables["tables"].as_array().unwrap().iter().find(|table| table["game"] == "euler260").unwrap();
    let by_id = format!("/v1/probe?game=euler260&game_id={}", table["game_id"].as_str().unwrap());
    assert_eq!(
        server.get(&format!("{by_id}&piles=3,1,3")),
        server.get("/v1/probe?game=euler260&piles=3,1,3")
    );
    assert_eq!(server.json(&format!("{by_id}&piles=3,1,3&play=misere"))["code"], "no_table");
    assert_eq!(server.json(&format!("{by_id}&piles=99"))["code"], "outside_table");
}

#[test]
fn skipped_files_are_reported() {
    let notes = Serving::start(CONFORMANCE).notes();
    assert!(notes.lines().any(|line| line.contains("skipped") && line.contains("cut.hbt")), "{notes}");
}

#[test]
fn a_missing_folder_is_served_with_advice_and_not_created() {
    let parent = tempfile::tempdir().unwrap();
    let dir = parent.path().join("none");
    let server = Serving::start(&dir);
    assert_eq!(server.get("/v1/tables"), "{\"tables\":[]}\n");
    assert!(server.notes().contains("heapbase generate waldo --piles 10 --height 10 --dir"));
    assert!(!dir.exists());
}

#[test]
fn a_port_in_use_is_a_failure_that_names_it() {
    let server = Serving::start(CONFORMANCE);
    let port = server.address.rsplit(':').next().unwrap();
    let output = heapbase(CONFORMANCE).args(["serve", "--port", port]).output().unwrap();
    assert_eq!(output.status.code(), Some(1));
    assert!(String::from_utf8_lossy(&output.stderr).contains(&format!("--port {port}")));
}

#[cfg(unix)]
#[test]
fn a_signal_lets_a_request_finish_and_does_not_wait_for_a_stuck_one() {
    use std::io::Read;

    let body = r#"{"game": "nim", "positions": [[2, 1, 1]]}"#;
    for signal in ["INT", "TERM"] {
        let mut server = Serving::start(CONFORMANCE);
        let [mut finishing, _stuck] = [(); 2].map(|()| {
            let mut stream = TcpStream::connect(&server.address).unwrap();
            let head = "POST /v1/probe HTTP/1.1\r\nExpect: 100-continue\r\nContent-Length:";
            write!(stream, "{head} {}\r\n\r\n", body.len()).unwrap();
            stream.read_exact(&mut [0; "HTTP/1.1 100 Continue\r\n\r\n".len()]).unwrap();
            stream
        });
        let kill = format!("kill -{signal} {}", server.child.id());
        assert!(Command::new("sh").args(["-c", &kill]).status().unwrap().success());
        finishing.write_all(body.as_bytes()).unwrap();
        assert!(std::io::read_to_string(finishing).unwrap().contains(r#""margin":2"#));
        assert_eq!(server.child.wait().unwrap().code(), Some(0));
    }
}
