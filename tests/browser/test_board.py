"""The boards' script in Chromium. The app runs in this process, so that no test waits for a server or a kernel."""

import pytest
from playwright.sync_api import expect

from autograder.games import server
from autograder.games.widgets.app import App
from tests.browser.players import Player
from tests.games.moves import move

pytestmark = pytest.mark.slow
# The three widgets, in a pane that does not hold its place when content shrinks, like JupyterLab's.
FRONT_END = """<body style="margin:0"><div style="height:100vh;overflow:auto;overflow-anchor:none">
<div class="bc"><div class="widget-html-content">{shell}</div><div class="bc-mail">{mail}</div>
<div class="bc-outbox"><input oninput="
  window.isBusy || kernel(this.value).then(html => document.querySelector('.bc-mail').innerHTML = html)
"></div></div><div style="height:100vh"></div></div>"""


@pytest.fixture
def player(page):
    """A player in game 7, whose secret is 6321."""
    app = App()
    move(app, "guess", "numbered", number="7")

    def kernel(letter):
        app.page.outbox.value = letter
        return app.page.mail.value

    page.expose_function("kernel", kernel)
    page.clock.install(time=0)
    page.set_content(FRONT_END.format(shell=app.widget.children[0].value, mail=app.page.mail.value))
    player = Player(page)
    player.box.click()
    return player


def test_taps_replace_a_suggestion(player):
    player.card.get_by_label("Coach").check()
    player.press("Suggest a guess", "6", "5", "4", "3", "Guess")
    player.expect_guesses("6543")


def test_typing_replaces_a_suggestion_that_came_late(player):
    player.card.get_by_label("Coach").check()
    player.settle()
    player.page.evaluate("window.isBusy = true")
    player.enter("1234")
    player.press("Suggest a guess")
    wake_the_kernel(player.page)
    expect(player.box).not_to_have_value("")
    player.type("6543\n")
    player.expect_guesses("1234", "6543")


def wake_the_kernel(page):
    page.evaluate("window.isBusy = false; document.querySelector('.bc-outbox input').oninput()")


def test_typing_just_after_choosing_a_preset_is_a_guess(player):
    presets = player.card.get_by_label("Rules", exact=True)
    presets.focus()
    presets.select_option("Letters")
    player.type("cabd\n")
    player.expect_guesses("CABD")


def test_each_answer_to_the_computer_starts_at_bulls(player):
    player.press("Computer guesses")
    player.type("1")
    player.page.keyboard.press("Tab")
    player.type("2\n")
    expect(player.rows.locator(".bc-pegs")).to_have_text("BCCX")
    expect(player.board.get_by_role("group", name="Bulls").get_by_label("0")).to_be_focused()


def test_enter_pressed_steadily_starts_another_game(player):
    player.page.clock.pause_at(3600)
    player.guess("6321")
    for _ in range(2):
        player.page.clock.run_for(600)
        player.type("\n")
    expect(player.rows).to_have_count(0)


def test_a_double_enter_leaves_the_computers_win(player):
    player.page.clock.pause_at(3600)
    player.press("Computer guesses")
    player.type("4\n")
    expect(player.button("New game")).to_be_focused()
    player.type("\n")
    player.settle()
    expect(player.message).to_contain_text("I cracked it")


def guess_while_python_is_busy(player):
    player.page.evaluate("window.isBusy = true")
    player.enter("1234")
    player.page.clock.run_for(5000)


def test_pythons_silence_is_announced_in_sight(player):
    player.page.set_viewport_size({"width": 800, "height": 400})
    guess_while_python_is_busy(player)
    expect(player.board.get_by_text("Python is not answering")).to_be_in_viewport(ratio=0.99)


def test_a_late_answer_replaces_the_warning(player):
    guess_while_python_is_busy(player)
    wake_the_kernel(player.page)
    expect(player.message).to_have_text("1234 has 0 bulls and 3 cows.")


def frozen_after_each(page, polls):
    """Whether the served board is frozen after each poll, which gets through or fails as listed."""
    page.set_content('<script id="jupyter-config-data">{}</script><div class="bc-view"></div>')
    page.evaluate("window.setInterval = poll => window.poll = poll; null")
    page.evaluate("html => document.body.insertAdjacentHTML('beforeend', html)", server._PAGE)
    page.wait_for_function("'poll' in window")
    poll = """async ok => {
        window.fetch = () => ok ? Promise.resolve({ok}) : Promise.reject();
        await poll();
        return document.querySelector('.bc-view').inert;
    }"""
    return [page.evaluate(poll, ok) for ok in polls]


def test_a_served_game_is_frozen_only_while_three_polls_in_a_row_have_failed(page):
    frozen = frozen_after_each(page, [False, True, False, False, False, True])
    assert frozen == [False, False, False, False, True, False]
