use serde_json::json;

use crate::common::Desk;

#[test]
fn a_quotient_is_stored_and_answers_sums() {
    let desk = Desk::new();
    let path = "tablebases/kayles-sums_of_any_heaps-misere-outcome.hbt";
    let report = desk.run("quotient kayles --json").ok().json();
    let figures =
        ["order", "p_positions", "to_heap", "period", "preperiod", "stop"].map(|key| report[key].clone());
    assert_eq!(json!(figures), json!([40, 9, null, 12, 71, "period"]));
    assert_eq!(std::path::Path::new(report["path"].as_str().unwrap()), std::path::Path::new(path));
    assert_eq!(desk.run("probe kayles 150 77 31 20 --play misere --json").ok().json()["outcome"], "loss");
    desk.run(&format!("check {path} --deep")).ok();
}

#[test]
fn a_quotient_with_no_period_answers_nothing_past_its_last_heap() {
    let desk = Desk::new();
    let report = desk.run("quotient dawsons-kayles --to-heap 14 --output q.hbt --json").ok().json();
    assert_eq!(json!([report["order"], report["to_heap"], report["period"]]), json!([24, 14, null]));
    desk.run("probe q.hbt 14 14 9").ok();
    desk.run("probe q.hbt 15").fails(1, "outside");
    desk.run("quotient dawsons-kayles --to-heap 9 --output q.hbt").fails(1, "--force");
    desk.run("quotient dawsons-kayles --to-heap 9 --output q.hbt --force").ok();
    desk.run("quotient dawsons-kayles --seconds 0").fails(0, "the time ran out");
}

#[test]
fn a_bad_request_is_refused() {
    let desk = Desk::new();
    desk.run("quotient wythoff").fails(1, "more than one heap");
    desk.run("quotient kayles --seconds nan").fails(1, "seconds");
    desk.run("quotient kayles --to-heap 0").fails(2, "--to-heap");
    assert!(!desk.path("tablebases").exists());
}

#[cfg(unix)]
#[test]
fn a_signal_stores_what_is_proved() {
    use std::io::BufRead;

    let desk = Desk::new();
    let mut child = desk.spawn("quotient dawsons-kayles --to-heap 34 --seconds 60 --output q.hbt --json");
    let mut errors = std::io::BufReader::new(child.stderr.take().unwrap()).lines();
    assert!(errors.next().unwrap().unwrap().starts_with("heap "));
    desk.shell(&format!("kill -TERM {}", child.id())).ok();
    let ran = crate::common::Ran::from(child.wait_with_output().unwrap());
    assert_eq!((ran.status, &ran.json()["stop"]), (Some(130), &json!("interrupted")));
    desk.run("probe q.hbt 20 20").ok();
}
