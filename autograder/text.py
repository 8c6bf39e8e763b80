"""Small helpers for text. Standard library only, since they ship inside notebooks."""

CARDINALS = ["zero", "one", "two", "three", "four", "five", "six", "seven", "eight", "nine", "ten", "eleven", "twelve"]
ORDINALS = [
    "zeroth",
    "first",
    "second",
    "third",
    "fourth",
    "fifth",
    "sixth",
    "seventh",
    "eighth",
    "ninth",
    "tenth",
    "eleventh",
    "twelfth",
]


def clean(text: str) -> str:
    """The text without lone surrogates, which no file can hold."""
    return text if text.isascii() else text.encode("utf-8", "replace").decode("utf-8")


def counted(count: int, noun: str, plural: str = "") -> str:
    """As in "1 day" and "2 days". Give `plural` where it is not the noun and an s."""
    if count == 1:
        return f"1 {noun}"
    return f"{count} {plural or noun + 's'}"


def squeezed(code: str) -> str:
    """The code without white space and with one kind of quote, for comparing."""
    return "".join(code.split()).replace('"', "'")


def in_backticks(code: str, width: int) -> str:
    """Returns the first `width` characters of some code, quoted for a message, with an ellipsis if there are more."""
    start = code[:width].replace("`", "'")
    return f"`{start}…`" if code[width:] else f"`{start}`"


def without_blank_lines(code: str) -> str:
    """Returns code without its blank lines and trailing spaces. Its indentation stays."""
    return "\n".join(line.rstrip() for line in code.splitlines() if line.strip())
