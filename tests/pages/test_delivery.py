"""How a page reaches a phone: its scripts, its security policy, its icons and its link's preview."""

import gzip
import json
import re
import struct
from base64 import b64encode
from hashlib import sha256
from urllib.parse import urljoin

import pytest
from bs4 import BeautifulSoup
from django.test import Client

from tests.support.tables import Party
from vatra_service.web import assets
from vatra_service.web.assets import Assets


@pytest.fixture
def browser():
    return Client(headers={"Host": "localhost:8000"})


def page_at(browser, path, **headers):
    return BeautifulSoup(browser.get(path, headers=headers).text, "html.parser")


def preview_of(page):
    return {tag["property"]: tag["content"] for tag in page.select("meta[property]")}


def size_of(png):
    assert png["Content-Type"] == "image/png"
    return "{}x{}".format(*struct.unpack(">II", png.getvalue()[16:24]))


def test_a_shell_preloads_all_that_its_modules_import(browser):
    page = page_at(browser, "/games/any")
    preloaded = [link["href"] for link in page.select("link[rel=modulepreload]")]

    imported = {
        urljoin(module, relative)
        for module in preloaded
        for relative in re.findall(r'"(\.[^"]+\.js)"(?:;|\),)$', browser.get(module).text, re.MULTILINE)
    }

    assert sorted(preloaded) == sorted({page.select_one("script[type=module]")["src"], *imported})


def test_what_a_page_imports_later_is_preloaded_last(tmp_path):
    sources = {
        "page": 'import "./a.js";\n/** @type {import("./type.js")} */\nconst load = () => import("./later.js");',
        "a": 'import {\n  one,\n  two,\n} from "./b.js";',
        "b": 'export { one } from "./a.js";',
        "later": 'import { one } from "./b.js";\nimport { three } from "./c.js";',
        "c": "",
    }
    for name, source in sources.items():
        (tmp_path / f"{name}.js").write_text(source)

    assert Assets(tmp_path).modules("page.js") == [f"{name}.js" for name in sources]


def test_a_sheet_that_was_checked_out_on_windows_is_inlined_as_a_browser_reads_it(tmp_path):
    (tmp_path / "css").mkdir()
    (tmp_path / "css/a.css").write_bytes(b"p {\r\n}\r\n")

    assert Assets(tmp_path).style("a") == "p {\n}\n"


def test_a_module_is_compressed_for_those_who_ask_and_kept_for_good(browser):
    address = f"{assets.current().url}js/lib/dom.js"

    plain, packed = browser.get(address), browser.get(address, headers={"Accept-Encoding": "gzip, br"})

    assert plain.content == gzip.decompress(packed.content) == (assets.FOLDER / "js/lib/dom.js").read_bytes()
    assert (plain.get("Content-Encoding"), packed["Content-Encoding"]) == (None, "gzip")
    assert (packed["Cache-Control"], packed["Vary"]) == ("max-age=31536000, immutable", "Accept-Encoding")
    assert browser.get("/games/any")["Cache-Control"] == "no-cache"


def test_a_change_to_one_module_moves_them_all_and_leaves_a_running_server_as_it_was(tmp_path):
    (tmp_path / "a.js").write_text("one")
    running = Assets(tmp_path)
    assert Assets(tmp_path).url == running.url

    (tmp_path / "a.js").write_text("two")

    assert Assets(tmp_path).url != running.url
    assert gzip.decompress(running.compressed("a.js")) == b"one"


@pytest.mark.parametrize("path", ["/assets/0123456789ab/js/lib/dom.js", "{url}../../settings.py", "{url}", "/assets/"])
def test_another_releases_module_is_not_answered_with_this_ones(browser, path):
    answer = browser.get(path.format(url=assets.current().url))

    assert (answer.status_code, answer["Cache-Control"]) == (404, "no-store")


def test_the_policy_allows_the_inline_sheets_and_what_they_name_is_served(browser):
    answer = browser.get("/games/any")
    styles = BeautifulSoup(answer.text, "html.parser").select("style")
    named = re.findall(r'url\("(.*?)"', "".join(style.string for style in styles))

    hashes = {f"'sha256-{b64encode(sha256(style.string.encode()).digest()).decode()}'" for style in styles}
    policy = {name: set(sources) for name, *sources in map(str.split, answer["Content-Security-Policy"].split("; "))}
    assert policy["style-src"] == {"'self'", *hashes}
    assert {browser.get(urljoin("/games/any", address)).status_code for address in named} == {200}


@pytest.mark.parametrize(
    ("host", "public_url", "allowed"),
    [
        ("localhost:8000", "", "'self' ws://localhost:8000"),
        ("localhost", "https://vatra.example.org", "'self' ws://localhost wss://vatra.example.org"),
        ("[::1]:8000", "", "'self'"),
    ],
)
def test_the_policy_names_the_pages_own_socket_for_safari_15(client, settings, host, public_url, allowed):
    settings.PUBLIC_URL = public_url

    policy = client.get("/games/any", headers={"Host": host})["Content-Security-Policy"]

    assert f"connect-src {allowed}" in policy.split("; ")


def test_the_icons_have_the_sizes_that_are_claimed(browser):
    page = page_at(browser, "/")
    address = page.select_one("link[rel=manifest]")["href"]
    icons = json.loads(browser.get(address).getvalue())["icons"]

    sizes = [size_of(browser.get(urljoin(address, icon["src"]))) for icon in icons]

    assert sizes == [icon["sizes"] for icon in icons] == ["192x192", "512x512", "512x512"]
    assert size_of(browser.get(page.select_one("link[rel=apple-touch-icon]")["href"])) == "180x180"


def test_a_preview_is_the_same_for_a_real_table_and_a_made_up_one(browser, trio, django_assert_num_queries):
    game = Party.gather(trio).view()

    with django_assert_num_queries(0):
        for route, real in [("join", game["code"]), ("games", game["id"])]:
            previews = [preview_of(page_at(browser, f"/{route}/{each}")) for each in (real, "NOSUCH22")]
            assert previews[0] == previews[1] != {}


def test_a_preview_has_the_readers_language_and_a_picture_at_the_public_address(browser, settings):
    settings.PUBLIC_URL = "https://vatra.example.org"

    english, croatian = (preview_of(page_at(browser, "/join/ANY", accept_language=each)) for each in ("en", "hr"))

    assert english["og:title"] == "You are invited to Vatra"
    assert {name for name in english if english[name] != croatian[name]} == {"og:title", "og:description"}
    assert english["og:image"].startswith("https://vatra.example.org/")
    picture = browser.get(english["og:image"].removeprefix(settings.PUBLIC_URL))
    assert size_of(picture) == f"{english['og:image:width']}x{english['og:image:height']}"


def test_a_shell_is_made_once_for_every_table_in_a_language(browser):
    first = browser.get("/games/one?made=once")
    packed = browser.get("/games/two?made=once", headers={"Accept-Encoding": "gzip"})
    croatian = browser.get("/games/two?made=once", headers={"Accept-Language": "hr"})

    assert (bool(first.templates), packed.templates) == (True, [])
    assert gzip.decompress(packed.content) == first.content != croatian.content
    assert b"?made=once&amp;lang=hr" in first.content
