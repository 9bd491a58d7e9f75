"""Realistic fakes. Each depends only on the secret and on the original's letters or digits, however it is spelt."""

import hmac
import re
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from itertools import count
from string import ascii_uppercase

from finatlas.loader.anonymisation.identifiers import digits_of, dni_letter
from finatlas.loader.anonymisation.words import is_surname, key_of, listed, word_list
from finatlas.loader.languages.folding import LANGUAGES

# Surnames are put together from halves. There are then enough to keep people apart, and few are anybody's.
_HALVES = {
    "es": (
        "Valde Villa Monte Fonte Casa Campo Sala Riba Vega Nava Puente Mira Alde Bela Cabe Carra Espi Hinoje Mata Orde "
        "Pedra Quinta Roble Sando Tama Urre Zama Arri Bena Corde Enci "
        "Figue Lande Mende Olme Pala Reque Santi Tole Zara",
        "mora lejo nares cedo llano rena dilla bierna tejo sendo monde "
        "zuela verde longa fría seca nueva dueña lunga riego "
        "brera cosa gón lares nedo piedra quero rillo seda tillo viejo "
        "zano bledo chaga davia frán gares jares lonte mayo",
    ),
    "en": (
        "Ash Brad Brom Cald Dun Elm Fair Farn Glen Had Hart Haw Kings "
        "Lang Lind Mar Mel Nether Oak Pem Rad Raven Red Rother "
        "Sedg Shel Stan Thorn Til Wad Wake Wex Whit Wick Win Wyn Yar Alder Black Cran",
        "bourne bridge brook bury by combe cote croft dale den fold ford "
        "gate grove ham haven holme hurst leigh lock low "
        "mead mere more ridge shaw side stead stoke stow thorpe ton wick worth wold marsh cliffe beck dell garth",
    ),
    "fr": (
        "Beau Bel Bois Bon Cha Champ Clair Cour Dela Font Grand Haute Lan "
        "Long Mar Mont Neu Pré Roche Val Ver Ville Aube Cor",
        "bert court dieu fort lac lande lieu mont nay pré rive roche "
        "val ville gnac nier chais vaux teuil zac lly guier",
    ),
}
_LOOKS = {
    "fr": r"(?:ier|eau|ot|ac|ic|x|ault)$",
    "en": r"w|[tspg]h|ck|ee|oo|mc|(?:[yfkgtd]|[ts]on|man|er|ll|[^aeiou]s)$",
}
_MAIL_SERVICES = re.compile(r"(?i)(?:gmail|hotmail|outlook|yahoo|icloud|live|protonmail|orange|telefonica)\.")


def in_case_of(original: str, fake: str) -> str:
    return fake.upper() if original.isupper() else fake.lower() if original.islower() else fake


@dataclass(frozen=True)
class Fakes:
    secret: bytes

    def _numbers(self, *key: str) -> Iterator[int]:
        for attempt in count():
            yield int.from_bytes(hmac.digest(self.secret, repr((key, attempt)).encode(), "sha256"))

    def _choose(self, options: Sequence[str], unlike: str, *key: str) -> str:
        picks = (options[number % len(options)] for number in self._numbers(unlike, *key))
        return next(
            pick for pick in picks if key_of(pick) != unlike and (len(unlike) < 3 or unlike not in key_of(pick))
        )

    def tag(self, text: str) -> str:
        """Seven letters that tell `text` from others."""
        number = next(self._numbers("tag", text))
        return "".join("bcdfghjklmnpqrstvwxz"[number // 20**place % 20] for place in range(7))

    def name(self, word: str) -> str:
        """A given name of the same gender, or a surname, from the same language."""
        key = key_of(word)
        gender = next((gender for gender in ("women", "men") if key in listed(gender)), None)
        if gender is None or key in listed("mostly_surnames"):
            return self.surname(word)
        fake = self._choose(word_list(f"fake_{gender}_{_language_of(key)}"), key)
        return fake if word == "Mª" else in_case_of(word, fake)

    def surname(self, word: str) -> str:
        key = key_of(word)
        heads, tails = (half.split() for half in _HALVES[_language_of(key)])
        fakes = (self._choose(heads, key, "head", str(n)) + self._choose(tails, key, "tail", str(n)) for n in count())
        return in_case_of(word, next(fake for fake in fakes if key_of(fake) != key and not is_surname(key_of(fake))))

    def letter(self, letter: str, key: str = "") -> str:
        return in_case_of(letter, self._choose("ABCEFGHJLNPRSTV", key_of(letter), key))

    def digits(self, digits: str, key: str = "") -> str:
        """As many other digits. Leading zeros stay, and do not count."""
        body = digits.lstrip("0")
        if not body:
            return digits
        least = 10 ** (len(body) - 1)
        fakes = (str(least + number % (9 * least)) for number in self._numbers("digits", body, key))
        return next(fake for fake in fakes if fake != body).zfill(len(digits))

    def email(self, address: str) -> str:
        def replace(found: re.Match[str]) -> str:
            part = found[0]
            fake = self.digits(part) if part.isdigit() else self.name(part) if part[1:] else self.letter(part)
            return in_case_of(part, key_of(fake).capitalize())

        cut = re.split(r"( ?@ ?| ?[\[(]\w+[\])] ?)", address, maxsplit=1)
        domain, ending = re.split(r"(?i)(?=(?:\.(?:com?|org|go[bv]|edu|ac))?\.[a-z]+\Z)", cut[2], maxsplit=1)
        pieces = re.compile(r"[^\W\d_]+|\d+")
        domain = domain if _MAIL_SERVICES.match(cut[2]) else pieces.sub(replace, domain)
        return pieces.sub(replace, cut[0]) + cut[1] + domain + ending

    def identifier(self, kind: str, written: str) -> str:
        """The fake of a number, with the original's separators and case."""
        makers: dict[str, Callable[[str], str]] = {
            "identity": self._identity,
            "cuil": self._cuil,
            "iban": self._iban,
            "account": self._account,
            "social": self._social,
            "telephone": self._telephone,
        }
        compact = "".join(re.findall("[A-Za-z0-9]", written)).upper()
        fake = iter(makers.get(kind, self._code)(compact))
        return re.sub("[A-Za-z0-9]", lambda found: in_case_of(found[0], next(fake)), written)

    def _code(self, code: str) -> str:
        if code.isdigit():
            return self._social(code) if len(code) == 12 else self.digits(code)
        digits = iter(self.digits(digits_of(code)))
        return "".join(
            next(digits) if each.isdigit() else self.letter(each, f"{code}{at}") for at, each in enumerate(code)
        )

    def _identity(self, code: str) -> str:
        prefix, number, letter = re.split(r"(\d+)", code, maxsplit=1)
        fake = self.digits(number)
        lead = {"Y": "1", "Z": "2"}.get(prefix[-1:], "")
        return prefix + fake + (dni_letter(lead + fake[-7:] if lead else fake) if letter else "")

    def _cuil(self, code: str) -> str:
        from stdnum.ar.cuit import calc_check_digit

        fake = code[:2] + self.digits(code[2:10])  # the holder's DNI
        return fake + calc_check_digit(fake)

    def _social(self, code: str) -> str:
        number = self.digits(code[2:-2])
        whole = int(code[:2]) * 10 ** (7 if int(number) < 10**7 else 8) + int(number)
        return f"{code[:2]}{number}{whole % 97:02}"

    def _telephone(self, code: str) -> str:
        """The last seven digits change, so that the fake is the same with and without prefixes."""
        last = code[-7:]
        fakes = (f"{number % 10 ** len(last):0{len(last)}}" for number in self._numbers("telephone", last))
        return code[:-7] + next(fake for fake in fakes if fake != last and fake[0] not in "01")

    def _account(self, code: str) -> str:
        from stdnum import luhn
        from stdnum.ar import cbu
        from stdnum.es import ccc

        if not code.isdigit():
            return self._code(code)
        if len(code) == 20:
            fake = f"{code[:4]}{self.digits(code[4:8], code[10:])}00{self.digits(code[10:])}"
            return fake[:8] + ccc.calc_check_digits(fake) + fake[10:]
        if len(code) == 22:
            branch, number = code[:3] + self.digits(code[3:7], code), self.digits(code[8:21])
            return branch + cbu.calc_check_digit(branch) + number + cbu.calc_check_digit(number)
        if len(code) in (15, 16) and luhn.is_valid(code):
            fake = code[0] + self.digits(code[1:-1])
            return fake + luhn.calc_check_digit(fake)
        return self.digits(code)

    def _iban(self, code: str) -> str:
        from stdnum.iban import calc_check_digits

        country, account = code[:2], code[4:]
        if country == "ES":
            account = self._account(account)
        else:
            digits = iter(self.digits(digits_of(account)))
            account = "".join(each if each in ascii_uppercase else next(digits) for each in account)
        return country + calc_check_digits(f"{country}00{account}") + account


def _language_of(key: str) -> str:
    known = next((language for language in LANGUAGES if key in listed(f"names_{language}")), None)
    return known or next((language for language, looks in _LOOKS.items() if re.search(looks, key)), "es")
