"""Put list labels back before their items, where copying from a website left them behind."""

import re
from collections.abc import Sequence

from clausecheck.extractors.document.numbering import list_label

_LABELS = r"((?: ?\((?:\d{1,2}|[A-Za-z]|[ivx]{2,4})\))+)"
_TRAILING = re.compile(
    rf"(?:(?<=[;,] and)|(?<=[;,] or)|(?<=[;,])|(?<=\D\.)|(?<=\.)(?= )|^){_LABELS}$"
)


def with_labels_first(lines: Sequence[str]) -> list[str]:
    """An item's label follows its last sub-item, so a spare label is that of the open lead-in."""
    result = list(lines)
    places = [n for n, line in enumerate(lines) if line.strip()]
    texts = [lines[n].strip() for n in places]
    found = [_TRAILING.search(text[-40:]) if text.endswith(")") else None for text in texts]
    trails = [
        bool(match) and not list_label(text) for match, text in zip(found, texts, strict=True)
    ]
    lead_ins: list[int] = []
    is_listing = False
    for position, (place, text, match) in enumerate(zip(places, texts, found, strict=True)):
        is_paired = any(trails[position + 1 : position + 3]) or bool(lead_ins) or is_listing
        is_spare = is_listing and match is not None and match[0] == text and bool(lead_ins)
        if match and (is_spare or (trails[position] and is_paired and _fits(match, is_listing))):
            labels = re.findall(r"\(\w+\)", match[0])
            result[place] = "" if is_spare else f"{labels.pop(0)} {text.removesuffix(match[0])}"
            for label, lead_in in zip(labels, lead_ins[::-1], strict=False):
                result[lead_in] = f"{label} {lines[lead_ins.pop()].strip()}"
            is_listing = True
        elif text.endswith(("—", ":")):
            lead_ins = [] if list_label(text) else [*lead_ins[-4:], place]
            is_listing = is_listing and bool(lead_ins)
        else:
            lead_ins, is_listing = [], False
    return result


def _fits(match: re.Match[str], is_listing: bool) -> bool:
    label = list_label(match[0].strip())
    return label is not None and (is_listing or any(n == 1 for _, n in label.readings))
