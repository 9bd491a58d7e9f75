"""Rebuild the word lists and the tagger of people and streets: python scripts/build_name_tagger.py

Names and places come from Faker (MIT licence), the sentences from labels/anonymisation.
"""

import random
import re
import tomllib
from collections.abc import Iterable
from importlib import import_module
from pathlib import Path

from wordfreq import zipf_frequency

from finatlas.loader.anonymisation.words import (
    LETTERS,
    MONTHS,
    PARTICLES,
    SHIPPED,
    TITLES,
    frequent_words,
    in_dictionary,
    key_of,
)
from finatlas.loader.terms.known import shipped_glossary
from finatlas.training.anonymisation import Fillers, fill, train

LABELS = Path(__file__).parents[1] / "labels/anonymisation"
WORDS = tomllib.loads((LABELS / "words.toml").read_text(encoding="utf-8"))
LOCALES = {
    "es": ["es_ES", "es_MX", "es_AR", "es_CO", "es_CL", "es_CA"],
    "en": ["en_US", "en_GB", "en_IE", "en_IN"],
    "fr": ["fr_FR", "fr_BE", "fr_CA", "fr_DZ"],
    "other": ["it_IT", "pt_PT", "pt_BR", "de_DE", "ro_RO", "nl_NL"],
}
ATTRIBUTES = {"men": "first_names_male", "women": "first_names_female", "surnames": "last_names"}
PLACES = {"es_ES": "states regions countries", "es_AR": "provinces cities", "en_US": "states countries"}
PLACES |= {"en_GB": "counties", "fr_FR": "regions countries"}
DATES = {"es": "4 de Abril de 2021|12 de julio de 2019", "en": "April 4, 2021|1 May 2019|June 30", "fr": "4 mai 2021"}
NO_NAMES = PARTICLES | TITLES
ROUNDS = 90


def from_faker(provider: str, locale: str, attribute: str) -> list[str]:
    values = getattr(import_module(f"faker.providers.{provider}.{locale}").Provider, attribute, ())
    return sorted(values.values() if attribute == "provinces" else values)


def names(language: str, kind: str) -> list[str]:
    own = WORDS[kind].split() if language == "es" else []
    return own + [name for locale in LOCALES[language] for name in from_faker("person", locale, ATTRIBUTES[kind])]


def places() -> list[str]:
    kinds = [(locale, kind) for locale, kinds in PLACES.items() for kind in kinds.split()]
    own = [name.strip() for name in WORDS["places"].split("|")]
    return own + [name for locale, kind in kinds for name in from_faker("address", locale, kind)]


def keys(texts: Iterable[str]) -> set[str]:
    return {key_of(word) for text in texts for word in LETTERS.findall(text)}


def usual_given_names(locales: Iterable[str] = ("es_ES", "en_GB", "fr_FR")) -> set[str]:
    return keys(
        name for each in locales for kind in ("men", "women") for name in from_faker("person", each, ATTRIBUTES[kind])
    )


def name_lists() -> dict[str, set[str]]:
    def single(language: str, kind: str) -> set[str]:
        return {key for key in keys(name for name in names(language, kind) if " " not in name) if key[1:]} - NO_NAMES

    lists = {kind: {key for language in LOCALES for key in single(language, kind)} for kind in ATTRIBUTES}
    for language in reversed(LOCALES):  # Andrea is a woman, as in Spanish
        lists["men"] -= single(language, "women") - single(language, "men")
        lists["women"] -= single(language, "men") - single(language, "women")
        lists["men"] |= single(language, "men") - single(language, "women")
        lists["women"] |= single(language, "women") - single(language, "men")
    # García and Smith are first names somewhere, but their fakes should be surnames.
    lists["mostly_surnames"] = (lists["men"] | lists["women"]) & lists["surnames"] - usual_given_names()
    for language in DATES:
        lists[f"names_{language}"] = keys(name for kind in ATTRIBUTES for name in names(language, kind))
    lists["names_es"] -= usual_given_names(["en_GB"]) - usual_given_names(["es_ES"])  # John, in Colombia
    return lists


def everyday_words() -> set[str]:
    roles = [WORDS[language][slot] for language in DATES for slot in ("role", "site")]
    terms = [word for text in shipped_glossary()["text"] for word in text.split() if word.islower()]
    return keys([*terms, *roles, WORDS["everyday"]]) | MONTHS


def fake_names(language: str, kind: str, barred: set[str]) -> set[str]:
    """Rare names make the best fakes: they are seldom some other person's in the same documents."""
    usable = {name for name in names(language, kind) if re.fullmatch(r"\w{5,}", name) and key_of(name) not in barred}
    ranked = sorted(usable, key=lambda name: (abs(zipf_frequency(name, language) - 2.4), name))
    return set([name for name in ranked if not in_dictionary(name)][:160])


def write_lists() -> None:
    lists = name_lists()
    familiar = usual_given_names([*LOCALES["es"], "en_US", "en_GB", "fr_FR"]) | keys([WORDS["men"], WORDS["women"]])
    lists["everyday"] = everyday_words()
    lists["usual_given_names"] = usual_given_names(["es_ES", "en_US", "en_GB", "fr_FR"])
    common = lists["everyday"] | (frequent_words() - lists["surnames"] - lists["usual_given_names"])
    lists["places"] = {key_of(name).replace(" ", "_") for name in places() if re.fullmatch(r"\w+(?: \w+)?", name)}
    for kind, opposite in (("men", "women"), ("women", "men")):
        # Line and Thi are names somewhere, and far more often a word or an acronym.
        lists[kind] -= {key for key in lists[kind] - familiar if len(key) < 4 or key in common}
        for language in DATES:
            lists[f"fake_{kind}_{language}"] = fake_names(language, kind, lists[opposite] | lists["surnames"])
    for name, words in lists.items():
        (SHIPPED / f"{name}.txt").write_text("\n".join(sorted(words)) + "\n", encoding="utf-8")


def fillers(language: str, chance: random.Random, held_out: set[str]) -> Fillers:
    def pool(*kinds: str) -> list[str]:
        found = [name for kind in kinds for name in names(language, kind) * 4 + names("other", kind)[::3]]
        return [name for name in found if held_out.isdisjoint(keys([name]))]

    def among(options: str) -> str:
        return chance.choice(options.split("|")).strip()

    def shout(text: str) -> str:
        return text.upper() if chance.random() < 0.25 else text

    def family() -> str:
        link = among(" | | | | | | | | de | de la |-| y ").center(1) if language == "es" else "-"
        link = f" {link} " if link.isalpha() or " " in link.strip() else link
        return link.join(chance.choices(surnames, k=1 + (chance.random() < (0.75 if language == "es" else 0.07))))

    def first() -> str:
        initial = f"{chance.choice('ABCEFGHJLPRST')}."
        return chance.choices(
            [pick(given), f"{pick(given)} {pick(given)}", f"{pick(given)} {initial}", initial], [14, 2, 2, 1]
        )[0]

    def term() -> str:
        return shout(" ".join(word.capitalize() if word[3:] else word for word in pick(terms).capitalize().split()))

    pick, own = chance.choice, WORDS[language]
    given, surnames, towns = pool("men", "women"), pool("surnames"), places()
    glossary = shipped_glossary()
    terms = glossary.filter(glossary["language"] == language)["text"].to_list()
    return {
        "person": lambda: shout(f"{first()} {family().upper() if language == 'fr' and pick([0, 1]) else family()}"),
        "inverted": lambda: shout(f"{family()}{pick([', ', ', ', ' '])}{pick(given)}"),
        "surname": lambda: pick(surnames),
        "street": lambda: shout(
            pick([among(own["streets"]), pick(surnames), f"{pick(given)} {pick(surnames)}", pick(towns)])
        ),
        "company": lambda: shout(among(own["firms"]).format(pick([pick(surnames), family(), term(), term()]))),
        "site": lambda: f"{among(own['site'])} {pick([pick(towns), 'San ' + pick(given), pick(surnames), term()])}",
        "place": lambda: shout(pick([pick(towns)] * 5 + ["San " + pick(given), f"{pick(surnames)} de {pick(towns)}"])),
        "product": lambda: among(WORDS["products"]),
        "term": term,
        "role": lambda: shout(among(own["role"])),
        "title": lambda: among(own["title"]),
        "type": lambda: among(own["type"]),
        "date": lambda: among(DATES[language]),
        "n": lambda: str(chance.randint(1, 10 ** chance.randint(1, 4))),
        "zip": lambda: str(chance.randint(10_000, 52_999)),
        "id": lambda: str(chance.randint(10**7, 10**8)),
    }


def main() -> None:
    write_lists()
    tests = " ".join(path.read_text(encoding="utf-8") for path in LABELS.glob("held_out*.txt"))
    held_out = keys(re.findall(r"\[p:([^]]+)]", tests)) - PARTICLES
    chance, examples = random.Random(0), []
    for language in DATES:
        slots = fillers(language, chance, held_out)
        templates = (LABELS / f"{language}.txt").read_text(encoding="utf-8").replace(" ¶ ", "\0\0").splitlines()
        examples += [fill(template.replace("\0", "\n"), slots) for template in templates for _ in range(ROUNDS)]
    train(examples).save(SHIPPED)


if __name__ == "__main__":
    main()
