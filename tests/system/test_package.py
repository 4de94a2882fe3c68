"""The Debian package, unpacked away from the checkout."""

import json
import subprocess
from pathlib import Path

from support import PATIENCE_S, PROGRAM, ROOT, read_csv, run


def output_of(*command):
    done = subprocess.run(list(map(str, command)), capture_output=True, text=True, timeout=PATIENCE_S, check=False)
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout


def completions(prefix, *words):
    script = 'source "$1"; shift; COMP_WORDS=("$@"); COMP_CWORD=$(($# - 1)); _driveloop "$1" "${@: -1}" "${@: -2:1}"'
    shown = script + '; printf "%s\\n" "${COMPREPLY[@]}"'
    file = prefix / "share/bash-completion/completions/driveloop"
    return output_of("bash", "-c", shown, "bash", file, prefix / "bin/driveloop", *words).split()


def test_the_package_runs_completes_and_serves_an_outside_cmake_project(monkeypatch):
    monkeypatch.delenv("DRIVELOOP_DATA", raising=False)
    output_of("cpack", "--config", PROGRAM.parent / "CPackConfig.cmake", "-B", Path.cwd())
    (package,) = Path().glob("driveloop_*.deb")
    needs = output_of("dpkg-deb", "--field", package, "Depends")
    assert "libsdl2" in needs and "libjs-dygraphs" in needs and "bullet" not in needs
    output_of("dpkg-deb", "--extract", package, "unpacked")
    prefix = Path("unpacked/usr").resolve()
    assert not [path for path in prefix.rglob("*") if not path.resolve().is_relative_to(prefix)]
    for name in ("driveloop/schemas/link.fbs", "driveloop/station/index.html", "doc/driveloop/examples/limits.conf"):
        assert (prefix / "share" / name).is_file()

    assert json.loads(output_of(prefix / "bin/driveloop", "run", "abs_split", "--vehicle", "truck", "--json"))["valid"]
    assert str(ROOT) not in output_of(prefix / "bin/driveloop", "check", "lessons/descent", "demo", "--json")

    page = (prefix / "share/man/man1/driveloop.1").read_text(encoding="utf-8")
    assert all(f".SS driveloop {path.stem}\n" in page for path in (ROOT / "tools/commands").glob("*.cpp"))
    assert ".SS driveloop motion jog\n" in page and r"\-\-record\-rate" in page

    assert completions(prefix, "rep") == ["replay"]
    assert completions(prefix, "motion", "j") == ["jog"]
    assert completions(prefix, "run", "--veh") == ["--vehicle"]
    assert completions(prefix, "run", "--vehicle", "tan") == ["tanker"]

    output_of("cmake", "-S", ROOT / "tests/system/outside/cmake_project", "-B", "out", f"-DCMAKE_PREFIX_PATH={prefix}")
    output_of("cmake", "--build", "out")
    run("run", "--vehicle", "truck", "--set", "start.speed=20", "--duration", 1, "--csv", "coast.csv",
        "--signals", "body.speed")
    assert float(output_of("out/coast")) == read_csv("coast.csv")["body.speed"][-1] < 20
