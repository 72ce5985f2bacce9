"""A string's characters in a graph, spelt as `cells.normalised` spells them.

ONNX's own `StringNormalizer` needs a locale that servers often lack, so these use tables. They miss
two rare cases of NFKC: accents out of their canonical order, and Korean final consonants as jamo.
"""

import unicodedata
from functools import cache

from rolltune.roll.data.tables.cells import normalised
from rolltune.roll.model.export.graph import Tensor

# No later character has a case, a decomposition or the nature of a space.
_CODE_POINTS = 0x30000
_MOST_ACCENTS = 2


def normal_characters(string: Tensor) -> Tensor:
    """The characters of a vector of one string, after normalising it."""
    graph = string.graph
    characters = _respelt(_split(_between_spaces(string)), _plain_forms())
    for _ in range(_MOST_ACCENTS):
        composed = _mapped(characters[:-1].followed_by(characters[1:]), _compositions())
        is_alone = composed.equals("")
        firsts = is_alone.where(characters[:-1], composed)
        characters = graph.joined([firsts, [" "]], 0).kept(graph.joined([[True], is_alone], 0))
    is_space = characters.equals(" ")
    # What is left has no space at its start, and one at its end.
    return characters[1:].kept(~(is_space[1:] & is_space[:-1]))[:-1]


def folded(characters: Tensor) -> Tensor:
    """The characters without their case."""
    return _respelt(with_spaces(characters), _folded_forms())[1:-1]


def with_spaces(characters: Tensor) -> Tensor:
    return characters.graph.joined([[" "], characters, [" "]], 0)


def as_string(characters: Tensor) -> Tensor:
    """A vector of one string. ONNX joins only two strings at a time."""
    graph = characters.graph

    def halved(parts: Tensor) -> Tensor:
        return parts[::2].followed_by(graph.joined([parts, [""]], 0)[1::2])

    return graph.until_one(graph.joined([characters, [""]], 0), halved)


def tokens(strings: Tensor, **rule: str | list[str]) -> Tensor:
    """All the strings' tokens, by a `tokenexp` or by `separators`. There must be at least one."""
    padded = strings.apply("Tokenizer", mark=0, mincharnum=1, pad_value="", **rule).reshaped(-1)
    return padded.kept(~padded.equals(""))


def _between_spaces(string: Tensor) -> Tensor:
    return string.graph.tensor(" ").followed_by(string).followed_by(" ")


def _split(strings: Tensor) -> Tensor:
    return tokens(strings, separators=[""])


def _mapped(strings: Tensor, table: dict[str, str]) -> Tensor:
    return strings.mapped(list(table), list(table.values()), "")


def _respelt(characters: Tensor, forms: dict[str, str]) -> Tensor:
    """One character may become several."""
    found = _mapped(characters, forms)
    return _split(found.equals("").where(characters, found))


@cache
def _characters() -> list[str]:
    every = map(chr, range(_CODE_POINTS))
    decomposition, name = unicodedata.decomposition, unicodedata.category
    # Most characters are caseless letters or unassigned, and stay as they are.
    return [c for c in every if name(c) not in ("Lo", "Cn", "Cs", "Co") or decomposition(c)]


@cache
def _plain_forms() -> dict[str, str]:
    # The bars keep a space from being trimmed.
    return {c: form for c in _characters() if (form := normalised(f"|{c}|")[1:-1]) != c}


@cache
def _folded_forms() -> dict[str, str]:
    # The n-grams are also put in lower case, which changes only Cherokee.
    return {c: form for c in _characters() if (form := c.casefold().lower()) != c}


@cache
def _compositions() -> dict[str, str]:
    codes = (unicodedata.decomposition(c).split() for c in _characters())
    canonical = (parts for parts in codes if len(parts) == 2 and "<" not in parts[0])
    pairs = [chr(int(first, 16)) + chr(int(second, 16)) for first, second in canonical]
    pairs += [chr(0x1100 + lead) + chr(0x1161 + vowel) for lead in range(19) for vowel in range(21)]
    return {pair: one for pair in pairs if len(one := unicodedata.normalize("NFC", pair)) == 1}
