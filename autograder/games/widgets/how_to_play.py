"""How to play: a worked guess in the rules of the game at hand."""

from collections import Counter
from collections.abc import Iterable
from html import escape

from autograder.games.rules import Rules, score
from autograder.games.widgets.markup import folded, panel, peg, row


def how_to_play(rules: Rules) -> str:
    secret, guess = rules.example
    bulls = Counter(symbol for symbol, hidden in zip(guess, secret, strict=True) if symbol == hidden)
    cows, misses = (Counter(guess) & Counter(secret)) - bulls, Counter(guess) - Counter(secret)
    repeats = f"<p>Each {rules.noun} of the secret is matched only once. Any more are misses.</p>"
    return folded(
        "How to play",
        f"<p>Crack my secret code. Say that it is {escape(secret)}, and you guess {escape(guess)}:</p>",
        panel([row("=", secret, rules, kind="won"), row(1, guess, rules, score(secret, guess))]),
        f"<p>{peg('B', rules)} A <b>bull</b> is right, and in its place{_named(bulls.elements())}.</p>",
        f"<p>{peg('C', rules)} A <b>cow</b> is right, but in another place{_named(cows.elements())}.</p>",
        f"<p>{peg('X', rules)} A <b>miss</b> is not in the secret{_named(misses.elements())}.</p>",
        repeats if rules.repeats else "",
        f"<p>The pegs <b>don't line up</b> with the {rules.noun}s. "
        "Bulls always come first, and which is which is your puzzle.</p>",
        attributes='class="bc-help" open',
    )


def _named(symbols: Iterable[str]) -> str:
    """Returns the end of a sentence, such as ": the 3 and the 6", or "" for no symbols."""
    names = [f"the {escape(symbol)}" for symbol in symbols]
    if len(names) > 1:
        return f": {', '.join(names[:-1])} and {names[-1]}"
    return f": {names[0]}" if names else ""
