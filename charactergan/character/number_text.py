"""Numbers as spreadsheets of any country write them."""

import re
import unicodedata

PLAIN = re.compile(r"[+-]?(\d+[.,]?\d*|[.,]\d+)(e[+-]?\d+)?", re.IGNORECASE)
# Thousands can be told from decimals by a space, or by a second kind of mark after them.
GROUPED = re.compile(r"[+-]?\d{1,3}(?P<mark>[ '](?=\d{3}\b)|,(?=\d{3}\.)|\.(?=\d{3},))[\d.,]+")
AMBIGUOUS = re.compile(r"[+-]?[1-9],\d{3}")


def parse_number(text: str) -> float | None:
    text = unicodedata.normalize("NFKC", text).replace("\N{MINUS SIGN}", "-").strip()
    if grouped := GROUPED.fullmatch(text):
        text = text.replace(grouped["mark"], "", 1)
    return float(text.replace(",", ".")) if PLAIN.fullmatch(text) else None
