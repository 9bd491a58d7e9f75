"""Words that decide whether a full stop ends a sentence, in lower case and without the stop.

The three languages share each set, because reports quote one another's titles and company forms.
"""


def _words(*lists: str) -> frozenset[str]:
    return frozenset(" ".join(lists).split())


# Something always follows these.
NEVER_LAST = _words(
    "mr mrs ms messrs dr prof hon rt rev revd gen lt col capt sen st mt v vs viz cf e.g eg i.e ie approx incl excl",
    "sr sra sres sras srta dña dª dna dra lic lcdo ing excmo excma ilmo ilma avda av sta sto vid ej p.ej aprox ud uds",
    "mme mmes mlle mgr ste bd c.-à-d c.à.d resp",
)

# These introduce a number or a code ("art. 5", "No. 2", "Fig. IV"), but are words or may end a sentence elsewhere.
BEFORE_NUMBER = _words(
    "no nos p pp para paras art arts sec secs fig figs vol vols ch pt ref reg regs sch cl ed tel fax ext c ca est stat",
    "jan feb mar apr jun jul aug sep sept oct nov dec rs ex app supp exh min max",
    "núm num nro nº n pág pag págs pags apdo apdos aptdo cap párr tít exp expte dto res disp ene abr ago dic tfno tlf",
    "al chap janv févr avr juil déc tél env",
)

# These end a sentence only when a word that typically opens one follows. So do initials and dotted forms ("S.A.").
SOMETIMES_LAST = _words(
    "inc corp co cos ltd bros jr esq etc dept assn ass'n fed cir supp seq pty pte bhd natl intl govt mfg ave blvd",
    "cía cia ltda hnos dpto depto admón mill ee uu aa dd cc pb pbs coop soc sdad cie sté éd",
    "art arts núm pág págs apdo fig vol pp",
)

OPENERS = _words(
    "a an the this that these those it its we our i he his she her they their there you your in on at as for from by",
    "with to of if when where while whilst although though however but and or nor so thus therefore accordingly also",
    "additionally further furthermore moreover consequently because since after before during under upon unless each",
    "every all any some such no none neither both other most many one refer see please following subject pursuant",
    "except notwithstanding based given despite due prior what which who how why now then finally is are",
    "el la los las un una unos unas este esta estos estas esto ese esa dicho dicha dichos dichas en de del al con por",
    "para sin sobre se su sus si no como cuando aunque además asimismo así también tras durante desde según ante entre",
    "cada todo toda todos todas lo es son ha han nuestro nuestra nuestros nuestras tal ello pero y cabe esos mediante",
    "le les l une des du d ce cet cette ces c il elle ils elles nous on au aux à dans par pour sur avec sans sous son",
    "sa ses leur leurs notre nos ainsi enfin toutefois cependant depuis après lors lorsque chaque tous tout toute",
    "toutes selon afin outre mais celui celle ceux cela conformément suite",
)
