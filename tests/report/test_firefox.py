"""The page in a real Firefox, opened from disk. Its scripts paint on canvases, so a screenshot shows that they ran."""

import json
import os
import shutil
import socket
import subprocess

import numpy as np
import pytest
from PIL import Image

import vsagents
import vsenvs

pytestmark = pytest.mark.heavy
SECOND_RUN = (0xD9, 0x65, 0x0B)
SWITCHED_OFF = (
    "app.normandy.enabled",
    "app.update.auto",
    "app.update.enabled",
    "browser.newtabpage.enabled",
    "browser.region.update.enabled",
    "browser.safebrowsing.downloads.enabled",
    "browser.safebrowsing.malware.enabled",
    "browser.safebrowsing.phishing.enabled",
    "browser.search.update",
    "datareporting.healthreport.uploadEnabled",
    "datareporting.policy.dataSubmissionEnabled",
    "dom.push.connection.enabled",
    "extensions.getAddons.cache.enabled",
    "extensions.systemAddon.update.enabled",
    "extensions.update.enabled",
    "media.gmp-manager.updateEnabled",
    "network.captive-portal-service.enabled",
    "network.connectivity-service.enabled",
    "network.prefetch-next",
    "network.proxy.allow_bypass",
    "network.proxy.failover_direct",
    "toolkit.telemetry.enabled",
    "toolkit.telemetry.unified",
)


@pytest.fixture
def screenshot(tmp_path):
    """Firefox gets a profile with its own use of the network off, and a proxy at a port of ours that takes no calls."""
    program = shutil.which("firefox-esr") or shutil.which("firefox")
    if program is None:
        raise RuntimeError("Install Firefox (Debian: firefox-esr).")
    with socket.socket() as dead:
        dead.bind(("127.0.0.1", 0))
        host, port = dead.getsockname()
        prefs = dict.fromkeys(SWITCHED_OFF, False) | {
            "services.settings.server": "data:,#remote-settings-dummy/v1",
            "browser.region.network.url": "",
            "network.dns.disabled": True,
            "network.trr.mode": 5,
            "network.proxy.type": 1,
            **{f"network.proxy.{kind}": host for kind in ("http", "ssl", "socks")},
            **{f"network.proxy.{kind}_port": port for kind in ("http", "ssl", "socks")},
            "layout.css.prefers-color-scheme.content-override": 1,  # light
        }
        (profile := tmp_path / "profile").mkdir()
        lines = (f'user_pref("{name}", {json.dumps(value)});\n' for name, value in prefs.items())
        (profile / "user.js").write_text("".join(lines))
        own = {"HOME": str(tmp_path), "MOZ_REMOTE_SETTINGS_DEVTOOLS": "1", "MOZ_CRASHREPORTER_DISABLE": "1"}

        def screenshot(address):
            file = tmp_path / "page.png"
            flags = ["--headless", "--no-remote", "--profile", profile, "--window-size=1280", "--screenshot", file]
            subprocess.run(
                [program, *flags, address], env=os.environ | own, check=True, capture_output=True, timeout=300
            )
            return np.asarray(Image.open(file).convert("RGB"))

        yield screenshot


def blocks(pixels, colour):
    """The squares of 5 by 5 pixels that are all of a colour. Letters and borders are too thin to hold one."""
    return np.lib.stride_tricks.sliding_window_view((pixels == colour).all(axis=2), (5, 5)).all(axis=(2, 3)).sum()


def test_the_charts_and_the_replay_are_drawn(screenshot, tmp_path):
    folders = [tmp_path / agent for agent in ("random", "oracle")]
    for folder in folders:
        vsagents.evaluate(folder.name, "kuhn_poker", folder, episodes=2, progress=False, concurrency=1)
    page = vsagents.write_report(folders, tmp_path / "both.html")
    env = vsenvs.make("kuhn_poker")
    env.reset(seed=0)
    table = max(Image.fromarray(env.observe("player_0")["image"]).getcolors(1 << 24))[1]
    assert len(set(table)) > 1  # no grey or white, which the page has too
    pixels = screenshot(page.as_uri() + "#replay=1,decision/kuhn_poker,1,0")
    assert blocks(pixels, SECOND_RUN) > 4
    assert blocks(pixels, table) > 10_000
