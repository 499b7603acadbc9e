"""Headless Firefox, offline. Debian has no WebDriver for it, so this speaks its own protocol, Marionette."""
import json
import socket
import subprocess

from browser import wait_for

# It picks a free port. The rest spare the processor.
PREFERENCES = {"marionette.port": 0, "ui.prefersReducedMotion": 1, "layout.frame_rate": 5, "fission.autostart": False,
               "dom.ipc.processPrelaunch.enabled": False, "browser.newtabpage.enabled": False,
               "browser.preonboarding.enabled": False, "browser.aboutwelcome.enabled": False}


class Firefox:
    def __init__(self, profile):
        (profile / "user.js").write_text(
            "".join(f'user_pref("{name}", {json.dumps(value)});\n' for name, value in PREFERENCES.items()))
        self.process = subprocess.Popen(
            ["firefox-esr", "--headless", "--offline", "--marionette", "--no-remote", "--profile", profile,
             "about:blank"],
            stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL)
        self.port, self.stream = profile / "MarionetteActivePort", None

    def connect(self):
        if self.stream:
            return
        wait_for(lambda: self.port.exists() and self.port.read_text())
        self.stream = socket.create_connection(("127.0.0.1", int(self.port.read_text())), timeout=60).makefile("rwb")
        self.receive()
        self.ask("WebDriver:NewSession")

    def receive(self):
        length = b"".join(iter(lambda: self.stream.read(1) or b":", b":"))
        return json.loads(self.stream.read(int(length)))

    def ask(self, command, **parameters):
        message = json.dumps([0, 1, command, parameters]).encode()
        self.stream.write(b"%d:%s" % (len(message), message))
        self.stream.flush()
        _, _, error, result = self.receive()
        assert error is None, error
        return result

    def open(self, address):
        self.ask("WebDriver:Navigate", url=address)

    def evaluate(self, expression, *arguments):
        """As a script of the page, since Marionette's own scripts do not see the page's top-level names."""
        function = f"async function () {{ return JSON.stringify(await ({expression}) ?? null); }}"
        script = """document.head.appendChild(document.createElement("script")).text = arguments[0];
                    return window.answer;"""
        return json.loads(self.ask("WebDriver:ExecuteScript", script=script,
                                   args=[f"window.answer = ({function})(...{json.dumps(arguments)})"])["value"])

    def quit(self):
        self.process.terminate()
        self.process.wait(timeout=30)
