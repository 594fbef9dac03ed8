//! Who is answered, and what is refused.

use std::net::TcpStream;

use serde_json::json;

use super::{Site, http};
use crate::support::{Daemon, assert_refused};

#[test]
fn only_the_pages_themselves_are_answered() {
    let folder = tempfile::tempdir().unwrap();
    let site = Site::serve(folder.path());
    assert!(site.pages.ip().is_loopback());
    let game = json!({ "level": { "edition": "2011", "options": "" }, "keys": [2] });
    let post = |headers: &[_]| http::send(site.pages, "POST", "/api/play/record", headers, Some(&game));
    let get = |path, headers: &[_]| http::send(site.pages, "GET", path, headers, None);

    post(&[("origin", "http://other.example")]).assert_refused("other sites");
    post(&[("origin", "null")]).assert_refused("other sites");
    post(&[("origin", "http://127.0.0.1:1")]).assert_refused("other sites");
    post(&[("content-type", "text/plain")]).assert_refused("application/json");
    get("/api/overview", &[("host", "other.example")]).assert_refused("localhost");
    get("/api/overview", &[("host", "127.0.0.1.other.example:80")]).assert_refused("localhost");
    get("/art.png", &[("sec-fetch-site", "same-site")]).assert_refused("other sites");
    let link = [("sec-fetch-site", "cross-site"), ("sec-fetch-dest", "document")];
    get("/api/families", &link).assert_refused("other sites");
    assert_eq!(site.get("/api/overview").json()["games"], json!([]));

    let page = get("/", &link);
    assert!(
        page.status == 200
            && page.headers.contains("default-src 'self'")
            && page.headers.contains("frame-ancestors 'none'")
    );
    assert_eq!(get("/", &[("host", "localhost:80")]).status, 200);
    assert_eq!(post(&[("origin", &site.url(""))]).json()["id"], 1);
}

#[test]
fn bad_requests_are_refused_with_their_cause() {
    let folder = tempfile::tempdir().unwrap();
    let site = Site::serve(folder.path());
    let play = |options, keys| {
        site.post("/api/play", json!({ "level": { "edition": "2011", "options": options }, "keys": keys }))
    };
    play("-ll 9000", json!([])).assert_refused("at most 60000 cells");
    play("", json!([64])).assert_refused("keys 64");
    play("", json!(vec![0; 30_001])).assert_refused("at most 30000 ticks");
    site.get("/api/games/9").assert_refused("no game 9");
    site.get("/api/live/9").assert_refused("no longer live");
    assert!(!folder.path().join("mariod.breeding.db").exists());
    site.get("/api/families/9").assert_refused("no such family");
    assert_refused(
        &["serve", "--listen", "127.0.0.1:0", "--web", &site.pages.to_string()],
        "cannot serve the web pages",
    );
}

#[test]
fn browsers_that_never_ask_cannot_use_up_the_daemon_s_descriptors() {
    let mut daemon = Daemon::after("ulimit -n 300", "--web 0");
    let (pages, _) = daemon.wait_for_pages();
    let silent: Vec<_> = (0..350).map(|_| TcpStream::connect(pages).unwrap()).collect();
    assert_eq!(daemon.json().play(json!({}))["tick"], 1);
    drop(silent);
    assert_eq!(http::send(pages, "GET", "/health", &[], None).status, 200);
}

#[test]
fn health_and_metrics_follow_the_daemon() {
    let folder = tempfile::tempdir().unwrap();
    let site = Site::serve(folder.path());
    let mut wire = site.daemon.json();
    wire.play(json!({ "options": "-tl 2" }));
    wire.finish(0);
    assert_eq!(site.get("/health").status, 200);
    let metrics = site.get("/metrics").text();
    for sample in ["connections 1", "games_total{outcome=\"out_of_time\"} 1", "ticks_total 30"] {
        assert!(metrics.contains(&format!("\nmariod_{sample}\n")), "{metrics}");
    }
}
