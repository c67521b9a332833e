"""What the key reader and the display reader can say."""

import re

SIGNS = [
    "up", "down", "left", "right", "door open", "door close", "alarm bell", "power", "phone", "emergency stop", "stop", "pause",
    "play pause", "plus", "minus", "fan", "light", "lock", "mute", "home", "back", "menu", "rewind", "forward", "start",
]  # fmt: skip
BLANK, WORDS, OTHER = "blank", "words", "other"

# A key's name is SLOTS tokens: one sign or up to three characters, and then empty tokens.
SLOTS = 3
TOKENS = ["", *"0123456789ABCDEFGHIJKLMNOPQRSTUVWXYZ-*#", *SIGNS, BLANK, WORDS, OTHER]

# The empty token is CTC's blank. Seven segments show O as 0, S as 5 and I as 1, so those letters have no token.
CHARACTERS = ["", *"0123456789-.:AbCcdEFHhLnoPrtUuy"]


def key_name(text: str) -> str:
    """The key reader's answer for a key that bears the text."""
    text = text.upper()
    lookalikes = {"": BLANK, "-": "minus", "+": "plus", "O": "0", "I": "1"}
    if text in lookalikes:
        return lookalikes[text]
    return text if re.fullmatch(r"[0-9A-Z*#-]{1,3}", text) else WORDS


def key_tokens(name: str) -> list[int]:
    tokens = [name] if name in TOKENS else list(name)
    return [TOKENS.index(token) for token in tokens] + [0] * (SLOTS - len(tokens))
