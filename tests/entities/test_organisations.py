"""Finding names, and telling when two are one organisation's. Names without a source are invented."""

import random

import pytest

from finatlas.loader.entities.names import complete_keys, name_key
from finatlas.loader.entities.organisations import find_organisations, survey
from finatlas.loader.entities.roles import find_holdings


def spans(text, language="en"):
    return [text[each.start : each.end] for each in find_organisations([text], language)[0]]


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("Following Orsinia Holdings, Inc.'s offer, we sold.", ["Orsinia Holdings, Inc."]),
        ("between Orsinia Corporation and The Bank of Zembla", ["Orsinia Corporation", "The Bank of Zembla"]),
        ("with Zembla Trust and Savings Bank and Kalvan LLC", ["Zembla Trust and Savings Bank", "Kalvan LLC"]),
        ("by Orsin, Kalvan, Tarn & Webb Incorporated today", ["Orsin, Kalvan, Tarn & Webb Incorporated"]),
        ("to Zembla Trust Company of New York, N.A. in May", ["Zembla Trust Company of New York, N.A."]),
        ("to Zembla Oil and Gas Limited in May", ["Zembla Oil and Gas Limited"]),
        ("He is Chairman of Kalvan (UK) plc.", ["Kalvan (UK) plc"]),
        ("CREDIT AGREEMENT AMONG ORSINIA CORP. AND ZEMBLA BANK, N.A.", ["ORSINIA CORP.", "ZEMBLA BANK, N.A."]),
        ("Lender | Zembla Bank plc | 50\nLender | Kalvan AG | 20", ["Zembla Bank plc", "Kalvan AG"]),
        ("the Orsinia Auto Owner Trust 2010-2 notes", ["Orsinia Auto Owner Trust 2010-2"]),
        ("rated by Moody's and audited by KPMG", ["Moody's", "KPMG"]),
        ("after the acquisition of Zemblatec in May", ["Zemblatec"]),
        ("The Bank Holding Company Act binds the Parent Company and each Issuing Bank.", []),
        ("THE BORROWER HEREBY WAIVES ANY CLAIM AGAINST SUCH BANK, INCLUDING BUT NOT LIMITED TO FEES", []),
        ("Mary Smith chairs the Audit Committee and the Working Group in New York.", []),
    ],
)
def test_english_names(text, expected):
    assert spans(text) == expected


def test_spanish_and_french_names():
    text = "El Consejo de Administración de Aguas de Zembla, S.A.U. y el Banco de Orsinia firmaron."
    assert spans(text, "es") == ["Aguas de Zembla, S.A.U.", "Banco de Orsinia"]
    text = "Le Conseil d’Administration d’Orsinia SA a saisi l’Autorité des marchés financiers."
    assert spans(text, "fr")[0] == "Orsinia SA"


def test_short_and_defined_names_resolve():
    first, second = find_organisations(
        [
            'Zembla Valley Bank, a Delaware bank ("ZVB" or the "Bank"), lends to Orsinia Technologies, Inc.',
            "ORSINIA TECHNOLOGIES, INC. pays the Bank, and ZVB thanks Orsinia. The Bank Secrecy Act applies.",
        ]
    )
    borrower, bank = "Orsinia Technologies, Inc.", "Zembla Valley Bank"
    assert [each.name for each in second] == [borrower, bank, bank, borrower]
    assert len({each.key for each in first + second}) == 2


def test_a_term_defined_anew_follows_its_last_definition():
    texts = [
        'Orsinia Inc. (the "Company")',
        "Then the Company paid.",
        'Kalvan LLC (the "Company")',
        "So the Company won.",
    ]
    assert [row[0].name for row in find_organisations(texts)[1::2]] == ["Orsinia Inc.", "Kalvan LLC"]


def test_a_surname_is_not_the_firm():
    assert spans("Orsinby Consulting Group paid Mary Orsinby.") == ["Orsinby Consulting Group"]


def test_the_filer_takes_the_legal_form_on_its_cover():
    found = survey(
        "Bank of Zembla Corporation owns Bank of Zembla, N.A.; Bank of Zembla, N.A. lends.", "en", ["Bank of Zembla"]
    )
    assert found.names[found.given[0]] == "Bank of Zembla Corporation"


def test_the_filer_claims_its_brand():
    found = survey("Apple Computer, Inc. sells computers. Apple grew.", "en", ["Apple Computer"])
    assert [mention.key for mention in found.mentions] == found.given * 2


@pytest.mark.parametrize(
    "spellings",
    [
        ("Zembla Bank, N.A.", "ZEMBLA BANK, NATIONAL ASSOCIATION", "Zembla Bank NA", "The Zembla Bank, N. A."),
        ("J.P. Orsin & Co.", "JP ORSIN AND COMPANY", "J.P. ORSIN & CO /DE/"),
        ("Energía Zembla, S.A.", "ENERGIA ZEMBLA SA", "Energía Zembla, Sociedad Anónima"),
        ("Fannie Mae", "Federal National Mortgage Association", "FNMA"),
    ],
)
def test_spellings_share_a_key(spellings):
    assert len(set(map(name_key, spellings))) == 1


def test_a_parent_and_its_subsidiaries_stay_apart():
    names = [
        "Zembla plc",
        "Zembla Limited",
        "Zembla Bank plc",
        "Zembla & Co. LLC",
        "Bank of Zembla Corp",
        "Bank of Zembla, N.A.",
    ]
    keys = dict.fromkeys(map(name_key, names), 1)
    assert len(keys) == len(names)
    assert complete_keys(keys) == {}


def test_a_bare_name_joins_the_weightiest_unless_it_is_a_bank_that_holds_a_role():
    assert complete_keys({"zembla": 1, "zembla:plc": 9, "zembla:ltd": 2}) == {"zembla": "zembla:plc"}
    weights = {"bankofzembla": 1, "bankofzembla:corp": 9}
    assert complete_keys(weights) == {"bankofzembla": "bankofzembla:corp"}
    assert complete_keys(weights, parties={"bankofzembla"}) == {}


@pytest.mark.parametrize("language", ["en", "es", "fr"])
def test_any_jumble_of_words_gives_orderly_mentions(language):
    words = """Zembla Bank The of de d’ L’ and y & , . ( ) (UK) " “ ” N.A. S.A. Inc. Company Limited Trust 2010-2 I
    as trustee Agent Underwriters filial la ’s ' | § İ É - : means is a 1895
    Bancorp Exchange Commission Moody’s KPMG co U.S."""
    pieces, chance = [*words.split(), "\n"], random.Random(0)
    for _ in range(120):
        text = "".join(chance.choice(pieces) + chance.choice(["", " ", " ", " "]) for _ in range(chance.randrange(40)))
        found = survey(text, language, [chance.choice(["Zembla", "", "&", "The"])])
        edges = [edge for mention in found.mentions for edge in mention[:2]]
        assert edges == sorted(edges)
        assert all(mention.key in found.names for mention in found.mentions)
        assert all(holding.mention in found.mentions for holding in find_holdings(text, found.mentions, language))
