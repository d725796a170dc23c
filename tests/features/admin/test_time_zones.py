import pytest

from bot.chat.incoming.request import DeclinedError
from bot.features.admin.places import zones_by_name
from bot.features.admin.time_zones import named


@pytest.mark.parametrize(
    ("names", "zone"),
    [
        ("San Francisco|los_angeles|ロサンゼルス", "America/Los_Angeles"),
        ("München|MUNCHEN|Deutschland|Берлин", "Europe/Berlin"),
        ("İSTANBUL|ıstanbul|Estambul|Türkiye", "Europe/Istanbul"),
        ("Warszawa|Lodz|Varsovie", "Europe/Warsaw"),
        ("東京|Ｔｏｋｙｏ|日本", "Asia/Tokyo"),
        ("São Paulo|Brasília", "America/Sao_Paulo"),
        ("Buenos Aires", "America/Argentina/Buenos_Aires"),
        ("utc", "UTC"),
    ],
)
def test_a_zone_is_known_by_its_places_in_any_language(names, zone):
    assert {named(name) for name in names.split("|")} == {zone}


@pytest.mark.parametrize(
    ("name", "choices"),
    [
        ("Portland", {"America/Los_Angeles", "America/New_York"}),
        ("Córdoba", {"Europe/Madrid", "America/Argentina/Cordoba"}),
        ("España", {"Europe/Madrid", "Atlantic/Canary"}),
    ],
)
def test_a_name_of_several_zones_is_refused_with_choices_that_work(name, choices):
    with pytest.raises(DeclinedError, match="several") as refusal:
        named(name)
    assert {named(each.strip("`")) for each in refusal.value.values["zones"].split(", ")} == choices


def test_every_name_leads_to_zones_that_can_be_chosen():
    zones = {zone for each in zones_by_name().values() for zone in each}
    assert {named(zone) for zone in zones} == zones
