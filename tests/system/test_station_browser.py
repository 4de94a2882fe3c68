"""A lesson from the station's page in headless Chromium, as an instructor would give it."""

import os
import shutil

import pytest
from selenium import webdriver
from selenium.webdriver.chrome.service import Service
from selenium.webdriver.common.keys import Keys
from selenium.webdriver.support.select import Select

from station_support import HOSTILE_NAMES, LESSON, Station
from support import wait_until

FLAGS = "headless disable-gpu disable-quic no-first-run disable-background-networking disable-component-update " \
    "disable-sync disable-dev-shm-usage no-proxy-server window-size=1280,1000"


@pytest.fixture
def browser(tmp_path, monkeypatch):
    if not shutil.which("chromium") or not shutil.which("chromedriver"):
        pytest.skip("chromium and chromium-driver are not installed")
    monkeypatch.setenv("no_proxy", "localhost,127.0.0.1")
    options = webdriver.ChromeOptions()
    options.binary_location = shutil.which("chromium")
    for flag in [*FLAGS.split(), f"user-data-dir={tmp_path / 'profile'}", *(["no-sandbox"] * (os.geteuid() == 0))]:
        options.add_argument(f"--{flag}")
    options.set_capability("goog:loggingPrefs", {"browser": "WARNING"})
    with webdriver.Chrome(service=Service(shutil.which("chromedriver")), options=options) as driver:
        yield driver


def test_a_lesson_with_a_fault_and_a_rewind_leads_to_its_debrief(start, browser):
    def find(name):
        return browser.find_element("id", name)

    def text(name):
        return browser.execute_script("return document.getElementById(arguments[0])?.innerText ?? ''", name)

    def wait_for(name, words):
        wait_until(lambda: words in text(name), f"{name} to say {words}")

    def press(name):
        wait_until(lambda: find(name).is_displayed() and find(name).is_enabled(), f"the button {name}")
        find(name).click()

    station = Station(start)
    browser.get(f"http://127.0.0.1:{station.port}/")
    find("token").send_keys(station.token, Keys.ENTER)
    wait_for("go-hint", "Add a trainee first")
    assert station.token not in browser.current_url
    browser.get_log("browser")  # the refusal before the token
    trainee = HOSTILE_NAMES[1] + HOSTILE_NAMES[3]
    find("new-name").send_keys(trainee, Keys.ENTER)
    Select(find("lesson")).select_by_value(LESSON)
    Select(find("script")).select_by_value("good")
    assert "ABS" in text("briefing")
    press("go")
    wait_for("phase", "Ready")
    assert trainee in text("who")
    press("start")
    wait_for("phase", "Finished")
    wait_for("prompt", "Passed")
    ended_at = station.get("state")["time"]

    press("back")
    wait_for("phase", "Frozen")
    assert station.get("state")["time"] == pytest.approx(ended_at - 10)
    find("moment").send_keys(Keys.HOME)
    wait_for("time", "0:00.0")
    press("fault-abs_fails")
    press("start")
    wait_for("prompt", "Failed")
    wait_for("phase", "Finished")
    assert "acting" in find("fault-abs_fails").get_attribute("class")

    find("new-signal").send_keys("wheel.1*.slip", Keys.ENTER)
    wait_for("plots", "wheel.1R.slip")
    colours = "return [...document.querySelectorAll('#map, .graph canvas:first-of-type')].map((canvas) => new Set(" \
        "new Uint32Array(canvas.getContext('2d').getImageData(0, 0, canvas.width, canvas.height).data.buffer)).size)"
    wait_until(lambda: [count > 10 for count in browser.execute_script(colours)] == [True] * 6, "a map and five plots")

    press("end")
    wait_for("phase", "Ended")
    [attempt] = station.get("records")["trainees"][0]["attempts"]
    press("tab-records")
    wait_for("attempts", "failed")
    press("tab-drive")
    press("debrief")
    wait_until(lambda: len(browser.window_handles) == 2, "the debrief's tab")
    desk, debrief = browser.window_handles
    browser.switch_to.window(debrief)
    wait_until(lambda: trainee in browser.execute_script("return document.body?.innerText ?? ''"), "the debrief")
    page = browser.find_element("tag name", "body").text
    assert attempt["deductions"] and all(each["title"] in page for each in attempt["deductions"])
    assert "Rewound to here from" in page and "replay differs" not in page
    assert not browser.find_elements("css selector", "img[src=x]")
    browser.close()

    browser.switch_to.window(desk)
    press("next")
    Select(find("lesson")).select_by_visible_text("Free drive")
    press("go")
    wait_for("phase", "Ready")
    press("start")
    press("freeze")
    wait_for("phase", "Frozen")
    assert not browser.find_elements("css selector", "img[src=x]")
    assert [entry for entry in browser.get_log("browser") if "willReadFrequently" not in entry["message"]] == []
    station.stop()
    wait_for("offline", "cannot be reached")
