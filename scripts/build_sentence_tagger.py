"""Rebuild the shipped sentence tagger from MultiLegalSBD (CC BY 4.0): python scripts/build_sentence_tagger.py SHARED"""

import argparse
from pathlib import Path

from finatlas.loader.sentences.tagger import SHIPPED
from finatlas.training.sentences import read_examples, train

if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("shared", type=Path, help="the folder that holds data/")
    folder = parser.parse_args().shared / "data/labelled/multilegal_sbd"
    train(read_examples(sorted(folder.glob("test_*.jsonl"))), SHIPPED)
