"""Spanish, for the term extractor."""

import re

from finatlas.loader.languages.grammar import Grammar, Kind, Relatives

_WORDS = {
    Kind.ARTICLE: "el la los las",
    Kind.DETERMINER: """un una unos unas este esta estos estas ese esa esos esas aquel aquella aquellos aquellas su sus
        nuestro nuestra nuestros nuestras mi mis tu tus cada todo toda todos todas otro otra otros otras algún alguno
        alguna algunos algunas ningún ninguno ninguna cualquier cualquiera cualesquiera dicho dicha dichos dichas mismo
        misma mismos mismas varios varias mucho mucha muchos muchas poco poca pocos pocas tal tales ambos ambas cuyo
        cuya cuyos cuyas cierto cierta ciertos ciertas demás sendos tanto tanta tantos tantas""",
    Kind.OF: "de del",
    Kind.PREPOSITION: "a al en por para con sin sobre no contra",
    Kind.CONJUNCTION: "y e",
    Kind.BEFORE_VERB: "se nos le les me te él ella ellos ellas nosotros usted yo",
    Kind.VERB: """bajó cayó pagó pasó ganó dejó creó tomó fijó dio es son era eran fue fueron ser será serán sería
        serían sea sean sido siendo fuera fueran somos está están estaba estaban estar esté estén estamos ha han he
        hemos había habían haber habrá haya hayan hubiera hay habiendo tiene tienen tener tenía tenga tengan tenido tuvo
        puede pueden podrá podrán podría pueda puedan debe deben deberá deberán hace hacen hacer hizo va van da dan dar
        ver véase incluye incluyen incluir supone suponen permite permiten existe existen sigue siguen mantiene presenta
        representa corresponde alcanza asciende sitúa encuentra realiza establece considera refleja recoge dispone
        contiene ofrece destaca continúa utiliza""",
    Kind.FUNCTION: """bien o u ni pero sino si sí que qué como cómo cuando donde dónde quien quienes cual cuales cuál
        cuanto porque pues aunque mientras lo ello esto eso éste ésta éstos éstas ante bajo desde durante entre hacia
        hasta mediante según tras vía versus vs más menos muy ya aún aun también tampoco además así sólo solo casi
        siempre nunca hoy ayer ahora antes después luego entonces aquí allí dentro encima debajo cerca lejos junto
        través respecto frente acerca asimismo incluso tan embargo obstante excepto salvo gracias debido conforme pese
        etc nada algo adelante atrás alrededor apenas ii iii iv vi vii viii ix nº n º the of and for to in""",
    Kind.NUMBER: """uno dos tres cuatro cinco seis siete ocho nueve diez once doce quince veinte treinta cien ciento mil
        miles millón millones billones m mm mn k p pp pb""",
    Kind.NAME: """enero febrero marzo abril mayo junio julio agosto septiembre octubre noviembre diciembre ene feb abr
        jun jul ago sep sept oct nov dic lunes martes miércoles jueves viernes sábado domingo d dª don doña sr sra s sa
        sl sau slu euro euros eur usd dólar dólares libras españa madrid barcelona cataluña europa américa latinoamérica
        latam iberia asia áfrica méxico brasil chile perú colombia argentina venezuela uruguay paraguay panamá portugal
        francia alemania italia turquía china india australia canadá ee uu eeuu unidos reino salvador norteamérica cnmv
        cnmc bce ue onu ocde fmi esma eba eiopa iasb s&p moody's fitch kpmg pwc deloitte ey""",
    Kind.VAGUE: """futuro futura nuevo nueva nuevos nuevas principal principales importante importantes gran grande
        grandes mayor mayores menor menores mejor mejores buen bueno buena buenos buenas alto alta altos altas elevado
        elevada fuerte fuertes sólido sólida distinto distinta distintos distintas diferente diferentes diverso diversos
        diversas determinado determinada determinados determinadas anterior anteriores siguiente siguientes próximo
        próxima próximos próximas último última últimos últimas primer primero primera primeros primeras segundo segunda
        tercer tercera cuarto pasado pasada actual actuales presente reciente recientes propio propia correspondiente
        correspondientes relativo relativa relativos relativas relacionado relacionada relacionados relacionadas
        necesario necesaria necesarios necesarias posible posibles adecuado adecuada adecuados adecuadas relevante
        relevantes significativo significativa significativos significativas específico específica específicos
        específicas adicional adicionales superior superiores inferior inferiores total totales único única amplio
        amplia claro clara excelente citado citada mencionado mencionada respectivo respectivos existente existentes""",
    Kind.GENERAL: """existencia año años mes meses día días semana semanas vez veces tiempo momento parte partes forma
        formas manera modo caso casos ejemplo hecho aspecto aspectos número nivel niveles fin final lugar página páginas
        tabla cuadro gráfico nota notas apartado capítulo anexo detalle fecha fechas punto puntos resto conjunto mayoría
        grupo mundo país países persona personas cosa tema temas materia ámbito sentido lado continuación cabo vista
        función relación base efecto efectos motivo consecuencia carácter totalidad serie aumento incremento descenso
        disminución evolución comportamiento resumen introducción""",
}

_INVARIABLE = "mes pais interes gas analisis crisis hipotesis sintesis tesis plus bonus campus estatus estres despues"
_IRREGULAR = {
    **{word: word for word in _INVARIABLE.split()},
    **{"meses": "mes", "paises": "pais", "intereses": "interes", "gases": "gas", "pluses": "plus", "sedes": "sede"},
    **{"indices": "indice", "apendices": "apendice", "enlaces": "enlace", "fraudes": "fraude", "pymes": "pyme"},
    **{"bienes": "bien", "detalles": "detalle", "cines": "cine", "ingles": "ingles", "ingleses": "ingles"},
}
_ES_PLURAL = re.compile(r"[aeiou][lnrdjyx]es$")
_Z_PLURAL = re.compile(r"[aeiou]ces$")


def _stem(accented: str, word: str) -> str:
    if accented[-1] == "ó":  # "pagó" is no form of "pago"
        return word[:-1] + "ó"
    if len(word) < 4 or word[-1] != "s" or word in _IRREGULAR or word.endswith("ss"):
        return _IRREGULAR.get(word, word)
    if _Z_PLURAL.search(word):
        return word[:-3] + "z"
    return word[:-2] if _ES_PLURAL.search(word) else word[:-1]


def _relatives(word: str) -> Relatives:
    base = word[:-2] if _ES_PLURAL.search(word) else word.removesuffix("s") or word
    plural = word if word[-1] == "s" else re.sub("ón$", "on", base) + ("s" if base[-1] in "aeiou" else "es")
    feminine = base[:-1] + "a" if base[-1] == "o" else base
    other = base[:-1] + {"o": "as", "a": "os"}[base[-1]] if base[-1] in "oa" else base + "as"
    return Relatives(plural, feminine + "mente", other, base[:-1] if base.endswith(("an", "en")) else base + "n")


def _masculine(key: str) -> str:
    if not key.startswith(("consejera", "presidenta", "vicepresidenta", "directora", "trabajadora", "empleada")):
        return key
    title, link, rest = key.partition(" de ")
    return re.sub(r"a\b", "o", re.sub(r"ora\b", "or", title.replace("identa", "idente"))) + link + rest


GRAMMAR = Grammar(
    head_first=True,
    words=_WORDS,
    endings={
        Kind.NOUN: ("mercado", "resultado", "estado", "pleado", "partida", "pérdida", "medida", "entrada", "mando"),
        Kind.FUNCTION: ("mente",),
        Kind.VERB: (
            *("ó", "aron", "eron", "aban", "rá", "rán", "rían", "emos", "izamos", "iendo", "yendo", "ando"),
            *("arse", "erse", "irse", "ndose", "arlo", "arla", "izan", "tan", "uyen", "cen", "nen", "ran", "can"),
        ),
        Kind.PARTICIPLE: ("ado", "ada", "ido", "ida"),
        Kind.ADJECTIVE: ("al", "ico", "ica", "ivo", "iva", "ble", "oso", "osa", "ario", "aria", "nte", "ero", "era"),
        Kind.INFINITIVE: ("ar", "er", "ir"),
    },
    frames="modelo política plan programa sistema análisis operación comité comisión índice ratio tasa contrato",
    noun_endings=("ion", "miento", "mento", "dad", "ncia", "eza", "ura", "aje", "ismo", "or", "ista", "ia", "tud"),
    spellings={"la": "el", "los": "el", "las": "el", "del": "de", "al": "a", "e": "y"},
    idioms="""Unión Europea, Comisión Europea, Banco Central Europeo, Banco Mundial, Banco de España, Naciones Unidas,
        Comisión Nacional del Mercado de Valores, Fondo Monetario Internacional, Autoridad Bancaria Europea,
        Reserva Federal, en cuenta, cuenta con, de acuerdo con, de acuerdo a, a cargo de, con cargo a, a fin de,
        con el fin de, en función de, en relación con, en relación a, en base a, con base en, a efectos de,
        a medida que, en la medida, en gran medida, sin embargo, si bien, o bien, en cambio, a cambio de,
        como resultado de, con el objetivo de, en el marco de, en línea con, en términos de, puesto que, por medio de,
        en el fondo, Estados Unidos, ha estado, han estado, a título, por valor de, por importe de, por un importe de,
        en concepto de""",
    stem=_stem,
    relatives=_relatives,
    masculine=_masculine,
)
