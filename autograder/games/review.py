"""What a finished game can teach."""

from autograder.games.rounds import History
from autograder.games.rules import score


def ruled_out(history: History) -> list[str]:
    """A sentence for each guess that an earlier row had already shown not to be the secret."""
    sentences = []
    for turn, (guess, _) in enumerate(history):
        for row, (earlier, got) in enumerate(history[:turn], 1):
            if (would := score(guess, earlier)) != got:
                reason = f"If it were, row {row}, {earlier}, would have got {would}. But it got {got}."
                sentences.append(f"Guess {turn + 1}, {guess}, could not have been the secret. {reason}")
                break
    return sentences
