"""A real browser for the tests: the one named by TURNLINE_BROWSER, else one installed, else Playwright's."""

import os
import shutil
from xml.sax.saxutils import escape

import font_roboto
import pytest
from playwright.sync_api import Error, expect, sync_playwright

PATIENCE_MS = 30_000
"""Only a failing test waits this long, and a busy machine must not look like one."""

PROGRAMS = ("chromium", "chromium-browser", "google-chrome", "google-chrome-stable", "microsoft-edge")
UNUSED = (
    # Each context would start two renderers for an address bar that nobody sees.
    "WebUIOmniboxPopup,WebUIOmniboxAimPopup,"
    # The flag replaces Playwright's own, so these repeat it.
    "AvoidUnnecessaryBeforeUnloadCheckSync,DestroyProfileOnBrowserClose,HttpsUpgrades,LensOverlay,MediaRouter,"
    "HttpsFirstBalancedModeAutoEnable,PaintHolding,SuppressFullscreenFromUnfocusedView,OptimizationHints,"
    "ThirdPartyStoragePartitioning,AvoidCorsURLLoaderRestartOnRedirect,TcpPortRandomizationWin,AimEnabled,"
    "NetworkTimeServiceQuerying,PreconnectToSearch,msForceBrowserSignIn,"
    "msEdgeUpdateLaunchServicesPreferredVersion"
)
LAPTOP = {"viewport": {"width": 1280, "height": 860}}
PHONE = {"viewport": {"width": 375, "height": 700}, "is_mobile": True, "has_touch": True}

expect.set_options(timeout=PATIENCE_MS)


def ways_to_launch():
    if named := os.environ.get("TURNLINE_BROWSER"):
        return [{"executable_path": shutil.which(named) or named}]
    on_path = [{"executable_path": path} for name in PROGRAMS if (path := shutil.which(name))]
    return [*on_path, {"channel": "chrome"}, {"channel": "msedge"}, {}]


def only_our_fonts(folder):
    """Gives an environment in which a browser on Linux finds Roboto alone, or the fonts in TURNLINE_FONTS."""
    fonts = escape(os.environ.get("TURNLINE_FONTS", font_roboto.font_directory))
    config = folder / "fonts.conf"
    cache = escape(str(folder))
    config.write_text(f"<fontconfig><dir>{fonts}</dir><cachedir>{cache}</cachedir></fontconfig>", "utf-8")
    return os.environ | {"FONTCONFIG_FILE": str(config)}


def launch(playwright, env):
    failures = []
    for way in ways_to_launch():
        try:
            return playwright.chromium.launch(**way, env=env, args=[f"--disable-features={UNUSED}"])
        except Error as error:
            failures.append(error.message.splitlines()[0])
    advice = "No browser starts. Run `python -m playwright install chromium`, or set TURNLINE_BROWSER."
    pytest.fail("\n".join([advice, *failures]), pytrace=False)


@pytest.fixture(scope="session")
def browser(tmp_path_factory):
    with sync_playwright() as playwright:
        browser = launch(playwright, only_our_fonts(tmp_path_factory.mktemp("fonts")))
        yield browser
        browser.close()


@pytest.fixture
def new_page(browser):
    """Makes pages that share nothing, like so many devices. An uncaught error in one fails the test."""
    contexts, errors = [], []

    def note_breach(message):
        if message.type == "error" and "Content Security Policy" in message.text:
            errors.append(message.text)

    def make(phone=False, **options):
        usual = {"color_scheme": "dark", "reduced_motion": "reduce", "locale": "en-US"}
        usual |= PHONE if phone else LAPTOP
        context = browser.new_context(**usual | options)
        context.set_default_timeout(PATIENCE_MS)
        contexts.append(context)
        page = context.new_page()
        page.on("pageerror", lambda error: errors.append(error.stack or error.message))
        page.on("console", note_breach)
        return page

    yield make
    for context in contexts:
        context.close()
    assert not errors, "\n".join(errors)
