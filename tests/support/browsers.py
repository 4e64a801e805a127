"""Real browsers, each of which is skipped where it is not installed."""

import os
import shutil
import subprocess
from contextlib import contextmanager
from pathlib import Path

import pytest
from selenium import webdriver
from selenium.common import WebDriverException
from selenium.webdriver.support.wait import WebDriverWait


def chromium(width, height, *, is_phone=False):
    driver = shutil.which("chromedriver")
    # Ubuntu lets Chrome use its sandbox, but not a Chromium that was unpacked beside it.
    program = next(filter(None, map(shutil.which, ["google-chrome", "chromium"])), None)
    if not (driver and program):
        pytest.skip("There is no browser: put chromium and chromedriver on the PATH.")
    options = webdriver.ChromeOptions()
    options.binary_location = program
    flags = "headless disable-gpu disable-quic no-first-run disable-background-networking"
    flags += " disable-component-update disable-sync disable-dev-shm-usage"
    flags += " no-sandbox" if hasattr(os, "geteuid") and os.geteuid() == 0 else ""
    for flag in flags.split():
        options.add_argument(f"--{flag}")
    screen = {"width": width, "height": height, "pixelRatio": 1, "mobile": is_phone, "touch": False}
    options.add_experimental_option("mobileEmulation", {"deviceMetrics": screen})
    return webdriver.Chrome(options, webdriver.ChromeService(driver))


@contextmanager
def webkit():
    """Safari's engine. It has no headless mode, so it gets a screen of its own."""
    program = next(Path("/usr/lib").glob("*/webkit2gtk-*/MiniBrowser"), None)
    if not (program and shutil.which("WebKitWebDriver") and shutil.which("Xvfb")):
        pytest.skip("There is no WebKit: install Debian's webkit2gtk-driver and xvfb.")
    command = ["Xvfb", "-displayfd", "1", "-nolisten", "tcp"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, encoding="ascii") as screen:
        try:
            env = os.environ | {"DISPLAY": f":{screen.stdout.readline().strip()}"}
            options = webdriver.WebKitGTKOptions()
            options.binary_location = str(program)
            options.add_argument("--automation")
            service = webdriver.WebKitGTKService(shutil.which("WebKitWebDriver"), env=env)
            with webdriver.WebKitGTK(options, service) as opened:
                yield opened
        finally:
            screen.terminate()


def wait_for(browser, condition):
    return WebDriverWait(browser, 60, 0.03, [WebDriverException]).until(lambda _: condition())
