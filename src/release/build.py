"""Builds a release for this system: an archive, and a wheel that carries the program."""

import argparse
import json
import os
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
MANUAL = ["README.md", "CHANGELOG.md", "LICENSE", "docs", "protocol/README.md", "protocol/vectors.json"]
COMPLETIONS = {"bash": "mariod.bash", "fish": "mariod.fish", "powershell": "mariod.ps1", "zsh": "_mariod"}


def output_of(*command: str | Path) -> str:
    return subprocess.check_output(command, cwd=ROOT, encoding="utf-8")


def build_program() -> Path:
    lines = output_of("cargo", "build", "--release", "--locked", "--message-format=json-render-diagnostics")
    return Path(next(filter(None, (json.loads(line).get("executable") for line in lines.splitlines()))))


def library_licences(system: str) -> str:
    """The notices that the libraries in the program ask to be passed on with it."""
    metadata = output_of("cargo", "metadata", "--locked", "--format-version=1", f"--filter-platform={system}")
    notices = []
    for package in json.loads(metadata)["packages"]:
        if package["source"] is not None:
            notices.append(f"======== {package['name']} {package['version']}: {package['license']}")
            for path in sorted(Path(package["manifest_path"]).parent.iterdir()):
                if path.is_file() and path.name.upper().startswith(("LICEN", "COPYING", "NOTICE")):
                    notices.append(path.read_text(encoding="utf-8", errors="replace"))
    return "\n\n".join(notices)


def gather(program: Path, system: str, folder: Path) -> None:
    for name in MANUAL:
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (shutil.copytree if (ROOT / name).is_dir() else shutil.copy)(ROOT / name, folder / name)
    shutil.copy(program, folder)
    (folder / "LICENSE-LIBRARIES").write_text(library_licences(system), encoding="utf-8")
    output_of(program, "man", folder / "man")
    (folder / "completions").mkdir()
    for shell, name in COMPLETIONS.items():
        (folder / "completions" / name).write_text(output_of(program, "completions", shell), encoding="utf-8")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--out", type=Path, default=ROOT / "target" / "dist", help="default: target/dist")
    parser.add_argument("--program", type=Path, help="pack this build, instead of making one")
    arguments = parser.parse_args()
    program, out = (arguments.program or build_program()).resolve(), arguments.out.resolve()
    system = output_of("rustc", "--print", "host-tuple").strip()
    name = "-".join([*output_of(program, "--version").split(), system])
    with tempfile.TemporaryDirectory() as scratch:
        folder = Path(scratch) / name
        gather(program, system, folder)
        shutil.make_archive(str(out / name), "zip" if os.name == "nt" else "gztar", scratch, name)
        wheel = [
            "pip",
            "wheel",
            "--quiet",
            "--no-deps",
            "--wheel-dir",
            str(out),
            str(ROOT / "clients" / "python"),
        ]
        subprocess.check_call(
            [sys.executable, "-m", *wheel], env=os.environ | {"MARIOD_WHEEL_FILES": str(folder)}
        )
    print(*sorted(out.iterdir()), sep="\n")


if __name__ == "__main__":
    main()
