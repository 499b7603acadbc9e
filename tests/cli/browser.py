"""Headless Chromium, for tests of pages. Ask for the `browser` fixture."""
import os
import shutil
import time

import pytest

FLAGS = ["--headless", "--disable-gpu", "--disable-quic", "--no-first-run", "--disable-background-networking",
         "--disable-component-update", "--disable-sync", "--hide-scrollbars", "--window-size=1280,900"]

# A row of a chart's pixels, read from a copy: Chromium warns of a canvas that is read twice.
PIXELS = """({canvas, currentDevicePixelRatio: scale}, x, y, width) => {
  const copy = new OffscreenCanvas(scale * width, 1).getContext("2d");
  copy.drawImage(canvas, -Math.round(scale * x), -Math.round(scale * y));
  return [...copy.getImageData(0, 0, scale * width, 1).data];
}"""


def wait_for(condition):
    deadline = time.monotonic() + 30
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.02)


def settle(browser):
    """Wait for the lab's latest answer."""
    wait_for(lambda: browser.evaluate('document.body.getAttribute("aria-busy")') == "false")


class Browser:
    """`driver` is Selenium's, for whatever is not here."""

    def __init__(self, downloads):
        webdriver = pytest.importorskip("selenium.webdriver", reason="Selenium is absent")
        chromium, chromedriver = shutil.which("chromium"), shutil.which("chromedriver")
        if not chromium or not chromedriver:
            pytest.skip("Chromium or its driver is absent")
        options = webdriver.ChromeOptions()
        options.binary_location = chromium
        for flag in FLAGS + (["--no-sandbox"] if os.geteuid() == 0 else []):
            options.add_argument(flag)
        options.set_capability("goog:loggingPrefs", {"browser": "ALL"})
        options.add_experimental_option("prefs", {"download.default_directory": str(downloads)})
        self.downloads = downloads
        self.driver = webdriver.Chrome(service=webdriver.chrome.service.Service(chromedriver), options=options)

    def open(self, page, width=1280):
        """Load a path or an address in a window of this width."""
        self.driver.execute_cdp_cmd("Emulation.setDeviceMetricsOverride",
                                    dict(width=width, height=900, deviceScaleFactor=1, mobile=False))
        self.driver.get(page if isinstance(page, str) else page.as_uri())

    def set_motion(self, preference):
        self.driver.execute_cdp_cmd("Emulation.setEmulatedMedia",
                                    {"features": [{"name": "prefers-reduced-motion", "value": preference}]})

    def set_latency(self, seconds):
        self.driver.set_network_conditions(latency=1000 * seconds, throughput=-1)

    def evaluate(self, expression, *arguments):
        return self.driver.execute_script(f"return {expression}", *arguments)

    def find(self, selector):
        """An answer redraws the lab, so nothing is looked for while one is awaited."""
        wait_for(lambda: self.evaluate('document.body.getAttribute("aria-busy")') != "true")
        return self.driver.find_element("css selector", selector)

    def text(self, selector="body"):
        return self.find(selector).text.replace("\xa0", " ")

    def plotted(self, title):
        """Return {label: (xs, ys)} as the chart of this title draws them: x in SI, and y in the unit shown."""
        assert title not in self.blank_charts(title), "it has data, but nothing is painted"
        sets = self.evaluate("Figure.all().find(figure => figure.title === arguments[0]).chart.data.datasets"
                             ".map(set => [set.label, set.data.map(p => p.x), set.data.map(p => p.y)])", title)
        return {label: (xs, ys) for label, xs, ys in sets}

    def blank_charts(self, title=None):
        """Return the titles of the charts, or of this one, whose canvas is empty across its middle."""
        return self.evaluate("Figure.all().filter(({title, chart}) => [null, title].includes(arguments[0]) && "
                             f"!({PIXELS})(chart, 0, chart.height / 2, chart.width).some(Boolean))"
                             ".map(figure => figure.title)", title)

    def colour(self, title, x, y):
        """Return [red, green, blue] at a place on a chart's scales."""
        return self.evaluate(f"(({{chart}}) => ({PIXELS})(chart, chart.scales.x.getPixelForValue(arguments[1]), "
                             "chart.scales.y.getPixelForValue(arguments[2]), 1))"
                             "(Figure.all().find(figure => figure.title === arguments[0]))", title, x, y)[:3]

    def complaints(self):
        """Return the errors and warnings on the console since the last call."""
        return [entry["message"] for entry in self.driver.get_log("browser") if entry["level"] in ("SEVERE", "WARNING")]
