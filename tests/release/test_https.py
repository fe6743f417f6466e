"""The manual's HTTPS settings behind deploy/nginx.conf. Only the ports and the certificate differ."""

import json
import re
import socket
import ssl
from contextlib import ExitStack

import httpx
import pytest

from tests.support.api import Answer, Api
from tests.support.operating import ADMIN_PASSWORD, MAKE_ADMIN, UNHURRIED, play_out, printed, run, sign_in_to_admin
from tests.support.sockets import Socket
from tests.support.stack import PROJECT, Stack, accepts, program
from tests.support.tables import Party
from tests.support.tournaments import Night
from vatra_service.server import open_files

pytestmark = pytest.mark.needs("nginx", "openssl", "prlimit")

SETTINGS = dict(line.split("=") for line in printed("deploying.md", "HTTPS").split())
SITE = SETTINGS["VATRA_PUBLIC_URL"]
NAME = httpx.URL(SITE).host
FRIEND = "https://friend.example.org"
# Debian's limits, with the one worker that a machine with one core gets. systemd lets nginx open 1,024 files.
DEBIANS_DEFAULTS = """daemon off; pid nginx.pid; error_log stderr;
worker_processes 1;
events {
\tworker_connections 768;
}
http { access_log access.log; include conf.d/*.conf; }
"""


class ToLocalNginx(httpx.HTTPTransport):
    """Stands in for DNS: every connection goes to loopback, and the certificate is checked against the name."""

    def __init__(self, stack):
        super().__init__(verify=ssl.create_default_context(cafile=stack.folder / "fullchain.pem"))
        self.stack = stack

    def handle_request(self, request):
        local = request.url.copy_with(host="127.0.0.1", port=self.stack.port(request.url.scheme))
        extensions = request.extensions | {"sni_hostname": request.url.host}
        parts = {"headers": request.headers, "stream": request.stream, "extensions": extensions}
        return super().handle_request(httpx.Request(request.method, local, **parts))


def start_nginx(stack):
    folder = stack.folder
    certificate = f"req -x509 -newkey rsa:2048 -nodes -subj /CN={NAME} -addext subjectAltName=DNS:{NAME}"
    run("openssl", *certificate.split(), "-keyout", "privkey.pem", "-out", "fullchain.pem", cwd=folder)
    (folder / "conf.d").mkdir()
    (folder / "nginx.conf").write_text(DEBIANS_DEFAULTS)
    run(PROJECT / "deploy/install-nginx", NAME, folder)
    site = (folder / "conf.d/vatra.conf").read_text()
    for theirs, ours in {
        "127.0.0.1:8000": f"127.0.0.1:{stack.port('web')}",
        "listen 80;": f"listen 127.0.0.1:{stack.port('http')};",
        "listen 443 ": f"listen 127.0.0.1:{stack.port('https')} ",
        "/etc/ssl/vatra": str(folder),
    }.items():
        assert theirs in site
        site = site.replace(theirs, ours)
    scratch = "".join(
        f"{use}_temp_path {folder / use};" for use in ("client_body", "proxy", "fastcgi", "uwsgi", "scgi")
    )
    (folder / "conf.d/vatra.conf").write_text(scratch + site)
    command = ["prlimit", "--nofile=1024:", program("nginx"), "-p", folder, "-c", "nginx.conf", "-e", "stderr"]
    stack.start("nginx", command, lambda: accepts(stack.port("https")))


@pytest.fixture(scope="module")
def site():
    with Stack(**SETTINGS, **ADMIN_PASSWORD, VATRA_CORS_ORIGINS=FRIEND) as stack:
        stack.web()
        start_nginx(stack)
        yield stack


@pytest.fixture
def browser(site):
    with httpx.Client(base_url=SITE, transport=ToLocalNginx(site), trust_env=False, timeout=10) as client:
        yield client


@pytest.fixture
def party(browser):
    def send(method, path, headers, content):
        response = browser.request(method, path, headers=headers, content=content)
        return Answer(response.status_code, response.headers, response.content)

    return Party.gather([Api(send).guest() for _ in range(3)], **UNHURRIED)


def test_the_deployment_check_is_clean_with_the_documented_settings_and_not_without(site, stack):
    check = ("check", "--deploy", "--fail-level", "WARNING")

    clean = site.manage(*check)

    assert (clean.stdout, clean.stderr) == ("System check identified no issues (2 silenced).\n", "")
    assert "security.W008" in stack.manage(*check).stderr


def test_plain_http_is_sent_to_https_which_asks_to_be_remembered(browser):
    page = browser.get(f"http://{NAME}/rules?from=friend", follow_redirects=True)

    assert (page.status_code, page.url) == (200, f"{SITE}/rules?from=friend")
    assert page.headers["Strict-Transport-Security"] == "max-age=31536000"


def test_each_update_passes_through_nginx_as_it_happens(browser, party):
    token = {"Authorization": f"Bearer {party.people[0].token}"}
    with browser.stream("GET", f"/api/v1{party.path}/stream", headers=token) as stream:
        updates = (json.loads(line[6:]) for line in stream.iter_lines() if line.startswith("data: "))
        lobby = next(updates)["game"]  # a buffering proxy would time out here
        party.start()
        heard = next(updates)["events"]
        last = play_out(party)["seq"]
        while heard[-1]["seq"] < last:
            heard += next(updates)["events"]

    assert lobby["phase"] == "lobby"
    assert heard == party.events(after=lobby["seq"])


def test_one_nginx_worker_holds_the_streams_of_600_phones(site, party):
    open_files.raise_the_limit()
    trusting = ssl.create_default_context(cafile=site.folder / "fullchain.pem")
    night = Night(Api(party.people[0].send).register("organiser"))
    request = f"GET /api/v1{night.path}/stream?code={night.code} HTTP/1.1\r\nHost: {NAME}\r\n\r\n"

    with ExitStack() as phones:
        for number in range(600):
            plain = socket.create_connection(("127.0.0.1", site.port("https")), timeout=30)
            phone = phones.enter_context(trusting.wrap_socket(plain, server_hostname=NAME))
            phone.sendall(request.encode())
            assert phone.recv(12) == b"HTTP/1.1 200", number


@pytest.mark.parametrize(
    ("main", "raised"),
    [
        ("events {}\n", "worker_rlimit_nofile 16384;\nevents { worker_connections 8192;}\n"),
        ("worker_rlimit_nofile 99999;\nevents { worker_connections 50000; }\n", None),
    ],
)
def test_installing_in_nginx_again_lowers_no_limit_and_keeps_the_operators_site(tmp_path, main, raised):
    (tmp_path / "conf.d").mkdir()
    (tmp_path / "nginx.conf").write_text(main)

    for name in ("club.example.org", "other.example.org"):
        run(PROJECT / "deploy/install-nginx", name, tmp_path)

    assert (tmp_path / "nginx.conf").read_text() == (raised or main)
    assert set(re.findall(r"server_name (.*);", (tmp_path / "conf.d/vatra.conf").read_text())) == {"club.example.org"}


def test_an_https_address_alone_gives_each_caller_behind_the_proxy_their_own_limits(stack):
    stack.env["VATRA_PUBLIC_URL"] = SITE
    request = {"REMOTE_ADDR": "127.0.0.1", "HTTP_X_FORWARDED_FOR": "198.51.100.1, 203.0.113.7"}
    ask = f"from vatra_service.common import rates; print(rates.address_in({request}))"

    assert stack.manage("shell", "--no-imports", "-c", ask).stdout == "203.0.113.7\n"
    stack.env["VATRA_PROXIES"] = "0"
    assert stack.manage("serve", timeout=60).stderr.startswith("Error: VATRA_PROXIES cannot be 0")


def test_a_socket_passes_through_nginx(site, party):
    trusting = ssl.create_default_context(cafile=site.folder / "fullchain.pem")
    to_nginx = socket.create_connection(("127.0.0.1", site.port("https")))

    with Socket.of(SITE, party.people[0], party.id, sock=to_nginx, ssl=trusting, origin=FRIEND) as line:
        seq = line.move(party, "start")["seq"]

        assert line.until(lambda view: view["seq"] == seq)["join_url"].startswith(SITE)


def test_a_join_link_has_the_public_address_and_opens(browser, party):
    game = party.view()

    assert game["join_url"] == f"{SITE}/join/{game['code']}"
    assert "pages/join.js" in browser.get(game["join_url"]).text


def test_nginx_logs_no_tables_code(site, browser, party):
    address = party.view()["join_url"]

    assert browser.get(address.replace("https", "http", 1), follow_redirects=True).is_success
    assert browser.get("/healthz").is_success  # nginx logs a request only after it has answered

    assert (site.folder / "access.log").read_text() == ""


def test_an_admin_signs_in_with_secure_cookies(site, browser):
    site.manage(*MAKE_ADMIN, check=True)

    sign_in_to_admin(browser)

    assert {cookie.name: cookie.secure for cookie in browser.cookies.jar} == {"csrftoken": True, "sessionid": True}


def test_a_listed_origin_may_send_a_move(browser):
    wanted = "authorization, content-type, idempotency-key"
    asking = {"Origin": FRIEND, "Access-Control-Request-Method": "POST", "Access-Control-Request-Headers": wanted}

    allowed = browser.options("/api/v1/games", headers=asking).headers

    assert allowed["Access-Control-Allow-Origin"] == FRIEND
    assert set(wanted.split(", ")) <= set(re.split(r",\s*", allowed["Access-Control-Allow-Headers"]))
    assert "Access-Control-Allow-Credentials" not in allowed


@pytest.mark.parametrize("origin", [FRIEND, "https://stranger.example.org"])
@pytest.mark.parametrize("route", ["", "/stream", "/events?after=0&wait=1", "/events?after=nonsense", "/nowhere"])
def test_only_a_listed_origin_may_read_answers_streams_and_refusals(browser, party, origin, route):
    headers = {"Origin": origin, "Authorization": f"Bearer {party.people[0].token}"}

    with browser.stream("GET", f"/api/v1{party.path}{route}", headers=headers) as answer:
        assert answer.headers.get("Access-Control-Allow-Origin") == (FRIEND if origin == FRIEND else None)


def test_no_origin_may_read_the_admin(browser):
    assert "Access-Control-Allow-Origin" not in browser.get("/admin/login/", headers={"Origin": FRIEND}).headers
