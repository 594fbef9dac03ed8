//! Headless Chromium, driven through WebDriver.

use std::{
    fs,
    io::{BufRead, BufReader},
    net::SocketAddr,
    os::unix::{fs::MetadataExt, process::CommandExt},
    path::PathBuf,
    process::{Child, Command, Stdio},
    thread,
};

use nix::{
    sys::signal::{Signal, killpg},
    unistd::Pid,
};
use serde_json::{Value, json};
use tempfile::TempDir;

use super::{eventually, http};

pub const ENTER: char = '\u{e007}';
pub const ESCAPE: char = '\u{e00c}';
pub const LEFT: char = '\u{e012}';
pub const RIGHT: char = '\u{e014}';

pub struct Browser {
    driver: Child,
    address: SocketAddr,
    session: String,
    /// For its profile and its downloads.
    folder: TempDir,
}

impl Browser {
    pub fn start() -> Self {
        let folder = tempfile::tempdir().unwrap();
        let mut command = Command::new("chromedriver");
        command
            .arg("--port=0")
            .env("TMPDIR", folder.path())
            .process_group(0)
            .stdout(Stdio::piped())
            .stderr(Stdio::null());
        let mut driver = command
            .spawn()
            .expect("these tests need Chromium and chromedriver: apt install chromium chromium-driver");
        let mut lines = BufReader::new(driver.stdout.take().unwrap()).lines().map_while(Result::ok);
        let port = lines
            .find_map(|line| line.split_once("successfully on port ")?.1.trim_end_matches('.').parse().ok());
        thread::spawn(move || lines.count());
        let mut browser = Self {
            driver,
            address: ([127, 0, 0, 1], port.unwrap()).into(),
            session: "/session".into(),
            folder,
        };

        let mut flags = vec![
            "--headless",
            "--disable-gpu",
            "--disable-quic",
            "--disable-background-networking",
            "--disable-component-update",
            "--disable-sync",
            "--disable-dev-shm-usage",
            "--no-first-run",
            "--window-size=1000,800",
            "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1",
        ];
        let is_root = browser.folder.path().metadata().unwrap().uid() == 0;
        flags.extend(is_root.then_some("--no-sandbox"));
        let options =
            json!({ "args": flags, "prefs": { "download.default_directory": browser.folder.path() } });
        let wanted = json!({ "goog:chromeOptions": options, "goog:loggingPrefs": { "browser": "SEVERE" } });
        let session = browser.command("", json!({ "capabilities": { "alwaysMatch": wanted } }));
        browser.session = format!("/session/{}", session["sessionId"].as_str().unwrap());
        browser
    }

    #[track_caller]
    fn command(&self, path: &str, body: Value) -> Value {
        http::send(self.address, "POST", &format!("{}{path}", self.session), &[], Some(&body)).json()["value"]
            .take()
    }

    pub fn open(&self, url: &str) {
        self.command("/url", json!({ "url": url }));
    }

    /// The value of a JavaScript expression, in which `$` finds an element and `$$` all of them.
    #[track_caller]
    pub fn value(&self, expression: &str) -> Value {
        let helpers =
            "const $ = (s) => document.querySelector(s), $$ = (s) => [...document.querySelectorAll(s)];";
        self.command(
            "/execute/sync",
            json!({ "script": format!("{helpers} return {expression}"), "args": [] }),
        )
    }

    #[track_caller]
    pub fn wait_until(&self, condition: &str) {
        eventually(condition, || (self.value(&format!("Boolean({condition})")) == true).then_some(()));
    }

    #[track_caller]
    pub fn wait_for_text(&self, selector: &str, text: &str) {
        self.wait_until(&format!(
            "$({selector:?})?.checkVisibility() && $({selector:?}).textContent.includes({text:?})"
        ));
    }

    #[track_caller]
    fn element(&self, selector: &str) -> Value {
        eventually(selector, || {
            Some(self.value(&format!("$$({selector:?}).find((found) => found.checkVisibility())")))
                .filter(Value::is_object)
        })
    }

    #[track_caller]
    fn command_on(&self, selector: &str, action: &str, body: Value) {
        let element = self.element(selector);
        let id = element.as_object().unwrap().values().next().unwrap().as_str().unwrap();
        self.command(&format!("/element/{id}/{action}"), body);
    }

    #[track_caller]
    pub fn click(&self, selector: &str) {
        self.command_on(selector, "click", json!({}));
    }

    /// For a file field, the text is a path.
    #[track_caller]
    pub fn fill(&self, selector: &str, text: &str) {
        self.command_on(selector, "clear", json!({}));
        self.type_into(selector, text);
    }

    #[track_caller]
    pub fn type_into(&self, selector: &str, text: &str) {
        self.command_on(selector, "value", json!({ "text": text }));
    }

    pub fn hold(&self, key: char) {
        self.keys(json!([{ "type": "keyDown", "value": key }]));
    }

    pub fn press(&self, key: char) {
        self.keys(json!([{ "type": "keyDown", "value": key }, { "type": "keyUp", "value": key }]));
    }

    fn keys(&self, actions: Value) {
        self.command(
            "/actions",
            json!({ "actions": [{ "type": "key", "id": "keyboard", "actions": actions }] }),
        );
    }

    /// With the mouse, between two offsets from the element's middle.
    pub fn drag(&self, selector: &str, from: i32, to: i32) {
        let element = self.element(selector);
        let at = |x| json!({ "type": "pointerMove", "origin": element, "x": x, "y": 0 });
        let actions = json!([at(from), { "type": "pointerDown", "button": 0 }, at(to), { "type": "pointerUp", "button": 0 }]);
        self.command(
            "/actions",
            json!({ "actions": [{ "type": "pointer", "id": "mouse", "actions": actions }] }),
        );
    }

    pub fn set_width(&self, width: u32) {
        let params = json!({ "width": width, "height": 740, "deviceScaleFactor": 1, "mobile": false });
        self.command(
            "/goog/cdp/execute",
            json!({ "cmd": "Emulation.setDeviceMetricsOverride", "params": params }),
        );
    }

    /// Clicks a link, and returns the file that it brings.
    pub fn download(&self, selector: &str, name: &str) -> PathBuf {
        self.click(selector);
        let path = self.folder.path().join(name);
        eventually(name, || fs::metadata(&path).ok().filter(|file| file.len() > 0));
        path
    }

    /// A digest of what a canvas shows.
    pub fn picture(&self, selector: &str) -> Value {
        self.value(&format!(
            "[...$({selector:?}).toDataURL()].reduce((sum, c) => (sum * 31 + c.charCodeAt()) | 0, 0)"
        ))
    }

    /// No script has failed, and the content policy has had nothing to block.
    #[track_caller]
    pub fn assert_no_errors(&self) {
        let log = self.command("/se/log", json!({ "type": "browser" }));
        let errors: Vec<_> =
            log.as_array().unwrap().iter().filter(|entry| entry["source"] != "network").collect();
        assert!(errors.is_empty(), "{errors:#?}");
    }
}

impl Drop for Browser {
    fn drop(&mut self) {
        let _ = killpg(Pid::from_raw(self.driver.id() as i32), Signal::SIGKILL);
        let _ = self.driver.wait();
    }
}
