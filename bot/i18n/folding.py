"""Makes typed words comparable, whatever the keyboard."""

import unicodedata

# Unicode takes none of these apart into a plain letter and a mark.
_PLAIN = str.maketrans("ıłø’_", "ilo' ")  # noqa: RUF001


def folded(words: str) -> str:
    """Without case, accents, wide forms or spare spaces. Turkish's four I's become one."""
    apart = unicodedata.normalize("NFKD", words).casefold().translate(_PLAIN)
    return " ".join("".join(each for each in apart if not unicodedata.combining(each)).split())
