"""Run in GraphRAG's own environment: index the JSON list of texts on stdin, and print the seconds that it took.

These are the stages of `graphrag index --method fast` that need no LLM, with that pipeline's default settings.
"""

import asyncio
import json
import sys
import time

from graphrag.config.models.extract_graph_nlp_config import TextAnalyzerConfig
from graphrag.index.operations.build_noun_graph.build_noun_graph import build_noun_graph
from graphrag.index.operations.build_noun_graph.np_extractors.factory import create_noun_phrase_extractor
from graphrag.index.operations.cluster_graph import cluster_graph
from graphrag.index.operations.prune_graph import prune_graph
from graphrag_cache.noop_cache import NoopCache


class TextUnits(list):
    """As much of GraphRAG's table interface as its graph builder uses."""

    async def length(self):
        return len(self)

    async def __aiter__(self):
        for unit in self:
            yield unit


if __name__ == "__main__":
    units = TextUnits({"id": str(key), "text": text} for key, text in enumerate(json.load(sys.stdin)))
    phrases = create_noun_phrase_extractor(TextAnalyzerConfig(extractor_type="cfg", model_name="en_core_web_sm"))
    start = time.perf_counter()
    graph = asyncio.run(build_noun_graph(units, phrases, True, NoopCache()))
    _, edges = prune_graph(*graph, min_node_freq=2, min_edge_weight_pct=40, remove_ego_nodes=True)
    cluster_graph(edges, max_cluster_size=10, use_lcc=True, seed=0xDEADBEEF)
    print(time.perf_counter() - start)
