"""English, for the term extractor."""

import re

from finatlas.loader.languages.grammar import Grammar, Kind, Relatives

_WORDS = {
    Kind.ARTICLE: "the",
    Kind.DETERMINER: """a an this these those its our their his her your my each every any some no all both such another
        other others either neither several various many much more most few fewer less least whose certain""",
    Kind.OF: "of",
    Kind.PREPOSITION: "for on to in per at from by with under before after",
    Kind.CONJUNCTION: "and &",
    Kind.BEFORE_VERB: "we they i you he she who will would shall should may might can could must cannot",
    Kind.VERB: """is are was were be been being am has have had having do does did done doing include includes included
        including become becomes became becoming remain remains remained remaining continue continues continued make
        makes made take takes took taken give gives gave given get gets got go goes went gone come comes came see sees
        saw seen say says said know knows knew believe believes believed ensure ensures ensured ensuring provide
        provides provided providing require requires comprise comprises comprised comprising consist consists consisted
        consisting represent represents represented representing reflect reflects reflected reflecting relate relates
        relating regarding concerning excluding using show shows showed shown showing consider considers considered
        expect expects allow allows allowing enable enables enabling arise arises arose arising occur occurs occurred
        contain contains contained containing involve involves involved involving achieve achieves achieved achieving
        deliver delivers delivered delivering maintain maintains maintaining receive receives apply applies describe
        describes described grew rose fell began brought bring brings seek seeks resulted resulting suggest suggests
        indicate indicates indicated determine determines identify identifies assess evaluate examine investigate""",
    Kind.FUNCTION: """or but nor if as than that which what when where while whilst whether why how whom because since
        although though unless until so yet not also only just very too then there here it them him me us itself
        themselves ourselves into onto upon about above below across against along among amongst around behind between
        beyond despite during except over through throughout toward towards via within without out up down off however
        therefore thus hence moreover furthermore nevertheless now still already again ever never always often once even
        rather quite almost further together well etc eg ie e g vs versus whereby whereas thereof therein thereto
        thereafter hereby herein hereof hereto hereunder thereunder pursuant notwithstanding due according following
        respectively otherwise instead like ago ahead away overall none same s t ii iii iv vi vii viii ix yes""",
    Kind.NUMBER: """one two three four five six seven eight nine ten eleven twelve fifteen twenty thirty forty fifty
        hundred thousand thousands million millions billion billions trillion bn m k p percent cent""",
    Kind.NAME: """january february march april june july august september october november december jan feb apr jun jul
        aug sep sept oct nov dec monday tuesday wednesday thursday friday saturday sunday today mr mrs ms dr sir plc ltd
        inc llc llp corp gmbh sa ag nv bv lp euro euros dollar dollars pound pounds pence sterling usd eur gbp yen uk
        usa eu england scotland wales ireland britain london york europe america americas asia africa australia canada
        china india japan germany france spain italy portugal brazil mexico russia netherlands switzerland sweden norway
        singapore hong kong pacific emea kingdom british american german french spanish chinese australian canadian
        scottish irish asian african hmrc fsa fca frc fsc nyse nasdaq oecd esma eba eiopa iasb s&p moody's fitch kpmg
        pwc deloitte ey""",
    Kind.VAGUE: """dear principal new main key major significant important good great strong large small high low higher
        lower highest lowest larger largest greater greatest better best further additional different similar relevant
        appropriate particular specific previous next last first second third fourth recent latest current future
        existing own whole entire full overall wide wider broad clear excellent successful robust solid possible
        necessary likely able applicable respective corresponding ongoing continuing increased increasing reduced
        improved growing leading total actual potential substantial considerable sufficient adequate proper suitable
        unique detailed""",
    Kind.GENERAL: """year years month months week weeks day days time times way ways part parts number numbers level
        levels area areas range basis case cases example examples fact matter matters thing things aspect aspects type
        types kind end page pages table tables note notes section sections figure figures detail details date dates
        period periods point points place order respect addition use need needs view number set lot extent manner nature
        purpose purposes group groups company's group's world people person persons approach focus progress step steps
        change changes increase increases decrease decreases amount amounts item items summary overview introduction""",
}

_INVARIABLE = "news series species means analysis basis earnings goods premises proceeds economics gas bias"
_IRREGULAR = {
    **{word: word for word in _INVARIABLE.split()},
    **{"analyses": "analysis", "crises": "crisis", "indices": "index", "criteria": "criterion", "gases": "gas"},
    **{
        "women": "woman",
        "men": "man",
        "children": "child",
        "chairmen": "chairman",
        "lives": "life",
        "shelves": "shelf",
    },
    **{"hypotheses": "hypothesis", "diagnoses": "diagnosis", "matrices": "matrix", "appendices": "appendix"},
    **{"securities": "securities", "futures": "futures", "customs": "customs", "tranches": "tranche"},
    **{"niches": "niche", "caches": "cache", "cargoes": "cargo", "vetoes": "veto", "buses": "bus", "monies": "money"},
    **{"programme": "program", "licence": "license", "labour": "labor", "behaviour": "behavior", "centre": "center"},
}
_ES_PLURAL = re.compile(r"(ss|x|zz|ch|sh|(bon|surpl|stat|camp|vir|prospect|cens|foc)us)es$")
_IZE = re.compile(r"(?<=.{3})iz(?=(e|ed|er|ing|able|ation|ational)$)")


def _stem(_: str, word: str) -> str:
    if word in _IRREGULAR:
        return _IRREGULAR[word]
    if len(word) > 3 and word[-1] == "s" and not word.endswith(("ss", "us", "sis", "tis")):
        if word.endswith("ies") and len(word) > 4:
            word = word[:-3] + "y"
        else:
            word = word[:-2] if _ES_PLURAL.search(word) else word[:-1]
    return _IZE.sub("is", word) if "iz" in word else _IRREGULAR.get(word, word)


def _relatives(word: str) -> Relatives:
    base = _stem(word, word) if word[-1] == "s" else word
    soft = base[:-1] + "i" if base[-1] == "y" and base[-2:-1] not in "aeou" else base
    plural = soft + "es" if soft != base or base.endswith(("s", "x", "ch", "sh")) else base + "s"
    adverb = base + "ally" if base.endswith("ic") else base[:-1] + "y" if base.endswith("ble") else soft + "ly"
    return Relatives(plural, adverb, soft.removesuffix("e") + "est", soft.removesuffix("e") + "ed")


GRAMMAR = Grammar(
    head_first=False,
    words=_WORDS,
    endings={
        Kind.NOUN: ("eed", "ply", "embly", "amily", "opoly", "omaly", "egaly", "apital", "posal", "oval", "ewal"),
        Kind.ADJECTIVE: ("terly", "nthly", "aily", "early", "eekly", "al", "ic", "ive", "ous", "ble", "ary", "ar"),
        Kind.FUNCTION: ("ly",),
        Kind.PARTICIPLE: ("ed",),
        Kind.GERUND: ("ing",),
        Kind.INFINITIVE: ("ise", "ize", "ify"),
    },
    frames="model policy plan programme system analysis scheme committee framework index ratio rate agreement",
    noun_endings=("ion", "ment", "ity", "ance", "ence", "ness", "ship", "ism", "ure", "cy", "er", "or", "sis", "ia"),
    spellings={"&": "and"},
    idioms="""European Union, European Commission, European Central Bank, World Bank, Bank of England, United Nations,
        London Stock Exchange, Financial Reporting Council, Financial Services Authority, Financial Conduct Authority,
        Securities and Exchange Commission, Federal Reserve, into account, account for, accounts for, accounted for,
        in return, in charge of, in the interest of, in terms of, in line with, as a result, result in, results in,
        in order to, in respect of, in accordance with, in addition, a great deal, deal with, in light of,
        in the event of, in the course of, on behalf of, per cent, bear in mind, by means of, at the expense of,
        for the benefit of, benefit from, in exchange for, in place, with regard to, on balance, in practice,
        look forward, going forward, subject to, United States""",
    stem=_stem,
    relatives=_relatives,
)
