"""Runs `gogi serve` in a process of its own."""

import os
import re
import subprocess
import sys

import requests


class Server:
    def __init__(self, directory):
        self.directory, self.port, self.session = directory, 0, requests.Session()
        self.session.trust_env = False  # no proxy
        self.token = ""
        self.start_process()

    def start_process(self):
        """After a restart it has the same port and token."""
        command = [sys.executable, "-c", "from gogi.cli import main; main()", "serve", "--port", str(self.port)]
        environment = os.environ | {"GOGI_TOKEN": self.token}
        self.process = subprocess.Popen(command, cwd=self.directory, env=environment, stdout=subprocess.PIPE, text=True)
        self.url, self.token = re.search(r"(http://\S+/)\?token=(\w+)", self.process.stdout.readline()).groups()
        self.session.headers["Authorization"] = f"token {self.token}"
        self.port = int(self.url.rpartition(":")[2].strip("/"))

    def kill_process(self):
        self.process.kill()
        self.process.communicate()

    def send_request(self, method, path, **options):
        return self.session.request(method, self.url + path, timeout=120, **options)
