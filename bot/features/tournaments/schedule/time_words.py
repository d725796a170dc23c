"""Turns each language's words for days and times into the signs that start_times.py reads.

    @ at       IN, AGO     AM, PM, EVE      CLOCK o'clock     HC hours or o'clock, as in "20h"
    SEC MIN HOUR DAY WEEK MONTH YEAR        NEXT, NEXTWEEK    HALF, as in "20時半"
    D1 tomorrow            W0 Monday        M1 January        nothing, for a word that adds none

Babel has the names of days, months and units. The tables add the small words around them.
"""
# ruff: noqa: RUF001

import re
from collections import defaultdict
from collections.abc import Iterator
from functools import cache
from itertools import islice, product

from babel import Locale
from babel.units import format_unit

from bot.i18n.folding import folded

_UNITS = {
    "SEC": "second",
    "MIN": "minute",
    "HOUR": "hour",
    "DAY": "day",
    "WEEK": "week",
    "MONTH": "month",
    "YEAR": "year",
}
_EVERYWHERE = {"@": "@", "AM": "am|a.m", "PM": "pm|p.m", "HOUR": "h", "MIN": "m|min"}
_SMALL_WORDS = {
    "en": {
        "": "on|the|of|this|and|st|nd|rd|th",
        "@": "at",
        "IN": "in|from now|later",
        "AGO": "ago",
        "AM": "morning|in the morning",
        "PM": "afternoon|in the afternoon",
        "EVE": "evening|night|in the evening|at night",
        "D0 EVE": "tonight",
        "D2": "day after tomorrow",
        "CLOCK": "o'clock",
        "NEXT": "next",
        "HOUR": "hrs",
        "MIN": "mins",
        "DAY": "d",
        "W1": "tues",
        "W3": "thur|thurs",
        "M9": "sept",
        "1": "a|an|one",
        "2": "two",
        "3": "three",
        "30 MIN": "half an hour",
        "12:00": "noon|midday",
        "24:00": "midnight",
    },
    "de": {
        "": "am|den|dem|diesen|und",
        "@": "um|ab",
        "IN": "in",
        "AM": "morgens|früh|vormittags",
        "PM": "nachmittag|nachmittags",
        "EVE": "abend|abends",
        "CLOCK": "uhr",
        "HC": "h",
        "NEXT": "nächsten|nächster|kommenden",
        "W5": "sonnabend",
        "D2": "uebermorgen",
        "1": "einer|einem",
        "30 MIN": "einer halben stunde",
        "24:00": "mitternacht",
    },
    "es": {
        "": "el|de|del|este|y",
        "@": "a las|a la|a|al",
        "IN": "en|dentro de",
        "AM": "de la mañana",
        "PM": "de la tarde|p. m",
        "EVE": "de la noche",
        "D0 EVE": "esta noche",
        "HC": "h|hs|hrs",
        "NEXT": "próximo|que viene",
        "1": "un|una",
        "30 MIN": "media hora",
        "12:00": "mediodía",
        "24:00": "medianoche",
    },
    "fr": {
        "": "le|ce|et|er",
        "@": "à",
        "IN": "dans",
        "AM": "matin|du matin",
        "PM": "de l'après-midi",
        "EVE": "soir|du soir",
        "D0 EVE": "ce soir",
        "HC": "h|heure|heures",
        "MIN": "mn",
        "NEXT": "prochain",
        "1": "un|une",
        "30 MIN": "une demi-heure",
        "12:00": "midi",
        "24:00": "minuit",
    },
    "it": {
        "": "il|questo|questa|e",
        "@": "alle|a|ore",
        "IN": "tra|fra",
        "AM": "mattina|di mattina|del mattino",
        "PM": "pomeriggio|del pomeriggio",
        "EVE": "sera|di sera",
        "D0 EVE": "stasera",
        "NEXT": "prossimo|prossima",
        "1": "un|una|un'",
        "30 MIN": "mezz'ora",
        "12:00": "mezzogiorno",
        "24:00": "mezzanotte",
    },
    "ja": {
        "": "の|に|から|今週",
        "IN": "後",
        "AM": "午前|朝",
        "PM": "午後",
        "EVE": "夜|夕方",
        "D0 EVE": "今夜|今晩",
        "D0": "本日|きょう",
        "D1": "あした|あす",
        "D2": "あさって",
        "CLOCK": "時",
        "HALF": "半",
        "WEEK": "週",
        "MONTH": "ヶ月",
        "12:00": "正午",
    },
    "pl": {
        "": "w|we|i|ten|tę|r",
        "@": "o|godz|godzinie|godzina",
        "IN": "za",
        "AM": "rano",
        "PM": "po południu",
        "EVE": "wieczorem",
        "D0": "dziś",
        "W2": "środę",
        "W5": "sobotę",
        "W6": "niedzielę",
        "NEXT": "przyszły|przyszłą|następny|następną",
        "30 MIN": "pół godziny",
        "12:00": "południe",
        "24:00": "północy",
    },
    "pt": {
        "": "de|na|no|dia|nesta|neste|e",
        "@": "às|à|ao",
        "IN": "em|daqui a|daqui|dentro de",
        "AM": "da manhã",
        "PM": "da tarde",
        "EVE": "da noite|à noite",
        "HC": "h|hs|hrs|hora|horas",
        "NEXT": "próxima|próximo|que vem",
        "1": "um|uma",
        "30 MIN": "meia hora",
        "12:00": "meio-dia|meio dia",
        "24:00": "meia-noite|meia noite",
    },
    "ru": {
        "": "и|эту|этот|это|г|года",
        "@": "в|во",
        "IN": "через",
        "AM": "утра|утром",
        "DAY": "дня",
        "PM": "дня|днём",
        "EVE": "вечера|вечером",
        "W2": "среду",
        "W4": "пятницу",
        "W5": "субботу",
        "NEXT": "следующий|следующую|следующее",
        "30 MIN": "полчаса",
        "12:00": "полдень",
        "24:00": "полночь",
    },
    "tr": {
        "": "bu|günü|'de|'da|'te|'ta|de|da|te|ta",
        "@": "saat",
        "IN": "sonra|içinde",
        "AM": "sabah|sabahı|öö",
        "PM": "öğleden sonra|ös",
        "EVE": "akşam|akşamı|gece",
        "NEXT": "gelecek|önümüzdeki",
        "NEXTWEEK": "haftaya",
        "1": "bir",
        "30 MIN": "yarım saat",
        "24:00": "gece yarısı",
    },
}
# Japanese has no spaces, so only other letters must not run on.
_LETTER = "[a-zа-я]"
_NUMBERS = r"\d+(?:[:./-]\d+)*\.?"
_MOST_READINGS = 64


def readings(words: str, language: str) -> Iterator[str]:
    """Each sign ends in a space. There are several if a word has several senses, as "mar" has."""
    pattern, senses = _vocabulary(language)
    text = re.sub(r"(?<=\d),(?=\d(?!\d))", ".", folded(words))
    text = re.sub(r"(?:(\d+)年 ?)?(\d+)月 ?(\d+)日", _japanese_date, text)
    choices = [
        [number] if number else senses.get(word, ["?"])
        for number, word, other in pattern.findall(text)
        if other not in set(",()、")
    ]
    for signs in islice(product(*choices), _MOST_READINGS):
        yield "".join(f"{sign} " for sign in signs if sign)


def _japanese_date(found: re.Match[str]) -> str:
    year, month, day = found.groups("")
    return f" {day}.{month}.{year} "


@cache
def _vocabulary(language: str) -> tuple[re.Pattern[str], dict[str, list[str]]]:
    senses: dict[str, list[str]] = defaultdict(list)
    for sign, word in _words(language):
        if (word := folded(word).rstrip(".")) and sign not in senses[word]:
            senses[word].append(sign)
    known = "|".join(
        re.escape(word) + (f"(?!{_LETTER})" if re.match(_LETTER, word[-1]) else "")
        for word in sorted(senses, key=len, reverse=True)
    )
    return re.compile(rf"({_NUMBERS})|({known})\.?|(\S)"), dict(senses)


def _words(language: str) -> Iterator[tuple[str, str]]:
    locale, own = Locale.parse(language), _SMALL_WORDS.get(language, {})
    for table in (own, _EVERYWHERE):
        yield from ((sign, word) for sign, words in table.items() for word in words.split("|"))
    for context, width in product(("format", "stand-alone"), ("wide", "abbreviated")):
        for number, name in locale.days[context][width].items():
            yield f"W{number}", name
            yield f"W{number}", name.replace("曜日", "曜")
            yield from ((f"W{number}", name.replace("-feira", end)) for end in ("", " feira"))
        yield from ((f"M{n}", name) for n, name in locale.months[context][width].items())
    # Babel has no public way to "tomorrow", or to a unit in the case that follows "in".
    fields = locale._data["date_fields"]
    yield from ((f"D{n}", name) for n, name in fields["day"]["relative"].items() if n >= 0)
    yield "NEXTWEEK", fields["week"]["relative"][1]
    for sign, unit in _UNITS.items():
        for count in (1, 2, 5):
            for name in (
                format_unit(count, f"duration-{unit}", "long", locale=locale),
                format_unit(count, f"duration-{unit}", "short", locale=locale),
            ):
                yield sign, name.strip("125")
        for phrase in fields[unit]["future"].values():
            before, _, after = phrase.partition("{0}")
            yield sign, re.sub(f"({own.get('IN', '')})$", "", after)
            yield "IN", before
