"""Where downloads are kept, once for all workspaces."""

import os
from pathlib import Path

from platformdirs import user_cache_path


def download_cache() -> Path:
    return Path(os.environ.get("FINATLAS_CACHE") or user_cache_path("finatlas")).absolute()
