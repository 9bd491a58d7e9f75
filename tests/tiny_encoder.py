"""A random encoder small enough to train in a second, made without the network."""

import string


def tiny_encoder(folder, words=(), positions=128):
    """Write a BERT into `folder` and return its path as text. It knows `words` whole and spells out the rest."""
    from transformers import BertConfig, BertModel, BertTokenizer, set_seed

    characters = string.ascii_lowercase + string.digits + string.punctuation
    tokens = ["[PAD]", "[UNK]", "[CLS]", "[SEP]", "[MASK]", *characters, *(f"##{c}" for c in characters)]
    tokens += sorted({word.lower() for word in words} - set(tokens))
    BertTokenizer({token: number for number, token in enumerate(tokens)}).save_pretrained(folder)
    set_seed(0)
    sizes = {"hidden_size": 32, "intermediate_size": 64, "num_hidden_layers": 1, "num_attention_heads": 2}
    BertModel(BertConfig(vocab_size=len(tokens), max_position_embeddings=positions, **sizes)).save_pretrained(folder)
    return str(folder)
