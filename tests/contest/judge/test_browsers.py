"""The pages, in real browsers."""

import pytest
from selenium.webdriver import ActionChains

from tests.support.browsers import chromium, wait_for, webkit
from tests.support.classroom import (
    collected,
    files_of,
    plain_class,
    post,
    serving,
    vote_on_all,
    written,
)
from workbench.contest.judge.votes import phone_votes


class Phone:
    def __init__(self, browser, port):
        self.browser = browser
        browser.get(f"http://127.0.0.1:{port}/")

    def __getitem__(self, name):
        return self.browser.find_element("id", name)

    def shows(self, name, text):
        wait_for(self.browser, lambda: text in self[name].text)

    def when_ready(self):
        wait_for(self.browser, lambda: self.browser.find_element("tag name", "button").is_enabled())

    def tap(self, button, then, name="place"):
        self.when_ready()
        self[button].click()
        self.shows(name, then)

    def join(self, ballot, then):
        self["code"].send_keys(ballot.code)
        self.tap("join", then)


@pytest.fixture(params=["Chromium", "WebKit"])
def browser(request):
    with webkit() if request.param == "WebKit" else chromium(360, 600, is_phone=True) as opened:
        yield opened


@pytest.fixture
def contest(cgw, tmp_path):
    options = "--samples", 1, "--judges", "Zed,Émile,Ann"
    return collected(cgw, tmp_path, plain_class(5), *options)[:2]


def test_a_double_tap_is_one_vote(contest, browser):
    root, made = contest
    with serving(root) as (_, port, _):
        phone = Phone(browser, port)
        phone.join(made.ballots[0], "1 of 5")
        for number, apart in enumerate((0, 0.15, 0.25, 0.35), 1):
            phone.when_ready()
            taps = ActionChains(browser, 0).move_to_element(phone["yes"])
            taps.click().pause(apart).click().perform()
            phone.when_ready()
            assert phone["place"].text == f"{number + 1} of 5"
            assert len((root / "votes.jsonl").read_text().splitlines()) == number


def test_back_a_change_of_judge_and_a_late_team(cgw, tmp_path, contest, browser):
    root, made = contest
    first, second, _ = made.ballots
    with serving(root) as (_, port, _):
        phone = Phone(browser, port)
        phone.join(first, "1 of 5")
        phone.tap("yes", "2 of 5")
        browser.refresh()
        phone.tap("yes", "3 of 5")
        phone.tap("yes", "4 of 5")
        browser.back()
        phone.shows("place", "3 of 5")
        phone.tap("no", "sentence 3 is now no", "changed")
        assert phone["place"].text == "4 of 5"
        phone.tap("back", "You said no", "said")
        assert phone_votes(root) == dict(zip(first.items, [True, True, False], strict=False))

        phone.tap("leave", "Join", "join")
        phone.join(second, "1 of 5")
        for number in range(2, 6):
            phone.tap("no", f"{number} of 5")
        phone.tap("no", "All done", "done")
        assert [phone_votes(root)[key] for key in second.items] == [False] * 5
        assert len(phone_votes(root)) == 8
        assert cgw("contest", "add", root, written(tmp_path / "late", files_of(5)))[0] == 0
        phone.shows("place", "6 of 6")


def test_the_longest_sentence_fits_and_a_tap_with_no_server_can_be_repeated(cgw, tmp_path):
    files = {f"t{n}/S1.gr": f"1 START {word} {'sovereign ' * 59}" for n, word in enumerate("ab")}
    files["allowed_words.txt"] = "a b sovereign"
    root, made, _ = collected(cgw, tmp_path, files, "--judges", "Ann,Bo,Cy")
    with chromium(360, 600, is_phone=True) as browser:
        with serving(root) as (_, port, _):
            phone = Phone(browser, port)
            phone.join(made.ballots[0], "1 of 2")
        page = "const p = document.documentElement; return [p.scrollWidth, p.scrollHeight]"
        assert browser.execute_script(page) == [360, 600]
        assert phone["yes"].rect["y"] + phone["yes"].rect["height"] <= 600
        phone.tap("yes", "tap again", "offline")
        with serving(root, port):
            phone.tap("yes", "2 of 2")
    assert [*phone_votes(root).values()] == [True]


def test_the_instructor_keeps_a_selection_beside_another_contest(cgw, tmp_path, contest):
    (root, made), other = contest, collected(cgw, tmp_path / "other", plain_class(2))[0]
    with chromium(1280, 720) as browser, serving(root) as (_, port, key), serving(other) as second:
        browser.get(f"http://127.0.0.1:{port}/instructor?key={key}")
        own_tab = browser.current_window_handle
        browser.switch_to.new_window()
        browser.get(f"http://127.0.0.1:{second[1]}/instructor?key={second[2]}")
        browser.switch_to.window(own_tab)
        names = browser.find_elements("css selector", "td:first-child")
        assert [name.text for name in names] == ["Ann", "Émile", "Zed"]
        browser.execute_script("getSelection().selectAllChildren(document.querySelector('code'))")
        ann = made.ballots[2]
        cookie = post(port, "/join", code=ann.code)[1]
        post(port, "/vote", cookie, id=next(iter(ann.items)), answer="no")
        wait_for(browser, lambda: "1 of 5" in browser.find_element("tag name", "table").text)
        assert browser.execute_script("return getSelection().toString()") == ann.code
        assert not browser.find_element("id", "lost").is_displayed()


def test_twenty_places_fit_a_projector_and_a_shorter_window_says_there_are_more(cgw, tmp_path):
    root = collected(cgw, tmp_path, plain_class(20), "--samples", 2)[0]
    vote_on_all(root, lambda _: True)
    cgw("contest", "score", root, "--no-feedback")
    for height, fits in ((720, True), (480, False)):
        with chromium(1280, height) as browser:
            browser.get((root / "results/standings.html").as_uri())
            table, matrix, sign = (
                browser.find_element("class name", name) for name in ("standings", "matrix", "more")
            )
            assert (table.rect["y"] + table.rect["height"] <= height) == fits
            assert sign.is_displayed() != fits
            assert float(matrix.value_of_css_property("font-size").removesuffix("px")) >= 16
            assert matrix.rect["width"] <= 1280
