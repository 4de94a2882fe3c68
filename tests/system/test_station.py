"""The instructor's station, through its routes and its WebSocket."""

import json
import re
import socket
from contextlib import closing, suppress
from pathlib import Path

import pytest
import websocket

from link_support import Link
from platform_support import BEND, Rehearsal
from station_support import LESSON, Station
from support import PATIENCE_S, free_port, read_csv, run, run_json, wait_until

ROUTES = ["/", "/station.js", "/dygraph.js", "/api/v1/state", "/api/v1/records.csv", "/api/v1/live", "/debrief/1"]


def connect(station, token=True, **options):
    address = f"ws://127.0.0.1:{station.port}/api/v1/live" + (f"?token={station.token}" if token else "")
    # A socket of the test's own, so that no proxy is asked.
    plain = socket.create_connection(("127.0.0.1", station.port), PATIENCE_S)
    return closing(websocket.create_connection(address, timeout=PATIENCE_S, socket=plain, **options))


def values(station, *names):
    return station.command("", signals=names)["values"]


def test_only_the_token_by_the_stations_own_name_and_from_its_own_page_is_let_in(start):
    station = Station(start)
    add = json.dumps({"command": "add_trainee", "name": "Mallory"})
    for route, body in [*((route, None) for route in ROUTES), ("/api/v1/command", add)]:
        assert station.request(route, body, token=False)[0] == 401
        assert station.request(f"{route}?token={station.token[:-1]}", body, token=False)[0] == 401
        for origin in ("http://other.example", "null", f"http://127.0.0.1:{station.port + 1}"):
            assert station.request(route, body, {"Origin": origin})[0] == 403
        rebound = f"other.example:{station.port}"
        assert station.request(route, body, {"Host": rebound, "Origin": f"http://{rebound}"})[0] == 403
    assert station.get("records")["trainees"] == []
    for options, status in [({"token": False}, 401), ({"origin": "http://other.example"}, 403)]:
        with pytest.raises(websocket.WebSocketBadStatusException, match=str(status)):
            connect(station, **options)

    with connect(station) as link:
        link.send("{}")
        assert json.loads(link.recv())["phase"] == "idle"
    cookie = station.request(f"/?token={station.token.upper()}", token=False)[2]["Set-Cookie"]
    assert "HttpOnly" in cookie and "SameSite=Strict" in cookie
    assert station.request("/station.js", headers={"Cookie": cookie.split(";")[0]}, token=False)[0] == 200
    assert station.request("/../../../records/records.sqlite")[0] == 404
    listening = f" 0100007F:{station.port:04X} 00000000:0000 0A "
    assert listening in Path("/proc/net/tcp").read_text()


def test_a_token_file_keeps_the_token_and_hosts_adds_a_name(start):
    keys = ("--set", "rig.station.token_file=token", "--set", "rig.station.hosts=sim.school.example")
    first, second = Station(start, *keys), Station(start, *keys)
    assert first.token == second.token == Path("token").read_text().strip() != Station(start).token
    assert Path("token").stat().st_mode & 0o077 == 0
    assert first.request("/", headers={"Host": "sim.school.example"})[0] == 200

    taken = run("run", "--station", "--records", "records", "--set", f"rig.station.listen={first.port}", status=2)
    assert "cannot listen" in taken.stderr and "rig.station.listen" in taken.stderr
    Path("token").write_text("1234")
    assert "at least 16" in run("run", "--station", *keys, status=2).stderr


def test_bad_messages_are_refused_and_harm_nothing(start):
    station = Station(start)
    for body in ["", "{", "[]", '{"command": 3}', '{"version": 2}', "[" * 16000, b"\xff\xfe"]:
        assert station.request("/api/v1/command", body)[0] == 400
    assert "no command" in station.refusal("explode")
    assert "No drive" in station.refusal("freeze")
    station.command("add_trainee", name="Ada")
    Path("mine.toml").write_text('kind = "scenario"')
    for choice in ("lesson", "vehicle", "ground", "load", "weather"):
        assert "not on the menu" in station.refusal("set_up", trainee="Ada", **{choice: "mine.toml"})
    assert "Did you mean Ada" in station.refusal("set_up", trainee="Adda")

    station.set_up()
    assert "under way" in station.refusal("set_up", trainee="Ada")
    assert "is driving" in station.refusal("remove_trainee", name="Ada")
    assert "no fault" in station.refusal("fault", name="gremlins")
    assert "no motion base" in station.refusal("engage")
    assert station.request("/api/v1/map.png?x=nan&y=0&side=8")[0] == 400
    station.command("rewind", to=1e300)
    assert station.wait_for("ready")["time"] == 0
    station.end()
    assert station.get("records")["trainees"][0]["attempts"] == []  # it was never driven
    station.stop()


def test_every_vehicle_takes_its_fault_buttons_and_the_load_and_weather_act(start):
    station = Station(start)
    menus = station.get("menus")
    weathers = [each["name"] for each in menus["weather"]]
    for number, vehicle in enumerate(each["name"] for each in menus["vehicle"]):
        station.set_up(vehicle=vehicle, weather=weathers[number % len(weathers)])
        faults = {fault["name"] for fault in station.get("drive")["faults"]}
        assert "engine_stops" in faults
        assert ("retarder_fails" in faults) == ("no retarder" not in run("check", vehicle).stdout)
        assert ("air_leaks" in faults) == ("air.front_tank" in values(station, "air.front_tank"))
        station.end()

    masses = {}
    for load in ("", "empty", "half"):
        station.set_up(vehicle="truck", load=load)
        masses[load] = values(station, "body.mass")["body.mass"]
        station.end()
    assert (masses[""] - masses["empty"], masses[""] - masses["half"]) == pytest.approx((6000, 3000))

    def stop_on(friction_key):
        brake = ("--set", "start.speed=10", "--inputs", "brake.csv", "--set", friction_key)
        return run_json("run", *brake)["distance"]

    Path("brake.csv").write_text("time,driver.brake\n0,1\n8,1\n")
    assert stop_on("ground.friction_cap=0.2") == stop_on("ground.friction=0.2") > 10**2 / (2 * 9.81 * 0.25)


@pytest.mark.optimised
def test_the_recording_keeps_both_branches_for_replay_and_export(start):
    station = Station(start)
    station.set_up(lesson=LESSON, script="good")
    station.command("rewind", by=10)
    first = station.drive()
    station.command("rewind", to=12.345)
    assert station.wait_for("frozen")["time"] == 12.345
    station.command("fault", name="abs_fails")
    second = station.drive()
    assert first["lesson"]["passed"] and not second["lesson"]["passed"]
    station.command("rewind", by=10)  # and then ended, so this counts for nothing
    station.wait_for("frozen")
    assert station.end()["lesson"]["deductions"] == second["lesson"]["deductions"]

    [attempt] = station.get("records")["trainees"][0]["attempts"]
    assert (attempt["result"], attempt["score"], attempt["rewinds"]) == ("failed", second["lesson"]["score"], 1)
    recording = attempt["recording"]
    assert f"went back from {first['time']:.3f} s to 12.345 s" in run("check", recording).stdout
    assert re.findall(r"Branch (\d) of 2: Identical", run("replay", recording).stdout) == ["1", "2"]
    assert "no branch 3" in run("replay", recording, "--branch", 3, status=2).stderr

    signals = ("--signals", "body.x,body.speed,other.car.body.y")
    run("run", LESSON, "--set", "lesson.drive=good", "--csv", "plain.csv", *signals)
    run("export", recording, "--csv", "first.csv", "--branch", 1, *signals)
    assert "This is the last" in run("export", recording, "--csv", "last.csv", *signals).stderr
    plain, last = read_csv("plain.csv"), read_csv("last.csv")
    assert read_csv("first.csv") == plain
    assert last["body.x"][:1235] == plain["body.x"][:1235] and last["body.x"][-1] != plain["body.x"][-1]
    assert last["time"] == sorted(set(last["time"])) and last["time"][-1] == pytest.approx(second["time"], abs=0.01)


@pytest.mark.optimised
def test_a_browser_that_stops_reading_changes_no_result_and_makes_no_memory_grow(start):
    station = Station(start)
    station.set_up(lesson=LESSON, script="good")
    names = [signal["name"] for signal in station.get("drive")["signals"]]
    question = json.dumps({"signals": names[-32:], "after": 0})

    def ask_without_reading(link):
        link.settimeout(0.5)
        with suppress(websocket.WebSocketTimeoutException):
            for _ in range(3000):
                link.send(question)

    def resident():
        status = Path(f"/proc/{station.child.process.pid}/status").read_text()
        return 1024 * int(re.search(r"VmRSS:\s*(\d+)", status)[1])

    with connect(station) as during, connect(station) as after:
        ask_without_reading(during)
        lesson = station.drive()["lesson"]
        answer = len(station.request("/api/v1/command", question)[1])
        before = resident()
        ask_without_reading(after)
        assert station.end()["phase"] == "ended"
        grown = resident() - before
    print(f"grew by {grown} bytes, with answers of {answer} bytes")
    assert 3000 * answer > 200e6 and grown < 10e6
    plain = run_json("run", LESSON, "--set", "lesson.drive=good")["scenario"]["lesson"]
    assert (lesson["score"], lesson["duration"]) == (plain["score"], plain["duration"])
    station.stop()


def test_a_cockpit_keeps_its_link_through_a_freeze_and_the_run_ends_at_rest(start):
    port = free_port()
    udp = ("--set", f"rig.udp.listen={port}", "--set", "rig.udp.timeout=60")
    station = Station(start, *udp, "--json", "--csv", "cab.csv", "--signals", "station.frozen,body.x", clock="realtime")
    station.child.wait_for_output("Listening on")
    with closing(Link(port=port, patience=PATIENCE_S)) as link:
        link.subscribe(["station.frozen", "safety.fault", "body.x"])
        link.exchange({"driver.selector": 1, "driver.throttle": 0})
        station.command("arm")
        wait_until(lambda: link.exchange({}).values["safety.fault"] == 0, "the instructor's arming")
        armed_at = link.exchange({}).time
        start_x = link.exchange({}).values["body.x"]
        wait_until(lambda: link.exchange({}).time > armed_at + 0.3, "a moment with the throttle still closed")
        wait_until(lambda: link.exchange({"driver.throttle": 0.7}).values["body.x"] > start_x + 1, "the car to move")
        station.command("rewind", to=armed_at)
        station.wait_for("frozen")
        wait_until(lambda: link.exchange({}).values["body.x"] < start_x + 0.5, "the frozen picture")
        one, two = link.exchange({}), link.exchange({})
        assert two.tick > one.tick and one.values == two.values and one.values["station.frozen"] == 1
        apart = {"drive": 0, "cockpit": 0.7}
        wait_until(lambda: link.exchange({}) and station.get("state")["controls"]["throttle"] == apart, "the gap")
        assert station.get("state")["banner"] == "Frozen\nAccelerator: bring it from 70 % to 0 %"
    report = json.loads(station.child.wait().stdout)
    assert report["valid"] and report["wind_down_time"] > 0
    assert read_csv("cab.csv")["station.frozen"][-1] == 1


def test_the_instructor_engages_rewinds_and_parks_an_emulated_base(start):
    with Rehearsal("moog_2000e") as bench:
        Path("bend.toml").write_text(BEND)
        station = Station(start, "bend.toml", "--rig", bench.rig, clock="realtime")

        def platform_is(mode):
            def said():
                return {line["name"]: line["text"] for line in station.get("state")["health"]}["Platform"] == mode

            wait_until(said, f"the platform to be {mode}")

        def leans():
            wait_until(lambda: abs(bench.rows()[-1]["actual.roll"]) > 0.015, "the base to lean")

        station.set_up(lesson="bend.toml")
        platform_is("parked")
        station.command("engage")
        platform_is("running")
        station.command("start")
        leans()
        station.command("rewind", by=1)
        wait_until(lambda: abs(bench.rows()[-1]["actual.roll"]) < 1e-3, "the base to level")
        station.command("start")
        leans()
        station.command("park")
        platform_is("parked")
        assert station.end()["notice"] == ""
        bench.wait_until_parked()
        bench.verdict()  # it was sent nothing past its limits
