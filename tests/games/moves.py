"""Moves on the app from the kernel's side, as the browser sends them."""

import json
import re
from html import unescape
from itertools import count

_numbers = count(1)


def move(app, board, verb, **fields):
    seen = re.search(f'data-board="{board}"[^>]* data-seen="([^"]*)"', app.page.mail.value)
    sent = {"number": next(_numbers), "board": board, "verb": verb, "fields": fields, "seen": seen[1] if seen else ""}
    app.page.outbox.value = json.dumps({"player": "test", "moves": [sent]})


def guess(app, *codes):
    for code in codes:
        move(app, "guess", "submit", text=code)


def text_of(html):
    return unescape(re.sub("<[^>]*>", "", html))
