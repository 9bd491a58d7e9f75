"""The forms that give a role, and the role words that name nobody. Every organisation here is invented."""

import re

import pytest

from finatlas.loader.entities.organisations import survey
from finatlas.loader.entities.roles import find_holdings


def roles(text, language="en"):
    found = survey(text, language)
    holdings = find_holdings(text, found.mentions, language)
    first_word = {
        key: re.sub("^Ban(?:co|que) ", "", name).split()[0].strip(",").title() for key, name in found.names.items()
    }
    return "; ".join(sorted({f"{first_word[each.mention.key]} {each.role}" for each in holdings}))


ENGLISH = [
    ("Zembla Bank, N.A., a national banking association, as indenture trustee", "Zembla trustee"),
    ("Indenture between Orsinia Corp. and Zembla Trust Company, as Trustee", "Zembla trustee"),
    ("ZEMBLA BANK, N.A., AS ADMINISTRATIVE AGENT", "Zembla agent"),
    ("ZEMBLA BANK, N.A.,\nas Collateral Agent\nBy:", "Zembla agent"),
    (
        'among Orsinia LLC, as depositor (the "Depositor"), Kalvan Corp., a Delaware corporation, as sponsor (the '
        '"Sponsor") and as master servicer, and Zembla Bank, as trustee and paying agent.',
        "Kalvan servicer; Zembla agent; Zembla trustee",
    ),
    ("Orsinia Inc. and Kalvan LLC, as Co-Syndication Agents", "Kalvan agent; Orsinia agent"),
    (
        "Orsinia Inc., Kalvan LLC and Zembla plc, each as a guarantor",
        "Kalvan guarantor; Orsinia guarantor; Zembla guarantor",
    ),
    ("Zembla Bank, not in its individual capacity but solely as Owner Trustee", "Zembla trustee"),
    ("Zembla Bank, solely in its capacity as trustee, filed a complaint.", "Zembla trustee"),
    ("Zembla Bank (as successor to Kalvan Trust Company), as trustee", "Zembla trustee"),
    ("Zembla Bank, N.A., as successor to Kalvan Trust Company, as trustee", "Zembla trustee"),
    ("Zembla Bank, a bank with offices at 1 Quay Street, Dover, Delaware 19901, as escrow agent", "Zembla agent"),
    ("Zembla Bank plc, London Branch, as fiscal agent", "Zembla agent"),
    ('Orsinia Holdings, Inc. (the "Guarantor") guarantees the notes.', "Orsinia guarantor"),
    ("Orsinia Ltd, a Bermuda company (hereinafter called the “Seller”), agrees.", "Orsinia seller"),
    ("Zembla Bank (in such capacity, together with its successors, the “Administrative Agent”)", "Zembla agent"),
    ("Orsinia LLC and Kalvan & Co. (collectively, the “Underwriters”)", "Kalvan underwriter; Orsinia underwriter"),
    ('"Seller" means Orsinia Funding LLC.', "Orsinia seller"),
    ("“Swap Counterparty” shall mean, initially, Zembla Bank plc.", "Zembla counterparty"),
    ("SELLER: Orsinia Funding LLC\nMASTER SERVICER: Kalvan Corp.", "Kalvan servicer; Orsinia seller"),
    ("Trustee............ Zembla Bank, N.A.", "Zembla trustee"),
    ("Issuer | Orsinia Funding plc\nGuarantor | Kalvan plc", "Kalvan guarantor; Orsinia issuer"),
    ("Transfer Agent and Registrar\nZembla Trust Company, N.A.\n1 Quay Street", "Zembla agent"),
    ("Servicer\nOrsinia LLC\nSeller\nKalvan LLC", "Kalvan seller; Orsinia servicer"),
    ("ORSINIA LLC,\nSeller\nand\nZEMBLA BANK, N.A.,\nTrustee\nTRUST AGREEMENT", "Orsinia seller; Zembla trustee"),
    (
        "ORSINIA LLC, Depositor, KALVAN CORP., Master Servicer, and ZEMBLA BANK, N.A., Trustee",
        "Kalvan servicer; Zembla trustee",
    ),
    ("Zembla Bank will act as calculation agent for the notes.", "Zembla agent"),
    ("Zembla Bank has been appointed as the paying agent.", "Zembla agent"),
    ("We have appointed Zembla Bank to act as exchange agent.", "Zembla agent"),
    ("We have engaged Kalvan Securities LLC as our exclusive placement agent.", "Kalvan agent"),
    ("The transfer agent and registrar for our common stock is Zembla Trust Company, LLC.", "Zembla agent"),
    ("The trustee under the indenture will be Zembla Bank.", "Zembla trustee"),
    ("The trustee of the plan, Zembla Trustees Limited, holds the shares.", "Zembla trustee"),
    (
        "The managing underwriters of the offering were Kalvan Inc. and Orsinia & Co. LLC.",
        "Kalvan underwriter; Orsinia underwriter",
    ),
    (
        "Kalvan Inc. and Orsinia LLC are acting as representatives of the underwriters.",
        "Kalvan underwriter; Orsinia underwriter",
    ),
    ("Kalvan Inc. is acting as sole book-running manager.", "Kalvan underwriter"),
    (
        "Underwriter | Shares\nKalvan Inc. | 900\nOrsinia LLC | 100\nTotal | 1,000\nZembla Bank",
        "Kalvan underwriter; Orsinia underwriter",
    ),
    (
        "The underwriters named below agree:\nName\nShares\nKalvan Inc. ..... 900 Orsinia LLC ..... 100 Total 1,000",
        "Kalvan underwriter; Orsinia underwriter",
    ),
    ("Swap | Counterparty | Notional\nFixed | Zembla Bank plc | 50", "Zembla counterparty"),
    ("Kalvan Securities LLC, an affiliate of Orsinia Inc., sold the notes.", "Kalvan affiliate"),
    ("We sell through our broker-dealer affiliate, Kalvan Securities LLC.", "Kalvan affiliate"),
    ("Kalvan Inc., one of the underwriters, is an affiliate of the trustee.", "Kalvan affiliate; Kalvan underwriter"),
    (
        "Kalvan Inc., an underwriter, and Zembla Bank are affiliates.",
        "Kalvan affiliate; Kalvan underwriter; Zembla affiliate",
    ),
    ("We settled with a monoline insurer, Orsinia Guaranty Inc., in May.", "Orsinia insurer"),
    ("The notes are fully and unconditionally guaranteed by Orsinia Inc.", "Orsinia guarantor"),
    ("Zembla Bank (as successor to Kalvan Trust Company (formerly Orsinia Corp.)), as trustee", "Zembla trustee"),
    ("Zembla Bank, as issuing and paying agent", "Zembla agent"),
    ('"Calculation and Paying Agent" means Zembla Bank.', "Zembla agent"),
    ("It is a subsidiary of Orsinia plc. As the trustee, it holds the shares.", ""),
    ("Zembla Bank AG, London Branch will be the calculation agent.", "Zembla agent"),
    ("The Trustee, Zembla Bank, lends to us.", "Zembla trustee"),
    ("Zembla Bank, the Trustee under the Indenture, lends to us.", "Zembla trustee"),
    ("The notes are not insured or guaranteed by Orsinia Inc.", ""),
    ("Orsinia Inc. is a well-known seasoned issuer.", ""),
    ("The value of Orsinia Inc. stock held by non-affiliates was $1 million.", ""),
    ("Orsinia Inc. and its affiliates may trade.", ""),
    ("Orsinia Inc. Issuer Purchases of Equity Securities", ""),
    ("Neither Orsinia Inc., the Trustee nor any paying agent is liable.", ""),
    ("Notices go to the Trustee, Orsinia Inc. and the Servicer.", ""),
    ("Orsinia Inc. is exposed to counterparty risk.", ""),
    ("A director of Orsinia plc is a trustee of a charity.", ""),
    ("Mary Smith, as trustee, holds shares of Orsinia Inc.", ""),
    ("Zembla Bank is not an affiliate of ours.", ""),
    ("If Orsinia Inc. is the servicer, it pays.", ""),
    ("Orsinia Inc. pays as trustee fees fall due.", ""),
]
SPANISH = [
    ("Opera a través de su filial Zemblatec.", "Zemblatec affiliate"),
    ("Su filial brasileña, Orsinia Energia Ltda., creció.", "Orsinia affiliate"),
    (
        "Incluye las filiales Orsinia Redes, Kalvania do Norte (KDN) y Zembla, S.A.",
        "Kalvania affiliate; Orsinia affiliate; Zembla affiliate",
    ),
    ("Orsinia, S.L., filial al 100% de Kalvan, S.A., vende gas.", "Orsinia affiliate"),
    ("La filial de Kalvan en Chile, Orsinia Gas, creció.", "Orsinia affiliate"),
    ("Banco Zembla, S.A., en calidad de agente de pagos.", "Zembla agent"),
    ("Banco Zembla, S.A. actuará como Banco Agente y entidad colocadora.", "Zembla agent; Zembla underwriter"),
    (
        "Orsinia, S.A., con domicilio en Madrid, calle Mayor 1 (en adelante, el «Garante»), responde.",
        "Orsinia guarantor",
    ),
    ("Emisor: Orsinia Finance B.V.\nGarante: Kalvan, S.A.", "Kalvan guarantor; Orsinia issuer"),
    ("La entidad aseguradora es Orsinia Seguros y Reaseguros, S.A.", "Orsinia insurer"),
    (
        "Banco Zembla y Kalvan, S.A. actúan como entidades aseguradoras de la emisión.",
        "Kalvan underwriter; Zembla underwriter",
    ),
    ("Banco Zembla, S.A., como fiduciario, administra el fideicomiso.", "Zembla trustee"),
    ("La emisión está incondicional e irrevocablemente garantizada por Kalvan, S.A.", "Kalvan guarantor"),
    ("Actúa como agente de pagos Banco Zembla, S.A.", "Zembla agent"),
    ("Se aplica el tipo de cambio vendedor del Banco Zembla.", ""),
    ("Orsinia, S.A. y sus filiales venden gas.", ""),
    ("Las filiales de Orsinia, S.A. venden gas.", ""),
    ("El riesgo de contraparte de Banco Zembla es bajo.", ""),
]
FRENCH = [
    ("Le Groupe a cédé sa filiale Zemblatec.", "Zemblatec affiliate"),
    ("Orsinia SAS, filiale à 100 % de Kalvan SA, exploite le site.", "Orsinia affiliate"),
    ("Banque Zembla, agissant en qualité d’agent payeur.", "Zembla agent"),
    ("Kalvan SA (le « Garant ») garantit les obligations.", "Kalvan guarantor"),
    ("Émetteur : Orsinia SA\nAgent Financier : Banque Zembla", "Orsinia issuer; Zembla agent"),
    (
        "Banque Zembla et Kalvan SA sont intervenues en tant que chefs de file.",
        "Kalvan underwriter; Zembla underwriter",
    ),
    ("Le fiduciaire est Banque Zembla.", "Zembla trustee"),
    ("Orsinia SA et ses filiales vendent du ciment.", ""),
    ("Orsinia SA reçoit en contrepartie des actions de Kalvan SA.", ""),
    ("Orsinia SA est le garant de la qualité.", ""),
]


@pytest.mark.parametrize(
    ("language", "text", "expected"),
    [(language, *case) for language, cases in (("en", ENGLISH), ("es", SPANISH), ("fr", FRENCH)) for case in cases],
)
def test_forms(language, text, expected):
    assert roles(text, language) == expected
