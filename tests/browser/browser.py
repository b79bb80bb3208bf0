"""Drives the viewer in a headless Chromium, with real input events."""

import base64
import io
import os
import shutil
import tempfile
import time
from pathlib import Path

import numpy as np
from program import PATIENCE, pixels_of
from selenium import webdriver
from selenium.webdriver.chrome.service import Service
from selenium.webdriver.common.keys import Keys

ALT, CTRL, SHIFT = 1, 2, 8
BUTTONS = {"none": 0, "left": 1, "right": 2, "middle": 4}
# Each costs a process that the tests do not need. Names that Chromium does not know are ignored.
UNUSED_FEATURES = (
    "BackForwardCache,InitialWebUI,PreloadTopChromeWebUI,ProactivelySwapBrowsingInstance,"
    "RenderDocument,SpareRendererForSitePerProcess,WebUIOmniboxAimPopup,WebUIOmniboxPopup"
)
NEXT_DRAW = "for (const _ of [1, 2]) await new Promise(requestAnimationFrame);"
SHOWING = "[...document.querySelectorAll(arguments[0])].find(it => it.checkVisibility())"
WITH_VIEWER = "const {connection, viewport} = window.weft || {};"


def unit(vector):
    return vector / np.linalg.norm(vector)


class Browser:
    def __init__(self):
        self.folder = tempfile.TemporaryDirectory()
        self.downloads = Path(self.folder.name)
        options = webdriver.ChromeOptions()
        options.binary_location = shutil.which("chromium")
        for flag in (
            "--headless=new",
            "--disable-background-networking",
            "--disable-dev-shm-usage",
            "--disable-extensions",
            f"--disable-features={UNUSED_FEATURES}",
            "--disable-site-isolation-trials",
            "--force-color-profile=srgb",
            "--enable-unsafe-swiftshader",
            *(["--no-sandbox"] if os.geteuid() == 0 else []),
        ):
            options.add_argument(flag)
        options.set_capability("goog:loggingPrefs", {"browser": "SEVERE"})
        self.driver = webdriver.Chrome(
            service=Service(shutil.which("chromedriver")), options=options
        )
        self.driver.set_script_timeout(PATIENCE)
        self.driver.execute_cdp_cmd(
            "Browser.setDownloadBehavior", {"behavior": "allow", "downloadPath": self.folder.name}
        )
        self.window = self.driver.current_window_handle
        self.spare_windows = [self.window]

    def take_window(self):
        """Windows are used again, as a new one takes a second."""
        if not self.spare_windows:
            self.driver.switch_to.new_window("window")
            self.window = self.driver.current_window_handle
            return self.window
        return self.spare_windows.pop()

    def switch_to(self, window):
        if window != self.window:
            self.driver.switch_to.window(window)
            self.window = window

    def take_download(self, pattern):
        """Waits for a file, and gives its bytes."""
        deadline = time.monotonic() + PATIENCE
        while not (files := [file for file in self.downloads.glob(pattern) if file.stat().st_size]):
            assert time.monotonic() < deadline, f"nothing like {pattern} was saved"
            time.sleep(0.02)
        content = files[0].read_bytes()
        files[0].unlink()
        return content

    def close(self):
        self.driver.quit()
        self.folder.cleanup()

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self.close()


class Page:
    """The viewer in a window of its own. Scripts can name `connection` and `viewport`.

    Places are in CSS pixels from the top left corner of the picture.
    """

    def __init__(self, browser, url, size=(800, 400), density=1, prelude=""):
        self.browser = browser
        self.window = browser.take_window()
        self.resize(size, density)
        self.cdp("Emulation.setFocusEmulationEnabled", enabled=True)
        self.prelude = self.cdp("Page.addScriptToEvaluateOnNewDocument", source=prelude)
        self.driver.get(url)

    @property
    def driver(self):
        self.browser.switch_to(self.window)
        return self.browser.driver

    def close(self):
        self.cdp("Page.removeScriptToEvaluateOnNewDocument", **self.prelude)
        self.driver.get("about:blank")
        self.errors()
        self.browser.spare_windows.append(self.window)

    def cdp(self, method, **parameters):
        return self.driver.execute_cdp_cmd(method, parameters)

    def resize(self, size, density=1):
        self.cdp(
            "Emulation.setDeviceMetricsOverride",
            width=size[0],
            height=size[1],
            deviceScaleFactor=density,
            mobile=False,
        )

    def run(self, script, *arguments):
        """Runs the body of an async function."""
        return self.driver.execute_script(
            f"{WITH_VIEWER} return (async function() {{ {script} }})(...arguments);", *arguments
        )

    def get(self, expression, *arguments):
        return self.run(f"return {expression};", *arguments)

    def wait(self, condition, *arguments, first=""):
        """Gives the value of an expression once it is truthy."""
        value = self.run(
            f"""{first}
                for (const end = performance.now() + {900 * PATIENCE}; performance.now() < end;) {{
                  const value = window.weft && ({condition});
                  if (value) return value;
                  await new Promise(resolve => setTimeout(resolve, 10));
                }}""",
            *arguments,
        )
        assert value, f"waited in vain for {condition}; the page's errors: {self.errors()}"
        return value

    def next_draw(self):
        """Returns once what has happened so far is drawn."""
        self.run(NEXT_DRAW)

    def rest(self):
        self.wait("viewport.atRest", first=NEXT_DRAW)

    def errors(self):
        """What went wrong in the page since the last call."""
        return [entry["message"] for entry in self.driver.get_log("browser")]

    def request(self, **message):
        return self.get("connection.request(arguments[0])", message)

    def find(self, selector):
        """The first element that shows, once there is one."""
        return self.wait(SHOWING, selector)

    def click(self, *selectors):
        """In the middle of each, once nothing covers that. Selenium's own click is slower."""
        for selector in selectors:
            point = self.wait(
                f"""(element => {{
                      element?.scrollIntoView({{block: 'nearest'}});
                      const box = element?.getBoundingClientRect();
                      const [x, y] = box ? [box.x + box.width / 2, box.y + box.height / 2] : [];
                      return box && element.contains(document.elementFromPoint(x, y)) && {{x, y}};
                    }})({SHOWING})""",
                selector,
                first="await new Promise(requestAnimationFrame);",
            )
            for kind in "mousePressed", "mouseReleased":
                self.mouse_at(kind, point, "left", clickCount=1)

    def type(self, selector, text):
        self.find(selector).send_keys(Keys.CONTROL, "a", Keys.NULL, str(text), Keys.ENTER)

    def text(self, selector):
        """Waits until there is some."""
        return self.wait("arguments[0].innerText", self.find(selector))

    def place_of(self, point):
        """Where a point of the scene shows, by docs/scene.md's account of a camera."""
        camera, size = self.get(
            "[viewport.camera, [viewport.canvas.clientWidth, viewport.canvas.clientHeight]]"
        )
        ahead = unit(np.subtract(camera["look_at"], camera["position"]))
        right = unit(np.cross(ahead, camera["up"]))
        x, y, z = np.dot(
            [right, np.cross(right, ahead), ahead], np.subtract(point, camera["position"])
        )
        shown = camera.get("height") or 2 * z * np.tan(np.radians(camera["fov"]) / 2)
        return np.divide(size, 2) + np.array([x, -y]) * size[1] / shown

    def screenshot(self):
        """The whole window, as a PNG."""
        return base64.b64decode(self.cdp("Page.captureScreenshot", optimizeForSpeed=True)["data"])

    def picture(self):
        """The viewport's pixels on the screen, without the controls that float over it."""
        left, top, width, height = self.run(
            """window.onlyTheCanvas = new CSSStyleSheet();
               onlyTheCanvas.replaceSync(`* { visibility: hidden !important; outline: 0 !important }
                                          [role=application] { visibility: visible !important }`);
               document.adoptedStyleSheets = [onlyTheCanvas];
               const box = viewport.canvas.getBoundingClientRect();
               return [box.x, box.y, box.width, box.height].map(
                   length => Math.round(length * devicePixelRatio));"""
        )
        screen = pixels_of(io.BytesIO(self.screenshot()))
        self.run("document.adoptedStyleSheets = [];")
        return screen[top : top + height, left : left + width]

    def on_page(self, places):
        left, top = self.get("(({x, y}) => [x, y])(viewport.canvas.getBoundingClientRect())")
        return [{"x": float(left + x), "y": float(top + y)} for x, y in places]

    def mouse(self, kind, place, button="none", **more):
        self.mouse_at(kind, *self.on_page([place]), button, **more)

    def mouse_at(self, kind, point, button, **more):
        buttons = 0 if kind == "mouseReleased" else BUTTONS[button]
        self.cdp(
            "Input.dispatchMouseEvent", type=kind, button=button, buttons=buttons, **point, **more
        )

    def drag(self, *places, button="left", release=True, **more):
        """With one place, it is a click."""
        points = self.on_page(places)
        self.mouse_at("mousePressed", points[0], button, clickCount=1, **more)
        for point in points[1:]:
            self.mouse_at("mouseMoved", point, button, **more)
        if release:
            self.mouse_at("mouseReleased", points[-1], button, clickCount=1, **more)

    def double_click(self, place):
        now = time.time()
        for delay in (0, 0.1):
            self.drag(place, timestamp=now + delay)

    def wheel(self, place, pixels, **more):
        self.mouse("mouseWheel", place, deltaX=0, deltaY=pixels, **more)

    def touch(self, *steps):
        """Each step lists where the fingers are."""
        for number, places in enumerate(steps):
            points = [{"id": finger, **at} for finger, at in enumerate(self.on_page(places))]
            kind = "touchMove" if number else "touchStart"
            self.cdp("Input.dispatchTouchEvent", type=kind, touchPoints=points)
        self.cdp("Input.dispatchTouchEvent", type="touchEnd", touchPoints=[])

    def key(self, key, modifiers=0):
        for kind in ("keyDown", "keyUp"):
            self.cdp("Input.dispatchKeyEvent", type=kind, key=key, modifiers=modifiers)
