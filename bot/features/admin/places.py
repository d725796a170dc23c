"""The names by which people know time zones, in each of the bot's languages."""

from collections import defaultdict
from collections.abc import Iterator
from functools import cache
from importlib.resources import files

from babel import Locale

from bot.i18n.folding import folded

_LANGUAGES = ("en", "de", "es", "fr", "it", "ja", "pl", "pt", "ru", "tr")
# Babel knows only the one city that each zone is named for. A name may stand under two zones.
_OTHER_PLACES = {
    "UTC": "GMT",
    "America/Los_Angeles": "San Francisco, São Francisco, Сан-Франциско, サンフランシスコ, Seattle, "
    "San Diego, San Jose, Portland, Las Vegas, Sacramento, California, LA",
    "America/Denver": "Salt Lake City, Albuquerque, Colorado",
    "America/Chicago": "Houston, Dallas, Austin, San Antonio, Minneapolis, New Orleans, Nashville, "
    "Kansas City, St. Louis, St Louis, Birmingham",
    "America/New_York": "NYC, New York City, Boston, Washington, Washington DC, Philadelphia, "
    "Miami, Atlanta, Orlando, Pittsburgh, Charlotte, Portland",
    "America/Toronto": "Ottawa, Québec",
    "America/Edmonton": "Calgary",
    "America/Mexico_City": "Guadalajara, Puebla, CDMX",
    "America/Costa_Rica": "San José",
    "America/Bogota": "Medellín, Cali, Barranquilla",
    "America/Caracas": "Maracaibo, Valencia",
    "America/Guayaquil": "Quito",
    "America/Argentina/Buenos_Aires": "Rosario",
    "America/Sao_Paulo": "Rio de Janeiro, Rio, Brasília, Belo Horizonte, Curitiba, Porto Alegre, "
    "Salvador, Goiânia, Florianópolis",
    "Europe/London": "UK, England, Scotland, Wales, Manchester, Birmingham, Liverpool, Leeds, "
    "Glasgow, Edinburgh, Cardiff, Bristol",
    "Europe/Lisbon": "Porto",
    "Europe/Madrid": "Barcelona, Barcelone, Barcellona, Барселона, バルセロナ, Valencia, Sevilla, "
    "Seville, Zaragoza, Málaga, Bilbao, Córdoba",
    "Atlantic/Canary": "Las Palmas, Tenerife",
    "Europe/Paris": "Marseille, Lyon, Toulouse, Nice, Nantes, Bordeaux, Lille, Strasbourg",
    "Europe/Amsterdam": "Rotterdam, The Hague, Den Haag",
    "Europe/Berlin": "München, Muenchen, Munich, Monaco di Baviera, Munique, Monachium, Münih, "
    "Мюнхен, ミュンヘン, Hamburg, Köln, Koeln, Cologne, Frankfurt, Stuttgart, Düsseldorf, Leipzig, "
    "Dortmund, Bremen, Dresden, Hannover, Nürnberg",
    "Europe/Zurich": "Bern, Basel, Geneva, Genève, Genf, Lausanne",
    "Europe/Vienna": "Graz, Salzburg",
    "Europe/Rome": "Milano, Milan, Mailand, Napoli, Naples, Torino, Turin, Palermo, Genova, "
    "Bologna, Firenze, Florence, Venezia, Venice",
    "Europe/Warsaw": "Kraków, Cracow, Łódź, Wrocław, Poznań, Gdańsk, Szczecin, Katowice, Lublin",
    "Europe/Kyiv": "Kharkiv, Харьков, Odesa, Одесса, Lviv, Львов",
    "Europe/Moscow": "Saint Petersburg, St Petersburg, St. Petersburg, Санкт-Петербург, Петербург, "
    "Питер, Казань, Kazan, Нижний Новгород, Ростов-на-Дону, Краснодар, Воронеж",
    "Asia/Yekaterinburg": "Челябинск, Уфа, Пермь, Тюмень",
    "Europe/Istanbul": "Istanbul, Ankara, İzmir, Bursa, Antalya, Adana, Konya, Turkey",
    "Africa/Johannesburg": "Cape Town, Durban, Pretoria",
    "Asia/Dubai": "Abu Dhabi",
    "Asia/Karachi": "Lahore, Islamabad",
    "Asia/Kolkata": "Mumbai, Delhi, New Delhi, Bengaluru, Bangalore, Chennai, Pune",
    "Asia/Ho_Chi_Minh": "Hanoi",
    "Asia/Shanghai": "Beijing, Peking, Pékin, Pechino, Pequim, Пекин, 北京, Shenzhen, Guangzhou",
    "Asia/Seoul": "Busan",
    "Asia/Tokyo": "Osaka, Kyoto, Yokohama, Nagoya, Sapporo, Fukuoka, 大阪, 京都, 横浜, 名古屋, 札幌, "
    "福岡, 神戸, 仙台, 広島, 那覇",
    "Pacific/Auckland": "Wellington, Christchurch",
}


@cache
def zones_by_name() -> dict[str, list[str]]:
    """By the folded name. A zone's own name means that zone alone."""
    # The package's list, not the system's, so that a stored name is known on any other host.
    every = files("tzdata").joinpath("zones").read_text(encoding="utf-8").split()
    # Left out: Etc/GMT+2 is two hours behind, and bare names such as EST ignore summer time.
    zones = ["UTC", *(zone for zone in sorted(every) if "/" in zone and zone[:4] != "Etc/")]
    found: dict[str, dict[str, None]] = defaultdict(dict)
    for name, zone in _names(zones):
        found[folded(name)][zone] = None
    known = {name: list(each) for name, each in found.items()}
    return known | {folded(zone): [zone] for zone in zones}


def _names(zones: list[str]) -> Iterator[tuple[str, str]]:
    for zone, names in _OTHER_PLACES.items():
        yield from ((name, zone) for name in names.split(", "))
    yield from ((zone.rpartition("/")[2], zone) for zone in zones)
    table = files("tzdata").joinpath("zoneinfo/zone.tab").read_text(encoding="utf-8")
    countries = [line.split("\t") for line in table.splitlines() if not line.startswith("#")]
    offered = set(zones)
    for locale in map(Locale.parse, _LANGUAGES):
        for zone, names in locale.time_zones.items():
            if "city" in names and zone in offered:
                yield names["city"], zone
        for country, _, zone, *_ in countries:
            yield locale.territories.get(country, zone), zone
