"""Chromium in light and Firefox in dark, each started once, on sites opened from their files."""

import os
import shutil
import time

import pytest
from selenium import webdriver
from selenium.webdriver.common.by import By
from selenium.webdriver.support.select import Select

OFFLINE = ["--disable-background-networking", "--disable-component-update", "--disable-quic"]
PATIENCE = 30  # seconds, for a busy machine


def program(*names):
    """Given no path, Selenium would download the program."""
    path = next(filter(None, map(shutil.which, names)), None)
    return path or pytest.fail(f"{' or '.join(names)} must be on PATH", pytrace=False)


def chromium(downloads):
    options = webdriver.ChromeOptions()
    options.binary_location = program("google-chrome", "chromium", "chromium-browser")
    as_root = ["--no-sandbox"] if hasattr(os, "geteuid") and os.geteuid() == 0 else []
    for argument in ["--headless", "--disable-gpu", *OFFLINE, *as_root]:
        options.add_argument(argument)
    saving = {
        "download.default_directory": str(downloads),
        "profile.default_content_setting_values.automatic_downloads": 1,
    }
    options.add_experimental_option("prefs", saving)
    options.enable_bidi = True
    return webdriver.Chrome(options, webdriver.ChromeService(program("chromedriver")))


class GeckoService(webdriver.FirefoxService):
    def send_remote_shutdown_command(self):
        """geckodriver refuses it, and Selenium leaves the refusal open, which Python warns of."""


def firefox(downloads):
    options = webdriver.FirefoxOptions()
    options.binary_location = program("firefox-esr", "firefox")
    options.add_argument("-headless")
    options.set_preference("layout.css.prefers-color-scheme.content-override", 0)
    options.set_preference("browser.download.folderList", 2)
    options.set_preference("browser.download.dir", str(downloads))
    options.set_preference("browser.download.alwaysOpenPanel", False)
    options.enable_bidi = True
    return webdriver.Firefox(options, GeckoService(program("geckodriver")))


class Tab:
    """What a reader can do with a page. Elements are named by CSS selectors."""

    def __init__(self, driver, downloads):
        self.driver, self.downloads, self.faults = driver, downloads, []
        self.run = driver.execute_script
        driver.script.add_javascript_error_handler(self.faults.append)
        driver.script.add_console_message_handler(self.faults.append)

    def resize(self, width, height):
        size = {"width": width, "height": height}
        window = self.driver.current_window_handle
        self.driver.browsing_context.set_viewport(context=window, viewport=size)

    def open(self, site, address="index.html"):
        self.driver.get(f"{site.as_uri()}/{address}")

    def until(self, condition):
        deadline = time.monotonic() + PATIENCE
        while not condition():
            assert time.monotonic() < deadline, "it did not happen"
            time.sleep(0.05)

    def find(self, selector):
        return self.driver.find_element(By.CSS_SELECTOR, selector)

    def click(self, selector):
        self.find(selector).click()

    def follow(self, text):
        self.driver.find_element(By.PARTIAL_LINK_TEXT, text).click()

    def choose(self, selector, value):
        Select(self.find(selector)).select_by_value(value)

    def press(self, *keys):
        webdriver.ActionChains(self.driver, duration=0).send_keys(*keys).perform()

    def texts(self, selector):
        """As they are drawn, of the elements that are shown."""
        found = "[...document.querySelectorAll(arguments[0])]"
        script = f"return {found}.filter(e => e.checkVisibility()).map(e => e.innerText)"
        return self.run(script, selector)

    def text(self, selector):
        return self.texts(selector)[0]

    def on_screen(self, selector):
        script = "const box = arguments[0].getBoundingClientRect();"
        script += "return box.height > 0 && box.top >= 0 && box.bottom <= innerHeight"
        return self.run(script, self.find(selector))

    def download(self, selector, name):
        """The file that a click saves under this name."""
        file, page, link = self.downloads / name, self.driver.current_url, self.find(selector)
        file.unlink(missing_ok=True)
        self.until(lambda: link.get_attribute("href").startswith("data:"))
        link.click()
        self.until(lambda: file.exists() and file.stat().st_size)
        assert self.driver.current_url == page
        return file


@pytest.fixture(scope="session", params=[chromium, firefox])
def browser(request, tmp_path_factory):
    downloads = tmp_path_factory.mktemp("downloads")
    with request.param(downloads) as driver:
        yield Tab(driver, downloads)


@pytest.fixture
def tab(browser):
    """On a small laptop's screen. Any script error or console message fails the test."""
    browser.faults.clear()
    browser.resize(1280, 720)
    yield browser
    assert browser.faults == []
