//! The OpenAPI document, held against real replies.

use std::collections::BTreeSet;

use crate::common::Running;
use serde_json::{Value, json};

/// The document with every object closed, so that a field it leaves out is a fault.
fn strict(mut document: Value) -> Value {
    for schema in document["components"]["schemas"].as_object_mut().unwrap().values_mut() {
        if schema.get("properties").is_some() {
            schema["additionalProperties"] = false.into();
        }
    }
    document
}

/// Validates `value` against the body of the request or response at `pointer`.
fn validate(document: &Value, pointer: &str, value: &Value) {
    let described = document.pointer(pointer).unwrap_or_else(|| panic!("{pointer} is not described"));
    let pointer = described["$ref"].as_str().map_or(pointer, |target| &target[1..]);
    let (mut compiler, mut schemas) = (boon::Compiler::new(), boon::Schemas::new());
    compiler.add_resource("urn:openapi", document.clone()).unwrap();
    let location = format!("urn:openapi#{pointer}/content/application~1json/schema");
    let schema = compiler.compile(&location, &mut schemas).unwrap();
    schemas.validate(value, schema).unwrap_or_else(|fault| panic!("{value}: {fault:#}"));
}

fn operation(method: &str, target: &str) -> String {
    let path = target.split('?').next().unwrap();
    format!("/paths/{}/{}", path.replace('/', "~1"), method.to_lowercase())
}

#[test]
fn every_operation_answers_as_described() {
    let server = Running::start();
    let document = strict(server.get("/v1/openapi.json").1);
    let batch = json!({"game": "nim", "play": "misere", "metric": "margin", "positions": [[3, 2], [99]]});
    validate(&document, &format!("{}/requestBody", operation("POST", "/v1/probe")), &batch);

    let mut requests = vec![
        ("GET", "/v1/tables".to_owned(), String::new(), 200),
        ("GET", "/v1/openapi.json".to_owned(), String::new(), 200),
        ("GET", "/v1/probe?game=euler260&piles=1".to_owned(), String::new(), 200),
        ("GET", "/v1/line?game=euler260&piles=1".to_owned(), String::new(), 422),
    ];
    for (query, status) in [
        ("game=nim&piles=14,11,5", 200),
        ("game=waldo&piles=4x4", 200),
        ("game=nim&piles=0", 200),
        ("game=nim&piles=3,2&play=normal", 200),
        ("game=nim&piles=3,2&play=normal&metric=grundy", 200),
        ("game=wythoff&piles=3,2", 200),
        ("game=kayles&piles=5,1&play=misere", 200),
        ("game=kayles&piles=210,3", 200),
        ("game=necklace&piles=1,0,0,2", 200),
        ("game=nim", 400),
        ("game=nim&piles=", 400),
        ("game=nim&piles=-1", 400),
        ("game=nim&piles=1&piles=2", 400),
        ("game=nim&piles=1&play=best", 400),
        ("game=nim&piles=1&metric=size", 400),
        ("game=nim&piles=1&file=cut.hbt", 400),
        ("game=waldo&piles=1,2", 400),
        ("game=nim-3x15-misere-margin.hbt&piles=1", 404),
        ("game=../../games/halves.game&piles=1", 404),
        ("game=nim&piles=16", 404),
        ("game=waldo&piles=1&play=normal", 404),
        ("game=chomp&piles=2,1", 500),
    ] {
        requests
            .extend(["probe", "line"].map(|to| ("GET", format!("/v1/{to}?{query}"), String::new(), status)));
    }
    for (body, status) in [
        (batch.to_string(), 200),
        ("nim 1 2".to_owned(), 400),
        (json!({"game": "nim"}).to_string(), 400),
        (json!({"game": "nim", "positions": [], "moves": true}).to_string(), 400),
        (json!({"game": "n".repeat(1090), "positions": []}).to_string(), 400),
        (json!({"game": "hopscotch", "positions": []}).to_string(), 404),
        (json!({"game": "nim", "positions": vec![[1]; 10_001]}).to_string(), 413),
    ] {
        requests.push(("POST", "/v1/probe".to_owned(), body, status));
    }

    let mut answered = BTreeSet::new();
    for (method, target, body, expected) in requests {
        let (status, reply) = server.ask(method, &target, &body);
        assert_eq!(status, expected, "{method} {target}: {reply}");
        validate(&document, &format!("{}/responses/{status}", operation(method, &target)), &reply);
        answered.insert(operation(method, &target));
    }
    let described = document["paths"].as_object().unwrap().iter().flat_map(|(path, methods)| {
        methods.as_object().unwrap().keys().map(move |method| operation(method, path))
    });
    assert_eq!(answered, described.collect());
}

#[test]
fn searches_and_proofs_answer_as_described() {
    let server = Running::wide();
    let document = strict(server.get("/v1/openapi.json").1);
    let check = |method, target: &str, body: &str| {
        let (status, reply) = server.ask(method, target, body);
        assert_eq!(status, 200, "{target}: {reply}");
        validate(&document, &format!("{}/responses/200", operation(method, target)), &reply);
    };
    check("GET", "/v1/tables", "");
    for query in [
        "game=fibonacci-nim&piles=17&state=limit=6",
        "game=sides&piles=13&turn=right",
        "game=ends&piles=3,9,1,2",
        "game=put-or-take&piles=2",
        "game=wide-queen&piles=5,9&set=s=1",
        "game=nim&play=normal&piles=10%5E18,5,3",
        "game=kayles&play=misere&piles=30,7",
    ] {
        ["probe", "line"].into_iter().for_each(|route| check("GET", &format!("/v1/{route}?{query}"), ""));
    }
    let batch = json!({"game": "any-set", "set": {"x": 1}, "turn": "left", "positions": [{"piles": "2x3"}]});
    validate(&document, &format!("{}/requestBody", operation("POST", "/v1/probe")), &batch);
    check("POST", "/v1/probe", &batch.to_string());
}

#[test]
fn wrong_routes_and_methods_get_the_errors_described() {
    let server = Running::start();
    let document = strict(server.get("/v1/openapi.json").1);
    for (method, target, expected) in [
        ("GET", "/v2/probe", 404),
        ("GET", "/nim-3x15-misere-margin.hbt", 404),
        ("GET", "/explorer/../Cargo.toml", 404),
        ("DELETE", "/v1/probe", 405),
        ("DELETE", "/v1/tables", 405),
        ("DELETE", "/", 405),
    ] {
        let (status, reply) = server.ask(method, target, "");
        assert_eq!(status, expected, "{method} {target}");
        validate(&document, &format!("/components/responses/{status}"), &reply);
    }
}
