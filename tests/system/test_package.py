"""The Debian package, unpacked away from the checkout, and what a build from a git URL needs."""

import json
import re
import subprocess
from pathlib import Path

from manual_pages import PACKING, SYSTEM_WIDE, command_groups, commands_like
from support import PATIENCE_S, PROGRAM, ROOT, read_csv, run

PACKED = ("bin/driveloop", "include/driveloop.h", "lib/libdriveloop.so.0", "lib/driveloop/fmu.so",
          "lib/pkgconfig/driveloop.pc", "share/doc/driveloop/LICENSE", "share/doc/driveloop/examples/limits.conf",
          "share/doc/driveloop/examples/70-driveloop.rules")
BUSY_HOST = [f"--set=rig.{key}=60" for key in ("udp.timeout", "timing.stall", "timing.max_lateness")]


def output_of(*command):
    done = subprocess.run(list(map(str, command)), capture_output=True, text=True, timeout=PATIENCE_S, check=False)
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout


def simulated(line):
    """apt then finds the packages and all that they need, and changes nothing."""
    return line.replace("sudo apt install", "apt --simulate install")


def completions(prefix, *words):
    script = 'source "$1"; shift; COMP_WORDS=("$@"); COMP_CWORD=$(($# - 1)); _driveloop "$1" "${@: -1}" "${@: -2:1}"'
    shown = script + '; printf "%s\\n" "${COMPREPLY[@]}"'
    file = prefix / "share/bash-completion/completions/driveloop"
    return output_of("bash", "-c", shown, "bash", file, prefix / "bin/driveloop", *words).split()


def files_under(folder):
    return {str(path.relative_to(folder)) for path in folder.rglob("*") if path.is_file()}


def files_of_a_clone(folder):
    """Those that are committed, or that `git add` would take."""
    names = output_of("git", "-C", ROOT / folder, "ls-files", "--cached", "--others", "--exclude-standard")
    return {name for name in names.splitlines() if (ROOT / folder / name).exists()}


def test_the_package_runs_completes_and_serves_an_outside_cmake_project(monkeypatch, start):
    monkeypatch.delenv("DRIVELOOP_DATA", raising=False)
    Path("build").mkdir()
    Path("build/release").symlink_to(PROGRAM.parent)
    ((pack, install),) = commands_like(PACKING)
    output_of("bash", "-c", pack.text)
    assert "Inst driveloop" in output_of("bash", "-c", simulated(install.text))
    (package,) = Path("build").glob("driveloop_*.deb")
    needs = output_of("dpkg-deb", "--field", package, "Depends")
    assert "libsdl2" in needs and "libjs-dygraphs" in needs and "bullet" not in needs
    output_of("dpkg-deb", "--extract", package, "unpacked")
    prefix = Path("unpacked/usr").resolve()
    assert not [path for path in prefix.rglob("*") if not path.resolve().is_relative_to(prefix)]
    demo = start("demo", "--json", *BUSY_HOST, program=prefix / "bin/driveloop")

    assert set(PACKED) <= files_under(prefix)
    shipped = {f"driveloop/{path.name}": f"config/{path.name}" for path in (ROOT / "config").iterdir()
               if path.is_dir() and path.name != "reader"}
    for place, source in (shipped | {"driveloop/station": "tools/station/page", "doc/driveloop/docs": "docs"}).items():
        assert files_under(prefix / "share" / place) == files_of_a_clone(source), place
    schemas = {name for name in files_of_a_clone("io/schemas") if name.endswith(".fbs")}
    assert "link.fbs" in schemas and files_under(prefix / "share/driveloop/schemas") == schemas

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

    report = json.loads(demo.wait().stdout)
    assert report["valid"] and report["ended"] == "finished" and report["top_speed"] > 10
    assert "Identical" in output_of(prefix / "bin/driveloop", "replay", "demo.mcap")


def test_a_clone_configures_as_the_manual_says_and_lacks_no_source():
    """The sources are not compiled a second time: test_manual_builds.py types the rest on a stand-in."""
    for (command,) in commands_like(SYSTEM_WIDE):
        output_of("bash", "-c", simulated(command.text))
    install, _, configure, build, *_ = (command.text for command in command_groups("docs/installing.md")[0])
    needed = re.search(r"^program_packages=\((.*?)\)", (ROOT / "tools/dev").read_text(), re.M | re.S)[1]
    assert set(install.removeprefix("sudo apt install").split()) == {"git", *needed.split()}
    assert all(step in (ROOT / "tools/check_install.sh").read_text() for step in (configure, build))

    output_of("git", "clone", "--depth=1", ROOT.as_uri(), "clone")
    output_of("bash", "-c", f"cd clone && {configure}")
    inputs = output_of("ninja", "-C", "clone/build/release", "-t", "inputs", "driveloop").split()
    sources = [Path(name) for name in inputs if name.startswith(str(Path.cwd())) and "/build/release/" not in name]
    assert len(sources) > 100 and all(source.exists() for source in sources)
