"""French, for the term extractor."""

import re

from finatlas.loader.languages.grammar import Grammar, Kind, Relatives

_WORDS = {
    Kind.ARTICLE: "le la les l'",
    Kind.DETERMINER: """un une ce cet cette ces son sa ses leur leurs notre nos votre vos mon ma mes chaque tout toute
        tous toutes autre autres aucun aucune certain certaine certains certaines plusieurs quelque quelques tel telle
        tels telles même mêmes ledit ladite lesdits lesdites dudit divers diverses nombreux nombreuses quel quelle""",
    Kind.OF: "de d' du des",
    Kind.PREPOSITION: "à au aux en par pour sur sans non avec hors",
    Kind.CONJUNCTION: "et",
    Kind.BEFORE_VERB: "se s' ne n' il elle ils elles nous vous on je j' qui",
    Kind.VERB: """est sont était étaient être été étant sera seront serait soit soient fut a ont avait avaient avoir
        aura auront ayant ait eu avons sommes peut peuvent pourra pourrait pouvant doit doivent devra devrait fait font
        faire faut va vont permet permettent permettant permettre comprend comprennent inclut incluant concerne
        concernant constitue représente correspond agit existe élève dispose prévoit reste voir met prend vise
        visant""",
    Kind.FUNCTION: """bien ou mais ni si or car donc que qu' quoi dont où quand comme comment lorsque lorsqu' puisque
        jusqu' jusque c' y lui eux cela ceci celui celle ceux celles celui-ci celle-ci ceux-ci celles-ci lequel laquelle
        lesquels lesquelles auquel auxquels auxquelles duquel chacun chacune dans sous vers chez entre contre depuis dès
        pendant durant avant après selon parmi malgré via sauf outre envers auprès lors afin ainsi aussi alors encore
        déjà toujours jamais souvent très trop plus moins peu pas tant autant puis ensuite enfin ici là cependant
        toutefois néanmoins ailleurs environ près grâce quant travers sein ci-dessus ci-dessous ci-après au-delà
        désormais aujourd'hui notamment etc cf vs versus ii iii iv vi vii viii ix n the of and for to in""",
    Kind.NUMBER: """deux trois quatre cinq six sept huit dix onze douze quinze vingt trente cent mille milliers million
        millions milliard milliards m k p md mds er ème""",
    Kind.NAME: """janvier février mars avril mai juin juillet août septembre octobre novembre décembre lundi mardi
        mercredi jeudi vendredi mme mm monsieur madame sas sarl euro euros eur usd dollar dollars france paris europe
        amérique asie afrique états-unis royaume-uni allemagne espagne italie belgique suisse norvège brésil canada
        chine inde japon russie niger kazakhstan australie moyen-orient pays-bas pacifique amf bce ue onu ocde esma eba
        eiopa iasb s&p moody's fitch kpmg pwc deloitte ey""",
    Kind.VAGUE: """nouveau nouvel nouvelle nouveaux nouvelles principal principale principaux principales important
        importante importants importantes grand grande grands grandes petit petite bon bonne bons bonnes meilleur
        meilleure meilleurs meilleures fort forte faible élevé élevée différent différente différents différentes
        précédent précédente précédents suivant suivante suivants suivantes prochain prochaine dernier dernière derniers
        dernières premier première premiers premières second seconde deuxième troisième présent présente actuel actuelle
        relatif relative relatifs relatives lié liée liés liées nécessaire nécessaires possible possibles éventuel
        éventuelle éventuels éventuelles significatif significative significatifs significatives spécifique spécifiques
        particulier particulière supérieur supérieure inférieur inférieure total totale seul seule correspondant
        correspondante applicable applicables concerné concernée concernés concernées majeur majeure""",
    Kind.GENERAL: """an ans année années mois jour jours semaine semaines fois temps moment partie parties façon manière
        cas exemple aspect aspects nombre niveau niveaux fin lieu page pages tableau note notes section chapitre
        paragraphe détail date dates point points ensemble groupe monde pays personne personnes chose matière cadre
        domaine domaines sens suite place œuvre oeuvre vue raison effet objet type types élément éléments cours
        augmentation diminution hausse baisse évolution résumé introduction""",
}

_INVARIABLE = "cours frais fonds mois temps pays poids corps sens proces acces succes biais taux prix flux choix"
_IRREGULAR = {
    **{word: word for word in _INVARIABLE.split()},
    **{"travaux": "travail", "baux": "bail", "materiaux": "materiau", "noyaux": "noyau", "tuyaux": "tuyau"},
    **{"enjeux": "enjeu", "jeux": "jeu", "lieux": "lieu", "milieux": "milieu", "feux": "feu", "yeux": "oeil"},
}
_PARTICIPLE = re.compile("([^t]|trait)és?$")


def _stem(accented: str, word: str) -> str:
    word = word.replace("œ", "oe")
    if word in _IRREGULAR:
        return _IRREGULAR[word]
    if _PARTICIPLE.search(accented):  # "chargé" is no form of "charge"
        return word.removesuffix("s")[:-1] + "é"
    if word.endswith("aux") and len(word) > 3:
        return word[:-1] if word.endswith("eaux") else word[:-2] + "l"
    return word[:-1] if len(word) > 3 and word[-1] == "s" and not word.endswith("ss") else word


def _relatives(word: str) -> Relatives:
    base = word[:-2] + "l" if word.endswith("aux") else word.removesuffix("s") or word
    plural = word if word[-1] in "sx" else base[:-1] + "ux" if base.endswith("al") else base + "s"
    feminine = base if base[-1] == "e" else re.sub("f$", "v", re.sub("el$", "ell", re.sub("x$", "s", base))) + "e"
    other = base[:-1] if base[-1] == "e" else feminine + "s"
    return Relatives(plural, feminine + "ment", other, base.removesuffix("ent").removesuffix("e") + "ait")


def _masculine(key: str) -> str:
    if not key.startswith(("administratrice", "directrice", "presidente", "vice presidente", "collaboratrice")):
        return key
    title, link, rest = key.partition(" de ")
    for feminine, masculine in (
        ("trice", "teur"),
        ("nte", "nt"),
        ("ale", "al"),
        ("ive", "if"),
        ("iere", "ier"),
        ("ee", "é"),
    ):
        title = re.sub(rf"{feminine}\b", masculine, title)
    return title + link + rest


GRAMMAR = Grammar(
    head_first=True,
    words=_WORDS,
    endings={
        Kind.NOUN: ("ité", "iété", "reté", "anté", "auté", "marché", "apital", "ier", "pouvoir", "titre", "istre"),
        Kind.FUNCTION: (
            "amment",
            "emment",
            "alement",
            "tuellement",
            "iellement",
            "quement",
            "ivement",
            "airement",
            "èrement",
        ),
        Kind.VERB: ("aient", "erait", "eront", "iront", "era", "issent", "isent", "uent", "ttent"),
        Kind.PARTICIPLE: ("é", "ée"),
        Kind.GERUND: ("ant",),
        Kind.ADJECTIVE: ("al", "ale", "aux", "ique", "if", "ive", "ble", "eux", "euse", "aire", "el", "elle", "ière"),
        Kind.INFINITIVE: ("er", "ir", "dre"),
    },
    frames="modèle politique plan programme système analyse opération comité dispositif indice ratio taux contrat",
    noun_endings=("ion", "ment", "te", "ance", "ence", "ure", "age", "isme", "eur", "iste", "ie", "ude", "ose"),
    spellings={"la": "le", "les": "le", "l'": "le", "d'": "de", "du": "de", "des": "de", "au": "a", "aux": "a"},
    idioms="""Union européenne, Commission européenne, Banque centrale européenne, Banque mondiale, Banque de France,
        Nations unies, Autorité des marchés financiers, en compte, compte tenu, tenir compte, tient compte,
        tenant compte, rend compte, rendre compte, au titre de, à ce titre, à titre, par rapport, au cours de,
        en cours de, dans le cadre de, en fonction de, en charge de, d'une part, d'autre part, de la part de, à terme,
        en termes de, aux termes de, bien que, dans la mesure, en mesure de, au profit de, sous réserve, en matière de,
        sur la base de, au moyen de, pour le compte de""",
    stem=_stem,
    relatives=_relatives,
    masculine=_masculine,
)
