//! Runs the Python package's own tests, in an environment that the first run installs under `target`.

use std::{fs, path::Path, process::Command};

use crate::support::BINARY;

const PACKAGE: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/clients/python");

fn succeed(command: &mut Command) {
    let output = command.current_dir(PACKAGE).output().unwrap_or_else(|error| panic!("{command:?}: {error}"));
    let (out, errors) = (String::from_utf8_lossy(&output.stdout), String::from_utf8_lossy(&output.stderr));
    assert!(output.status.success(), "{command:?}\n{out}\n{errors}");
}

#[test]
fn the_python_package_passes_its_tests() {
    let environment = Path::new(env!("CARGO_TARGET_TMPDIR")).join("python");
    let python = |module: &str| {
        let mut command = Command::new(environment.join("bin/python"));
        command.args(["-m", module]);
        command
    };
    let project = fs::read_to_string(Path::new(PACKAGE).join("pyproject.toml")).unwrap();
    let (stamp, wanted) = (environment.join("installed"), format!("{PACKAGE}\n{project}"));
    if !fs::read_to_string(&stamp).is_ok_and(|installed| installed == wanted) {
        succeed(Command::new("python3").args(["-m", "venv", "--clear"]).arg(&environment));
        // PyTorch is gigabytes, which pip takes minutes over.
        succeed(python("pip").args(["install", "uv"]));
        succeed(python("uv").args(["pip", "install", "--editable", ".[sb3,ray]", "--group", "dev"]));
        fs::write(stamp, wanted).unwrap();
    }
    let mut pytest = python("pytest");
    succeed(pytest.args(["-p", "no:cacheprovider"]).env("MARIOD_BIN", BINARY).env_remove("MARIOD_ADDR"));
}
