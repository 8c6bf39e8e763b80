"""All the games in one card."""

from autograder.games.widgets import look
from autograder.games.widgets.app_style import APP_STYLE
from autograder.games.widgets.breaker_board import BreakerBoard
from autograder.games.widgets.controls import check_box
from autograder.games.widgets.hunt_board import HuntBoard
from autograder.games.widgets.page import Move, Page
from autograder.games.widgets.settings import Settings
from autograder.games.widgets.shared_board import SharedBoard

_TABS = {"guess": "You guess", "break": "Computer guesses", "hunt": "Warmer or Colder"}


class App:
    def __init__(self) -> None:
        self.settings = Settings()
        self.board, self.breaker = SharedBoard(self.settings.rules), BreakerBoard(self.settings.rules)
        self.hunt = HuntBoard()
        self.page = Page(self._html, self._act, APP_STYLE)
        self.widget = self.page.widget

    def _act(self, move: Move) -> None:
        boards = {"guess": self.board.act, "break": self.breaker.act, "hunt": self.hunt.act}
        if move.board in boards:
            boards[move.board](move)
            self.settings.remark = ""
        elif move.verb == "coach":
            self.board.switch_coach(bool(move.fields["value"]))
        else:
            self.settings.act(move)
            self._pass_on_rules()

    def _pass_on_rules(self) -> None:
        for board in (self.board, self.breaker):
            if board.rules != self.settings.rules:
                board.rules = self.settings.rules
                if board.is_under_way:
                    self.settings.remark = "A game in progress keeps its rules. These start with its New game."
                else:
                    board.start()

    def _html(self) -> str:
        tabs = (
            f'<button type="button" class="bc-quiet" data-tab="{key}">{name}</button>' for key, name in _TABS.items()
        )
        switch = check_box("Coach", "coach", self.board.coach.is_on, 'data-do="coach"')
        settings = self.settings.html(f'<div data-for="guess">{switch}</div>')
        return "".join(
            [
                "<h2>🐂 Bulls and Cows 🐄</h2>",
                look.side_by_side(*tabs),
                f'<div class="bc-stack" data-for="guess break">{settings}</div>',
                *(board.html() for board in (self.board, self.breaker, self.hunt)),
            ]
        )


def show_app() -> App:
    app = App()
    app.page.show()
    return app
