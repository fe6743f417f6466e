import pytest
import segno
from bs4 import BeautifulSoup


def dark_modules(svg):
    return BeautifulSoup(svg, "html.parser").select_one("path[stroke]")["d"]


@pytest.mark.filterwarnings("ignore::bs4.XMLParsedAsHTMLWarning")
@pytest.mark.parametrize("public_url", ["", "http://192.168.1.23:8000"])
def test_the_qr_code_is_that_of_the_join_link(lobby, settings, public_url):
    settings.PUBLIC_URL = public_url
    view = lobby.view(1)

    picture = lobby.people[1].get(f"{lobby.path}/qr")

    assert view["join_url"] == f"{public_url or 'http://localhost'}/join/{view['code']}"
    assert (picture.status, picture.headers["Content-Type"]) == (200, "image/svg+xml")
    assert dark_modules(picture.content) == dark_modules(segno.make_qr(view["join_url"]).svg_inline())


@pytest.mark.parametrize(("scene", "refusal"), [("lobby", "not_found"), ("passing", "not_seated")])
def test_the_qr_code_takes_a_seat_or_the_code_even_in_a_public_game(request, api, dan, scene, refusal):
    party = request.getfixturevalue(scene)
    path, other_code = f"{party.path}/qr", dan.post("/games").ok["code"]

    for stranger in (api, dan):
        assert stranger.get(path).refusal == stranger.get(f"{path}?code={other_code}").refusal == refusal
        assert stranger.get(f"{path}?code={party.view()['code']}").content == party.people[0].get(path).content
