"""Names a parcel's carrier, and builds the link to its tracking page."""

import re
from dataclasses import dataclass
from functools import lru_cache
from urllib.parse import quote

from orders.characters import without_accents
from orders.parcels import Parcel
from orders.postal_addresses import Address


@dataclass(frozen=True)
class Carrier:
    name: str
    words: str  # A pattern for how shops write it, in lower case and without accents.
    page: str  # With {number}.
    numbers: str = ""  # A pattern for the numbers that no other carrier uses.
    with_postcode: str = ""  # What to add to the page if it would otherwise ask for the postcode.
    country: str = ""  # Set if the page knows only the parcels that go there.


_LA_POSTE = "https://www.laposte.fr/outils/suivre-vos-envois?code={number}"
# The first that fits counts: "Chronopost (La Poste)" is Chronopost, and "InPost" in France is Mondial Relay.
CARRIERS = (
    Carrier(
        "Chronopost",
        r"chrono(?:post|fresh|relais| ?\d\d| relais)?|shop ?2 ?shop",
        "https://www.chronopost.fr/tracking-no-cms/suivi-page?listeNumerosLT={number}",
    ),
    Carrier("Colissimo", r"(?:so ?)?colissimo|lpc", _LA_POSTE, numbers=r"[5-9][A-Z]\d{11}"),
    # Its page also follows Chronopost's parcels, whose numbers have this shape too.
    Carrier("La Poste", r"la ?poste|lettre suivie|courrier suivi", _LA_POSTE, numbers=r"[A-Z]{2}\d{9}FR"),
    Carrier(
        "InPost",
        r"in ?post|paczkomaty?",
        "https://inpost.pl/sledzenie-przesylek?number={number}",
        country="PL",
    ),
    Carrier(
        "Mondial Relay",
        r"mondial ?rela(?:y|is)",
        "https://www.mondialrelay.fr/suivi-de-colis/?numeroExpedition={number}",
        with_postcode="&codePostal={postcode}",
    ),
    Carrier(
        "InPost",
        r"in ?post",
        "https://www.mondialrelay.fr/suivi-de-colis/?numeroExpedition={number}",
        with_postcode="&codePostal={postcode}",
        country="FR",
    ),
    # No address that takes the number is known for it, so the customer types it in.
    Carrier("Relais Colis", r"relais ?colis", "https://www.relaiscolis.com/suivi-de-colis/"),
    Carrier(
        "Colis Privé",
        r"colis ?prive",
        "https://www.colisprive.com/moncolis/pages/detailColis.aspx?numColis={number}",
    ),
    Carrier("DPD", r"dpd", "https://trace.dpd.fr/fr/trace/{number}", country="FR"),
    Carrier("DPD", r"dpd", "https://track.dpd.co.uk/search?reference={number}", country="GB"),
    Carrier("DPD", r"dpd", "https://tracking.dpd.de/parcelstatus?query={number}"),
    Carrier("GLS", r"gls", "https://gls-group.eu/FR/fr/suivi-colis?match={number}"),
    Carrier("DHL", r"dhl", "https://www.dhl.com/global-en/home/tracking.html?tracking-id={number}"),
    Carrier("UPS", r"ups", "https://www.ups.com/track?tracknum={number}", numbers=r"1Z[0-9A-Z]{16}"),
    Carrier("FedEx", r"fed ?ex", "https://www.fedex.com/fedextrack/?trknbr={number}"),
    Carrier(
        "TNT",
        r"tnt",
        "https://www.tnt.com/express/en_us/site/shipping-tools/tracking.html?searchType=con&cons={number}",
    ),
    Carrier(
        "bpost",
        r"b ?post",
        "https://track.bpost.cloud/btr/web/#/search?itemCode={number}",
        numbers=r"[A-Z]{2}\d{9}BE",
        with_postcode="&postalCode={postcode}",
    ),
    Carrier(
        "PostNL",
        r"post ?nl",
        "https://jouw.postnl.nl/track-and-trace/{number}",
        numbers=r"[A-Z]{2}\d{9}NL",
        with_postcode="-{country}-{postcode}",
    ),
    Carrier(
        "Royal Mail",
        r"royal ?mail",
        "https://www.royalmail.com/track-your-item#/tracking-results/{number}",
        numbers=r"[A-Z]{2}\d{9}GB",
    ),
    Carrier("Parcelforce", r"parcel ?force", "https://www.parcelforce.com/track-trace?trackNumber={number}"),
    Carrier("Evri", r"evri|hermes uk", "https://www.evri.com/track/parcel/{number}"),
    Carrier(
        "Deutsche Post",
        r"deutsche ?post",
        "https://www.deutschepost.de/de/s/sendungsverfolgung.html?piececode={number}",
    ),
)
_ONE_NUMBER = re.compile(r"(?=.*\d)[0-9A-Z-]{6,35}")


def carrier_name(parcel: Parcel, address: Address | None) -> str:
    carrier = _carrier_of(parcel, address)
    return carrier.name if carrier else parcel.carrier


def tracking_link(parcel: Parcel, address: Address | None) -> str:
    """The shop's own link, or else the carrier's page. Blank rather than a guess."""
    if parcel.tracking_url:
        return parcel.tracking_url
    carrier, number = _carrier_of(parcel, address), _plain(parcel.tracking_number)
    if not (carrier and _ONE_NUMBER.fullmatch(number)):
        return ""
    link = carrier.page.format(number=number)
    if address and address.postcode and address.country:
        link += carrier.with_postcode.format(
            postcode=quote(_plain(address.postcode), ""), country=address.country
        )
    return link


@lru_cache(maxsize=1024)
def carriers_named(text: str) -> tuple[Carrier, ...]:
    words = re.sub(r"[\W_]+", " ", without_accents(text).lower())
    return tuple(each for each in CARRIERS if re.search(rf"\b(?:{each.words})\b", words))


def _carrier_of(parcel: Parcel, address: Address | None) -> Carrier | None:
    if named := carriers_named(parcel.carrier):
        country = address.country if address else ""
        return next((each for each in named if not country or each.country in ("", country)), None)
    number = _plain(parcel.tracking_number)
    return next((each for each in CARRIERS if each.numbers and re.fullmatch(each.numbers, number)), None)


def _plain(code: str) -> str:
    return code.replace(" ", "").upper()
