import pickle
import random
import re
from pathlib import Path

import polars as pl
import pytest
from driving import run_finatlas
from stdnum import iban
from stdnum.ar import cbu, cuit
from stdnum.es import ccc, dni, nie
from tiny_encoder import tiny_encoder

from finatlas.errors import FinatlasError
from finatlas.loader.anonymisation import Pseudonymiser
from finatlas.loader.anonymisation.words import key_of, listed
from finatlas.loader.record import PARAGRAPHS, Profile, Record
from finatlas.training.anonymisation import evaluate

HIDE = Pseudonymiser(b"a secret")
LABELS = Path(__file__).parents[2] / "labels/anonymisation"


def shape(text):
    return re.sub("[a-z]", "a", re.sub("[A-Z]", "A", re.sub(r"\d", "0", text)))


def compact(text):
    return re.sub(r"\W", "", text).upper()


@pytest.mark.parametrize("file", sorted(LABELS.glob("held_out*.txt")), ids=lambda file: file.name)
def test_varied_texts_reach_the_floors(file):
    scores = evaluate(file.read_text(encoding="utf-8"))
    assert scores.recall("identifier") == 1, scores.missed
    assert scores.recall("person") >= 0.92, scores.missed
    assert scores.precision >= 0.95, scores.needless


@pytest.mark.parametrize(
    ("spellings", "is_valid"),
    [
        (["12345678Z", "12.345.678-Z", "12 345 678 Z", "12345678-z", "12345678A", "12-345-678-Z"], dni.is_valid),
        (["X1234567L", "X-1234567-L", "x 1.234.567 l"], nie.is_valid),
        (["Y4455667C", "Y-4.455.667-C"], nie.is_valid),
        (["ES9121000418450200051332", "ES91 2100 0418 45 0200051332", "es91-2100-0418-4502-0005-1332"], iban.is_valid),
        (["GB29NWBK60161331926819", "GB29 NWBK 6016\n1331 9268 19"], iban.is_valid),
        (["21000418450200051332", "2100-0418-45-0200051332", "2100 0418 4502 0005 1332"], ccc.is_valid),
        (["20-28456123-4", "20284561234"], cuit.is_valid),
        (["2850590940090418135201"], cbu.is_valid),
        (["612345678", "612 345 678", "612 34 56 78", "612-345-678", "612.34.56.78", "61 234 56 78"], str.isdigit),
        (["+34612345678", "+34 612 345 678", "(+34) 612-34-56-78", "+34.612.345.678"], str.isdigit),
        (["28/12345678/40", "281234567840", "28 12345678 40"], lambda n: int(n[:10]) % 97 == int(n[10:])),
    ],
)
def test_every_spelling_gets_the_same_valid_fake_of_its_shape(spellings, is_valid):
    fakes = [HIDE.text(f"Consta {each}, y nada más.")[7:-13] for each in spellings]
    assert list(map(shape, fakes)) == list(map(shape, spellings))
    (fake,) = set(map(compact, fakes))
    assert is_valid(fake) and fake != compact(spellings[0])


def test_a_number_is_the_same_inside_a_longer_one():
    text = "DNI 28.456.123; CUIL 20-28456123-4; 2100 0418 45 0200051332; ES9121000418450200051332; 28456123"
    identity, cuil, account, international, bare = map(compact, HIDE.text(text).split(";"))
    assert identity[3:] == cuil[6:-1] == bare != "28456123"
    assert account == international[4:]


@pytest.mark.parametrize(
    "text",
    [
        "Construcciones Juan Pérez, S.L., con CIF B-91234567, y Acme Argentina S.A., CUIT 30-70912345-1.",
        "Importe: 912.345.678 euros, de 12.000.000 a 15.000.000 €, más 612 345 678 € y $ 28.456.123.",
        "Ley 9/2017, de 8 de noviembre; Real Decreto 1098/2001; artículo 145.2; 31/12/2023; 2021 2022 2023 2024.",
        "El Órgano de Contratación del Hospital San Juan de Dios, en Santa Cruz de Tenerife, el 3 de Julio.",
        "The Administrative Agent and Wells Fargo Bank, N.A. of North Dakota pay the Purchase Price on May 1.",
    ],
)
def test_companies_amounts_dates_and_laws_stay(text):
    assert HIDE.text(text) == text


def test_all_mentions_of_a_person_agree():
    text = "Doña Carlota Urdangaray Prieto|URDANGARAY PRIETO, CARLOTA|Urdangaray|C. Urdangaray|C.U.P."
    text += "|carlota.prieto@gmail.com"
    full, inverted, alone, short, monogram, mail = HIDE.text(text.replace("|", "; ")).split("; ")
    _, given, first, second = full.split()
    assert not {given, first, second} & set(text.replace("|", " ").split())
    assert key_of(given) in listed("women")
    assert inverted == f"{first} {second}, {given}".upper()
    assert (alone, short, monogram) == (first, f"{given[0]}. {first}", f"{given[0]}.{first[0]}.{second[0]}.")
    assert mail == key_of(f"{given}.{second}@gmail.com")
    assert HIDE.text("Firma don Luis Urdangaray.").endswith(f" {first}.")


def test_fakes_follow_the_secret_and_survive_pickling():
    text = "D. Anselmo Prieto, DNI 12345678Z"
    assert pickle.loads(pickle.dumps(HIDE)).text(text) == HIDE.text(text) != Pseudonymiser(b"another").text(text)
    assert "a secret" not in repr(HIDE)


def test_a_record_keeps_its_page_breaks_and_loses_its_names():
    text = "Firma doña Ana Gil con DNI 12345678Z. Otra página."
    rows = [(0, 1, [], "heading", None, "es", "Poder de Gil"), (1, 1, [38], "prose", "Poder de Gil", "es", text)]
    profile = Profile(title="Poder de Ana Gil", company="Ana Gil", language="es")
    record = HIDE.record(Record(pl.DataFrame(rows, PARAGRAPHS, orient="row"), profile, ["Falta la firma de Ana Gil."]))
    heading, prose = record.paragraphs.rows(named=True)
    assert record.paragraphs.schema == PARAGRAPHS
    assert prose["text"][prose["page_breaks"][0] :] == "Otra página."
    assert prose["heading"] == heading["text"]
    assert record.profile.company is None
    assert not re.search(r"\b(Ana|Gil)\b|12345678", f"{heading}{prose}{record.profile}{record.warnings}")


@pytest.mark.parametrize(
    "path",
    [
        "/data/contrato_Juan-Perez_12345678Z.pdf",
        "/data/Juan Pérez/anexo.docx",
        "/data/nominaJuanPerez2023.pdf",
        "/data/PEREZ_GARCIA_JUAN-12.345.678-Z.txt",
        "/data/2023-04-12345678Z-juanperez.md",
        "/data/Pe\u0301rez, Juan.pdf",
    ],
)
def test_labels_lose_names_and_keep_their_structure(path):
    label = HIDE.label(path)
    assert not re.search(r"juan|perez|garcia|345\.?678", key_of(label))
    assert (
        label.startswith("/data/") and label.count("/") == path.count("/") and Path(label).suffix == Path(path).suffix
    )


def test_ordinary_labels_stay_and_others_stay_apart():
    for name in ("annual-report-2023.pdf", "jaen-2024-pcap.pdf", "Informe Abril 2024.docx", "ford-2023-10k.htm"):
        assert HIDE.label(f"/srv/santa-fe/{name}") == f"/srv/santa-fe/{name}"
    assert HIDE.label("Juan Pérez.pdf") != HIDE.label("Juan Perez.pdf")


def test_any_jumble_keeps_its_lines():
    pieces = [
        "D.",
        "Ana",
        "GIL",
        "Mª",
        ",",
        "\n",
        "\n\n",
        " ",
        " ",
        " ",
        "calle",
        "DNI",
        "tel",
        "12345678",
        "Z",
        "-",
        ".",
        "@",
    ]
    pieces += [
        "a.es",
        "+34",
        "0",
        "٣٤٥٦٧٨٩٠",
        "ES91",
        "/s/",
        "'",
        "de",
        "Street",
        "²",
        "28001",
        "cuenta",
        "(",
        "X",
        "İ",
    ]
    chance = random.Random(0)
    for _ in range(300):
        text = "".join(chance.choices(pieces, k=chance.randint(1, 40)))
        assert HIDE.text(text).count("\n") == text.count("\n")
        assert HIDE.label(text).count("/") == text.count("/")


def test_the_command_keeps_the_layout_of_text_and_reads_other_formats(tmp_path):
    text = "# Partes\n\n  * **Don Anselmo\n    Prieto**,\tDNI 12345678Z\n\n\n| Prieto | 1.200 € |\n"
    (tmp_path / "a.md").write_bytes(text.encode("cp1252"))
    (tmp_path / "a.html").write_text("<html><p>Don Anselmo <b>Prieto</b> firma.</p></html>", encoding="utf-8")
    markdown, page = (run_finatlas("anonymise", tmp_path / name).out for name in ("a.md", "a.html"))
    assert re.sub(r"\w+", "w", markdown) == re.sub(r"\w+", "w", text)
    assert re.fullmatch(r"Don \w+ \w+ firma\.\n", page)
    assert not re.search("Anselmo|Prieto|12345678", markdown + page)


@pytest.mark.parametrize("label", ["PER", "GENE"])
def test_a_hugging_face_model_takes_the_place_of_the_tagger(tmp_path, label):
    from transformers import AutoModelForTokenClassification

    model = AutoModelForTokenClassification.from_pretrained(tiny_encoder(tmp_path), id2label={0: "O", 1: f"I-{label}"})
    model.classifier.bias.data[1] = 50  # to this model every word is a name
    model.save_pretrained(tmp_path)
    text, own = "Se instalará Zorblat Quuxly en el servidor.", Pseudonymiser(b"a secret", tmp_path)
    if label == "PER":
        assert "Zorblat" not in own.text(text)
    else:
        with pytest.raises(FinatlasError, match="no label for people"):
            own.text(text)
